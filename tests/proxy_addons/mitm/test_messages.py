from hypothesis import given, settings
from hypothesis import strategies as st
from mitmproxy import http

from proxy_addons.mitm.messages import QUICKER

names = st.sampled_from([b"accept", b"Accept", b"SET-COOKIE", b"x-\xff", "é".encode(), b""])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(names, st.binary(max_size=4)), max_size=5), names, st.booleans())
def test_headers_read_as_they_do_in_mitmproxy(fields, name, as_text):
    headers, name = http.Headers(fields), name.decode(errors="surrogateescape") if as_text else name
    # The methods that a dictionary of several values has from its base, and that nothing replaces.
    own = super(http.Headers, headers).get_all(name.encode(errors="surrogateescape") if as_text else name)
    values = [value.decode(errors="surrogateescape") for value in own]
    assert QUICKER["get_all"](headers, name) == values
    assert QUICKER["get"](headers, name, "none") == (", ".join(values) if values else "none")
    assert QUICKER["__contains__"](headers, name) is bool(values)
