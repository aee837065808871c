"""What the dock shows for one page view, and the choices that are made in it.

A choice is in the store before `choose` returns, and all that is shown is read back from there.
"""

import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from personalizer.core.address_looks import is_safe_to_open
from personalizer.core.addresses import origin_of, page_key, site_of
from personalizer.core.dock_sheet import BlockEdits, Change, Deed, Link, Part, Sheet, link_of, row_of
from personalizer.core.errors import ProteusError
from personalizer.core.labels import label, shorten
from personalizer.core.outline import Block
from personalizer.core.page_view import Client
from personalizer.core.plan import Edit, Plan
from personalizer.history import schema
from personalizer.history.records import Choice, OriginalAsked, uid_of
from personalizer.learning.landings import ForScript, located
from personalizer.learning.recent import Shown
from personalizer.learning.recorder import UNNAMED
from personalizer.personalize import personalize
from personalizer.planning.sheet_lists import pinned_pages, sections, usual_pages
from personalizer.profile import choices
from personalizer.profile.choices import ChosenBlock, Kind
from personalizer.profile.receptions import Fate, reception
from personalizer.serve import Browsing

# The choices that each deed stores about a block, and the deeds that it overturns.
_STORED = {
    Deed.FOLD: {(Kind.FOLD, True)},
    Deed.KEEP: {(Kind.FOLD, False)},
    Deed.RAISE: {(Kind.RAISE, True)},
    Deed.LEAVE: {(Kind.NO_MOVE, True), (Kind.NO_JUMP, True)},
}
_OVERTURNS = {
    Deed.FOLD: (Deed.KEEP, Deed.RAISE),
    Deed.KEEP: (Deed.FOLD,),
    Deed.RAISE: (Deed.LEAVE, Deed.FOLD),
    Deed.LEAVE: (Deed.RAISE,),
}
_RECORDS = {
    Deed.FOLD: [choices.always_fold],
    Deed.KEEP: [choices.never_fold],
    Deed.RAISE: [choices.raise_block],
    Deed.LEAVE: [choices.refuse_move, choices.refuse_jump],
}
_BY_CHOICE = {
    Deed.FOLD: "You chose to fold it.",
    Deed.KEEP: "You chose to keep it open.",
    Deed.RAISE: "You chose to raise it.",
    Deed.LEAVE: "You chose to leave it in its place.",
}
_DONE = {
    "fold": "Folded",
    "move": "Moved up",
    "jump": "Jump link",
    "shortcut": "Shortcut",
    "continue": "Offered",
    "new": "Offered",
}


@dataclass(frozen=True, slots=True)
class _Named:
    key: str
    label: str


class Dock:
    """For one request. Raises `ProteusError` if the ticket is not this visitor's for this page."""

    def __init__(self, browsing: Browsing, client: Client, ticket: str, url: str) -> None:
        if (checked := browsing.tickets.check(ticket, client.visitor, url)) is None:
            raise ProteusError("the ticket is not this page view's")
        self._browsing, self._store, self._ticket = browsing, browsing.store, checked
        self._visitor, self._url, self._site, self._page = client.visitor, url, site_of(url), page_key(url)
        self._profile = browsing.profiles.get(self._visitor, self._site)
        recent = browsing.recorder.walks.recent
        self._shown: Shown | None = recent.of_view(self._visitor, checked.view) or recent.get(client, url)
        self._plan = self._shown.plan if self._shown else self._profile.plans.get(self._page, Plan())
        self._blocks = {block.key: block for block in self._shown.outline.blocks[1:]} if self._shown else {}
        self._client, self._barred = client, self._shown.outline.barred if self._shown else frozenset()
        self._template = self._shown.outline.template if self._shown else ""

    def offers(self) -> list[Link]:
        return row_of(self._offered())

    def _offered(self) -> list[Edit]:
        refused = self._profile.choices.refused_pages()
        edits = [] if self._profile.is_switched_off(time.time()) else self._plan.of("shortcut")
        return [edit for edit in edits if edit.subject not in refused]

    def take(self, text: str, url: str) -> ForScript | None:
        """An offer with a landing was tapped. Returns the landing if it is on this page, and else issues its ticket."""
        profile, shown = self._profile, self._shown
        offered = (*self._offered(), *usual_pages(profile, self._page, self._barred))
        edit = next((edit for edit in offered if (edit.label, edit.url) == (text, url)), None)
        if edit is None or edit.landing is None:
            return None
        if page_key(url) != self._page:
            self._browsing.landings.issue(self._client, url, edit.landing)
            return None
        if self._ticket.is_kept:
            self._browsing.writer.put(
                reception(self._visitor, url, time.time(), self._ticket.view, Fate.USED, edit.kind)
            )
        if shown and edit.role == "continue":
            shown.plan = Plan(tuple(other for other in shown.plan.edits if other is not edit), shown.plan.note)
        return located(edit.landing, shown, profile, is_personal=True) if shown else None

    def sheet(self, edited: Collection[str], pointed: Collection[str]) -> Sheet:
        """`edited` are the keys of the blocks whose edits are in force, and `pointed` of those around a tap."""
        chosen = self._profile.choices
        why = self._shown.why_unchanged if self._shown else "Proteus has no plan for it in memory"
        return Sheet(
            site=self._site,
            offers=self.offers(),
            pins=[*map(link_of, pinned_pages(self._profile))],
            usual=[*map(link_of, usual_pages(self._profile, self._page, self._barred))],
            sections=self._sections(),
            changes=[*self._shortcut_changes(), *self._block_changes(edited), *self._other_changes()],
            why_unchanged="the edits did not suit its layout, or you have opened them" if self._plan else why,
            part=self._part(pointed),
            can_point=bool(self._blocks) and self._ticket.is_kept,
            can_pin=is_safe_to_open(self._url),
            is_pinned=self._page in chosen.pins(),
            is_off=bool(chosen.of[Kind.OFF]),
            backs_off=chosen.backs_off(time.time()),
            has_handle=self._profile.has_handle,
        )

    def choose(self, deed: Deed, subject: str, is_on: bool) -> BlockEdits | None:
        """Makes a choice, or takes it back. If it is about a block, returns how the page is to show that."""
        if deed in _STORED:
            self._choose_for_block(deed, self._named(subject), is_on)
        elif deed is Deed.ORIGINAL:
            self._ask_for_original(is_on)
        elif deed is Deed.BACK_OFF:
            self._store.remove(schema.originals, self._visitor, self._site)
        elif deed is Deed.REFLOW:
            choices.withdraw(self._store, self._visitor, self._site, Kind.REFLOW)
            choices.choose(self._store, self._visitor, self._site, Kind.REFLOW, value=is_on)
        elif is_on:
            self._store.add([self._record(deed, subject)])
        else:
            record = self._record(deed, subject)
            choices.undo(self._store, self._visitor, record.site, Kind(record.kind), record.subject)
        self._profile = self._browsing.profiles.get(self._visitor, self._site)
        return self._edits_of(self._named(subject), deed) if deed in _STORED else None

    def _record(self, deed: Deed, subject: str) -> Choice:
        visitor, now = self._visitor, time.time()
        match deed:
            case Deed.PIN:
                outline = self._shown.outline if self._shown and not self._shown.keeps_no_words else None
                # A known page is named from the history, by its most telling words.
                is_known = self._page in self._profile.navigation.pages
                return choices.pin(visitor, self._url, shorten(outline.title) if outline and not is_known else "")
            case Deed.NO_SHORTCUT if edit := {e.subject: e for e in self._plan.of("shortcut")}.get(subject):
                return choices.refuse_shortcut(visitor, edit.url, edit.label, edit.role)
            case Deed.PORTAL if self._ticket.is_kept:
                name = self._chosen_block(self._named(subject)).label
                return Choice(visitor, self._site, now, Kind.PORTAL, self._on_portal(subject), self._url, name, True)
            case Deed.OFF:
                return Choice(visitor, self._site, now, Kind.OFF, "", "", "", True)
            case Deed.NO_HANDLE:
                return Choice(visitor, schema.EVERYWHERE, now, Kind.NO_HANDLE, "", "", "", True)
        raise ProteusError("that is not on this page any more; load it again")

    def _ask_for_original(self, is_on: bool) -> None:
        uid = uid_of(self._ticket.view, "original")
        if is_on:
            self._store.add([OriginalAsked(self._visitor, self._site, time.time(), uid, self._storable_url)])
        else:
            self._store.remove(schema.originals, self._visitor, self._site, schema.originals.c.uid == uid)

    @property
    def _storable_url(self) -> str:
        """Only a pin admits the address of a page that is not remembered."""
        return self._url if self._ticket.is_kept else f"{origin_of(self._url)}/"

    def _named(self, key: str) -> _Named:
        if edit := next((edit for edit in self._plan.edits if key and edit.block == key), None):
            return _Named(key, edit.label)
        if self._shown and key in self._blocks:
            return _Named(key, label(self._shown.outline, self._blocks[key]))
        raise ProteusError("that is not on this page any more; load it again")

    def _chosen_block(self, block: _Named) -> ChosenBlock:
        is_personal = self._shown is not None and (self._shown.keeps_no_words or not self._ticket.is_kept)
        return ChosenBlock(self._storable_url, self._template, block.key, UNNAMED if is_personal else block.label)

    def _choose_for_block(self, deed: Deed, block: _Named, is_on: bool) -> None:
        if is_on and deed is Deed.FOLD and block.key in self._blocks and not _can_fold(self._blocks[block.key]):
            raise ProteusError("this part holds something that must stay in sight")
        for kind, value in {stored for gone in (_OVERTURNS[deed] if is_on else [deed]) for stored in _STORED[gone]}:
            for subject in {block.key, f"{block.key} {self._template}".rstrip()}:
                if (old := self._profile.choices.of[kind].get(subject)) and bool(old.value) == value:
                    choices.withdraw(self._store, self._visitor, self._site, kind, subject)
        if is_on:
            self._store.add([record(self._visitor, self._chosen_block(block)) for record in _RECORDS[deed]])

    def _deeds(self) -> dict[str, set[Deed]]:
        """Those that are in force, by block."""
        deeds: dict[str, set[Deed]] = {}
        for kind, key, value in self._profile.choices.about_blocks(self._template):
            deed = next(deed for deed, stored in _STORED.items() if (kind, value) in stored)
            deeds[key] = deeds.get(key, set()).difference(_OVERTURNS[deed]) | {deed}
        return deeds

    def _edits_of(self, block: _Named, deed: Deed) -> BlockEdits:
        """A planned edit holds unless a choice overturns it, or it was owed to the order that has been taken back."""
        deeds = self._deeds().get(block.key, set())
        planned = {edit.kind: edit for edit in self._plan.edits if edit.block == block.key}
        fold = None if deeds & {Deed.KEEP, Deed.RAISE} or deed is Deed.FOLD else planned.get("fold")
        rise = (
            None if deeds & {Deed.LEAVE, Deed.FOLD} or deed is Deed.RAISE else planned.get("move", planned.get("jump"))
        )
        if Deed.RAISE in deeds:
            rise = self._raised(block)
        is_folded = Deed.FOLD in deeds or fold is not None
        return BlockEdits(block.key, block.label, is_folded, rise is not None, rise.before if rise else "")

    def _raised(self, block: _Named) -> Edit:
        """As the next load will have it."""
        plan = personalize(self._shown.outline, self._profile, self._browsing.settings).plan if self._shown else Plan()
        return next((edit for edit in plan.of("move") if edit.block == block.key), Edit("jump"))

    def _part(self, pointed: Collection[str]) -> Part | None:
        """The smallest block around a tap that anything can be done with."""
        hit = max((self._blocks[key] for key in pointed if key in self._blocks), key=lambda b: b.index, default=None)
        if not (hit and self._shown):
            return None
        holders = self._shown.outline.holders(hit)
        block, *larger = [one for one in holders if _can_fold(one) or (one.is_section and one.can_mark)] or [hit]
        portal = self._profile.choices.of[Kind.PORTAL].get(self._on_portal(block.key))
        deeds = self._deeds().get(block.key, set()) | ({Deed.PORTAL} if portal and portal.value else set())
        return Part(block.key, self._named(block.key).label, _can_fold(block), deeds, larger[0].key if larger else "")

    def _on_portal(self, key: str) -> str:
        return f"{key} {self._page}"

    def _sections(self) -> list[Link]:
        """Only the blocks of a page that is remembered are all marked."""
        jumps = sections(self._shown.outline) if self._shown and self._ticket.is_kept else []
        return [Link("jump", jump.label, f"{self._url.partition('#')[0]}#", key=jump.block) for jump in jumps]

    def _shortcut_changes(self) -> Iterable[Change]:
        refused = self._profile.choices.refused_pages()
        for edit in self._plan.of("shortcut"):
            yield Change(edit.label, _why(edit), Deed.NO_SHORTCUT, edit.subject, edit.subject in refused)

    def _block_changes(self, edited: Collection[str]) -> Iterable[Change]:
        """A block that the visitor has chosen for is listed under that choice, so that it can be undone here."""
        deeds, planned = self._deeds(), {edit.block: edit for edit in self._plan.of("move", "jump", "fold")}
        for key in dict.fromkeys([*planned, *(key for key in deeds if key in self._blocks)]):
            for deed in sorted(deeds.get(key, ())):
                yield Change(self._named(key).label, _BY_CHOICE[deed], deed, key, is_chosen=True)
            if key in edited and key not in deeds:
                edit = planned[key]
                yield Change(edit.label, _why(edit), Deed.KEEP if edit.kind == "fold" else Deed.LEAVE, key)

    def _other_changes(self) -> Iterable[Change]:
        if self._plan.note:
            yield Change("Shopping", self._plan.note)
        if self._plan.of("highlight"):
            yield Change("Highlighted links", "They lead to new pages on what you read here.")


def prefetched(browsing: Browsing, visitor: str, view: int) -> list[str]:
    """What the browser may fetch ahead from a page view."""
    shown = browsing.recorder.walks.recent.of_view(visitor, view)
    return [edit.url for edit in shown.plan.of("prefetch")] if shown else []


def _can_fold(block: Block) -> bool:
    return block.can_fold and not block.guarded


def _why(edit: Edit) -> str:
    return f"{_DONE[edit.kind if edit.role == 'shortcut' else edit.role]}: {edit.reason}."
