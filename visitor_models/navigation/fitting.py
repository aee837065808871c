"""Fitting the network by log loss: each trail is forecast from those before it, and the outcome is known."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from visitor_models.navigation.index import Floats, TrailIndex
from visitor_models.navigation.network import Network, shipped
from visitor_models.navigation.ranker import shortlist_for
from visitor_models.navigation.trails import Trail

# Most candidates are never reached. This share of those is kept, each counting for the rest.
MISSES_KEPT = 0.2
# A crowd is imported, and then learns nothing for a while. So it is replayed in steps that grow it by this share.
CROWD_LAG = 0.2
# A crowd with fewer trails keeps the shipped weights. Of a large one, the latest views are enough: seconds of work.
LEAST_TRAILS, MOST_FORECASTS = 200, 10_000
# How firmly a site's weights are held to the shipped ones. The more examples it has, the further they can move.
PULL = 60.0
SITE_STEPS, BATCH, RATE = 1_000, 512, 0.01


class Examples(NamedTuple):
    """One row for each candidate."""

    features: Floats
    # Whether it came next, and whether it came later.
    came: Floats
    weights: Floats


def joined(parts: Iterable[Examples]) -> Examples:
    return Examples(*(np.concatenate(part, dtype=np.float32) for part in zip(*parts, strict=True)))


def replayed(
    trails: Iterable[Trail], is_asked: Callable[[int], bool], lag: float, chance: np.random.Generator
) -> Iterator[Examples]:
    """The examples from each page of the trails that are asked about, by their places in one history."""
    index, waiting = TrailIndex(), []
    for place, trail in enumerate(trails):
        if index.begins and is_asked(place):
            numbers = np.array([index.numbers.get(page, 0) for page in trail.pages])
            for at in range(1, len(numbers) + 1):
                shortlist = shortlist_for(index, trail.pages[:at])
                found = shortlist.candidates[:, None] == numbers[at:]
                came = np.column_stack([found[:, :1].any(1), found[:, 1:].any(1)])
                is_hit = came.any(1)
                kept = is_hit | (chance.random(len(came)) < MISSES_KEPT)
                yield Examples(shortlist.features.T[kept], came[kept], np.where(is_hit[kept], 1, 1 / MISSES_KEPT))
        waiting.append(trail)
        if len(waiting) > lag * len(index.begins):
            for earlier in waiting:
                index.add(earlier)
            waiting.clear()


def descended(
    start: Network, examples: Examples, steps: int, pull: float, chance: np.random.Generator, blur: float = 0.0
) -> Network:
    """By Adam, with a rate that falls to nothing. `pull` is the precision of a normal prior around `start`.

    `blur` is the noise that is added to each feature, in standard deviations.
    """
    network = Network(*(part.astype(np.float32) for part in start))
    scaled = np.ascontiguousarray(network.scaled(examples.features.T).T)
    weights = examples.weights / (examples.weights.mean() * BATCH)
    fitted = [(now, now.copy(), np.zeros_like(now), np.zeros_like(now)) for now in (network.hidden, network.output)]
    for step in range(steps):
        batch = chance.integers(len(scaled), size=BATCH)
        inputs = (scaled[batch] + blur * chance.standard_normal((BATCH, scaled.shape[1]), np.float32)).T
        units, chances = network.layers(inputs)
        errors = (chances - examples.came[batch].T) * weights[batch]
        blame = network.output[:, :-1].T @ errors * (units > 0)
        for (now, first, mean, square), error, given in zip(fitted, (blame, errors), (inputs, units), strict=True):
            slope = np.column_stack([error @ given.T, error.sum(1)]) + pull / len(scaled) * (now - first)
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            now -= RATE * (1 - step / steps) * mean / (np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-6)
    return network


def adapted(trails: Sequence[Trail], start: Network | None = None) -> Network | None:
    """Weights for one crowd, from its trails in time order. None if it has too few to tell anything."""
    if len(trails) < LEAST_TRAILS:
        return None
    chance = np.random.default_rng(0)
    latest = sum(views <= MOST_FORECASTS for views in accumulate(len(trail.pages) for trail in reversed(trails)))
    # The first trails were forecast from next to nothing, which the crowd will never be again.
    first = max(len(trails) - latest, len(trails) // 10)
    examples = joined(replayed(trails, first.__le__, CROWD_LAG, chance))
    return descended(start or shipped(), examples, SITE_STEPS, PULL, chance) if len(examples.weights) else None
