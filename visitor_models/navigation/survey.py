"""The recorded trails that bear on the one being walked, and the share of them in which each page lies ahead.

A *pass* is one recorded trail's visit to one page. Four groups of passes are consulted, and only the latest of each:
those through this page, those that began where this trail began, those through the pages before, and those through
this page's folder.
"""

from array import array
from typing import NamedTuple

import numpy as np

from visitor_models.navigation.index import Floats, Numbers, TrailIndex, view

DEPTH = 8
PASSES_HERE, PASSES_OPENING, PASSES_FOLDER = 300, 150, 60
# For the page before this one, the page before that, and so on.
PASSES_BEFORE = (60, 20, 20)
# A folder speaks for a page if its other pages have this many passes. If not, the folder above does.
LEAST_IN_FOLDER = 5
# The site's latest visits are surveyed too, and so are its popular pages.
LATEST_CELLS = 50
# A pass counts this many times more for each page that it has in common with the trail so far.
LIKENESS = 3.0
# A pass's weight is multiplied by this for each page of the trail so far that it reached later: it went the other way.
CONTRARY = 0.4
_BEHIND = 3
_AROUND = np.arange(-_BEHIND, DEPTH + 1)[:, None]

# The shares of passes in which a page did each of these, and what each counts for in choosing the candidates.
SHARES = {
    "came next": 0.2,
    "came later": 0.5,
    "came earlier": 0.1,
    "came just before": 0.1,
    "came next, on like trails": 0.6,
    "came later, on like trails": 1.0,
    "was the goal, on like trails": 0.7,
    "was the goal, from this start": 0.2,
    "was the goal, on like trails from this start": 1.0,
    "was on like trails from this start": 0.3,
    "came next, from the pages before": 0.3,
    "came later, from the pages before": 0.2,
    "was the goal, from the pages before": 0.1,
    "was the page opened in this folder": 0.1,
    "came next, from this folder": 0.2,
    "came soon after, from this folder": 0.3,
}


class Survey(NamedTuple):
    # The pages found. The first is page 0, which as a next page is the end of a trail.
    pages: Numbers
    # The places in `pages` of page 0, and then of the trail so far.
    walked: Numbers
    # One row for each of `SHARES`, and one column for each of `pages`.
    shares: Floats
    # For each pass through this page, a column of the pages that followed, and its likeness to this trail.
    suffixes: Numbers
    likeness: Floats
    # The faded counts of the passes through this page, of like ones, of trails from this start, and of passes before.
    totals: tuple[float, float, float, float]


def survey_for(index: TrailIndex, way: list[int], folders: list[int]) -> Survey:
    """`folders` are those of the last page that the index knows, outermost first."""
    passes, (here, opening, before, folder) = _passes(index, way, folders)
    cells, (trails, weights) = view(index.cells), index.trails_of(passes)
    begins, stops = view(index.begins).take(trails), view(index.stops).take(trails)
    # Beyond its ends, a trail reads as the zeros that bound it.
    around = cells.take(np.minimum(np.maximum(passes + _AROUND, begins - 1), stops))
    pages, places = index.renumbered(
        [0, *way], cells.take(stops - 1), around.ravel(), cells[-LATEST_CELLS:], index.popular
    )
    walked, rest = places[: len(way) + 1], places[len(way) + 1 :]
    goals, window = rest[None, : len(passes)], rest[len(passes) : len(passes) + around.size].reshape(around.shape)
    behind, opened, ahead = window[:_BEHIND, here], window[_BEHIND : _BEHIND + 1], window[_BEHIND + 1 :]

    is_walked = np.zeros(len(pages))
    is_walked[walked] = 1
    is_walked[0] = 0
    still_to_come = is_walked.take(ahead[:, : opening.stop]).sum(0)
    in_common = is_walked.take(behind).sum(0) + (behind[-1] == walked[-2])
    likeness = weights[here] * LIKENESS**in_common * CONTRARY ** still_to_come[here]
    tallies = (
        (weights[here], [ahead[:1, here], ahead[1:, here], behind, behind[-1:]]),
        (likeness, [ahead[:1, here], ahead[1:, here], goals[:, here]]),
        (weights[opening], [goals[:, opening]]),
        # Seen from its start, the pages that a like trail shares with this one lie ahead.
        (weights[opening] * LIKENESS ** still_to_come[opening], [goals[:, opening], ahead[:, opening]]),
        (weights[before], [ahead[:1, before], ahead[1:, before], goals[:, before]]),
        (weights[folder], [opened[:, folder], ahead[:1, folder], ahead[1:5, folder]]),
    )
    sums, totals, divisors = [], [], []
    for weighting, stretches in tallies:
        totals.append(float(weighting.sum()))
        sums += [_tally(found, weighting, len(pages)) for found in stretches]
        # One more pass is taken to have gone somewhere new, so that a single pass is no certainty.
        divisors += [totals[-1] + 1] * len(stretches)
    shares = np.array(sums, float) / np.array(divisors)[:, None]
    return Survey(
        pages, walked, shares, pages.take(ahead[:, here]), likeness, (totals[0], totals[1], totals[2], totals[4])
    )


def _passes(index: TrailIndex, way: list[int], folders: list[int]) -> tuple[Numbers, list[slice]]:
    """The four groups of passes end to end, and where each lies."""
    here = index.passes[way[-1]][-PASSES_HERE:]
    # The trail being walked may have been recorded already. It has not ended here: it has not gone on yet.
    if here and index.cells[max(here[-1] - len(way), 0) : here[-1] + 2].tolist() == [0, *way, 0]:
        here.pop()
    opening = index.openings.get(way[0], array("i"))[-PASSES_OPENING:]
    before = array("i")
    for page, most in zip(way[-2::-1], PASSES_BEFORE, strict=False):
        before += index.passes[page][-most:]
    enough, folder = len(index.passes[way[-1]]) + LEAST_IN_FOLDER, folders[0] if folders else 0
    folder = next((inner for inner in reversed(folders) if len(index.folder_passes[inner]) >= enough), folder)
    joined, places = array("i"), []
    for group in (here, opening, before, index.folder_passes[folder][-PASSES_FOLDER:]):
        places.append(slice(len(joined), len(joined) + len(group)))
        joined += group
    return np.array(joined, np.intp), places


def _tally(found: Numbers, weights: Floats, count: int) -> Floats:
    """The summed weight of the columns in which each page is found."""
    if len(found) == 1:
        return np.bincount(found[0], weights, count)
    return np.bincount(found.ravel(), np.concatenate([weights] * len(found)), count)
