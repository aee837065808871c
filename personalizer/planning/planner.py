"""From an outline and a profile to the problem that the search solves."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from personalizer.core.addresses import page_key
from personalizer.core.outline import ROW, Outline
from personalizer.core.settings import Settings
from personalizer.planning import constraints
from personalizer.planning.extrinsic_utility import extrinsic_utility, may_be_habit, may_offer
from personalizer.planning.intrinsic_utility import chances_of_passing, intrinsic_utility
from personalizer.planning.overrides import Overrides
from personalizer.profile.profile import Profile
from personalizer.search.expected_utility import State
from personalizer.search.operator import Grounds, Steps
from personalizer.search.operators.fold import Fold
from personalizer.search.operators.jump import Jump
from personalizer.search.operators.move import Move
from personalizer.search.problem import Costs, Destinations, Goals, Layout, Problem
from visitor_models.navigation.choice import PLACES
from visitor_models.navigation.routes import Route

_LEAST_UNBOUND = 0.1


def pose_problem(
    outline: Outline,
    profile: Profile,
    overrides: Overrides,
    routes: Sequence[Route],
    settings: Settings,
    cut: bool,
    now: float,
) -> Grounds:
    blocks, here = outline.blocks, page_key(outline.url)
    tallies = [profile.block_use.tally_on(block.key, here, outline.template) for block in blocks]
    wanted = intrinsic_utility(outline, profile, tallies, overrides)
    ahead = extrinsic_utility(outline, profile, routes, settings.shortcut_depth, overrides, cut)

    favourites = tuple(dict.fromkeys([*overrides.raised, *constraints.favourites(outline, tallies, wanted, overrides)]))
    keys = profile.receptions.put_back(now)
    put_back = {block.index for block in blocks if block.key in keys}.difference(overrides.raised)
    layout = Layout(
        parent=np.array([block.parent for block in blocks]),
        end=np.array([block.end for block in blocks]),
        own_height=np.array(outline.own_heights()),
        wanted=np.array(wanted),
        can_fold=np.array(constraints.foldable(outline, tallies, overrides)),
        favourites=favourites,
        can_move=np.array(constraints.movable(outline, favourites)),
        passed=np.array(chances_of_passing(outline, tallies, wanted)),
        unmoved=frozenset(overrides.unmoved | put_back),
        unlinked=frozenset(overrides.unlinked),
    )
    # The routes come first, so that a route's number is also its goal's.
    leaves = [block.index for block in blocks if block.is_leaf]
    # A visitor who is bound for a known page wants no list of links for its own sake.
    unbound = max(1 - sum(route.probability for route in routes), _LEAST_UNBOUND)
    sought = [wanted[leaf] * (unbound if constraints.is_link_list(blocks[leaf]) else 1) for leaf in leaves]
    goals = Goals(
        weight=np.array([route.probability for route in ahead.routes] + sought),
        block=np.array(ahead.blocks + leaves),
        depth=np.array(ahead.depths + [0.0] * len(leaves)),
        taps=np.array([len(route.pages) for route in ahead.routes] + [0.0] * len(leaves)),
    )
    pages, given = ahead.destinations, overrides.goals

    @cache
    def allows(row: int) -> bool:
        return pages[row] in given or (may_be_habit(profile, pages[row]) and may_offer(profile, pages[row]))

    destinations = Destinations(
        taps=np.hstack([ahead.taps, np.full((len(ahead.destinations), len(leaves)), np.inf)]),
        likeliest=[ahead.likeliest_route(row) for row in range(len(pages))],
        allows=allows,
        pinned=frozenset(row for row, page in enumerate(pages) if page in given and given[page].is_pin),
    )
    scrolls_on = profile.geometry.scroll_probability(blocks[0].running, settings.scroll_probability)
    costs = Costs(scrolls_on, settings.scroll_cost, settings.link_cost)
    caution = profile.receptions.caution(profile.choices, now)
    return Grounds(
        Problem(layout, goals, destinations, costs, ROW / outline.viewport.height, settings.shortcuts, cut, caution),
        outline,
        profile,
        ahead.routes,
        ahead.destinations,
        why_unwanted=overrides.unwanted,
        why_needed={index: reason for index, (_, reason) in overrides.needed.items()},
        given_goals=overrides.goals,
        indices={block.key: block.index for block in blocks},
    )


def orders(problem: Problem, overrides: Overrides) -> Steps:
    """The steps that the visitor has asked for. A raised block that is in view from the start needs no link."""
    steps: Steps = ()
    covered = 0
    for block in sorted(overrides.always_folded):
        if block >= covered:
            steps, covered = (*steps, Fold(block)), problem.layout.end[block]
    for block in overrides.raised:
        state = State(problem, steps)
        if move := Move.highest(state, block):
            steps += (move,)
        elif state.top[block] >= 0.5 and len(state.of(Jump)) < PLACES and Jump(block).fits(problem, steps):
            steps += (Jump(block),)
    return steps
