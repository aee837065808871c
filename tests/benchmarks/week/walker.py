"""A simulated visitor's hands and accounts: what each tap and scroll costs, and what was seen on the way."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field

from tests.benchmarks.week.goals import Link, Passage, address_of
from tests.benchmarks.week.proxy import EDITED, UNEDITED, UNSEEN
from tests.benchmarks.week.tab import Tab
from tests.benchmarks.week.timing import Stopwatch

_MOST_SCROLLS = 120


class LostError(Exception):
    """The visitor can get no further."""


@dataclass
class Trip:
    """One search for one goal."""

    taps: int = 0
    screens: float = 0.0
    # The seconds for which pages kept the visitor waiting, if the trip was timed.
    loading: float = 0.0
    # How many screens below the window's top the passage lay, after an offer that should lead to it.
    landed: float | None = None
    # Why the goal was not reached, if it was not.
    lost: str = ""
    # The address and the fate of each page view.
    views: list = field(default_factory=list)
    offers: list = field(default_factory=list)
    offers_taken: list = field(default_factory=list)
    folds: list = field(default_factory=list)
    folds_opened: list = field(default_factory=list)
    covered: list = field(default_factory=list)
    harms: list = field(default_factory=list)
    wrong_taps: list = field(default_factory=list)
    # A caption, a JPEG, and where it was tapped.
    pictures: list = field(default_factory=list)

    @property
    def effort(self):
        return self.taps + self.screens


class Walker:
    def __init__(self, context, app, count_fates=None):
        """`count_fates` asks the proxy what has become of pages. It is given where Proteus may change them."""
        self._app, self._count_fates = app, count_fates
        # Proteus's frame comes up to 200 ms after the page.
        self._tab = Tab(context, 0.4 if count_fates else 0.12)
        self.stopwatch = Stopwatch(self._tab.page)

    def front_length(self):
        """In screens."""
        with self._tripping(self._app.front_page, films=False):
            return self._view["size"][0] / self._view["height"]

    @contextmanager
    def _tripping(self, address, films):
        """One trip, from an address that is typed. A visitor who gets lost ends it."""
        self._trip, self._films = Trip(), films
        self._view, self._unspent = None, Counter()
        self._counted = self._count_fates and self._count_fates()
        self.stopwatch.start()
        self._tab.page.goto(self._app.origin + address, wait_until="commit")
        self._arrive()
        try:
            yield self._trip
        except LostError as error:
            self._trip.lost = str(error)
            self._films = True
            self._film(f"lost: {error}")
        finally:
            self._trip.loading += self.stopwatch.stop()
            self._tab.page.goto("about:blank")

    def _back(self):
        self._film("Back")
        self._pay_tap()
        self._tab.page.go_back(wait_until="commit")
        self._arrive()

    def _find(self, step):
        """Opens menus and folds, and scrolls, until a link or a passage is on the screen."""
        sight = self._look(step)
        for menu in step.menus if isinstance(step, Link) else ():
            button = Link("", "", menu)
            if not sight["target"] and self._look(button)["target"]:
                self._tap(self._find(button)["point"], "menu")
                sight = self._tab.settle(*target_of(step))
        stuck = 0
        for _ in range(_MOST_SCROLLS):
            sight = sight if sight["target"] else self._tab.until(lambda later: later["target"], *target_of(step))
            if not sight or stuck > 2:
                break
            self._notice(sight)
            target = sight["target"]
            if target["point"] and target["fold"] is not None:
                self._trip.folds_opened.append({"page": self._here, "label": target["fold"], "for": step.text})
                self._tap(target["point"], f"fold “{target['fold']}”")
                sight = self._tab.settle(*target_of(step))
            elif target["point"] and (target["distance"] < 2 or stuck):
                return target
            else:
                sight, has_moved = self._scroll(sight, step, -1 if stuck == 2 else 1)
                stuck += not has_moved
        raise LostError(f"cannot reach “{step.text or step.among}” on {self._here}")

    def _scroll(self, sight, step, way):
        """At most a screen towards a step, or a little if the step is in the window and something lies over it."""
        target, height = sight["target"], sight["height"]
        clear = way * (64 if target["corner"][1] > height / 2 else -64)
        pixels = max(-0.9 * height, min(target["distance"], 0.9 * height)) if abs(target["distance"]) >= 2 else clear
        self._trip.loading += self.stopwatch.stop()
        self._tab.scroll(target["grip"], pixels)
        after = self._look(step)
        if not after["target"] or abs(target["corner"][1] - after["target"]["corner"][1] - pixels) > 2:
            after = self._tab.settle(*target_of(step))
        moved = abs(target["corner"][1] - (after["target"] or target)["corner"][1])
        self._trip.screens += min(moved, abs(pixels)) / height
        return after, moved >= 1

    def _tap(self, point, what, is_dock=False):
        self._film(what, point)
        self._pay_tap(is_dock)
        self._tab.tap(point)

    def _pay_tap(self, is_dock=False):
        self._trip.taps += 1
        self._trip.loading += self.stopwatch.stop(is_dock)
        self.stopwatch.start()

    def _look(self, step):
        self._notice(sight := self._tab.look(*target_of(step)))
        return sight

    def _arrive(self):
        self._tab.leaves(address_of("about:blank"))
        self._tab.page.wait_for_selector(self._app.drawn, state="attached")
        sight = self._tab.settle()
        is_load = not self._view or self._view["load"] != sight["load"]
        self._here, self._view = address_of(sight["url"]), sight
        if self._count_fates:
            self._trip.views.append({"page": self._here, "fate": self._fate(is_load)})
            for harm in self._tab.harms(self._app):
                _add(self._trip.harms, {"page": self._here} | harm)
        self._film(self._here)
        self._notice(sight)

    def _fate(self, is_load):
        """The proxy counts a page when it is fetched, which may be during the view before."""
        counted = self._count_fates()
        fresh, self._counted = counted - self._counted, counted
        candidates = fresh or (self._unspent if is_load else Counter())
        fate = next((fate for fate in (EDITED, UNEDITED, *candidates) if candidates[fate]), UNSEEN)
        self._unspent = self._unspent + fresh - Counter([fate])
        return fate

    def _notice(self, sight):
        """Keeps what there is of Proteus's on the screen."""
        trip, page = self._trip, {"page": self._here}
        if trip.views and (sight["offers"] or sight["isFolded"]):
            trip.views[-1]["fate"] = EDITED
        self._note_offers(sight)
        for fold in sight["folds"]:
            if _add(trip.folds, page | fold):
                self._film(f"fold “{fold['label']}” in view")
        for control in sight["covered"]:
            if _add(trip.covered, page | {"control": control}):
                self._film(f"“{control}” is covered")

    def _note_offers(self, sight):
        for offer in sight["offers"]:
            entry = {"page": self._here, "kind": offer["kind"], "label": offer["label"], "leads_to": offer["url"]}
            _add(self._trip.offers, entry)

    def _film(self, caption, point=None):
        if self._films:
            point = point and [length * self._view["scale"] for length in point]
            self._trip.pictures.append((caption, self._tab.picture(), point))


def target_of(step):
    return step.among, step.text, isinstance(step, Passage)


def screens_away(sight):
    return abs(sight["target"]["distance"]) / sight["height"] if sight["target"] else 0


def _add(entries, entry):
    """Whether the entry was new."""
    if is_new := entry not in entries:
        entries.append(entry)
    return is_new
