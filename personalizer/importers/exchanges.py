"""Telling the page views among recorded requests, and how each was reached, for HAR files and mitmproxy dumps."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import parse_qsl

from personalizer.core.addresses import page_key, parts_of
from personalizer.core.errors import UneditableError
from personalizer.core.headers import Reached, is_by_script, is_phone, is_prefetch
from personalizer.core.remembering import is_personal
from personalizer.importers.file_views import PAGE_STATUSES, Context, FileView, LeftOut, is_robot, reached_from
from personalizer.page.exits import Exits
from personalizer.page.links import resolved
from personalizer.page.reader import read_page
from personalizer.page.source import Source

# Nobody sees a page and follows one of its links sooner than this.
_QUICKEST_TAP = 1.0


class Exchange(NamedTuple):
    time: float
    method: str
    url: str
    # Headers are by their names in lower case.
    request_headers: Mapping[str, str]
    status: int
    response_headers: Mapping[str, str]
    # The response's body and its charset. It is asked for only if it is a page.
    body: Callable[[], tuple[bytes, str | None]]
    client: str = ""
    # The page's title, if the recorder noted one.
    title: str = ""


class _Content(NamedTuple):
    title: str = ""
    # None if the page's body was not recorded.
    frames: frozenset[str] | None = None
    fields: frozenset[str] = frozenset()
    noindex: bool = False
    canonical: bool = False


@dataclass
class _Browser:
    shown: _Content = field(default_factory=_Content)
    since: float = 0.0
    # By page: the names of the fields that could be typed into. Several tabs may be open.
    fields: dict[str, frozenset[str]] = field(default_factory=dict)
    redirected_to: set[str] = field(default_factory=set)

    def is_frame(self, exchange: Exchange) -> bool:
        """For a request that does not say. The page on show names its frames, or else they come too soon for a tap."""
        if self.shown.frames is not None:
            return exchange.url in self.shown.frames
        return "referer" in exchange.request_headers and 0 <= exchange.time - self.since < _QUICKEST_TAP

    def typed(self, exchange: Exchange) -> str:
        fields = self.shown.fields | self.fields.get(page_key(exchange.request_headers.get("referer", "")), set())
        query = parts_of(exchange.url).query
        return " ".join(value for name, value in parse_qsl(query) if name in fields)


class PageViews:
    """Takes a recording's exchanges in order."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._browsers: defaultdict[str, _Browser] = defaultdict(_Browser)

    def view(self, exchange: Exchange, is_frame: bool | None = None) -> FileView | LeftOut:
        """`is_frame` is the recorder's word, for a request that has no Sec-Fetch-Dest."""
        headers, answer, url = exchange.request_headers, exchange.response_headers, exchange.url
        agent, referrer, method = headers.get("user-agent", ""), headers.get("referer"), exchange.method.upper()
        device = self._context.alias(f"{exchange.client} {agent}")
        browser = self._browsers[device]
        view = FileView(exchange.time, url, None, device, is_phone(headers), referrer)
        if exchange.status // 100 == 3 and exchange.status not in PAGE_STATUSES:
            browser.redirected_to.add(page_key(resolved(url, answer.get("location"))))
            # The page that a search leads on to may hold the same words.
            typed = is_page(headers, "text/html") and browser.typed(exchange)
            return view._replace(reached=Reached.FORM, typed=typed) if typed else LeftOut.REPEAT
        kind = answer.get("content-type", "")
        if method not in ("GET", "POST") or exchange.status not in PAGE_STATUSES or not is_page(headers, kind):
            return LeftOut.NO_PAGE
        if "sec-fetch-dest" not in headers and (browser.is_frame(exchange) if is_frame is None else is_frame):
            return LeftOut.NO_PAGE
        if is_robot(agent):
            return LeftOut.ROBOT
        key, typed, content = page_key(url), browser.typed(exchange), _read(exchange)
        if typed or method == "POST":
            reached = Reached.FORM
        else:
            reached = Reached.OTHER if key in browser.redirected_to else reached_from(referrer, url)
        browser.redirected_to.discard(key)
        browser.shown, browser.since, browser.fields[key] = content, exchange.time, content.fields
        personal = is_personal(headers, answer, noindex=content.noindex, canonical=content.canonical)
        return view._replace(title=content.title, reached=reached, personal=personal, typed=typed)


def is_page(headers: Mapping[str, str], content_type: str) -> bool:
    """The response is known here, so this asks less of a request than the proxy must: some recorders drop headers."""
    accept = headers.get("accept")
    if is_prefetch(headers) or is_by_script(headers) or "html" not in (content_type or accept or "").lower():
        return False
    if destination := headers.get("sec-fetch-dest"):
        return destination == "document"
    return accept is None or "text/html" in accept or "referer" not in headers


def _read(exchange: Exchange) -> _Content:
    """As in live browsing, a page that asks for a password or a card has no title."""
    try:
        source = Source(*exchange.body())
        is_secret, exits = bool(source.secret_fields()), Exits.of(source, exchange.url)
        title = "" if is_secret else read_page(source, exchange.url).outline.title
    except UneditableError, ValueError:
        return _Content(exchange.title)
    fields = frozenset(name for form in exits.forms for name in form.text_fields)
    return _Content(title, frozenset(exits.frames), fields, exits.noindex, exits.canonical)
