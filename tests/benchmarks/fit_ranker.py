"""Fits the weights of the default navigation model, and writes them to visitor_models/navigation/ranker.json.

Each history is replayed in order, so the network sees histories of every size. Only training files are read, and of
the panel only the half that its replay does not score.
"""

import json
import random
from collections import Counter, defaultdict
from itertools import batched

import numpy as np

from personalizer.core.addresses import page_key, site_of
from tests.benchmarks import simulated_trails
from tests.benchmarks.data import arguments
from tests.benchmarks.trail_sets import read_set, trails_of, whole_panel
from visitor_models.navigation.fitting import CROWD_LAG, descended, joined, replayed
from visitor_models.navigation.network import WEIGHTS, Network
from visitor_models.navigation.trails import Trail

UNITS, STEPS, PULL = 48, 8_000, 60.0
# Noise in the features makes the weights hold better on sites of kinds that they have not met.
BLUR = 0.2


def thinned(trails):
    """A crowd as smaller sites: in pieces, and in pieces without its hubs, which leaves its seldom-seen depths."""
    hubs = dict(Counter(page for trail in trails for page in trail.pages).most_common(12))
    depths = [Trail(pages, t.time) for t in trails if len(pages := [p for p in t.pages if p not in hubs]) > 1]
    return [*batched(trails, 2300)][:4], [*batched(depths, 1200)][:4]


def panel_histories(data):
    """Each person's on each site, and each site's as a crowd."""
    trails, own, shared = whole_panel(data), defaultdict(list), defaultdict(list)
    for visitor, time, urls in trails[: len(trails) // 2]:
        for history in (own[visitor, site_of(urls[0])], shared[site_of(urls[0])]):
            history.append(Trail([*map(page_key, urls)], time))
    return [*own.values()], [*shared.values()]


def examples_by_set(data, seed=0):
    chance, simulation = np.random.default_rng(seed), random.Random(seed)

    def sample(histories, forecasts, lag=CROWD_LAG, weight=1):
        share = forecasts / sum(len(trail.pages) for trails in histories for trail in trails)
        examples = joined(
            e for trails in histories for e in replayed(trails, lambda _: chance.random() < share, lag, chance)
        )
        return examples._replace(weights=weight * examples.weights)

    def crowd(name, whole, each):
        trails = trails_of(read_set(data, name, "train"))
        return joined([sample([trails], whole), *(sample(pieces, each) for pieces in thinned(trails))])

    own, shared = panel_histories(data)
    visitors = [[*simulated_trails.visitor(simulation)] for _ in range(1500)]
    crowds = [[*simulated_trails.crowd(simulation)] for _ in range(80)]
    return {
        "simulated": joined([sample(visitors, 20_000, lag=0), sample(crowds, 22_000, weight=2)]),
        "nasa": crowd("nasa", 10_000, 9_000),
        "wikispeedia": crowd("wikispeedia", 14_000, 2_000),
        # People's own histories are what most forecasts are made from, and these are the only real ones.
        "panel": joined([sample(own, 12_000, lag=0, weight=4), sample(shared, 6_000)]),
    }


def fit(parts, seed=0):
    examples, chance = joined(parts), np.random.default_rng(seed)
    inputs = examples.features.shape[1]
    scales = np.column_stack([examples.features.mean(0, float), examples.features.std(0, float)])
    hidden, output = chance.normal(0, inputs**-0.5, (UNITS, inputs + 1)), chance.normal(0, 0.1, (2, UNITS + 1))
    # Few candidates are ever reached.
    output[:, -1] = -4
    return descended(Network(scales, hidden, output), examples, STEPS, PULL, chance, BLUR)


def write(network):
    parts = network.to_json().items()
    lists = (f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in parts)
    WEIGHTS.write_text("{\n" + ",\n".join(lists) + "\n}\n")


def main():
    options = arguments(__doc__, seed=0)
    examples = examples_by_set(options.data, options.seed)
    write(fit(examples.values(), options.seed))
    print(f"Fitted to {sum(len(part.weights) for part in examples.values()):,} examples.")


if __name__ == "__main__":
    main()
