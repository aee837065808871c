"""Where each device is on each site, and which link took it there."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, partial

from cachetools import LRUCache

from personalizer.core.addresses import page_key, site_of
from personalizer.core.page_view import Client, PageView
from personalizer.core.remembering import Verdict
from personalizer.learning.approaches import Approaches
from personalizer.learning.block_evidence import Click, shortcut_taken, trace_click
from personalizer.learning.recent import RecentPages, Shown
from personalizer.page.exits import Exits
from personalizer.profile.navigation import Navigation
from personalizer.profile.profile import Profile
from personalizer.profile.sightings import Sighting, sighting_of
from visitor_models.navigation.trails import TRAIL_PAUSE, TrailBuilder

MOST_WALKS = 4096


@dataclass(slots=True)
class _Walk:
    """Where one device is on one site. The store lags a moment behind, so this is followed here as well."""

    trail: TrailBuilder = field(default_factory=TrailBuilder)
    url: str | None = None
    time: float = 0.0
    # The last view's id, and the URL before it.
    last_move: tuple[int, str | None] | None = None

    def catch_up(self, view: PageView, navigation: Navigation) -> None:
        """The device may have gone on through another proxy, or through the worker that was here before."""
        stored = navigation.latest_of(view.client.device)
        if self.time < stored.time < view.time:
            self.trail, self.last_move = deepcopy(stored), None
            self.url, self.time = navigation.pages[stored.way[-1]].url, stored.time


@dataclass(frozen=True, slots=True)
class Arrival:
    """A page view, judged and traced to where it came from."""

    view: PageView
    verdict: Verdict
    # What is noted of an address that is not yet remembered.
    sighting: Sighting | None = None
    # The trail so far, ending with this page.
    way: Sequence[str] = ()
    counts: bool = False
    # Finds the page and the link that led here. That is slow, so it waits until the page has been sent.
    trace: Callable[[], tuple[str | None, Click]] = lambda: (None, Click())

    @property
    def url(self) -> str | None:
        """None if the address is not to be stored."""
        return self.verdict.url


class Walks:
    def __init__(self, sighting_key: bytes) -> None:
        self.recent = RecentPages()
        self.approaches = Approaches()
        self._sighting_key = sighting_key
        self._walks: LRUCache[tuple[Client, str], _Walk] = LRUCache(MOST_WALKS)

    def sighting(self, view: PageView, *what: str) -> Sighting:
        return sighting_of(self._sighting_key, view.client.visitor, site_of(view.url), view.time, view.uid, *what)

    def arrive(self, view: PageView, profile: Profile, exits: Exits | None = None) -> Arrival:
        """Moves the device on to a page, if that is one to remember."""
        walk = self._walk(view.client, site_of(view.url))
        walk.catch_up(view, profile.navigation)
        last = walk.url if view.time - walk.time <= TRAIL_PAUSE else None
        sightings: list[Sighting] = []

        def has_returned(url: str) -> bool:
            sightings.append(self.sighting(view, page_key(url)))
            return profile.sightings.is_habit(sightings[0])

        verdict = self.approaches.judge(
            view, exits, lambda url: page_key(url) in profile.navigation.pages, has_returned
        )
        if (url := verdict.url) is None or (view.answer and view.answer.location):
            return Arrival(view, verdict, next(iter(sightings), None), counts=view.counts)
        before = self.approaches.verdict_on(view.client, view.referrer)
        referrer = before.url if before and site_of(before.url or "") == site_of(url) else None
        came_from = [shown for page in (referrer, last) if (shown := self.recent.get(view.client, page))]
        key = page_key(url)
        if not view.counts or view.original is not None or (last and page_key(last) == key):
            way = walk.trail.way
            return Arrival(view, verdict, None, way if key in way[-1:] else [*way, key])
        trace = cache(partial(_trace, view, came_from, referrer, last))
        is_plain = view.referrer != view.url and (referrer in (None, last) or not _is_cut_down(referrer))
        if is_plain:
            source, click = referrer, (came_from and shortcut_taken(came_from[0], view.url)) or Click()
        else:
            source, click = trace()
        walk.trail.view(key, view.time, source and page_key(source), [*map(page_key, click.skipped or ())])
        walk.last_move = (view.uid, last)
        walk.url, walk.time = url, view.time
        return Arrival(view, verdict, None, tuple(walk.trail.way), True, trace)

    def likely_way(self, view: PageView, url: str) -> Sequence[str]:
        """What `arrive` will make the trail, unless the visitor has gone back or taken a shortcut."""
        walk, key = self._walk(view.client, site_of(url)), page_key(url)
        way = walk.trail.way if view.time - walk.time <= TRAIL_PAUSE else ()
        return way[: way.index(key) + 1] if key in way else [*way, key]

    def step_back(self, client: Client, url: str, view: int) -> bool:
        """Undoes the device's last move, if that was this view."""
        walk = self._walk(client, site_of(url))
        if walk.last_move is None or walk.last_move[0] != view:
            return False
        walk.url, walk.last_move = walk.last_move[1], None
        if walk.url:
            walk.trail.view(page_key(walk.url), walk.time)
        else:
            walk.trail = TrailBuilder()
        return True

    def _walk(self, client: Client, site: str) -> _Walk:
        return self._walks.setdefault((client, site), _Walk())

    def drop(self, visitor: str) -> None:
        """Lets go of all that is in memory about a visitor."""
        self.recent.drop(visitor)
        self.approaches.drop(visitor)
        for key in [key for key in self._walks if key[0].visitor == visitor]:
            del self._walks[key]


def _is_cut_down(referrer: str | None) -> bool:
    return referrer is not None and page_key(referrer).partition("/")[2] == ""


def _trace(view: PageView, came_from: list[Shown], referrer: str | None, last: str | None) -> tuple[str | None, Click]:
    """Sites may cut the referrer down to their origin or withhold it, so the last page is tried too."""
    if view.referrer == view.url:
        return None, Click()
    for shown in came_from if _is_cut_down(referrer) or not referrer else came_from[:1]:
        if page_key(shown.outline.url) != page_key(view.url) and (click := trace_click(shown, view.url)):
            return shown.outline.url, click
    return (None if _is_cut_down(referrer) and last else referrer), Click()
