"""Choosing what the dock's row offers, for pages, `proteus shortcuts` and the evaluation alike. Savings are in taps."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from heapq import heapify, heappop, heappush

from visitor_models.navigation.index import TrailIndex
from visitor_models.navigation.routes import SOMEWHERE, Offer, Route

# The pages on the way will offer shortcuts too, with more to go on. So a long leap now gains less than its length.
RETURNS = 0.25
# A leap that stops short of the goal leaves a tap to make, as following the first link often would.
SHORT_OF_GOAL = 0.5

PLACES = 3
# The row is something to look at on every visit, however much it holds. Each offer adds a little to read.
ROW_PRICE, PLACE_PRICE = 0.1, 0.02
# A page that fewer trails have passed through may be yesterday's news rather than a habit.
LEAST_VISITS = 2


def is_revisited(page: str, histories: Sequence[TrailIndex]) -> bool:
    return sum([history.visits(page) for history in histories]) >= LEAST_VISITS


def has_grounds(page: str, histories: Sequence[TrailIndex]) -> bool:
    """Whether a shortcut to a page may be shown. One trip through a site says nothing of what is repeated there."""
    return sum([history.trips for history in histories]) > 1 or is_revisited(page, histories)


def worth(leapt: int, links: int) -> float:
    """The links that are saved in the end by leaping over this many now, on a route that has `links`."""
    return float(leapt**RETURNS) * (1 if leapt == links - 1 else SHORT_OF_GOAL)


def choose(routes: Sequence[Route], count: int, depth: int, allows: Callable[[str], bool]) -> list[Offer]:
    """The best shortcuts from a page whose links need no scrolling."""
    serves: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for number, (pages, probability) in enumerate(routes):
        for leapt, page in enumerate(pages[1:depth], 1):
            if page != SOMEWHERE:
                serves[page][number] = probability * worth(leapt, len(pages))
    return [Offer(*offer) for offer in best_set(serves, count, allows)]


def best_set[T](
    serves: Mapping[T, Mapping[int, float]], count: int, allows: Callable[[T], bool]
) -> list[tuple[T, float]]:
    """The best offer, then the one that adds most to it, and so on, each with what it adds.

    `serves` has what each would save on the way to each goal, and a goal counts once, by its best. Offers that add
    nothing come last, in the order of their own worth. One for which `allows` says yes is taken.
    """
    saved: defaultdict[int, float] = defaultdict(float)
    # What an offer adds only falls as others are chosen, so only the one in front need be worked out again.
    queue = [(alone := -sum(gains.values()), alone, place, one) for place, (one, gains) in enumerate(serves.items())]
    heapify(queue)
    chosen: list[tuple[T, float]] = []
    while queue and len(chosen) < count:
        _, alone, place, one = heappop(queue)
        adds = sum([gain - saved[goal] for goal, gain in serves[one].items() if gain > saved[goal]], 0.0)
        if queue and (entry := (-adds, alone, place, one)) > queue[0]:
            heappush(queue, entry)
        elif allows(one):
            chosen.append((one, adds))
            for goal, gain in serves[one].items():
                saved[goal] = max(saved[goal], gain)
    return chosen


def shown[T](best: Sequence[tuple[T, float]], caution: float = 1.0, has_row: bool = False) -> list[T]:
    """Decides on the row, and then fills it: the offers that pay for their places, if together they pay for the row.

    `caution` multiplies the prices. `has_row` says that the row is shown in any case.
    """
    paying = [(offer, savings) for offer, savings in best if savings >= caution * PLACE_PRICE]
    is_shown = has_row or sum([savings for _, savings in paying]) >= caution * ROW_PRICE
    return [offer for offer, _ in paying] if is_shown else []
