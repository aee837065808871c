"""Which pages might lie ahead on a trail, and the chances of each.

A *pass* is one recorded trail's visit to one page. Four groups of passes are consulted, and only the latest of each:
those through this page, those that began where this trail began, those through the page before, and those through the
pages that have come next. They give a shortlist of candidates, whose features a small network turns into chances.

The network sees only counts and shares, never a page's name, so one set of weights serves every site and visitor.
`python -m tests.benchmarks.fit_ranker` fits them.
"""

import json
from array import array
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from visitor_models.fading import DAY, HALF_LIFE
from visitor_models.navigation.index import TrailIndex, folder_of

type Floats = NDArray[np.float64]
type Numbers = NDArray[np.intp]

WEIGHTS = Path(__file__).with_name("ranker.json")
DEPTH = 8
CANDIDATES = 24
PASSES_HERE, PASSES_OPENING, PASSES_BEFORE, PASSES_BEYOND, PAGES_BEYOND = 400, 150, 40, 20, 8
# The site's latest visits are candidates too, and so are its popular pages.
LATEST_CELLS = 50
# A pass counts this many times more for each page that it has in common with the trail so far.
LIKENESS = 3.0
# A pass's weight is multiplied by this for each page of the trail so far that it reached later: it went the other way.
CONTRARY = 0.4
_BEHIND = 3
_AROUND = np.array([*range(-_BEHIND, 0), *range(1, DEPTH + 1)])[:, None]
_LEAST_SHARE = 0.002

# The shares of passes in which a page did each of these, and what each counts for in choosing the candidates.
SHARES = {
    "came next": 0.2,
    "came later": 0.5,
    "came earlier": 0.1,
    "came next, on like trails": 0.3,
    "came later, on like trails": 1.0,
    "was the goal, on like trails": 0.7,
    "was the goal, from this start": 0.2,
    "was the goal, on like trails from this start": 1.0,
    "came later than the page before": 0.2,
    "came soon after a next page": 0.3,
    "came later, however long ago": 0.3,
}
FEATURES = (
    *SHARES,
    "share of trails that it is on",
    "share of trails that reach it after two links",
    "share of trails that end on it",
    "rarity of the folder, if it is this page's",
    "passes through it, however long ago",
    "days since the last of them",
    "passes through a page of the site, on average",
    "trails on the site",
    "passes through this page",
    "like passes through this page",
    "trails from this start",
    "pages so far",
)
_CHOOSING = np.array([*SHARES.values()])
_POPULARITY = 0.3
_LIKE_NEXT = FEATURES.index("came next, on like trails")
_LATER = [place for place, name in enumerate(SHARES) if "later" in name or "goal" in name]


class Shortlist(NamedTuple):
    candidates: Numbers
    # One row for each of `FEATURES`, in logarithms, and one column for each candidate.
    features: Floats
    # For each pass through this page, a column of the pages that followed, and its likeness to this trail.
    suffixes: Numbers
    likeness: Floats
    # The faded count of the passes through this page.
    passes: float
    # The most that each candidate's chances can be, by its shares: of coming next, and of coming later.
    ceilings: Floats


class _Survey(NamedTuple):
    """The passes consulted, one to a column. Their pages are given as places in `pages`."""

    pages: Numbers
    # The zero that comes before a trail, and then the trail so far.
    walked: Numbers
    behind: Numbers
    ahead: Numbers
    goals: Numbers
    weights: Floats
    groups: list[slice]


def shortlist_for(index: TrailIndex, prefix: Sequence[str]) -> Shortlist:
    """The index must hold a trail."""
    survey = _survey(index, [index.numbers.get(page, 0) for page in prefix])
    shares, likeness, (passes, like_passes, starts, *_) = _shares(survey)
    all_trails = index.walked[0] + index.unit
    promise = _CHOOSING @ shares + np.frombuffer(index.reached).take(survey.pages) * (_POPULARITY / all_trails)
    promise[survey.walked] = -1
    best = promise.argpartition(-CANDIDATES)[-CANDIDATES:] if len(promise) > CANDIDATES else np.arange(len(promise))
    best = best[promise[best] > -1]
    candidates, shares = survey.pages[best], shares.take(best, 1)

    popularity = [np.frombuffer(counts).take(candidates) for counts in (index.seen, index.reached, index.ended)]
    rates = np.concatenate([shares + _LEAST_SHARE, (np.array(popularity) + 0.1 * index.unit) / all_trails])
    folder = index.folder_numbers.get(folder_of(prefix[-1]), 0)
    rarity = (index.all_passes + 1) / (index.folder_passes[folder] + 1)
    features = np.empty((len(FEATURES), len(best)))
    # As odds, since the logarithm of a share hardly tells a half from a certainty.
    features[: len(rates)] = rates / np.maximum(1 - rates, 0.02)
    features[len(rates)] = np.where(_view(index.folders).take(candidates) == folder, rarity, 1)
    features[len(rates) + 1] = np.frombuffer(index.counts).take(candidates) + 0.5
    features[len(rates) + 2] = (index.newest - np.frombuffer(index.latest).take(candidates)) / DAY + 0.1
    usual_passes = index.all_passes / len(index.names)
    amounts = [usual_passes, all_trails / index.unit, passes + 0.5, like_passes + 0.5, starts + 0.5, len(prefix)]
    features[-len(amounts) :].T[:] = amounts

    next_shares = shares[_LIKE_NEXT] * (passes / (like_passes or 1) * (like_passes + 1) / (passes + 1))
    ceilings = np.array([next_shares, shares[_LATER].max(0) + 1 / (passes + 1)])
    suffixes = survey.pages.take(survey.ahead[:, survey.groups[0]])
    return Shortlist(candidates, np.log(features), suffixes, likeness, passes, ceilings)


def _survey(index: TrailIndex, way: list[int]) -> _Survey:
    passes, groups = _passes(index, way)
    cells, trails = _view(index.cells), _view(index.trail_at).take(passes)
    begins, stops = _view(index.begins).take(trails), _view(index.stops).take(trails)
    weights = np.exp2((np.frombuffer(index.times).take(trails) - index.newest) / HALF_LIFE)
    # Beyond its ends, a trail reads as the zeros that bound it.
    around = cells.take(np.minimum(np.maximum(passes + _AROUND, begins - 1), stops))
    latest = cells[-LATEST_CELLS:]
    pages, places = _renumbered([[0, *way], cells.take(stops - 1), around.ravel(), latest, index.popular], index)
    walked, rest = places[: len(way) + 1], places[len(way) + 1 :]
    goals, window = rest[: len(passes)], rest[len(passes) : len(passes) + around.size].reshape(around.shape)
    return _Survey(pages, walked, window[:_BEHIND], window[_BEHIND:], goals, weights, groups)


def _shares(survey: _Survey) -> tuple[Floats, Floats, list[float]]:
    """`SHARES` for every page found; the likeness of each pass through this page; and each weighting's total."""
    pages, walked, behind, ahead, goals, weights, (here, opening, before, beyond) = survey
    is_walked = np.zeros(len(pages))
    is_walked[walked] = 1
    is_walked[walked[0]] = 0
    still_to_come = is_walked.take(ahead[:, : opening.stop]).sum(0)
    in_common = is_walked.take(behind[:, here]).sum(0) + (behind[-1, here] == walked[-2])
    likeness = weights[here] * LIKENESS**in_common * CONTRARY ** still_to_come[here]
    tallies = (
        (weights[here], [ahead[:1, here], ahead[1:, here], behind[:, here]]),
        (likeness, [ahead[:1, here], ahead[1:, here], goals[None, here]]),
        (weights[opening], [goals[None, opening]]),
        # Seen from its start, the pages that a like trail shares with this one lie ahead.
        (weights[opening] * LIKENESS ** still_to_come[opening], [goals[None, opening]]),
        (weights[before], [ahead[1:, before]]),
        (weights[beyond], [ahead[:3, beyond]]),
        (np.ones(here.stop), [ahead[1:, here]]),
    )
    sums, totals, divisors = [], [], []
    for weighting, stretches in tallies:
        totals.append(float(weighting.sum()))
        sums += [_tally(found, weighting, len(pages)) for found in stretches]
        # One more pass is taken to have gone somewhere new, so that a single pass is no certainty.
        divisors += [totals[-1] + 1] * len(stretches)
    return np.array(sums, float) / np.array(divisors)[:, None], likeness, totals


def _passes(index: TrailIndex, way: list[int]) -> tuple[Numbers, list[slice]]:
    """The four groups of passes end to end, and where each lies."""
    here = index.passes[way[-1]][-PASSES_HERE:]
    # The trail being walked may have been recorded already. It has not ended here: it has not gone on yet.
    if here and index.cells[max(here[-1] - len(way), 0) : here[-1] + 2].tolist() == [0, *way, 0]:
        here.pop()
    beyond = array("i")
    for cell in here[-PAGES_BEYOND:]:
        beyond += index.passes[index.cells[cell + 1]][-PASSES_BEYOND:]
    opening = index.openings.get(way[0], array("i"))[-PASSES_OPENING:]
    before = index.passes[way[-2] if len(way) > 1 else 0][-PASSES_BEFORE:]
    joined, places = array("i"), []
    for group in (here, opening, before, beyond):
        places.append(slice(len(joined), len(joined) + len(group)))
        joined += group
    return np.array(joined, np.intp), places


def _view(numbers: array[int]) -> NDArray[np.intc]:
    return np.frombuffer(numbers, np.intc)


def _renumbered(parts: list[list[int] | NDArray[np.intc]], index: TrailIndex) -> tuple[Numbers, Numbers]:
    """Like `np.unique` with its inverse, without the sort. The counts then need no row for every page of the site."""
    found = np.concatenate(parts, dtype=np.intp)
    slots, places = np.empty(len(index.names), np.intp), np.arange(len(found))
    slots[found] = places
    pages = found[slots.take(found) == places]
    slots[pages] = places[: len(pages)]
    return pages, slots.take(found)


def _tally(found: Numbers, weights: Floats, count: int) -> NDArray[np.generic]:
    """The summed weight of the columns in which each page is found."""
    if len(found) == 1:
        return np.bincount(found[0], weights, count)
    return np.bincount(found.ravel(), np.concatenate([weights] * len(found)), count)


@cache
def _layers() -> tuple[Floats, Floats]:
    """The network's hidden and output layers: one row for each unit, its bias last."""
    stored = json.loads(WEIGHTS.read_bytes())
    return np.array(stored["hidden"]), np.array(stored["output"])


def chances(features: Floats) -> Floats:
    """Two rows: the chance that each candidate is the next page, and that it comes later than that."""
    hidden, output = _layers()
    units = np.maximum(hidden[:, :-1] @ features + hidden[:, -1:], 0)
    odds: Floats = np.exp(output[:, :-1] @ units + output[:, -1:])
    return odds / (1 + odds)
