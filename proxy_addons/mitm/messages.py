"""Quicker ways to make mitmproxy's messages and to read their headers, which a request does some sixty times."""

from mitmproxy import http


def _values(headers: http.Headers, name: str | bytes) -> list[str]:
    wanted = (name.encode("utf-8", "surrogateescape") if isinstance(name, str) else name).lower()
    return [value.decode("utf-8", "surrogateescape") for key, value in headers.fields if key.lower() == wanted]


def _get(headers: http.Headers, name: str | bytes, default: object = None) -> object:
    """Most headers that are asked for are absent, for each of which mitmproxy raises and catches an error."""
    return ", ".join(values) if (values := _values(headers, name)) else default


def _contains(headers: http.Headers, name: str | bytes) -> bool:
    return bool(_values(headers, name))


QUICKER = {"get_all": _values, "get": _get, "__contains__": _contains}


def quicken_messages() -> None:
    for name, method in QUICKER.items():
        setattr(http.Headers, name, method)
    # A check of each field's type, which mitmproxy itself leaves out under `python -O`.
    setattr(http.MessageData, "__post_init__", lambda _: None)  # noqa: B010
