"""The default model: where a trail is heading, judged from the trails that are like it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from cachetools import FIFOCache

from visitor_models.navigation.choice import LEAST_VISITS, choose
from visitor_models.navigation.index import TrailIndex
from visitor_models.navigation.network import Network, shipped
from visitor_models.navigation.ranker import Shortlist, shortlist_for
from visitor_models.navigation.routes import Offer, Route, likeliest_first
from visitor_models.navigation.trails import Trail

type _Chances = dict[tuple[str, ...], float]

MOST_GOALS = 10
LEAST_LINK_CHANCE = 0.02
# A page that was opened once needs this chance to be a goal, so that the stories of past days do not add up to a row.
LEAST_IF_ONCE = 0.125
# A crowd that knows a page well counts for as much as this many of the visitor's own passes through it.
CROWD_PASSES = 2.0
# The passes that the visitor and the crowd each count for on a page that they have never seen.
_OWN_GUESS, _CROWD_GUESS = 0.1, 0.2
# A page is no goal of its own if all but this share of its chance is that of passing through to others.
_NOISE = 0.15
# The network overrates pages on the way. One where under `_SELDOM` of its trails end counts for less as a goal.
_ON_THE_WAY, _SELDOM = 0.25, 0.01
# How many of one person's trails in a crowd are read as their own: a few milliseconds of work, once.
MOST_OWN_TRAILS = 400
_PARTS_KEPT = 16


class Habits(TrailIndex):
    """The trails on one site, of one visitor or of its crowd."""

    def __init__(self, trails: Iterable[Trail] = (), network: Network | None = None) -> None:
        # The weights that were fitted to this history, if any were.
        self.network = network
        self._parts: FIFOCache[int, Habits] = FIFOCache(_PARTS_KEPT)
        super().__init__(trails)

    def add(self, trail: Trail) -> None:
        self._parts.pop(trail.walker, None)
        super().add(trail)

    def forecast(self, prefix: Sequence[str], crowd: Habits | None = None, walker: int | None = None) -> list[Route]:
        """How the trail may go on from its last page, likeliest first.

        The routes through a page add up to the chance of reaching it, or less. The more often the visitor has been
        on this page, the less the crowd counts. The crowd's trails by `walker` outweigh its others in the same way.
        """
        routes, passes = self._routes(prefix)
        if crowd and crowd.begins:
            shared, crowd_passes = crowd._routes(prefix)
            if walker is not None and (part := crowd._part(walker)):
                shared = _blend(*part._routes(prefix), shared, crowd_passes)
            routes = _blend(routes, passes, shared, crowd_passes)
        return likeliest_first(routes)

    def shortcuts(self, prefix: Sequence[str], count: int, depth: int, allows: Callable[[str], bool]) -> list[Offer]:
        return choose(self.forecast(prefix), count, depth, allows)

    def _part(self, walker: int) -> Habits | None:
        """One person's trails in this crowd, if it has any."""
        if walker not in self._parts and (trails := [*self.by_walker(walker, MOST_OWN_TRAILS)]):
            self._parts[walker] = Habits(trails)
        return self._parts.get(walker)

    def _routes(self, prefix: Sequence[str]) -> tuple[_Chances, float]:
        """Shares out each likely page's chance among routes, so that pages on one way are not counted twice.

        A goal is reached by the way of its likest pass, as far as the chances of the pages on that way allow.
        The rest of its chance goes by a way unknown.
        """
        if not self.begins:
            return {}, 0.0
        shortlist = shortlist_for(self, prefix)
        # Prefetching acts on these chances, so no page is taken to be likelier than it has been.
        both = np.minimum((self.network or shipped()).chances(shortlist.features), shortlist.ceilings)
        pages = shortlist.candidates.tolist()
        next_left, later_left = (dict(zip(pages, row, strict=True)) for row in both.tolist())
        whole = later_left.copy()
        routes: defaultdict[tuple[int, ...], float] = defaultdict(float)
        for way in sorted(_ways(shortlist, self._goals(whole)), key=len, reverse=True):
            first, *between, goal = way
            chance, later_left[goal] = later_left[goal], 0.0
            if chance < whole[goal] * _NOISE:
                continue
            if chance < whole[goal]:
                chance *= self._as_goal(goal)
            known = min(chance, next_left.get(first, 0.0), *[later_left.get(page, 0.0) for page in between])
            if known > 0:
                routes[tuple(way)] = known
                next_left[first] -= known
                for page in between:
                    later_left[page] -= known
            if chance > known:
                routes[(0,) * (len(way) - 1) + (goal,)] = chance - known
        routes.update({(page,): chance for page, chance in next_left.items() if chance >= LEAST_LINK_CHANCE})
        name = self.names.__getitem__
        return {tuple(map(name, way)): chance for way, chance in routes.items()}, shortlist.passes

    def _goals(self, chances: dict[int, float]) -> list[int]:
        """Of the pages that may come later, those that get routes of their own."""
        pages = (page for page in chances if self.counts[page] >= LEAST_VISITS or chances[page] >= LEAST_IF_ONCE)
        return sorted(pages, key=lambda page: chances[page] * self._as_goal(page), reverse=True)[:MOST_GOALS]

    def _as_goal(self, page: int) -> float:
        return _ON_THE_WAY if self.ended[page] <= _SELDOM * self.seen[page] else 1.0


def _blend(own: _Chances, passes: float, shared: _Chances, crowd_passes: float) -> _Chances:
    if not own:
        return shared
    passes += _OWN_GUESS
    trust = passes / (passes + CROWD_PASSES * crowd_passes / (crowd_passes + CROWD_PASSES) + _CROWD_GUESS)
    return {pages: trust * own.get(pages, 0) + (1 - trust) * shared.get(pages, 0) for pages in own | shared}


def _ways(shortlist: Shortlist, goals: list[int]) -> list[list[int]]:
    """For each goal, the pages that led to it on the likest pass, or one unknown page if none did."""
    if not len(shortlist.likeness):
        return [[0, goal] for goal in goals]
    reaches = (shortlist.suffixes[1:] == np.array(goals, np.intp)[:, None, None]).any(1)
    # Of equally like passes, the latest.
    likest = -1 - (reaches * shortlist.likeness)[:, ::-1].argmax(1)
    return [
        suffix[: suffix.index(goal, 1) + 1] if goal in suffix[1:] else [0, goal]
        for goal, suffix in zip(goals, shortlist.suffixes[:, likest].T.tolist(), strict=True)
    ]
