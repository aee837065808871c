"""Links saved, as shown, on a set that the default's weights have never met: they are fitted again without it.

Each crowd is scored whole, and cut down to its first 2,000 trails. It is scored before `train` has adapted the weights
to its history, and after. With `--part train` no test data is read: the last fifth of each training file is scored,
and the second quarter of the panel. That is for choosing settings.
"""

from collections import Counter
from unittest.mock import patch

from personalizer.evaluation.links_saved import LinksExperiment, Walk, split_by_time
from tests.benchmarks import fit_ranker, panel_replay
from tests.benchmarks.data import arguments
from tests.benchmarks.shortcuts import REFERENCE
from tests.benchmarks.trail_sets import SHARED, read_set, trails_of, whole_panel
from visitor_models.navigation.choice import PLACES
from visitor_models.navigation.models import DEFAULT
from visitor_models.navigation.network import shipped

CUT = 2_000
RIVALS = ("markov", "markov-mixture-10", "markov-mixture-25")


def walks(data, name, part):
    found = [Walk("", name, trail) for trail in trails_of(read_set(data, name, part))]
    for walker, walk in enumerate(found, 0 if part == "train" else 10**6):
        walk.trail.walker = walker
    return found


def saved(experiment, model=DEFAULT):
    return experiment.scores(model, [PLACES])[PLACES]


def crowd(data, name, part):
    training = walks(data, name, "train")
    training, test = (training, walks(data, name, part)) if part == "test" else split_by_time(training)
    for size in (len(training), CUT):
        experiment = LinksExperiment(training[:size], test, shared=True)
        with patch("personalizer.evaluation.links_saved.adapted", return_value=None):
            before = saved(experiment)
        after = saved(experiment)
        line = f"{name}, {size:,} trails: {before.saved:.1%}, and adapted {after.saved:.1%}"
        line += f" ± {100 * after.saved_interval:.1f}"
        if part == "test" and size > CUT:
            best, rival = REFERENCE[name], "the reference"
        else:
            best, rival = max((saved(experiment, rival).saved, rival) for rival in RIVALS)
        line += f", {after.saved / best:.2f} times {rival}'s {best:.1%}"
        print(line, flush=True)


def panel(data, part):
    trails = whole_panel(data)
    counts = panel_replay.replay(trails if part == "test" else trails[: len(trails) // 2])
    print(f"panel: {panel_replay.described(sum(counts.values(), Counter()))}", flush=True)


def main():
    options = arguments(__doc__, part="test", sets=",".join(SHARED), seed=0)
    examples = fit_ranker.examples_by_set(options.data, options.seed)
    for name in options.sets.split(","):
        network = fit_ranker.fit([part for other, part in examples.items() if other != name], options.seed)
        shipped.cache_clear()
        with patch("visitor_models.navigation.network.from_json", return_value=network):
            if SHARED[name]:
                crowd(options.data, name, options.part)
            else:
                panel(options.data, options.part)


if __name__ == "__main__":
    main()
