"""Reports from the injected script. A site's own scripts can send them too, so nothing in one is trusted.

proxy_addons/browser/types.d.ts has the same shapes, for the script.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from personalizer.core.addresses import origin_of
from personalizer.history.records import uid_of
from personalizer.learning.tickets import Ticket, Tickets
from personalizer.page.segments import MOST_BLOCKS
from visitor_models.interest.indicators import AMOUNTS, INDICATORS

MOST_EVENTS = 100
# The segmenter stops opening blocks at its limit, but keeps those that it has found.
MOST_ROWS = 4 * MOST_BLOCKS
LARGEST_NUMBER = 10**10

type Key = Annotated[str, Meta(pattern=r"\A[0-9a-f]{8,9}\Z")]
type Keys = Annotated[list[Key], Meta(max_length=MOST_EVENTS)]
type Count = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]
type Number = Annotated[float, Meta(ge=0, le=LARGEST_NUMBER)]
type Indicator = Annotated[str, Meta(pattern=rf"\A(?:{'|'.join(INDICATORS)})\Z")]
type Amount = Annotated[str, Meta(pattern=rf"\A(?:{'|'.join(AMOUNTS)})\Z")]


class BadReportError(Exception):
    """The sender's fault."""


class QuotaError(BadReportError):
    """The site has sent more than its share."""


class _Part(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    pass


class _Event(_Part, kw_only=True):
    # Counts up within one load of a page, and stays the same when the event is sent again.
    number: Count = 1
    # The seconds from the event to the sending of this report.
    age: Number = 0.0


class Retracted(_Event, tag="retracted"):
    """The visit that was counted when the page was served was none."""

    reason: Literal["frame", "private", "unseen", "routed"]


class Viewed(_Event, tag="viewed"):
    """A page was shown without a request of its own: by `pushState`, by Back, or after it was preloaded."""

    url: str
    # The page itself, if the visitor returned to it.
    source: str
    # Whether this is the page that was served, on show for the first time.
    is_first: bool = False
    # For a route: what the visitor had just done.
    reached: Literal["link", "form", "other"] | None = None


class Typed(_Event, tag="typed"):
    """The visitor has typed into a field of this page, so the next address may hold that."""

    url: str


class Followed(_Event, tag="followed"):
    """The visitor tapped a link that holds nothing typed."""

    url: str
    source: str


class Opened(_Event, tag="opened"):
    """A fold was opened, or a jump link taken."""

    key: Key


class Sought(_Event, tag="sought"):
    """The visitor followed a link of the site's to a place in this block."""

    key: Key


class PutBack(_Event, tag="putBack"):
    """A moved block was put back in its place."""

    key: Key


type Event = Retracted | Viewed | Typed | Followed | Opened | Sought | PutBack


class SensedBlock(_Part):
    indicators: dict[Indicator, Number]
    parent: Key | None = None
    # Whether it was in view when the page opened, and whether its end ever was.
    is_first: bool = False
    is_seen_whole: bool = False
    # The part of its time in view that it lay in the band of the window where people read.
    focus_seconds: Number | None = None


class Tap(_Part):
    """The blocks that a tap was in, and those at its height."""

    inside: Keys
    level: Keys


class Paragraph(_Part):
    """The one that is being read. proxy_addons/browser/paragraphs.js says what its fields are."""

    mark: Annotated[int, Meta(ge=0, lt=2**16)]
    nth: Count
    share: Annotated[float, Meta(ge=0, le=1)]


class Measurements(_Part):
    """The totals of one load of a page so far."""

    amounts: dict[Amount, Number]
    # Each comes before those inside it.
    blocks: Annotated[dict[Key, SensedBlock], Meta(max_length=MOST_ROWS)]
    screens_seen: Number
    screens: Number
    # The height of the closed folds that were scrolled past.
    screens_spared: Number
    # Set if the page is being left after a tap on a link.
    left_by: Tap | None = None
    # Set once a long text has been read for more than a screen, and until its end has been seen.
    paragraph: Paragraph | None = None
    is_finished: bool = False


class BlockHeight(_Part):
    height: Number
    estimate: Number


class Layout(_Part):
    width: Annotated[int, Meta(ge=150)]
    height: Annotated[int, Meta(ge=150)]
    blocks: Annotated[dict[Key, BlockHeight], Meta(max_length=MOST_ROWS)]


class Report(_Part):
    ticket: str
    url: str
    # Random. It tells apart the loads of a page that a cache has kept, which share a ticket.
    load: Count
    # Of two reports of one load, the one with the higher number is the later.
    sequence: Count
    events: Annotated[list[Event], Meta(max_length=MOST_EVENTS)]
    # Whether the page was loaded by Back or Forward.
    is_restored: bool = False
    measurements: Measurements | None = None
    layout: Layout | None = None


_DECODER = msgspec.json.Decoder(Report)


def read_report(body: bytes, visitor: str, tickets: Tickets) -> tuple[Report, Ticket]:
    """Raises `BadReportError` for a report that is malformed or forged, or that reaches beyond its site."""
    try:
        report = _DECODER.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadReportError(f"the report is malformed ({str(error)[:200]})") from error
    if (ticket := tickets.check(report.ticket, visitor, report.url)) is None:
        raise BadReportError("the ticket is not this page view's")
    if not all(_is_allowed(event, report.url) for event in report.events):
        raise BadReportError("an event is not one that this page can have")
    return report, ticket


def look_of(report: Report, ticket: Ticket) -> int:
    """The page view's id, unless the visitor has come back to the page, which makes it another look."""
    return uid_of(ticket.view, report.load) if report.is_restored else ticket.view


def _is_allowed(event: Event, url: str) -> bool:
    """`pushState` cannot leave the page's origin."""
    return not isinstance(event, Viewed | Typed | Followed) or origin_of(event.url) == origin_of(url)
