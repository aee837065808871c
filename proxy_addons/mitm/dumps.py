"""Reads the flows that `mitmproxy -w` saves. It is here since the engine may not import mitmproxy."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mitmproxy import http
from mitmproxy.io import compat, tnetstring
from mitmproxy.net.http.headers import parse_content_type

from personalizer.core import codings
from personalizer.core.codings import LARGEST_PAGE
from personalizer.core.user_files import opened
from personalizer.importers.exchanges import Exchange, PageViews
from personalizer.importers.file_views import BadLine, Context, Found, LeftOut, counted_time
from personalizer.importers.lines import parsed


def read_dump(path: Path, context: Context) -> Iterator[Found]:
    views = PageViews(context)

    def parse(state: Any) -> Iterator[Found]:
        try:
            exchange = _exchange(state)
        # mitmproxy trusts the shape of a flow, so a damaged one can raise anything.
        except Exception as error:
            raise ValueError("it is damaged, or from a mitmproxy that is too old or too new") from error
        yield views.view(exchange) if exchange else LeftOut.NO_PAGE

    return parsed(_states(path), parse, "flow")


def _states(path: Path) -> Iterator[tuple[int, Any]]:
    """mitmproxy's own reader gives up at the first flow that it cannot use."""
    number = 0
    with opened(path) as file:
        try:
            while file.peek(1):
                yield number + 1, tnetstring.load(file)
                number += 1
        except ValueError, TypeError, IndexError, RecursionError, MemoryError, EOFError:
            yield number + 1, BadLine(f"flow {number + 1}", "the file is damaged or cut short from here on")


def _exchange(state: Any) -> Exchange | None:
    state = compat.migrate_flow(state)
    if state["type"] != "http":
        return None
    flow = http.HTTPFlow.from_state(state)
    if not isinstance(flow, http.HTTPFlow) or flow.response is None:
        return None
    request, response = flow.request, flow.response
    kind = response.headers.get("content-type", "")
    coding = response.headers.get("content-encoding", "").strip().lower() or "identity"
    content = b"" + (response.raw_content or b"")
    charset = (parse_content_type(kind) or ("", "", {}))[2].get("charset")
    return Exchange(
        counted_time(request.timestamp_start),
        request.method,
        request.pretty_url,
        {name.lower(): value for name, value in request.headers.items()},
        int(response.status_code),
        {name.lower(): value for name, value in response.headers.items()},
        lambda: (codings.decode(content, coding, LARGEST_PAGE) if coding in codings.READABLE else b"", charset),
        client=str((flow.client_conn.peername or ("",))[0]),
    )
