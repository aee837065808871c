"""Five people's half a year of browsing, replayed in time order: each alone, and learning after every trail.

Trails go into a store, and each page view is put to the code behind `proteus shortcuts`. Only shortcuts that a page
would show count. The second half of the trails is scored, those of one link too. With `--share 0.5` the replay stops
where that half begins, which is for choosing settings. With `--attention 0.6` the simulated visitor looks at only that
share of the rows.
"""

import json
import random
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from personalizer.core.addresses import site_of
from personalizer.history.records import Step, Visit, new_uid
from personalizer.history.store import Store
from personalizer.profile.cache import Profiles
from personalizer.shortcuts import Adviser
from tests.benchmarks.data import arguments
from tests.benchmarks.trail_sets import whole_panel
from visitor_models.measures import links_followed
from visitor_models.navigation.choice import PLACES
from visitor_models.navigation.minpath import DEPTH
from visitor_models.navigation.models import DEFAULT


def walked(adviser, visitor, urls, opened, notices):
    """One trail's counts. `opened` has the pages of this person's earlier trails."""
    rows = []

    def row(prefix):
        answer = adviser.answer(json.dumps({"visitor": visitor, "pages": prefix}).encode())
        rows.append([shortcut["url"] for shortcut in answer["shortcuts"] if shortcut["shown"]])
        return rows[-1] if notices() else []

    links = len(urls) - 1
    followed = links_followed(urls, row)
    # The last two pages can save nothing, but their rows are there to be looked at.
    for at in range(len(urls) - (followed + 1 - len(rows)), len(urls)):
        row(urls[: at + 1])
    ceiling = links - links_followed(urls, lambda _: opened)
    return Counter(links=links, saved=links - followed, views=len(rows), rows=sum(map(bool, rows)), ceiling=ceiling)


def replay(trails, attention=1.0):
    """The counts of the second half, by person."""
    chance = random.Random(0)
    with TemporaryDirectory() as home, closing(Store(Path(home))) as store:
        return replay_in(store, trails, lambda: chance.random() < attention)


def replay_in(store, trails, notices):
    adviser = Adviser(Profiles(store), DEFAULT, PLACES, DEPTH)
    opened, counts, unwritten = defaultdict(set), defaultdict(Counter), []
    for number, (visitor, time, urls) in enumerate(trails):
        if number >= len(trails) // 2:
            store.add(unwritten)
            unwritten = []
            counts[visitor].update(walked(adviser, visitor, urls, opened[visitor], notices))
        opened[visitor].update(urls)
        unwritten += [
            Visit(visitor, site_of(url), time, new_uid(), url, "replay", step=Step.NEXT if place else Step.FIRST)
            for place, url in enumerate(urls)
        ]
    return counts


def described(count):
    return (
        f"{count['saved'] / count['links']:5.1%} of {count['links']:,} links saved, with the row on"
        f" {count['rows'] / count['views']:.1%} of {count['views']:,} views."
        f" Knowing the future would save {count['ceiling'] / count['links']:.1%}."
    )


def main():
    options = arguments(__doc__, share=1.0, attention=1.0)
    trails = whole_panel(options.data)
    counts = replay(trails[: int(options.share * len(trails))], options.attention)
    for name, count in [*sorted(counts.items()), ("all", sum(counts.values(), Counter()))]:
        print(f"{name:8} {described(count)}")


if __name__ == "__main__":
    main()
