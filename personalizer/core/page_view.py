"""What the proxy and its workers say about a page view. It imports nothing heavy, for the proxy's sake."""

import re
from dataclasses import dataclass

from personalizer.core.headers import Answer, Reached

# A cut page's links lead to the original by this parameter, which the proxy takes off again.
_ORIGINAL = "proteus-original"
_ASKS_FOR_ORIGINAL = re.compile(rf"[?&]{_ORIGINAL}=(\w*)$")


@dataclass(frozen=True)
class Client:
    """Who is browsing, and on what."""

    visitor: str
    device: str
    phone: bool


@dataclass(frozen=True)
class PageView:
    client: Client
    url: str
    time: float
    # The same whenever the view is told again, so that it is stored once.
    uid: int
    referrer: str | None = None
    # False for a prefetch or a reload. A prefetched page reports itself if it is ever shown.
    counts: bool = True
    # Whether the request's headers could as well be those of a frame.
    maybe_frame: bool = False
    # Set if the visitor asked for the original: the key of the cut block that they opened, or empty.
    original: str | None = None
    # Whether the device has asked to save data.
    saves_data: bool = False
    # None until the site has answered, and for a page that was shown without a request of its own.
    answer: Answer | None = None
    # Set if more is known than the referrer tells: the request was a form's, or the script saw what the visitor did.
    reached: Reached | None = None
    # For a page that was shown without a request: the URL of the page that the same document showed before.
    document: str | None = None


@dataclass(frozen=True)
class Opening:
    """What the proxy must know to pass a page on, or to stream it, without asking its worker again."""

    is_switched_off: bool
    # Whether the visitor has overruled the site's `no-transform`.
    edits_anyway: bool
    # Whether they keep asking for the original on this site.
    backs_off: bool
    # For the script in the head of a page that streams.
    data: dict[str, object]


def original_url(url: str, key: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{_ORIGINAL}={key}"


def split_original(url: str) -> tuple[str, str | None]:
    """Undoes `original_url`. The key is None for any other URL."""
    found = _ASKS_FOR_ORIGINAL.search(url)
    return (url[: found.start()], found[1]) if found else (url, None)


@dataclass(frozen=True)
class Snapshot:
    """A copy of a live page, from its script. proxy_addons/browser/snapshot.js makes it."""

    # The ticket that the document holds, the URL that this is for, and the id of the document's load.
    ticket: str
    ticket_url: str
    load: int
    # The number of the event that reported a visit to `url`. Zero if it is still the ticket's page.
    visit: int
    url: str
    html: bytes
