"""Turns the script's reports into history."""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import astuple, replace

from personalizer.core.addresses import page_key, site_of
from personalizer.core.labels import label
from personalizer.core.page_view import Client
from personalizer.core.plan import Plan
from personalizer.history.records import MeasuredLayout, Reading, Record, Saving, uid_of
from personalizer.learning.block_evidence import observation, opened
from personalizer.learning.block_reading import wanted_by_reading
from personalizer.learning.recent import Shown
from personalizer.learning.reports import Event, Measurements, Opened, PutBack, Report, Sought, look_of
from personalizer.learning.tickets import Ticket
from personalizer.profile.profile import Profile
from personalizer.profile.receptions import Fate, Reception, reception
from personalizer.profile.stops import Stopped
from visitor_models.interest.block_use import USED, Evidence

LABELS_KEPT = 3
# A page that is scrolled through faster than this was not being read.
LEAST_READING_SECONDS = 2
LARGEST_VIEWPORT = 4000


@dataclass(frozen=True, slots=True)
class Reporting:
    """One report, with what is known of its page. `shown` is there if the page is still in memory."""

    client: Client
    report: Report
    ticket: Ticket
    profile: Profile
    shown: Shown | None
    now: float
    # The time that the page view's totals are dated.
    began: float
    # Whether a block of a personal page has been used under this label on enough days to keep it.
    may_name: Callable[[str, str], bool]
    # The measures that are not to be kept.
    switched_off: Container[str] = ()

    @property
    def _history(self) -> tuple[str, str]:
        return self.client.visitor, site_of(self.report.url)

    @property
    def _plan(self) -> Plan:
        stored = self.profile.plans.get(page_key(self.report.url)) if self.client.phone else None
        return self.shown.plan if self.shown else stored or Plan()

    @property
    def _look(self) -> int:
        return look_of(self.report, self.ticket)

    def of_event(self, event: Event) -> Iterator[Record]:
        """Each record's id is the same whenever the event is sent again."""
        url, look = self.report.url, self._look
        match event:
            case Opened(key):
                uid = uid_of(look, "open", key)
                yield opened(self.client, url, self.shown, key, self.now, uid, look)
                yield Saving(*self._history, self.now, uid, url, taps=-1, screens=0.0)
                for edit in (edit for edit in self._plan.of("fold", "jump", "move") if edit.block == key):
                    yield self._reception(Fate.UNDONE if edit.kind == "fold" else Fate.USED, edit.kind, key)
            case Sought(key):
                yield opened(self.client, url, self.shown, key, self.now, uid_of(look, "open", key), look)
            case PutBack(key):
                yield self._reception(Fate.UNDONE, "move", key)

    def _reception(self, fate: Fate, kind: str, block: str) -> Reception:
        return reception(self.client.visitor, self.report.url, self.now, self._look, fate, kind, block)

    def of_undone_departure(self) -> Iterator[Record]:
        """The visitor came straight back from the link by which they left, so that tap does not count."""
        if not (measured := self.report.measurements) or not (tap := measured.left_by):
            return
        blocks = dict(measured.blocks)
        for name, keys in (("contact_in_fragment", tap.inside), ("contact_same_y", tap.level)):
            for key in blocks.keys() & keys:
                indicators = blocks[key].indicators
                blocks[key] = replace(blocks[key], indicators=indicators | {name: max(indicators.get(name, 0) - 1, 0)})
        yield from self.of_measurements(replace(measured, blocks=blocks))
        uid, wanted = uid_of(self._look, "undo", tap.inside), dict.fromkeys(tap.inside, 0.0)
        yield observation(self.client, self.report.url, None, wanted, self.now, uid, self._look, Evidence.UNDONE)

    def of_layout(self) -> Iterator[Record]:
        if self.client.phone and (layout := self.report.layout):
            url, viewport = self.report.url, (min(layout.width, LARGEST_VIEWPORT), min(layout.height, LARGEST_VIEWPORT))
            heights = {key: (round(block.height, 2), round(block.estimate, 2)) for key, block in layout.blocks.items()}
            yield MeasuredLayout(*self._history, self.now, page_key(url), url, viewport, heights)

    def of_measurements(self, measured: Measurements) -> Iterator[Record]:
        url, look, phone, is_content = self.report.url, self._look, self.client.phone, self.ticket.is_content
        sensed = {key: replace(b, indicators=self._kept(b.indicators)) for key, b in measured.blocks.items()}
        outline = self.shown.outline if self.shown else None
        wanted = wanted_by_reading(sensed, self.profile.tastes.visitors_models, phone, is_content, outline)
        extent = {"screens_seen": round(measured.screens_seen, 2), "screens": round(measured.screens, 2)}
        amounts, blocks = self._kept(measured.amounts) | extent, {key: b.indicators for key, b in sensed.items()}
        yield Reading(*self._history, self.began, look, url, phone, is_content, amounts, blocks, self._labels(wanted))
        if wanted:
            uid = uid_of(look, "read")
            yield observation(self.client, url, self.shown, wanted, self.began, uid, look, Evidence.READ)
        yield from self._stop(measured)
        for move in (move for move in self._plan.of("move") if wanted.get(move.block, 0.0) >= USED):
            yield self._reception(Fate.USED, move.kind, move.block)
        lifts = [edit.screens for edit in self._plan.edits if wanted.get(edit.block, 0.0) >= USED]
        if phone and (screens := max([round(measured.screens_spared, 2), *lifts])):
            yield Saving(*self._history, self.began, uid_of(look, "screens"), url, taps=0, screens=min(screens, 100))

    def _stop(self, measured: Measurements) -> Iterator[Stopped]:
        url = self.report.url
        own = (*self._history, self.now, page_key(url), url, self.client.phone)
        if (
            measured.paragraph
            and measured.amounts.get("active_seconds", LEAST_READING_SECONDS) >= LEAST_READING_SECONDS
        ):
            yield Stopped(*own, astuple(measured.paragraph))
        elif measured.is_finished:
            yield Stopped(*own, None)

    def _kept(self, totals: Mapping[str, float]) -> dict[str, float]:
        return {name: round(total, 2) for name, total in totals.items() if total and name not in self.switched_off}

    def _labels(self, wanted: dict[str, float]) -> dict[str, str]:
        """Of prose or a form, a label would be the page's text, which is not kept."""
        if not wanted or self.shown is None:
            return {}
        outline = self.shown.outline
        read = [
            b for b in outline.blocks if wanted.get(b.key, 0.0) >= USED and b.is_leaf and not (b.running or b.guarded)
        ]
        labels = {b.key: label(outline, b) for b in sorted(read, key=lambda b: -wanted[b.key])[:LABELS_KEPT]}
        return {key: name for key, name in labels.items() if not self.shown.keeps_no_words or self.may_name(key, name)}
