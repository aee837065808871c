"""From a page and a profile to a plan. The proxy, the commands and the dashboard all come through here."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from personalizer.core.addresses import page_key
from personalizer.core.errors import UneditableError
from personalizer.core.items import Item
from personalizer.core.labels import told_apart
from personalizer.core.outline import Outline
from personalizer.core.plan import Edit, Plan
from personalizer.core.settings import Settings
from personalizer.page.identity import recognise
from personalizer.page.reader import Page, read_page
from personalizer.page.source import Source
from personalizer.planning.errand import errand_note, errand_on
from personalizer.planning.extrinsic_utility import forecast
from personalizer.planning.fresh_goals import continue_goals, newest_goals, news_goals
from personalizer.planning.highlights import highlights
from personalizer.planning.overrides import overrides_for
from personalizer.planning.planner import orders, pose_problem
from personalizer.planning.prefetch import prefetches
from personalizer.profile.profile import Profile
from personalizer.search.hill_climbing import climb
from personalizer.search.operators import OPERATORS

_REFLOW = Edit("reflow", "the page", "it was made for wide screens only")


class Outcome(NamedTuple):
    plan: Plan
    utility_before: float
    utility_after: float


def open_page(data: bytes, charset: str | None, url: str, profile: Profile, cut: bool = False) -> Page:
    return open_source(Source(data, charset), url, profile, cut)


def open_source(source: Source, url: str, profile: Profile, cut: bool = False, is_checked: bool = False) -> Page:
    """The page's blocks, under the keys by which the visitor's history knows them, and at their true heights.

    `is_checked` says that a browser has found no password or card field on show.
    """
    if not is_checked and source.asks_for_secrets():
        raise UneditableError("it asks for a password or a card")
    page = read_page(source, url, cut, profile.block_keys())
    recognise(page.outline, profile.signatures)
    profile.geometry.correct(page.outline)
    return page


def personalize(
    outline: Outline,
    profile: Profile,
    settings: Settings,
    *,
    trail: Sequence[str] = (),
    new: Sequence[Item] = (),
    cut: bool = False,
    now: float | None = None,
    budget_ms: float | None = None,
    clock: Callable[[], float] = time.perf_counter,
) -> Outcome:
    """Searches from the page's last plan. `trail` is the way so far, if it is known, ending with this page.

    `new` are the page's items that the visitor has not been shown before.
    """
    key, now = page_key(outline.url), now or time.time()
    if profile.is_switched_off(now) or profile.choices.backs_off(now):
        raise UneditableError("you have paused Proteus, switched it off here, or keep asking for the original")
    errand = errand_on(outline, profile, settings, now)
    overrides = overrides_for(outline, profile.choices, errand)
    routes = forecast(profile, trail or [key])
    # A landing needs our script.
    if not cut:
        routes, newest = newest_goals(profile, routes, key)
        overrides.goals |= newest | continue_goals(outline, profile, now) | news_goals(outline, new)
    grounds = pose_problem(outline, profile, overrides, routes, settings, cut, now)

    deadline = clock() + (budget_ms or settings.search_budget_ms) / 1000
    operators = [operator for operator in OPERATORS if operator.name in settings.operators]
    last = profile.plans.get(key, Plan())
    start = [operator.from_edit(edit, grounds) for operator in operators for edit in last.of(operator.kind)]
    ordered = orders(grounds.problem, overrides)
    summit = climb(grounds.problem, lambda: clock() > deadline, filter(None, start), operators, ordered)

    edits = told_apart(outline, [edit for operator in OPERATORS for edit in operator.describe(summit, grounds)])
    edits += [_REFLOW] if outline.needs_reflow and profile.choices.reflow() is not False else []
    edits += [] if cut else highlights(outline, profile, edits, settings.highlights)
    edits += prefetches(grounds, edits) if settings.prefetch else []
    plan = Plan(tuple(edits), errand_note(errand, outline, edits) if errand else "")
    return Outcome(plan, summit.before.utility, summit.after.utility)
