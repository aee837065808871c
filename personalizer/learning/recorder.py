"""Turns page views into history."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from cachetools import LRUCache
from msgspec import structs

from personalizer.core.acting import words_in
from personalizer.core.addresses import page_key, site_of
from personalizer.core.errors import StoreError
from personalizer.core.labels import label
from personalizer.core.outline import Outline
from personalizer.core.page_view import Client, PageView
from personalizer.core.plan import Plan
from personalizer.core.remembering import Verdict
from personalizer.core.shop_addresses import Stage
from personalizer.history.erasing import take_back_view
from personalizer.history.fence import forgot_at
from personalizer.history.records import KeptPlan, OriginalAsked, PageSummary, PassedOn, Saving, Visit
from personalizer.history.store import Store
from personalizer.history.visitors import installation_secret
from personalizer.history.writer import FLUSH_SECONDS, Writer
from personalizer.learning.block_evidence import Click, observation, opened, trace_click, wanted_by_click
from personalizer.learning.recent import Shown
from personalizer.learning.walks import Arrival, Walks
from personalizer.page.exits import Exits
from personalizer.page.places import places_of
from personalizer.planning.errand import holds_an_order, shop_records
from personalizer.profile.conduct import Answered, what_it_did
from personalizer.profile.newest import LinkTaken
from personalizer.profile.profile import Profile
from personalizer.profile.receptions import PRICED_AS, Fate, reception
from personalizer.profile.sightings import KEY_NAME
from personalizer.profile.trips import ShopView
from visitor_models.interest.terms import term_weights

# How long after a page view its script may still say that it was none.
_MOST_VIEWS = 4096
_MOST_DEVICES = 8
_MINED_CHARS = 12_000
UNNAMED = "Part of a personal page"


class Recorder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.writer = Writer(store)
        # For all keyed hashes.
        self.key = installation_secret(store, KEY_NAME)
        self.walks = Walks(self.key)
        self._forgot: dict[str, float] = {}
        self._unsettled: list[Callable[[], None]] = []
        # By id. All that a page view stores has its time.
        self._view_times: LRUCache[int, float] = LRUCache(_MOST_VIEWS)
        # A streamed page's script may take its view back before the page has been read.
        self._taken_back: LRUCache[int, bool] = LRUCache(_MOST_VIEWS)
        # Each device's last page, if it confirmed an order.
        self._last_orders: LRUCache[Client, str] = LRUCache(_MOST_DEVICES)
        # Each device's last page, if its address was not stored.
        self._withheld: LRUCache[Client, tuple[PageView, Shown | None, Exits | None]] = LRUCache(_MOST_DEVICES)

    def record(
        self, arrival: Arrival, profile: Profile, shown: Shown | None = None, exits: Exits | None = None
    ) -> None:
        """`shown` and `exits` are None if the page was not read."""
        view = arrival.view
        if self._has_forgotten_since(view.client.visitor):
            self._drop(view.client.visitor)
            arrival = self.walks.arrive(view, profile, exits)
        self._view_times[view.uid] = view.time
        if view.answer and view.answer.location:
            self._record_answer(arrival, profile)
            return
        if arrival.sighting and arrival.counts:
            self.writer.put(arrival.sighting)

        shopping = shop_records(view, arrival.url, shown.outline if shown else None)
        is_order = any(isinstance(record, ShopView) and record.stage == Stage.CONFIRMATION for record in shopping)
        # An order's form redirects to its confirmation, and that request looks like a reload.
        # Its script reports it too.
        is_new = self._last_orders.get(view.client) != view.url if is_order else arrival.counts
        self._last_orders[view.client] = view.url if is_order else ""
        if is_new:
            for record in shopping:
                self.writer.put(record)
        if arrival.url is None:
            if arrival.counts and (came_from := self.walks.recent.get(view.client, view.referrer)):
                self._record_link(view, came_from, trace_click(came_from, view.url) or Click(), None)
            if shown:
                shown.is_personal |= arrival.verdict.personal
                self.walks.recent.put(view.client, shown)
            self._withheld[view.client] = view, shown, exits
            return
        if is_order:
            self.walks.approaches.withhold(view.client, view.url, personal=True)
            self.walks.step_back(view.client, view.url, view.uid)
            return

        self._record_answer(arrival, profile)
        if arrival.counts:
            self._record_visit(arrival, arrival.url)
        if shown:
            shown.is_personal = shown.is_personal or arrival.verdict.personal or holds_an_order(shopping)
            self.walks.recent.put(view.client, shown)
            # A page that was only prefetched leaves nothing of its content in the store.
            if arrival.counts and not holds_an_order(shopping):
                self._record_page(view, shown, profile)
            if view.counts and not holds_an_order(shopping):
                self.record_edition(view, shown, profile)
            if view.original is not None:
                self._record_original(view, shown)
            # A reload is no visit, but may bring another plan.
            elif (arrival.counts or page_key(arrival.url) in profile.navigation.pages) and not holds_an_order(shopping):
                self._record_plan(view, shown, profile)

    def present(self, view: PageView) -> Arrival:
        """The verdict on a page that is on show already, and the trail that led to it."""
        if self._has_forgotten_since(view.client.visitor):
            self._drop(view.client.visitor)
        verdict = self.walks.approaches.verdict_on(view.client, view.url) or Verdict(None, personal=True)
        return Arrival(view, verdict, way=self.walks.likely_way(view, view.url))

    def record_snapshot(self, arrival: Arrival, profile: Profile, shown: Shown, exits: Exits) -> None:
        """Its visit has been recorded, and this is what it showed."""
        view = replace(arrival.view, time=self._view_times.get(arrival.view.uid, arrival.view.time))
        shopping = shop_records(view, arrival.url, shown.outline)
        shown.is_personal |= arrival.verdict.personal or holds_an_order(shopping)
        self.walks.approaches.note_exits(view.client, view.url, exits)
        self.walks.recent.put(view.client, shown)
        if arrival.url:
            for record in shopping:
                self.writer.put(record)
            if not holds_an_order(shopping):
                self._record_page(view, shown, profile)
                self.record_edition(view, shown, profile)
                self._record_plan(view, shown, profile)

    def record_cleared(self, view: PageView, profile: Profile, shown: Shown) -> None:
        """The script is measuring the page, so its password or card field is hidden."""
        shown.may_ask_for_secrets = False
        verdict = self.walks.approaches.verdict_on(view.client, view.url)
        if verdict and verdict.url and view.uid in self._view_times and not shown.is_personal:
            view = replace(view, time=self._view_times[view.uid])
            self._record_page(view, shown, profile)
            self._record_plan(view, shown, profile)

    def record_passing(self, view: PageView, reason: str) -> None:
        """Notes why a page was passed on, if that view was recorded and its address is remembered."""
        verdict = self.walks.approaches.verdict_on(view.client, view.url)
        if view.counts and view.uid in self._view_times and verdict and verdict.url:
            self.writer.put(PassedOn(view.client.visitor, site_of(view.url), view.time, reason))

    def later[**P](self, record: Callable[P, None], *args: P.args, **options: P.kwargs) -> None:
        """Records at the next `settle`, when the page or its plan has been sent."""
        self._unsettled.append(partial(record, *args, **options))

    def settle(self) -> None:
        unsettled, self._unsettled = self._unsettled, []
        for record in unsettled:
            record()

    def may_name(self, view: PageView, profile: Profile, *name: str) -> bool:
        """Whether a name on a personal page may be kept: it must have been the same on several days, numbers aside."""
        sighting = self.walks.sighting(view, "name", *(word for word in words_in(" ".join(name)) if word.isalpha()))
        if not profile.sightings.is_habit(sighting):
            self.writer.put(sighting)
        return profile.sightings.is_habit(sighting)

    def _has_forgotten_since(self, visitor: str) -> bool:
        """Since their last page view. If so, the way that led to this one may be among what was forgotten."""
        before = self._forgot.get(visitor, 0.0)
        with suppress(StoreError):
            self._forgot[visitor] = forgot_at(self._store, visitor)
        return self._forgot.get(visitor, 0.0) != before

    def _drop(self, visitor: str) -> None:
        self.walks.drop(visitor)
        self._withheld.clear()
        self._last_orders.clear()

    def _record_answer(self, arrival: Arrival, profile: Profile) -> None:
        """Of a page that is not visited, only if it is known: it has begun to redirect, or is no longer fresh."""
        view, url = arrival.view, arrival.url
        is_visit = arrival.counts and not (view.answer and view.answer.location)
        if view.answer and url and (is_visit or page_key(url) in profile.navigation.pages):
            source, click = arrival.trace()
            kind, cookies = what_it_did(url, view.answer, click.anchor or "")
            # A site starts its sessions on whichever page comes first, and clears its notices after a redirect.
            is_cause = source is not None and not self.walks.approaches.was_redirected(view)
            own = (view.client.visitor, site_of(url), view.time, view.uid, url)
            self.writer.put(Answered(*own, kind, cookies if is_cause else []))

    def _record_visit(self, arrival: Arrival, url: str) -> None:
        view, (source, click) = arrival.view, arrival.trace()
        client, came_from = view.client, self.walks.recent.get(view.client, source)
        own = (client.visitor, site_of(url), view.time, view.uid, url)
        anchor = None if came_from and came_from.keeps_no_words else click.anchor
        self.writer.put(Visit(*own, client.device, client.phone, source, anchor, click.skipped))
        if click.block and came_from:
            wanted = wanted_by_click(came_from, click.block)
            self.writer.put(
                observation(client, came_from.outline.url, came_from, wanted, view.time, view.uid, came_from.view)
            )
        if came_from:
            self._record_link(view, came_from, click, url)
        if click.skipped is not None:
            self.writer.put(reception(client.visitor, url, view.time, view.uid, Fate.USED, "shortcut"))
        if click.skipped:
            self.writer.put(Saving(*own, taps=len(click.skipped), screens=0.0))

    def _record_link(self, view: PageView, came_from: Shown, click: Click, url: str | None) -> None:
        """The place of a link of a remembered page. `url` is None if the page that it led to is not remembered."""
        verdict = self.walks.approaches.verdict_on(view.client, came_from.outline.url)
        if not (click.block and click.link and verdict and verdict.url):
            return
        outline = came_from.outline
        if places := places_of(outline, click.block, click.link):
            sections = [block for block in outline.holders(click.block) if block.key == places[0].section]
            heading = label(outline, sections[0]) if sections and not came_from.keeps_no_words else ""
            target = url or self.walks.sighting(view, page_key(view.url)).digest
            own = (view.client.visitor, site_of(verdict.url), view.time, view.uid, verdict.url)
            self.writer.put(LinkTaken(*own, target, [*map(structs.astuple, places)], heading, verdict.personal))

    def record_edition(self, view: PageView, shown: Shown, profile: Profile) -> None:
        """The visitor has been shown the page's items."""
        if not shown.has_edition and (edition := profile.editions.edition(shown.outline, view, self.key)):
            self.writer.put(edition)
        shown.has_edition = True

    def _record_page(self, view: PageView, shown: Shown, profile: Profile) -> None:
        outline = shown.outline
        own = (view.client.visitor, site_of(outline.url), view.time, page_key(outline.url), outline.url)
        title, heading, is_content = outline.title, outline.heading, outline.blocks[0].running
        text = "" if shown.keeps_no_words else _main_text(outline)
        if not shown.keeps_no_words or self.may_name(view, profile, page_key(outline.url), title):
            if shown.keeps_no_words and not self.may_name(view, profile, page_key(outline.url), title, heading):
                heading = ""
            self.writer.put(lambda: PageSummary(*own, title, heading, is_content, term_weights(text)))

    def _record_plan(self, view: PageView, shown: Shown, profile: Profile) -> None:
        url, plan = shown.outline.url, shown.plan
        for kind in {edit.kind for edit in plan.of(*PRICED_AS)}:
            self.writer.put(reception(view.client.visitor, url, view.time, view.uid, Fate.SHOWN, kind))
        if view.client.phone and plan.effect() != profile.plans.get(page_key(url), Plan()).effect():
            own = (view.client.visitor, site_of(url), view.time, page_key(url), url)
            kept = without_labels(plan) if shown.keeps_no_words else plan
            self.writer.put(lambda: KeptPlan(*own, kept.to_json()))

    def _record_original(self, view: PageView, shown: Shown) -> None:
        """A cut page has no script: its links say what was opened."""
        url = shown.outline.url
        if view.original:
            self.writer.put(opened(view.client, url, shown, view.original, view.time, view.uid, view.uid))
        else:
            self.writer.put(OriginalAsked(view.client.visitor, site_of(url), view.time, view.uid, url))

    def take_back(self, client: Client, url: str, view: int) -> None:
        """Removes all that a page view stored. Only its script can tell a frame, a private window or a preload."""
        self._taken_back[view] = True
        self.walks.step_back(client, url, view)
        self.walks.approaches.withhold(client, url)
        if (time := self._view_times.pop(view, None)) is not None:
            threading.Timer(2 * FLUSH_SECONDS, self._erase, (client.visitor, url, time)).start()

    def was_taken_back(self, view: int) -> bool:
        return view in self._taken_back

    def _erase(self, visitor: str, url: str, time: float) -> None:
        with suppress(StoreError):
            take_back_view(self._store, visitor, url, time)

    def link_followed(self, client: Client, source: str, url: str, profile: Profile) -> None:
        """The script saw a tap on a link that a script had drawn. Its word may come after the page that it led to."""
        self.walks.approaches.note_link(client, source, url)
        if (withheld := self._withheld.pop(client, None)) and page_key(withheld[0].url) == page_key(url):
            view, shown, exits = withheld
            self.record(self.walks.arrive(view, profile, exits), profile, shown, exits)


def _main_text(outline: Outline) -> str:
    """The start of the page's text, without its clutter, and without what the visitor may have written."""
    leaves = (block for block in outline.blocks if block.is_leaf and not (block.clutter or block.editable))
    return "\n".join(block.text for block in leaves)[:_MINED_CHARS]


def without_labels(plan: Plan) -> Plan:
    return Plan(tuple(structs.replace(edit, label=UNNAMED) if edit.block else edit for edit in plan.edits), plan.note)
