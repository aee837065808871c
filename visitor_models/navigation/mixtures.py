"""The paper's four predictive models, which are one: a mixture, of one cluster or many, with or without memory."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

type Floats = NDArray[np.float64]

MOST_ROUNDS = 40
# EM stops when a round adds less than this to the mean log-likelihood of a trail.
TOLERANCE = 1e-3
# Each cluster is lent this many observations from the whole site, so that none rules out a link.
SMOOTHING = 1.0


class Mixture:
    """Fitted by EM to a site's trails. The site's links are those that some trail has followed."""

    def __init__(self, trails: Sequence[Sequence[str]], markov: bool, clusters: int, seed: int = 0) -> None:
        self._markov = markov
        trails = [pages for pages in trails if len(pages) > 1]
        walks = [self._events_of(pages) for pages in trails]
        self._rows = {event: row for row, event in enumerate(dict.fromkeys(e for walk in walks for e in walk))}
        self._targets: dict[str, dict[str, None]] = {}
        for pages in trails:
            for source, target in pairwise(pages):
                self._targets.setdefault(source, {})[target] = None
        self._links: dict[str, tuple[list[str], Floats]] = {}
        self._prior, self._chances = np.ones(1), np.ones((0, 1))
        self.log_likelihoods: list[float] = []
        if walks:
            self._fit(walks, min(clusters, len(walks)), np.random.default_rng(seed))

    def _event(self, source: str | None, target: str) -> tuple[str | None, str]:
        """What is counted: a page, given the page before it or given nothing."""
        return source if self._markov else None, target

    def _events_of(self, pages: Sequence[str]) -> list[tuple[str | None, str]]:
        return [*map(self._event, [None, *pages], pages, strict=False)]

    def _fit(self, walks: list[list[tuple[str | None, str]]], clusters: int, random: np.random.Generator) -> None:
        columns = [self._rows[event] for walk in walks for event in walk]
        rows = np.repeat(np.arange(len(walks)), [len(walk) for walk in walks])
        counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)))
        conditions: dict[str | None, int] = {}
        given = np.array([conditions.setdefault(source, len(conditions)) for source, _ in self._rows])
        by_condition = sparse.csr_array((np.ones(len(given)), (given, np.arange(len(given)))))
        overall = counts.sum(0) / (by_condition @ counts.sum(0))[given]
        membership = random.dirichlet(np.ones(clusters), len(walks))
        for _ in range(MOST_ROUNDS):
            expected = counts.T @ membership + SMOOTHING * overall[:, None]
            self._chances = expected / (by_condition @ expected)[given]
            self._prior = (membership.sum(0) + 1) / (len(walks) + clusters)
            joint = counts @ np.log(self._chances) + np.log(self._prior)
            total = special.logsumexp(joint, 1, keepdims=True)
            membership = np.exp(joint - total)
            self.log_likelihoods.append(float(total.mean()))
            if len(self.log_likelihoods) > 5 and np.ptp(self.log_likelihoods[-2:]) < TOLERANCE:
                break

    def clusters_of(self, prefix: Sequence[str]) -> Floats:
        """The chance that the trail belongs to each cluster. A step that was never seen says nothing."""
        seen = [self._rows[event] for event in self._events_of(prefix) if event in self._rows]
        chances: Floats = special.softmax(np.log(self._prior) + np.log(self._chances[seen]).sum(0))
        return chances

    def links(self, page: str) -> tuple[list[str], Floats]:
        """The pages that this one links to, and for each a row of its probability in each cluster."""
        if page not in self._links:
            targets = list(self._targets.get(page, ()))
            chances = self._chances[[self._rows[self._event(page, target)] for target in targets]]
            self._links[page] = targets, chances / chances.sum(0)
        return self._links[page]
