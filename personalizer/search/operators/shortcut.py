"""A link to a page further along the visitor's way: the paper's add-shortcut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from personalizer.core.addresses import page_key
from personalizer.core.labels import shorten
from personalizer.core.plan import Edit
from personalizer.profile.shortcut_labels import LONGEST_LABEL, shortcut_labels, url_of
from personalizer.search.expected_utility import Arrangement, State
from personalizer.search.operator import GivenGoal, Grounds, Operator, RowOperator, Summit, goal_key
from personalizer.search.problem import Floats, Problem
from visitor_models.navigation.routes import SOMEWHERE

_TRAILS_TOLD = 10


@dataclass(frozen=True, slots=True)
class Shortcut(RowOperator):
    kind = "shortcut"
    name = "add-shortcut"

    destination: int
    # In a cut page: beside the link that it shortens, instead of on the first screen.
    beside: bool = False

    @classmethod
    def candidates(cls, state: State) -> Iterator[Self]:
        return map(cls, range(len(state.problem.destinations.taps)))

    def fits(self, problem: Problem, steps: Sequence[Operator]) -> bool:
        has_place = sum(isinstance(step, Shortcut) for step in steps) < problem.most_shortcuts
        return has_place and problem.destinations.allows(self.destination)

    def elsewhere(self, problem: Problem) -> Self | None:
        has_link = problem.cut and problem.shortened_block(self.destination) > 0
        return type(self)(self.destination, beside=True) if has_link else None

    def apply(self, page: Arrangement) -> None:
        page.links_before.append(page.problem.shortened_block(self.destination) if self.beside else 0)

    def route(self, state: State) -> Floats:
        destinations, tap, start = state.problem.destinations, state.problem.costs.tap, 1.0
        if self.beside:
            goal = destinations.likeliest[self.destination]
            start = state.scrolled[goal] - tap * state.in_fold[goal]
        return np.asarray(start - tap * destinations.taps[self.destination])

    @classmethod
    def describe(cls, summit: Summit, grounds: Grounds) -> Iterator[Edit]:
        profile, destinations, steps = grounds.profile, grounds.problem.destinations, summit.after.of(cls)
        pages = [grounds.destinations[step.destination] for step in steps]
        for step, page, text in zip(steps, pages, shortcut_labels(profile, pages), strict=True):
            route = grounds.routes[destinations.likeliest[step.destination]].pages
            leapt = route[: route.index(page)]
            goal = grounds.given_goals.get(page) or _known_goal(grounds, page, leapt)
            # The way to a list's newest item ends with the list, which is opened after all.
            skips = [url_of(profile, skipped) for skipped in leapt if skipped != page_key(goal.url)]
            yield Edit(
                cls.kind,
                shorten(goal.label, LONGEST_LABEL) or text,
                goal.reason,
                round(summit.gains[step], 4),
                url=goal.url,
                skips=tuple(filter(None, skips)),
                beside=step.beside,
                role=goal.role,
                landing=goal.landing,
            )

    @classmethod
    def from_edit(cls, edit: Edit, grounds: Grounds) -> Self | None:
        """A pin has no claim to its old place, which a newer pin may need."""
        if (page := goal_key(edit.url, edit.role, edit.landing)) not in grounds.destinations:
            return None
        destination = grounds.destinations.index(page)
        return None if destination in grounds.problem.destinations.pinned else cls(destination)


def _known_goal(grounds: Grounds, page: str, leapt: Sequence[str]) -> GivenGoal:
    landing = None if grounds.problem.cut else grounds.profile.usual_start(page)
    reason = _reason(grounds, page, leapt) + ("; it opens where you usually start to read" if landing else "")
    return GivenGoal(url_of(grounds.profile, page) or "", "", 0.0, reason, landing=landing)


def _reason(grounds: Grounds, page: str, leapt: Sequence[str]) -> str:
    """Counts of trails, and never the model's chances."""
    profile, here = grounds.profile, page_key(grounds.outline.url)
    own = profile.navigation.habits
    went, trails = own.went_on(here, page, _TRAILS_TOLD)
    if went:
        why = (
            f"you went there on {went} of your last {trails} trips from here"
            if trails > 1
            else "you went there last time"
        )
    elif visits := own.visits(page):
        why = f"you have been there {'once' if visits == 1 else f'{visits} times'}"
    else:
        why = "other visitors to this site go there"
    if SOMEWHERE in leapt:
        return why
    return f"{why}; it saves {f'{len(leapt)} tap{"s" * (len(leapt) > 1)}' if leapt else 'looking for its link'}"
