"""The demo's ready history: two weeks of a simulated visitor, played to the engine that serves real pages."""

import time
from contextlib import closing

from personalizer.core.addresses import page_key, site_of
from personalizer.core.headers import Answer
from personalizer.core.labels import label
from personalizer.core.page_view import Client, PageView
from personalizer.core.settings import Settings
from personalizer.dashboard_data.ratings import rate
from personalizer.history.records import new_uid
from personalizer.history.store import Store
from personalizer.history.visitors import ME
from personalizer.learning.recent import Shown
from personalizer.portal.picks import choose_block
from personalizer.profile.stops import Stopped
from personalizer.serve import Browsing
from personalizer.training.refitting import expire_and_train
from proxy_addons.browser import scripts
from proxy_addons.demo import content
from proxy_addons.demo.site import LONG_READ, NOTICES, PUZZLES, ROUTED, as_drawn, slug
from visitor_models.fading import DAY

_DESKTOP, _PHONE = Client(ME, "desktop", False), Client(ME, "phone", True)
_FERRY = ["/", "/travel/", "/travel/ferries/", "/travel/ferries/north-quay-ferry/"]
_FILMS = [ROUTED + route for route in ("", "#/film", "#/film/customs-house", "#/film/customs-house/friday")]
_TIDES = "Tides and weather"
_STORIES = [f"/news/{slug(_TIDES)}/{slug(headline)}/" for headline in content.NEWS[_TIDES]]
_HOUR, _SECONDS_A_PAGE = 3600, 20


def simulate_history(store: Store, settings: Settings, origin: str) -> None:
    """A week at the desktop, and then a week on the phone too."""
    now, ours = time.time(), scripts()
    for week, clients in ((range(14, 7, -1), [_DESKTOP]), (range(7, 0, -1), [_DESKTOP, _PHONE])):
        # Closing it stores the week, so that the phone has something to go by.
        with closing(Browsing(store, settings, ours)) as browsing:
            for ago in week:
                crossword = ["/", PUZZLES, f"{PUZZLES}{content.CROSSWORDS[-1 - ago]}/"]
                trails = [_FILMS, _FERRY, crossword, ["/", _STORIES[ago % len(_STORIES)]]]
                for hour, (client, trail) in enumerate((client, trail) for client in clients for trail in trails):
                    last = _walk(browsing, client, origin, trail, now - ago * DAY + hour * _HOUR, ago)
    _leave_unfinished(store, settings, origin, now - 2 * DAY)
    for story in _STORIES:
        rate(store, ME, origin + story, 5)
    tides = next(block for block in last.outline.blocks if label(last.outline, block).startswith(_TIDES))
    choose_block(store, ME, last.outline.url, tides.key, _TIDES, True)
    expire_and_train(store, settings)


def _leave_unfinished(store: Store, settings: Settings, origin: str, at: float) -> None:
    """At the desktop, the visitor looks at the noticeboard and reads half of a long page."""
    with closing(Browsing(store, settings, scripts())) as browsing:
        for path in (NOTICES, LONG_READ):
            _walk(browsing, _DESKTOP, origin, [path], at, 0)
    # No browser has marked a paragraph here, so the script goes by the share alone.
    store.add([Stopped(ME, site_of(origin), at, page_key(origin + LONG_READ), origin + LONG_READ, False, (0, 0, 0.5))])


def _walk(browsing: Browsing, client: Client, origin: str, trail: list[str], began: float, days_ago: int) -> Shown:
    """Follows the trail's links, or a shortcut to its end if one is offered. Returns its first page."""
    seen: list[Shown] = []
    for number, address in enumerate(trail):
        offered = [edit.url for shown in seen[-1:] for edit in shown.plan.of("shortcut")]
        if origin + trail[-1] in offered and address != trail[-1]:
            continue
        at, referrer = began + number * _SECONDS_A_PAGE, seen[-1].outline.url if seen else None
        view = PageView(client, origin + address, at, new_uid(), referrer, answer=Answer())
        browsing.serve(view, as_drawn(address, days_ago).encode(), "utf-8", [])
        browsing.settle()
        seen += filter(None, [browsing.recorder.walks.recent.get(client, view.url)])
    return seen[0]
