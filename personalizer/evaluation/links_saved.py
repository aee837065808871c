"""The MINPATH paper's experiment on any history: fit on the earlier trails, and count links on the later ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import sqlalchemy as sa

from personalizer.core.address_looks import is_safe_to_open
from personalizer.core.errors import ProteusError
from personalizer.core.settings import Settings
from personalizer.history import schema
from personalizer.history.feeds import rows_in_parts
from personalizer.history.store import Store
from personalizer.importers.importer import Importer
from personalizer.profile.navigation import Navigation
from visitor_models.measures import Score, links_followed, score
from visitor_models.navigation.choice import choose, has_grounds, shown
from visitor_models.navigation.fitting import adapted
from visitor_models.navigation.habits import Habits
from visitor_models.navigation.minpath import DEPTH
from visitor_models.navigation.models import DEFAULT, Model, fit
from visitor_models.navigation.passed_over import discounted, passed_over
from visitor_models.navigation.routes import Route
from visitor_models.navigation.trails import Trail

COUNTS = (1, 3, 5)
TEST_SHARE = 0.2
# More would narrow the intervals by little, and the paper's models take milliseconds for each page.
MOST_TESTED = 3_000
# If the typical person has fewer trails than this, the file is a site's traffic and not people's histories.
_HISTORY_TRAILS = 20


class Walk(NamedTuple):
    person: str
    site: str
    trail: Trail


def stored_walks(store: Store, visitor: str) -> list[Walk]:
    """Oldest first, cut as the proxy cuts them."""
    histories = schema.histories.c
    with store.reading() as connection:
        sites = connection.execute(sa.select(histories.site, histories.version).filter_by(visitor=visitor)).all()
    walks: dict[Trail, Walk] = {}
    for site, version in sites:
        ways = Navigation()
        for rows in rows_in_parts(store, ways.visits_feed, visitor, site, version):
            for (_, _, device, *_), trail in zip(rows, ways.cut(rows), strict=True):
                walks[trail] = Walk(device.partition(":")[0] if visitor == schema.CROWD else visitor, site, trail)
    return sorted(walks.values(), key=lambda walk: walk.trail.time)


def walks_in(paths: Sequence[Path], site: str | None, warn: Callable[[str], object]) -> list[Walk]:
    """By way of a scratch store, so that files are read exactly as `import` reads them."""
    with TemporaryDirectory() as folder:
        store = Store(Path(folder))
        try:
            for report in Importer(store, Settings(Path(folder)), shared=True, site=site).run(paths):
                if report.error:
                    raise ProteusError(report.error)
                if report.bad:
                    warn(f"{report.path}: {report.bad:,} skipped as bad. The first, {': '.join(report.first_bad[0])}.")
            return stored_walks(store, schema.CROWD)
        finally:
            store.close()


def split_by_time(walks: Sequence[Walk]) -> tuple[Sequence[Walk], Sequence[Walk]]:
    cut = round(len(walks) * (1 - TEST_SHARE))
    return walks[:cut], walks[cut:]


def is_crowd(walks: Sequence[Walk]) -> bool:
    trails = Counter(walk.person for walk in walks)
    return len(trails) > 1 and median(trails.values()) < _HISTORY_TRAILS


class LinksExperiment:
    """The paper's models learn from everyone on a site, as published. The default does so only if `shared`."""

    def __init__(self, training: Sequence[Walk], test: Sequence[Walk], shared: bool) -> None:
        # A trail of one link cannot be improved.
        long = [walk for walk in test if len(walk.trail.pages) > 2]
        if not training or not long:
            raise ProteusError(
                f"There is too little history to compare on: {len(training):,} trails to learn from, "
                f"and {len(long):,} later ones of three pages or more."
            )
        tested = min(len(long), MOST_TESTED)
        self.training, self.test = training, [long[n * len(long) // tested] for n in range(tested)]
        self.shared = shared
        self._links = [len(walk.trail.pages) - 1 for walk in self.test]

    @property
    def unaided(self) -> Score:
        return score(self._links, self._links)

    def scores(self, name: str, counts: Sequence[int] = COUNTS) -> dict[int, Score]:
        """By the most shortcuts on a page. The paper's models fill every place, and the default what is shown."""

        def history(walk: Walk) -> tuple[str, str]:
            return "" if self.shared or name != DEFAULT else walk.person, walk.site

        trails: defaultdict[tuple[str, str], list[Trail]] = defaultdict(list)
        for walk in self.training:
            trails[history(walk)].append(walk.trail)
        models = {key: fit(name, trails[key]) for key in set(map(history, self.test))}
        for key, model in models.items():
            if self.shared and isinstance(model, Habits):
                model.network = adapted(trails[key])

        offering = {key: _offering(model, self.shared, max(counts)) for key, model in models.items()}

        def followed(walk: Walk, count: int) -> int:
            walker = walk.trail.walker if name == DEFAULT else 0
            return links_followed(walk.trail.pages, partial(offering[history(walk)], walker, count))

        return {count: score(self._links, [followed(walk, count) for walk in self.test]) for count in counts}


def _offering(model: Model, shared: bool, most: int) -> Callable[[int, int, Sequence[str]], list[str]]:
    """A function to the pages on offer, from the walker, the number of places and the trail so far."""

    @cache
    def allows(page: str) -> bool:
        return is_safe_to_open(f"https://{page}")

    if not isinstance(model, Habits):
        ranked = cache(lambda *way: [offer.page for offer in model.shortcuts(way, most, DEPTH, allows)])
        return lambda _, count, way: ranked(*way)[:count]

    @cache
    def forecast(walker: int, *way: str) -> list[Route]:
        return Habits().forecast(way, model, walker) if shared else model.forecast(way)

    @cache
    def row(walker: int, count: int, passed: frozenset[str], *way: str) -> list[str]:
        routes = discounted(forecast(walker, *way), passed)
        return shown(choose(routes, count, DEPTH, lambda page: has_grounds(page, [model]) and allows(page)))

    def offered(walker: int, count: int, way: Sequence[str]) -> list[str]:
        return row(walker, count, passed_over(way, lambda there, passed: row(walker, count, passed, *there)), *way)

    return offered
