"""From clicks and purchases to labelled examples, with the paper's cleaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from visitor_models.intent.features import DAY, VIEW_TIME, Clicks, Flags, Floats, Integers, Moments, running_features

# The paper's outlier filter, in seconds of view time.
SHORTEST_VISIT, LONGEST_VISIT = 50, 100_000
# The paper's sliding windows, in days. It did best with the longest.
WINDOWS = range(4, 11)
# The visits with a purchase, and without one, that a window should have.
WANTED_VISITS = 20


@dataclass(frozen=True, slots=True)
class Examples:
    """Moments, and for each its visit, whether that ended in a purchase, and the day on which it began."""

    moments: Moments
    visit: Integers
    bought: Flags
    # None for a table without dates.
    day: Integers | None
    # False for an outlier, which no model is fitted to but every model is judged on.
    typical: Flags
    # False for a table, whose rows are no sequence and whose columns are its own.
    from_clicks: bool = True

    def __len__(self) -> int:
        return len(self.bought)

    def where(self, chosen: Flags | Integers) -> Examples:
        day = None if self.day is None else self.day[chosen]
        parts = (self.moments.where(chosen), self.visit[chosen], self.bought[chosen], day, self.typical[chosen])
        return Examples(*parts, self.from_clicks)

    def visits(self) -> tuple[int, int]:
        """How many visits ended in a purchase, and how many did not."""
        return len(np.unique(self.visit[self.bought])), len(np.unique(self.visit[~self.bought]))


def has_times_of_day(clicks: Clicks) -> bool:
    return bool(np.ptp(clicks.time % DAY))


def cleaned(clicks: Clicks, bought_at: Floats) -> Clicks:
    """Sorts clicks, and drops those that are logged twice or follow the purchase.

    `bought_at` has each visit's first purchase, or infinity. Where times are whole days, equal lines are
    separate clicks and what came after the purchase cannot be told, so all are kept.
    """
    if not has_times_of_day(clicks):
        return clicks.where(np.lexsort((clicks.time, clicks.visit)))
    clicks = clicks.where(np.lexsort((clicks.item, clicks.time, clicks.visit)))
    differs = np.ones(len(clicks.visit), np.bool_)
    differs[1:] = np.any([column[1:] != column[:-1] for column in clicks], axis=0)
    # A purchase that is dated to a whole day may have come at any hour of it.
    bought_at = np.where(np.isin(bought_at, clicks.time // DAY * DAY), bought_at + DAY, bought_at)
    return clicks.where(differs & (clicks.time <= bought_at[clicks.visit]))


def examples_of(clicks: Clicks, bought: Flags, holidays: Sequence[int], at: Integers | None = None) -> Examples:
    """Examples at the clicks `at`, or else at each visit's last, as in the paper. `bought` is by visit."""
    rows, last = running_features(clicks, holidays), clicks.lasts()
    at = np.flatnonzero(last == np.arange(len(last))) if at is None else at
    lasted = rows[last[at], VIEW_TIME]
    typical = (lasted >= SHORTEST_VISIT) & (lasted <= LONGEST_VISIT) | (not has_times_of_day(clicks))
    day = (clicks.time[clicks.firsts()[at]] // DAY).astype(np.int64)
    return Examples(Moments(rows, at), clicks.visit[at], bought[clicks.visit[at]], day, typical)


def window(examples: Examples, end: int, days: int, wanted: int) -> tuple[Examples, bool]:
    """The examples of the `days` before the day `end`, and whether the window had to be widened.

    One person's ten days hold few purchases, so it reaches back until it has `wanted` visits of each kind.
    """
    assert examples.day is not None
    past = examples.day < end
    start = end - days
    if min(examples.where(past & (examples.day >= start)).visits()) < wanted:
        for kind in (examples.bought, ~examples.bought):
            _, firsts = np.unique(examples.visit[past & kind], return_index=True)
            start = int(np.sort(examples.day[past & kind][firsts])[-wanted:].min(initial=start))
    return examples.where(past & (examples.day >= start)), start < end - days
