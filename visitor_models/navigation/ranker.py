"""Which pages might lie ahead on a trail, and the features by which the network judges each.

They come from whole trails (`survey.py`), from chains of single steps (`chains.py`), and from the address hierarchy.
All are counts and shares, never a page's name, so one set of weights can serve any site and visitor.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from visitor_models.fading import DAY
from visitor_models.navigation.chains import follow
from visitor_models.navigation.index import LEVELS, Floats, Numbers, TrailIndex, folders_of, view
from visitor_models.navigation.survey import SHARES, Survey, survey_for

CANDIDATES, NODES = 32, 20
_LEAST_SHARE, _LEAST_NOVELTY = 0.002, 0.15

# A chain begins at the pages that came next, or aside: a log shows no Back, so the next page may be a neighbour's link.
CHAINS = {
    "one link after a next page": 0.5,
    "one link after a page aside": 0.3,
    "further after a next page": 0.5,
    "further after a page aside": 0.3,
}
_RATES = {
    **SHARES,
    **CHAINS,
    "share of trails that it is on": 0.0,
    "share of trails that reach it after two links": 0.3,
    "share of trails that end on it": 0.0,
}
FEATURES = (
    *_RATES,
    "passes through it, however long ago",
    "days since the last of them",
    "rarity of the folder that it shares with this page",
    "folders down to it from there",
    "folders up to there from this page",
    "pages so far",
    "odds of a trail ending here",
    "different next pages for each pass",
    "passes through this page",
    "like passes through this page",
    "trails from this start",
    "passes through the pages before",
)
_BY_SHARES, _BY_CHAINS = np.array([*SHARES.values()]), np.array([*CHAINS.values()])
_POPULARITY = _RATES["share of trails that reach it after two links"]
_NEXT, _LIKE_NEXT = FEATURES.index("came next"), FEATURES.index("came next, on like trails")
_ASIDE = ("came just before", "came next, from the pages before", "came next, from this folder")
_STARTS = np.array([[name == FEATURES[_LIKE_NEXT], (name in _ASIDE) / len(_ASIDE)] for name in SHARES]).T
# What this page's own trails and chains say of coming later. Its folder and its neighbours cannot overrule them.
_LATER = [
    place
    for place, name in enumerate(SHARES | CHAINS)
    if name.startswith(("came later", "was the goal")) or name.endswith("after a next page")
]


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


def shortlist_for(index: TrailIndex, prefix: Sequence[str]) -> Shortlist:
    """The index must hold a trail."""
    way = [index.numbers.get(page, 0) for page in prefix]
    folders = [index.folder_numbers.get(folder, -1) for folder in folders_of(prefix[-1])]
    survey = survey_for(index, way, [folder for folder in folders if folder > 0])
    candidates, shares = _candidates(index, way, survey)
    passes, like_passes, *_ = survey.totals
    next_shares = shares[_LIKE_NEXT] * (passes / (like_passes or 1) * (like_passes + 1) / (passes + 1))
    # The more different ways trails have gone on from here, the more room there is for another.
    novelty = (np.count_nonzero(survey.shares[_NEXT, 1:]) + _LEAST_NOVELTY) / (passes + _LEAST_NOVELTY)
    ceilings = np.array([next_shares, shares[_LATER].max(0) + novelty])
    features = _features(index, survey, folders, candidates, shares)
    return Shortlist(candidates, features, survey.suffixes, survey.likeness, passes, ceilings)


def _candidates(index: TrailIndex, way: list[int], survey: Survey) -> tuple[Numbers, Floats]:
    """The most promising pages, and their `SHARES` and `CHAINS`."""
    surveyed, starts = len(survey.pages), _STARTS @ survey.shares
    popularity = np.frombuffer(index.reached).take(survey.pages) * (_POPULARITY / (index.walked[0] + index.unit))
    by_trails = _BY_SHARES @ survey.shares + popularity
    nodes = _best(by_trails + starts[0], survey.walked, NODES)
    pages, chains = follow(index, way, survey.pages, nodes, starts.take(nodes, 1))
    promise = _BY_CHAINS @ chains
    promise[:surveyed] += by_trails
    best = _best(promise, survey.walked, CANDIDATES)
    shares = survey.shares.take(best, 1, mode="clip") * (best < surveyed)
    return pages.take(best), np.concatenate([shares, chains.take(best, 1)])


def _best(promise: Floats, walked: Numbers, count: int) -> Numbers:
    promise[walked] = -1
    best = promise.argpartition(-count)[-count:] if len(promise) > count else np.arange(len(promise))
    return best[promise.take(best) > -1]


def _features(index: TrailIndex, survey: Survey, folders: list[int], candidates: Numbers, shares: Floats) -> Floats:
    all_trails = index.walked[0] + index.unit
    popularity = [np.frombuffer(counts).take(candidates) for counts in (index.seen, index.reached, index.ended)]
    rates = np.concatenate([shares + _LEAST_SHARE, (np.array(popularity) + 0.1 * index.unit) / all_trails])
    theirs = view(index.folders).reshape(-1, LEVELS).take(candidates, 0)
    in_common = (theirs[:, : len(folders)] == folders).sum(1)
    rarities = [1, *((index.all_passes + 1) / (len(index.folder_passes[f]) + 1) for f in folders if f > 0)]
    by_candidate = [
        np.frombuffer(index.counts).take(candidates) + 0.5,
        (index.newest - np.frombuffer(index.latest).take(candidates)) / DAY + 0.1,
        np.array(rarities).take(in_common),
        (theirs > 0).sum(1) + 1 - in_common,
        len(folders) + 1 - in_common,
    ]
    passes, next_shares = survey.totals[0], survey.shares[_NEXT]
    ended = next_shares.item(0) * (passes + 1)
    for_all = [
        len(survey.walked) - 1,
        (ended + 0.5) / (passes - ended + 0.5),
        (np.count_nonzero(next_shares[1:]) + 1) / (len(survey.likeness) + 1),
        *(total + 0.5 for total in survey.totals),
    ]
    features = np.empty((len(FEATURES), len(candidates)))
    # As odds, since the logarithm of a share hardly tells a half from a certainty.
    features[: len(rates)] = rates / np.maximum(1 - rates, 0.02)
    features[len(rates) : -len(for_all)] = by_candidate
    features[-len(for_all) :].T[:] = for_all
    return np.log(features)
