"""Extrinsic utility: where the visitor may go from this page, and by which of its links."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from personalizer.core.acting import Effect
from personalizer.core.address_looks import search_terms, storable_url
from personalizer.core.addresses import host_of, page_key
from personalizer.core.outline import Outline
from personalizer.core.plan import Plan
from personalizer.page.links import LinkFinder
from personalizer.planning.overrides import Overrides
from personalizer.profile.profile import Profile
from personalizer.profile.shortcut_labels import url_of
from personalizer.search.problem import Floats
from visitor_models.navigation.choice import has_grounds, is_revisited, worth
from visitor_models.navigation.habits import Habits
from visitor_models.navigation.passed_over import discounted, passed_over
from visitor_models.navigation.routes import SOMEWHERE, Route


def forecast(profile: Profile, way: Sequence[str]) -> list[Route]:
    """`way` is the trail so far. The stored plans of its pages say which shortcuts the visitor has just been shown."""

    def row_on(way_there: Sequence[str], _: object) -> list[str]:
        return [edit.subject for edit in profile.plans.get(way_there[-1], Plan()).of("shortcut")]

    return discounted(forecast_by_trails(profile, way), passed_over(way, row_on))


def forecast_by_trails(profile: Profile, way: Sequence[str]) -> list[Route]:
    """From the visitor's own trails and the crowd's alone."""
    crowd = profile.crowd.navigation.habits if profile.crowd else None
    return profile.recall(
        ("forecast", *way), lambda: profile.navigation.habits.forecast(way, crowd, profile.navigation.walker)
    )


def may_offer(profile: Profile, page: str) -> bool:
    """A history from before may hold a search or a secret, which is not shown again."""
    url = url_of(profile, page)
    return bool(url and storable_url(url) and not search_terms(url) and profile.conduct.effect(url) < Effect.ACTS)


def may_be_habit(profile: Profile, page: str) -> bool:
    """As far as the visitor's history and the crowd's can tell."""
    return has_grounds(page, _histories(profile))


def _histories(profile: Profile) -> list[Habits]:
    return [history.navigation.habits for history in (profile, profile.crowd) if history]


# How far down a link is taken to be, in screens, if a script makes it or it has gone.
UNSEEN_LINK_DEPTH = 1.0


@dataclass(frozen=True, slots=True)
class RoutesAhead:
    routes: list[Route]
    # For each route, the block that holds its first link (0 if none does), and how far down that link lies.
    blocks: list[int]
    depths: list[float]
    # The pages ahead that the visitor has not refused, and the taps to each route's goal by way of each.
    destinations: list[str]
    taps: Floats

    def likeliest_route(self, destination: int) -> int:
        """Of the routes through a destination, the likeliest by which the way there is known, if any is."""
        through = np.isfinite(self.taps[destination]).nonzero()[0].tolist()
        return int(min(through, key=lambda route: SOMEWHERE in self.routes[route].pages, default=0))


def extrinsic_utility(
    outline: Outline, profile: Profile, known: Sequence[Route], depth: int, overrides: Overrides, cut: bool = False
) -> RoutesAhead:
    """`known` lead to pages of the history. Shortcuts reach at most `depth` links ahead, but for given goals."""
    here = page_key(outline.url)
    given = {key: goal for key, goal in overrides.goals.items() if key != here}
    routes = [*known, *(Route((*goal.way, key), goal.chance) for key, goal in given.items())]
    on_the_page = {(*goal.way, key)[0]: (0, goal.depth) for key, goal in given.items() if goal.depth is not None}
    places = _first_links(outline, profile, routes, on_the_page)
    ahead = dict.fromkeys([*given, *(key for route in routes for key in route.pages[:depth] if key != SOMEWHERE)])
    # A cut page has its shortcuts in its HTML, and a site's hosts may be in different hands.
    allowed = [key for key in ahead if not cut or host_of(key) == host_of(here)]
    destinations = [key for key in allowed if key != here and key not in overrides.removed]
    rows = {destination: row for row, destination in enumerate(destinations)}
    histories = _histories(profile)
    taps = np.full((len(destinations), len(routes)), np.inf)
    for column, route in enumerate(routes):
        if outline.barred is None or not outline.barred.isdisjoint(route.pages):
            continue
        for leapt, destination in enumerate(route.pages):
            # A link on this page that was opened only once is likely a story that has been read.
            is_near = leapt < depth if leapt else is_revisited(destination, histories)
            if destination in rows and (is_near or destination in given):
                taps[rows[destination], column] = len(route.pages) - worth(leapt, len(route.pages))
    for key in given.keys() & rows.keys():
        taps[rows[key]] += given[key].taps_left
    return RoutesAhead(routes, [block for block, _ in places], [down for _, down in places], destinations, taps)


def _first_links(
    outline: Outline, profile: Profile, routes: list[Route], on_the_page: dict[str, tuple[int, float]]
) -> list[tuple[int, float]]:
    if not routes:
        return []
    holders = [(block, rank) for block in outline.blocks for rank in range(len(block.links))]
    finder = LinkFinder(outline.base, [block.links[rank].href for block, rank in holders])
    # A way that is only guessed at is not credited with any scrolling.
    places = {SOMEWHERE: (0, 0.0)} | on_the_page
    for first in {route.pages[0] for route in routes} - places.keys():
        places[first] = (0, UNSEEN_LINK_DEPTH)
        if (position := min(finder.find(url_of(profile, first) or f"https://{first}"), default=None)) is not None:
            block, rank = holders[position]
            places[first] = (block.index, block.height * rank / len(block.links) / outline.viewport.height)
    return [places[route.pages[0]] for route in routes]
