"""How long each page of the dashboard takes through the real proxy, with a month's history and with a huge one.

Usage: python -m tests.benchmarks.dashboard [VISITS]
"""

import random
import sys
import time
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from personalizer.core.addresses import page_key
from personalizer.core.plan import Edit, Plan
from personalizer.dashboard_data.library import LIBRARY_MODEL
from personalizer.history.records import (
    FittedModel,
    KeptPlan,
    Observation,
    PageSummary,
    Reading,
    Saving,
    Visit,
    new_uid,
)
from personalizer.history.schema import EVERYWHERE
from personalizer.history.store import Store
from personalizer.profile import choices
from personalizer.profile.trips import ShopView
from tests.support.dashboard import Person
from tests.support.lived_in import fit_likely
from tests.support.origin import Origin
from tests.support.pages import hub
from tests.support.proxy import Proxy

SITES = 1000
DAYS = 90
REPEATS = 15
PATHS = [
    *("/", "/portal", "/sites", "/sites?q=9", "/sites/one?site=site0.example", "/reading", "/reading?q=term7"),
    *("/reading/review", "/reading/errands", "/interests", "/privacy", "/privacy/forget", "/status"),
]
_KEYS = [f"2{number:08x}" for number in range(12)]
_TERMS = {f"term{number}": 0.1 for number in range(30)}


def simulate(store, visitor, visits):
    """One visitor, whose sites and links follow Zipf's law. Every visit has a reading, an observation and a saving."""
    print(f"Simulating {visits:,} visits, which takes a minute for each 300,000.", file=sys.stderr, flush=True)
    chance, now = random.Random(0), time.time()
    sites, weights = [f"site{n}.example" for n in range(SITES)], list(accumulate(1 / n for n in range(1, SITES + 1)))
    blocks = {key: {"visibility_seconds": 3.5, "visibility_count": 1} for key in _KEYS}
    folds = tuple(Edit("fold", "A block", "you pass it over", block=key) for key in _KEYS[:5])
    records, seen = [], {}
    for number in range(visits):
        if number % 5 == 0:
            site = chance.choices(sites, cum_weights=weights)[0]
            source, url = None, f"https://{site}/"
        else:
            source, url = url, f"{url}{int(chance.paretovariate(1.2))}/"
        at, uid = (visitor, site, now - DAYS * 86_400 * (1 - number / visits)), new_uid()
        records += [
            Visit(*at, uid, url, "phone", True, source),
            Reading(*at, uid, url, True, False, {}, blocks, dict.fromkeys(_KEYS[:3], "A block")),
            Observation(*at, new_uid(), url, uid, "read", dict.fromkeys(_KEYS, 0.6), {}),
            Saving(*at, uid, url, number % 3, 0.5),
        ]
        if site == sites[1]:
            records.append(ShopView(*at, uid, "product", url))
        seen[url] = at
        if len(records) > 20_000:
            store.add(records)
            records = []
    for url, at in seen.items():
        plan = Plan((*folds, Edit("shortcut", "A page", "you go there", url=f"{url}1/1/")))
        records.append(PageSummary(*at, page_key(url), url, "A title", "A heading", True, _TERMS))
        records.append(KeptPlan(*at, page_key(url), url, plan.to_json()))
    visited = {at[1] for at in seen.values()}
    records += [choices.pin(visitor, f"https://{site}/1/", "A pin") for site in visited]
    liked = [[url, "A title", at[2], 0.9, " ".join(_TERMS)] for url, at in list(seen.items())[-2000:]]
    store.add([*records, FittedModel(visitor, EVERYWHERE, now, LIBRARY_MODEL, {"pages": liked, "trained": now})])
    fit_likely(store, visitor, *visited)


def measure(visits):
    with TemporaryDirectory() as folder:
        (home := Path(folder) / "home").mkdir()
        # Before the proxy starts, or its first training would run beside the measurement.
        with closing(Store(home)) as store:
            simulate(store, "simulated", visits)
        busiest = Origin(host="site0.example")
        busiest.pages["/"] = hub()
        with Proxy(home) as proxy, closing(Person(proxy, "simulated")) as person, closing(busiest):
            return time_pages(person, [*PATHS, f"/sites/compare?url={busiest.url()}"])


def time_pages(person, paths):
    """By path, in milliseconds: the median wait, and the proxy's CPU time on average and the first time."""
    process, times = psutil.Process(person.proxy.process.pid), {}

    def timed(path, repeats):
        before = sum(process.cpu_times()[:2])
        waits = [person.client.get(path).raise_for_status().elapsed.total_seconds() for _ in range(repeats)]
        return 1000 * median(waits), 1000 * (sum(process.cpu_times()[:2]) - before) / repeats

    at_rest = process.memory_info().rss
    for path in paths:
        _, first = timed(path, 1)
        while 'aria-busy="true"' in person.client.get(path).text:
            time.sleep(0.2)
        times[path.partition("?url=")[0]] = (*timed(path, REPEATS), first)
    print(f"The proxy's own process grew from {at_rest >> 20} to {process.memory_info().rss >> 20} MiB.")
    return times


def main(visits=500_000):
    small, large = measure(1000), measure(int(visits))
    print(f"| Page | 1,000 visits, ms | {int(visits):,} visits, ms | Ratio | CPU, ms | CPU the first time, ms |")
    print("|---|---|---|---|---|---|")
    for path, (wait, cpu, first) in large.items():
        print(
            f"| `{path}` | {small[path][0]:.0f} | {wait:.0f} | {wait / small[path][0]:.1f} | {cpu:.0f} | {first:.0f} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
