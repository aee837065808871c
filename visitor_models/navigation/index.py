"""A site's trails in flat arrays, so that a forecast takes the same time however many there are.

Pages are numbered from 1. `cells` holds the trails end to end with a 0 after each, and a *pass* is one
cell: one trail going through one page. The arrays grow in place, so no numpy view of one may be kept.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice

import numpy as np
from numpy.typing import NDArray

from visitor_models.fading import HALF_LIFE
from visitor_models.navigation.routes import SOMEWHERE
from visitor_models.navigation.trails import Trail

type Floats = NDArray[np.floating]
type Numbers = NDArray[np.signedinteger]

# Trails that may still grow. One that grows after this many others were added is counted twice.
MOST_OPEN = 1024
MOST_POPULAR = 16
LEVELS = 8


def folders_of(page: str) -> list[str]:
    """The folders that a page lies in, from its host down. A path is the folder of its queries."""
    path, has_query, _ = page.partition("?")
    names = path.split("/", LEVELS)
    return [*accumulate((names if has_query else names[:-1] or [""])[:LEVELS], "{}/{}".format)]


def view(numbers: array[int]) -> Numbers:
    return np.frombuffer(numbers, np.intc)


class TrailIndex:
    """A trail may be added again after it has grown."""

    def __init__(self, trails: Iterable[Trail] = ()) -> None:
        self.numbers: dict[str, int] = {}
        self.cells, self.trail_at = array("i", [0]), array("i", [0])
        # By trail: its first cell, the cell after its last, its time, and its walker.
        self.begins, self.stops, self.times, self.walkers = array("i"), array("i"), array("d"), array("q")
        # By page: its name, its passes in the order added, and its folders' numbers, padded with 0 to `LEVELS`.
        self.names, self.passes, self.folders = [SOMEWHERE], [array("i")], array("i", [0] * LEVELS)
        # The passes that begin a trail, by page.
        self.openings: dict[int, array[int]] = {}
        # Faded counts by page: of all passes, those two or more links into a trail, and those that end one.
        self.seen, self.reached, self.ended = array("d", [0]), array("d", [0]), array("d", [0])
        # By page, with no fading: how many passes it has, and the time of the latest.
        self.counts, self.latest = array("d", [0]), array("d", [0])
        # The faded count of all trails. It is an array so that it is rescaled with the other counts.
        self.walked = array("d", [0])
        # How many trails have followed a link.
        self.trips = 0
        self.folder_numbers: dict[str, int] = {}
        # By folder: the passes through all the pages under it, in the order added.
        self.folder_passes, self.all_passes = [array("i")], 0
        self.newest = self._origin = float("-inf")
        self._open: dict[Trail, int] = {}
        self._popular: list[int] = []
        for trail in trails:
            self.add(trail)

    @property
    def unit(self) -> float:
        """What the faded counts hold for a pass made now. New passes count for more, so old ones need no update."""
        return self._weight(self.newest)

    @property
    def popular(self) -> list[int]:
        """The pages with most passes, faded, in no order."""
        if not self._popular:
            seen = np.frombuffer(self.seen)
            self._popular = seen.argpartition(-min(MOST_POPULAR, len(seen)))[-MOST_POPULAR:].tolist()
        return self._popular

    @property
    def trails(self) -> list[Trail]:
        return list(self.by_time())

    def by_time(self, share: float = 1.0) -> Iterator[Trail]:
        """This share of the trails, the latest ones, oldest first."""
        order = np.argsort(self.times, kind="stable")
        return self._trails(order[len(order) - int(share * len(order)) :])

    def by_walker(self, walker: int, most: int) -> Iterator[Trail]:
        """One walker's latest trails, oldest first."""
        return self._trails((np.frombuffer(self.walkers, np.int64) == walker).nonzero()[0][-most:])

    def _trails(self, numbers: Iterable[int]) -> Iterator[Trail]:
        for number in numbers:
            if cells := self.cells[self.begins[number] : self.stops[number]]:
                yield Trail([self.names[page] for page in cells], self.times[number], self.walkers[number])

    def trails_of(self, passes: Numbers) -> tuple[Numbers, Floats]:
        """Each pass's trail, and its weight: 1 for the newest, and less with age."""
        trails = view(self.trail_at).take(passes)
        return trails, np.exp2((np.frombuffer(self.times).take(trails) - self.newest) / HALF_LIFE)

    def renumbered(self, *parts: list[int] | Numbers) -> tuple[Numbers, Numbers]:
        """The different pages among these in the order of first mention, and each mention's place among them.

        Counts by place need no row for every page of the site. `np.unique` would sort, which takes far longer.
        """
        found = np.concatenate(parts, dtype=np.intp)
        slots, places = np.empty(len(self.names), np.intp), np.arange(len(found))
        slots[found[::-1]] = places[::-1]
        pages = found[slots.take(found) == places]
        slots[pages] = places[: len(pages)]
        return pages, slots.take(found)

    def visits(self, page: str) -> int:
        """How many trails have passed through a page."""
        return len(self.passes[self.numbers.get(page, 0)])

    def went_on(self, source: str, goal: str, latest: int) -> tuple[int, int]:
        """Of the latest trails that went on from a page: how many reached a goal, and how many there are."""
        passes, number = self.passes[self.numbers.get(source, 0)], self.numbers.get(goal)
        onward = [*islice((cell for cell in reversed(passes) if self.cells[cell + 1]), latest)]
        return sum(number in self.cells[cell + 1 : self.stops[self.trail_at[cell]]] for cell in onward), len(onward)

    def add(self, trail: Trail) -> None:
        if (earlier := self._open.pop(trail, None)) is not None:
            self._withdraw(earlier)
        self._advance(trail.time)
        pages = [self.numbers.get(name) or self._number(name) for name in trail.pages]
        number, begin = len(self.begins), len(self.cells)
        self.cells.extend([*pages, 0])
        self.trail_at.extend([number] * (len(pages) + 1))
        self.begins.append(begin)
        self.stops.append(begin + len(pages))
        self.times.append(trail.time)
        self.walkers.append(trail.walker)
        for cell, page in enumerate(pages, begin):
            for passes in self._lists_of(page):
                passes.append(cell)
        self.openings.setdefault(pages[0], array("i")).append(begin)
        self._count(pages, trail.time, 1)
        self._open[trail], self._popular = number, []
        if len(self._open) > MOST_OPEN:
            del self._open[next(iter(self._open))]

    def _withdraw(self, number: int) -> None:
        """The cells of a trail that others have followed stay behind, but no pass points to them."""
        begin = self.begins[number]
        pages = self.cells[begin : self.stops[number]].tolist()
        for cell, page in enumerate(pages, begin):
            for passes in self._lists_of(page):
                del passes[bisect_left(passes, cell)]
        del self.openings[pages[0]][bisect_left(self.openings[pages[0]], begin)]
        self._count(pages, self.times[number], -1)
        self.stops[number] = begin
        if number == len(self.begins) - 1:
            del self.cells[begin:], self.trail_at[begin:]
            del self.begins[number], self.stops[number], self.times[number], self.walkers[number]

    def _lists_of(self, page: int) -> list[array[int]]:
        """The lists of passes in which a pass through this page belongs."""
        folders = filter(None, self.folders[page * LEVELS : (page + 1) * LEVELS])
        return [self.passes[page], *map(self.folder_passes.__getitem__, folders)]

    def _number(self, name: str) -> int:
        self.numbers[name] = number = len(self.names)
        self.names.append(name)
        self.passes.append(array("i"))
        for folder in folders_of(name):
            self.folders.append(self.folder_numbers.setdefault(folder, len(self.folder_passes)))
            if self.folders[-1] == len(self.folder_passes):
                self.folder_passes.append(array("i"))
        self.folders.extend([0] * (-len(self.folders) % LEVELS))
        for counts in (self.seen, self.reached, self.ended, self.counts, self.latest):
            counts.append(0)
        return number

    def _count(self, pages: list[int], time: float, sign: int) -> None:
        weight = sign * self._weight(time)
        for page in pages:
            self.seen[page] += weight
            self.counts[page] += sign
            self.latest[page] = max(self.latest[page], time)
        for page in pages[2:]:
            self.reached[page] += weight
        self.ended[pages[-1]] += weight
        self.walked[0] += weight
        self.all_passes += sign * len(pages)
        self.trips += sign * (len(pages) > 1)

    def _weight(self, time: float) -> float:
        return float(2 ** ((time - self._origin) / HALF_LIFE))

    def _advance(self, time: float) -> None:
        """Now and then the counts are scaled down, or the unit would overflow."""
        self.newest = max(self.newest, time)
        if time - self._origin > 10 * HALF_LIFE:
            for counts in (self.seen, self.reached, self.ended, self.walked):
                np.frombuffer(counts)[:] *= 2 ** ((self._origin - time) / HALF_LIFE)
            self._origin = time
