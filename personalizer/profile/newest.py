"""Habits that end in a place rather than an address: from one list, always the link that stands at the top."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import LRUCache
from msgspec.structs import replace

from personalizer.core.addresses import page_key
from personalizer.core.landing import AtPlace
from personalizer.history import schema
from personalizer.history.feeds import Feed, Rows
from personalizer.history.records import Record

MOST_LINKS_TAKEN = 600
_MOST_LISTS = 100
# Of one list.
_LATEST = 30
# A place is a habit once it has led to this many different pages, and to most of those that were opened from its list.
LEAST_TARGETS = 3


@dataclass(slots=True)
class LinkTaken(Record):
    table = schema.links_taken

    uid: int
    # The list's.
    url: str
    target: str
    # The fields of each `AtPlace`.
    places: Sequence[Sequence[object]]
    # Of the link's section, if it has one and the page may leave words.
    heading: str
    is_personal: bool


class _Taken(NamedTuple):
    target: str
    # The lead at each place, which is kept apart since it may vary.
    places: dict[AtPlace, int]
    heading: str
    is_personal: bool


class Habit(NamedTuple):
    place: AtPlace
    # The keys of the pages that it has led to, latest first.
    targets: list[str]
    # Of the latest links that were followed from the page, those at this place, and all.
    times: int
    out_of: int
    heading: str
    is_personal: bool


class Newest:
    """The part of a profile that knows those habits, by the page key of their list."""

    def __init__(self) -> None:
        self._taken: LRUCache[str, deque[_Taken]] = LRUCache(_MOST_LISTS)
        self._habits: dict[str, list[Habit]] = {}

    def feeds(self) -> list[Feed]:
        return [Feed(schema.links_taken, "url target places heading is_personal", MOST_LINKS_TAKEN, self._take)]

    def habits_on(self, page: str) -> list[Habit]:
        return self._habits.get(page, [])

    def _take(self, rows: Rows) -> None:
        for url, target, places, heading, is_personal in rows:
            at = {AtPlace(str(section), int(shape), int(rank)): int(lead) for section, shape, rank, lead in places}
            latest = self._taken.setdefault(page_key(url), deque(maxlen=_LATEST))
            latest.append(_Taken(page_key(target), at, heading, is_personal))
        changed = {page_key(url) for url, *_ in rows} & self._taken.keys()
        self._habits |= {page: _habits(self._taken[page]) for page in changed}


def _habits(latest: Sequence[_Taken]) -> list[Habit]:
    """A page counts where it was last opened from: one that is still opened once it has sunk is a habit of its own."""
    last = {taken.target: taken for taken in latest if taken.target}
    counts = Counter(place for taken in last.values() for place in taken.places)
    lists = Counter(
        (place.section, place.shape) for taken in last.values() for place in taken.places if place.rank >= 0
    )
    habits: dict[tuple[str, int], Habit] = {}
    for place, count in counts.most_common():
        if count >= LEAST_TARGETS and 2 * count > lists[place.section, place.shape]:
            there = [taken for taken in reversed(latest) if place in taken.places]
            # One look back at an old item may be a slip.
            sunk = Counter(taken.target for taken in latest if place not in taken.places)
            is_past = {target: place in taken.places or sunk[target] == 1 for target, taken in last.items()}
            targets = [*dict.fromkeys(taken.target for taken in there if is_past.get(taken.target))]
            usual = replace(place, lead=max(taken.places[place] for taken in there))
            habit = Habit(usual, targets, len(there), len(latest), there[0].heading, there[0].is_personal)
            habits.setdefault((place.section, place.shape), habit)
    return [*habits.values()]
