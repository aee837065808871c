"""A shortcut that was on show earlier on the trail, and was not taken, is less likely to lead where the trail goes.

So a wrong guess gives up its place to another, and does not follow the visitor from page to page.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from visitor_models.navigation.routes import SOMEWHERE, Route, likeliest_first

# The chance that a visitor walks past a shortcut to where they are going. It counts once, however often they do:
# whoever missed one row may not be looking at any.
OVERLOOKED = 0.4
PAGES_BACK = 6


def passed_over(way: Sequence[str], row_on: Callable[[Sequence[str], frozenset[str]], Iterable[str]]) -> frozenset[str]:
    """Where the shortcuts on the pages before this one led.

    `row_on` gives those of one page, from the way to it and what had been passed over by then.
    """
    passed: frozenset[str] = frozenset()
    at = max(len(way) - 1 - PAGES_BACK, 0)
    while at < len(way) - 1:
        row = {*row_on(way[: at + 1], passed)}
        passed |= row
        # The pages that a shortcut leapt over are on the way too, but their rows were never seen.
        at = max((later for later in range(at + 2, len(way)) if way[later] in row), default=at + 1)
    return passed


def discounted(routes: list[Route], passed: frozenset[str]) -> list[Route]:
    """By Bayes' rule, so a sure habit stays nearly sure. Each next link keeps its chance, for prefetching."""
    if not passed:
        return routes
    chances: defaultdict[tuple[str, ...], float] = defaultdict(float)
    for pages, chance in routes:
        left = chance if passed.isdisjoint(pages[1:]) else chance * OVERLOOKED / (chance * OVERLOOKED + 1 - chance)
        chances[pages] += left
        if left < chance and pages[0] != SOMEWHERE:
            chances[pages[:1]] += chance - left
    return likeliest_first(chances)
