"""The paper's features of a visit, as they stand at each of its clicks.

A click's row is made from that click and those before it, and from nothing else. So the same code serves a
file of millions of clicks and a visit that is still going on, and the future cannot leak into either.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]
type Flags = NDArray[np.bool_]

FEATURES = ("view_time", "clicks", "items", "carts", "holiday", "hour", "weekday")
VIEW_TIME, CLICKS, ITEMS, CARTS, HOLIDAY, HOUR, WEEKDAY = range(len(FEATURES))
# The item of a click on the cart or the checkout. Only a proxy sees those; the paper's data has none.
CART = -1
DAY = 86_400
HOLIDAY_WINDOW_DAYS = 7
# How many of its latest clicks an LSTM reads. Each carries the visit's totals, so earlier ones still count.
STEPS = 10
_THURSDAY = 3


class Clicks(NamedTuple):
    """In order of visit, and within a visit of time. Times are seconds since 1970 on the shopper's own clock."""

    visit: Integers
    time: Floats
    item: Integers

    def where(self, chosen: Flags | Integers) -> Clicks:
        return Clicks(self.visit[chosen], self.time[chosen], self.item[chosen])

    def firsts(self) -> Integers:
        """For each click, the place of its visit's first."""
        return np.searchsorted(self.visit, self.visit)

    def lasts(self) -> Integers:
        return np.searchsorted(self.visit, self.visit, side="right") - 1


def running_features(clicks: Clicks, holidays: Sequence[int]) -> Floats:
    """A row of `FEATURES` for each click. `holidays` are days since 1970, in order."""
    first = clicks.firsts()
    start = clicks.time[first]
    day = start // DAY
    is_cart = clicks.item == CART

    def so_far(flags: Flags) -> Integers:
        total = flags.cumsum()
        return np.asarray(total - total[first] + flags[first])

    rows = np.empty((len(first), len(FEATURES)))
    rows[:, VIEW_TIME] = clicks.time - start
    rows[:, CLICKS] = np.arange(1, len(first) + 1) - first
    rows[:, ITEMS] = so_far(_is_first_look(clicks) & ~is_cart)
    rows[:, CARTS] = so_far(is_cart)
    ahead = np.array([*holidays, np.inf])
    rows[:, HOLIDAY] = ahead[ahead.searchsorted(day)] - day <= HOLIDAY_WINDOW_DAYS
    rows[:, HOUR] = start % DAY // 3600
    rows[:, WEEKDAY] = (day + _THURSDAY) % 7
    return rows


def _is_first_look(clicks: Clicks) -> Flags:
    order = np.lexsort((clicks.item, clicks.visit))
    visit, item = clicks.visit[order], clicks.item[order]
    first = np.ones(len(order), np.bool_)
    first[order[1:]] = (visit[1:] != visit[:-1]) | (item[1:] != item[:-1])
    return first


class Moments(NamedTuple):
    """Points in visits at which to predict: the places `at` among the `rows` of features."""

    rows: Floats
    at: Integers

    def where(self, chosen: Flags | Integers) -> Moments:
        return Moments(self.rows, self.at[chosen])

    def table(self) -> Floats:
        return self.rows[self.at]

    def sequences(self) -> tuple[Floats, Flags]:
        """The rows of the last `STEPS` clicks up to each moment, and which of those clicks there were.

        Times and counts have long tails, so they are given as logarithms.
        """
        back = np.arange(STEPS)[::-1]
        present = back < self.rows[self.at, CLICKS, None]
        steps = self.rows[np.where(present, self.at[:, None] - back, 0)]
        steps[..., :HOLIDAY] = np.log1p(steps[..., :HOLIDAY])
        return steps, present
