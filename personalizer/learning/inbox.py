"""Takes the script's reports in. The rules that this file keeps:

- An event counts once, however often it is sent, and a late report never replaces a later one.
- A page can always retract its visit.
- A tab may stay open through a forgetting. Its totals then count only if its visit was spared, and its events only if
  they are new and its site was spared.
- A tab may stay open through a pause. Its totals then never count, and neither do the events of that time.
- A site has a quota, so that its scripts cannot fill the store.
"""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from cachetools import LRUCache

from personalizer.core.addresses import page_key, site_of
from personalizer.core.headers import Reached
from personalizer.core.page_view import Client, PageView
from personalizer.core.settings import Settings
from personalizer.history.fence import forgot_at
from personalizer.history.records import Record, uid_of
from personalizer.history.store import Store
from personalizer.learning.recorder import Recorder
from personalizer.learning.report_records import Reporting
from personalizer.learning.reports import (
    Event,
    Followed,
    Opened,
    PutBack,
    QuotaError,
    Report,
    Retracted,
    Sought,
    Typed,
    Viewed,
    read_report,
)
from personalizer.learning.survivors import first_showing, survivors
from personalizer.learning.tickets import Ticket, Tickets
from personalizer.profile.cache import Profiles
from personalizer.profile.choices import Kind
from personalizer.profile.profile import Profile

# For each visitor on each site: so many at once, and so many more an hour. A tab that is being read sends two to ten
# reports a minute, and a gallery that gives each picture an address makes a visit every few seconds.
REPORTS_AT_ONCE, REPORTS_AN_HOUR = 600, 1800
EVENTS_AT_ONCE, EVENTS_AN_HOUR = 300, 600
# A larger report counts as several.
REPORT_BYTES = 8 * 1024

# A link is taken back if the visitor returns within this time. proxy_addons/browser/gestures.js has the same figure.
STRAIGHT_BACK_SECONDS = 4
# How long a page view may take to reach the store.
_UNSTORED_SECONDS = 10
# The script sends an event at once, so an older one is being sent again.
_NEW_EVENT_SECONDS = 0.5
# A hidden page with an older ticket came from a cache, and the visit that its ticket names was a real one.
_PRELOAD_SECONDS = 120
_MOST_LOADS = _MOST_SITES = 4096
_MOST_DEPARTURES = 32
_REACHED = {"link": Reached.SEEN_LINK, "form": Reached.FORM, "other": Reached.OTHER}


class Allowance:
    """A token bucket, which starts full."""

    def __init__(self, at_once: int, an_hour: int) -> None:
        self._most, self._rate = at_once, an_hour / 3600
        self._left, self._time = float(at_once), time.monotonic()

    def spend(self, amount: int = 1) -> bool:
        now = time.monotonic()
        self._left, self._time = min(self._left + (now - self._time) * self._rate, self._most), now
        if self._left < amount:
            return False
        self._left -= amount
        return True


@dataclass(slots=True)
class _Quota:
    reports: Allowance = field(default_factory=lambda: Allowance(REPORTS_AT_ONCE, REPORTS_AN_HOUR))
    events: Allowance = field(default_factory=lambda: Allowance(EVENTS_AT_ONCE, EVENTS_AN_HOUR))


@dataclass(slots=True)
class _Load:
    """How far the reports of one load of a page have got."""

    sequence: int = 0
    event: int = 0
    was_switched_off: bool = False


@dataclass(frozen=True, slots=True)
class _Standing:
    """What a page's reports may still add."""

    # Whether there has been a forgetting or a pause since the page was served.
    is_interrupted: bool
    takes_totals: bool
    # Those that are no older than this many seconds. An event other than a visit names the page that was served.
    oldest_visit: float
    oldest_event: float


def route_uid(ticket: Ticket, load: int, event: int) -> int:
    """The id of the page view that an event reports."""
    return uid_of(ticket.view, load, event)


class Inbox:
    def __init__(
        self, store: Store, settings: Settings, tickets: Tickets, profiles: Profiles, recorder: Recorder
    ) -> None:
        self._store, self._settings, self._tickets = store, settings, tickets
        self._profiles, self._recorder = profiles, recorder
        self._loads: LRUCache[tuple[int, int], _Load] = LRUCache(_MOST_LOADS)
        self._quotas: LRUCache[tuple[str, str], _Quota] = LRUCache(_MOST_SITES)
        # The last report of each page that was left by a link, and the time at which it came. By visitor, kind of
        # screen and URL: a device is told by its User-Agent, which a request that outlives its page may lack.
        self._departures: LRUCache[tuple[str, bool, str], tuple[Report, Ticket, float]] = LRUCache(_MOST_DEPARTURES)

    def take(self, client: Client, body: bytes, received: float | None = None) -> None:
        """Raises `BadReportError` for a report that is malformed, forged, or past its site's quota."""
        now = received or time.time()
        report, ticket = read_report(body, client.visitor, self._tickets)
        client, site = replace(client, phone=ticket.phone), site_of(report.url)
        load = self._loads.setdefault((ticket.view, report.load), _Load())
        events = [event for event in report.events if event.number > load.event]
        is_latest = report.sequence > load.sequence
        load.event = max([load.event, *(event.number for event in events)])
        load.sequence = max(load.sequence, report.sequence)

        retraction = next((event for event in events if isinstance(event, Retracted)), None)
        if retraction and (retraction.reason != "unseen" or now - ticket.time < _PRELOAD_SECONDS):
            self._recorder.take_back(client, report.url, ticket.view)
        profile = self._profiles.get(client.visitor, site)
        if profile.is_switched_off(now):
            load.was_switched_off = True
            return
        quota = self._quotas.setdefault((client.visitor, site), _Quota())
        if not quota.reports.spend(math.ceil(len(body) / REPORT_BYTES)):
            raise QuotaError("the site has sent more reports than its quota")

        standing = self._standing(client, report, ticket, profile, now)
        reporting = self._reporting(client, report, ticket, profile, standing, now)
        for event in events:
            if not isinstance(event, Retracted) and quota.events.spend():
                self._take_event(event, reporting, standing)
        if standing.takes_totals:
            self._put(reporting, reporting.of_layout())
        if standing.takes_totals and is_latest and report.measurements:
            view = PageView(client, report.url, now, ticket.view)
            if reporting.shown and reporting.shown.may_ask_for_secrets:
                self._recorder.record_cleared(view, profile, reporting.shown)
            # A reload is no visit, but its items have been shown.
            if reporting.shown and page_key(report.url) in profile.navigation.pages:
                self._recorder.record_edition(view, reporting.shown, profile)
            self._put(reporting, reporting.of_measurements(report.measurements))
            if report.measurements.left_by:
                self._departures[client.visitor, client.phone, report.url] = report, ticket, now

    def _standing(self, client: Client, report: Report, ticket: Ticket, profile: Profile, now: float) -> _Standing:
        pauses = profile.everywhere.choices.of[Kind.PAUSE].values() if profile.everywhere else ()
        pause_end = max((pause.value for pause in pauses), default=0.0)
        # A ticket's time is rounded down, and none is issued during a pause.
        was_paused = (
            pause_end >= ticket.time + 1 or self._loads.get((ticket.view, report.load), _Load()).was_switched_off
        )
        oldest = now - pause_end
        if not self._tickets.is_from_before(ticket, forgot_at(self._store, client.visitor)):
            return _Standing(was_paused, not was_paused, oldest, oldest)
        spared = survivors(self._store, client.visitor, site_of(report.url), ticket)
        new = min(oldest, _NEW_EVENT_SECONDS)
        return _Standing(True, spared.view and not was_paused, new if spared.site else -1, new if spared.view else -1)

    def _reporting(
        self, client: Client, report: Report, ticket: Ticket, profile: Profile, standing: _Standing, now: float
    ) -> Reporting:
        shown = self._recorder.walks.recent.of_view(client.visitor, ticket.view)
        # The store takes nothing that is dated before a forgetting.
        began = now if standing.is_interrupted else ticket.time
        may_name = partial(self._recorder.may_name, PageView(client, report.url, began, ticket.view), profile)
        return Reporting(client, report, ticket, profile, shown, now, began, may_name, self._settings.indicators_off)

    def _take_event(self, event: Event, reporting: Reporting, standing: _Standing) -> None:
        client = reporting.client
        match event:
            case Typed(url):
                self._recorder.walks.approaches.note_typing(client, url)
            case Followed(url, source) if event.age <= standing.oldest_visit:
                self._recorder.link_followed(client, source, url, reporting.profile)
            case Viewed() if event.age <= standing.oldest_visit:
                self._take_view(event, reporting)
            case Opened() | Sought() | PutBack() if event.age <= standing.oldest_event:
                self._put(reporting, reporting.of_event(event))

    def _take_view(self, event: Viewed, reporting: Reporting) -> None:
        client, ticket, profile, walks = reporting.client, reporting.ticket, reporting.profile, self._recorder.walks
        if event.source == event.url:
            self._undo_departure(client, event.url, profile, reporting.now)
        source = event.source if site_of(event.source) == site_of(event.url) else None
        uid = first_showing(ticket) if event.is_first else route_uid(ticket, reporting.report.load, event.number)
        view = PageView(
            client,
            event.url,
            reporting.now,
            uid,
            source,
            reached=_REACHED.get(event.reached or ""),
            document=reporting.report.url,
        )
        # A page that was prefetched has been read already.
        shown = walks.recent.get(client, view.url) if event.is_first else None
        self._recorder.record(walks.arrive(view, profile), profile, shown)

    def _undo_departure(self, client: Client, url: str, profile: Profile, now: float) -> None:
        """The page that was left may be gone from the browser, so its last report is kept here."""
        if not (departure := self._departures.pop((client.visitor, client.phone, url), None)):
            return
        report, ticket, left = departure
        standing = self._standing(client, report, ticket, profile, now)
        if now - left < STRAIGHT_BACK_SECONDS and standing.takes_totals:
            reporting = self._reporting(client, report, ticket, profile, standing, now)
            self._put(reporting, reporting.of_undone_departure())

    def _put(self, reporting: Reporting, records: Iterable[Record]) -> None:
        """Only for a page that is in the history, or on its way there."""
        is_on_its_way = reporting.ticket.is_kept and reporting.now - reporting.ticket.time < _UNSTORED_SECONDS
        if is_on_its_way or page_key(reporting.report.url) in reporting.profile.navigation.pages:
            for record in records:
                self._recorder.writer.put(record)
