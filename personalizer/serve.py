"""One worker's engine: a page view in, a page out. What is learned from it is `learning`'s business."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from personalizer.core.address_looks import storable_url
from personalizer.core.addresses import site_of
from personalizer.core.errors import SWITCHED_OFF, UneditableError
from personalizer.core.page_view import Opening, PageView, original_url
from personalizer.core.plan import Plan
from personalizer.core.settings import Settings
from personalizer.dashboard_data.before_and_after import Comparison, compare
from personalizer.history.fence import forgot_at
from personalizer.history.store import Store
from personalizer.history.visitors import installation_secret
from personalizer.history.writer import FLUSH_SECONDS
from personalizer.learning.inbox import Inbox
from personalizer.learning.landings import Landings
from personalizer.learning.recent import Shown
from personalizer.learning.recorder import Recorder
from personalizer.learning.seals import Seals
from personalizer.learning.tickets import Ticket, Tickets
from personalizer.learning.walks import Arrival
from personalizer.page import policy
from personalizer.page.cut import render_cut, render_original
from personalizer.page.exits import Exits
from personalizer.page.fold import no_plan_yet, render_fold
from personalizer.page.reader import Page
from personalizer.page.script import Scripts
from personalizer.page.source import NotAPageError, Source
from personalizer.personalize import open_page, open_source, personalize
from personalizer.planning.errand import chances_by_stage
from personalizer.planning.extrinsic_utility import forecast
from personalizer.profile.cache import Profiles
from personalizer.profile.choices import Kind
from personalizer.profile.profile import Profile

_NO_CHANGE = "there is nothing to change"


@dataclass(frozen=True, slots=True)
class Served:
    body: bytes
    # What the response's Content Security Policy headers must become.
    allow: Callable[[str], str]
    personalized: bool
    # The URL of the page that the browser should fetch ahead, if any.
    prefetch: str = ""
    # The URLs of its frames, whose requests will look like those of pages.
    frames: tuple[str, ...] = ()


class Browsing:
    """For one thread. Call `settle` when a page has been sent: what is learned never delays it."""

    def __init__(self, store: Store, settings: Settings, scripts: Scripts) -> None:
        self.settings, self.scripts = settings, scripts
        self.store = store
        self.tickets = Tickets(installation_secret(store, "tickets"))
        self._seals = Seals(store)
        self.profiles = Profiles(store, hurried=True)
        self.recorder = Recorder(store)
        self.landings = Landings()
        # The view that was prepared for last, and its profile.
        self._prepared = 0, Profile()
        # A view, and the mark of its visitor's last forgetting. An older mark only voids more of its reports.
        self._marked: tuple[int | None, float] = None, 0.0
        # That view, until `settle` has looked ahead from it.
        self._unforeseen: PageView | None = None
        self.writer = self.recorder.writer
        self.inbox = Inbox(store, settings, self.tickets, self.profiles, self.recorder)

    def prepare(self, view: PageView) -> Opening:
        """While the site is still answering, brings the profile up to date."""
        profile = self.profiles.get(view.client.visitor, site_of(view.url))
        self._prepared, self._unforeseen = (view.uid, profile), view
        # Whether the address is kept is not known until the page has been read.
        data = self.script_data(view, storable_url(view.url) or view.url, Plan(), is_content=False, is_kept=False)
        data |= {"to": self.scripts.origin(view.url), **no_plan_yet()}
        edits_anyway, backs_off = bool(profile.choices.of[Kind.EDIT_ANYWAY]), profile.choices.backs_off(view.time)
        return Opening(profile.is_switched_off(view.time), edits_anyway, backs_off, data)

    def _look_ahead(self, view: PageView, profile: Profile) -> None:
        """Works out the part of a plan that depends only on the page's URL."""
        if view.client.phone and not profile.is_switched_off(view.time) and (url := storable_url(view.url)):
            forecast(profile, self.recorder.walks.likely_way(view, url))
            chances_by_stage(url, profile, self.settings, view.time)

    def count(self, view: PageView) -> None:
        """Counts a visit to a page that is not read, or notes a redirect."""
        profile = self._profile_for(view)
        if not (profile.is_switched_off(view.time) or self.recorder.was_taken_back(view.uid)):
            self.recorder.record(self.recorder.walks.arrive(view, profile), profile)

    def serve(self, view: PageView, data: bytes, charset: str | None, policies: Sequence[str]) -> Served:
        """Counts the visit, also when it raises `UneditableError` to say that the original should be sent."""
        profile, cut, shown = self._profile_for(view), policy.forbids_scripts(policies), None
        source = self._parse(view, data, charset, profile)
        exits = Exits.of(source, view.url)
        arrival = self.recorder.walks.arrive(view, profile, exits)
        try:
            page = open_source(source, storable_url(view.url) or view.url, profile, cut)
            shown = self.show(page, arrival, profile, cut)
        finally:
            self.recorder.later(self.recorder.record, arrival, profile, shown, exits)
        if cut or view.original is not None:
            return _without_script(view, page, shown.plan, policies)
        return self._with_script(arrival, page, shown.plan, exits, self.landing(arrival, shown, profile))

    def read_streamed(self, view: PageView, data: bytes, charset: str) -> None:
        """Learns from a page that the browser has already, as `serve` would have. Its end may be missing."""
        if self.recorder.was_taken_back(view.uid):
            return
        profile, shown = self._profile_for(view), None
        source = self._parse(view, data + b"</html>", charset, profile)
        exits = Exits.of(source, view.url)
        arrival = self.recorder.walks.arrive(view, profile, exits)
        try:
            page = open_source(source, storable_url(view.url) or view.url, profile)
            shown = Shown(page.outline, Plan(), view.uid, may_ask_for_secrets=page.has_secret_field)
        finally:
            self.recorder.record(arrival, profile, shown, exits)

    def _parse(self, view: PageView, data: bytes, charset: str | None, profile: Profile) -> Source:
        if profile.is_switched_off(view.time):
            raise UneditableError(SWITCHED_OFF)
        try:
            return Source(data, charset)
        except UneditableError as error:
            if not isinstance(error, NotAPageError):
                self.count(view)
            raise

    def show(self, page: Page, arrival: Arrival, profile: Profile, cut: bool = False) -> Shown:
        """The page with its plan."""
        view, outline = arrival.view, page.outline
        shown = Shown(outline, Plan(), view.uid, may_ask_for_secrets=page.has_secret_field)
        if profile.choices.backs_off(view.time):
            shown.why_unchanged = "you keep asking for the original here"
        elif view.client.phone and view.original is None:
            new = profile.editions.new_on(outline, view, self.recorder.key)
            found = personalize(outline, profile, self.settings, trail=arrival.way, new=new, cut=cut, now=view.time)
            shown.plan = found.plan
        return shown

    def landing(self, arrival: Arrival, shown: Shown, profile: Profile) -> dict[str, object]:
        """What the script's data gains if a tap has asked to land on this page."""
        view = arrival.view
        landing = self.landings.redeem(view.client, shown, profile, arrival.verdict.personal) if view.counts else None
        shown.has_edition = "follow" in (landing or ())
        return {"landing": landing} if landing else {}

    def compare(self, visitor: str, url: str, data: bytes, charset: str | None) -> Comparison:
        """What the visitor's phone would get. Nothing is recorded."""
        profile = self.profiles.get(visitor, site_of(url))
        outline = open_page(data, charset, url, profile).outline
        return compare(outline, personalize(outline, profile, self.settings).plan)

    def _profile_for(self, view: PageView) -> Profile:
        """A site that answers at once leaves no time for the history to change."""
        uid, prepared = self._prepared
        is_current = uid == view.uid and time.time() - view.time < FLUSH_SECONDS
        return prepared if is_current else self.profiles.get(view.client.visitor, site_of(view.url))

    def _with_script(
        self, arrival: Arrival, page: Page, plan: Plan, exits: Exits, landing: dict[str, object]
    ) -> Served:
        view = arrival.view
        reflows = page.outline.needs_reflow and not self._profile_for(view).choices.backs_off(view.time)
        script = self.scripts.for_page(view.client.phone, reflows)
        origin, is_kept = self.scripts.origin(view.url), arrival.url is not None
        data = self.script_data(view, page.outline.url, plan, page.outline.blocks[0].running, is_kept)
        data |= {"chars": len(page.outline.blocks[0].text), **landing}
        return Served(
            render_fold(page, plan, script, origin, data, sensed=is_kept),
            partial(policy.allow, script_hash=script.hash, origin=origin),
            bool(plan),
            "" if view.saves_data else "".join(edit.url for edit in plan.of("prefetch")),
            exits.frames if view.url.startswith("http:") else (),
        )

    def script_data(self, view: PageView, url: str, plan: Plan, is_content: bool, is_kept: bool) -> dict[str, object]:
        """A page that is not remembered gets a ticket too: the links that are followed from it may be."""
        ticket, visitor = Ticket(view.uid, int(view.time), view.client.phone, is_content, is_kept), view.client.visitor
        profile = self._profile_for(view)
        if self._marked[0] != view.uid:
            self._marked = view.uid, forgot_at(self.store, visitor)
        issued = self.tickets.issue(ticket, visitor, url, self._marked[1])
        return {
            "ticket": issued,
            "sealed": self._seals.seal(plan, visitor, url, issued),
            "url": url,
            "counted": view.counts,
            "phone": view.client.phone,
            "maybeFrame": view.maybe_frame,
            "handle": profile.has_handle,
            "reflow": profile.choices.reflow(),
            "off": sorted(self.settings.indicators_off),
        }

    def settle(self) -> None:
        self.recorder.settle()
        view, self._unforeseen = self._unforeseen, None
        if view:
            self._look_ahead(view, self._prepared[1])

    def close(self) -> None:
        self.settle()
        self.writer.close()


def _without_script(view: PageView, page: Page, plan: Plan, policies: Sequence[str]) -> Served:
    """A cut page, or the original that one of its links leads to."""
    if view.original is not None:
        return Served(render_original(page, [view.original]), str, personalized=False)
    if not plan:
        raise UneditableError(_NO_CHANGE)
    styled = not policy.restricts_styles(policies, page.source)
    return Served(render_cut(page, plan, partial(original_url, view.url), styled), str, personalized=True)
