"""A link from the first screen to a favourite block that is too deep, or too fixed, for a move to help."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from personalizer.core.labels import label
from personalizer.core.plan import Edit
from personalizer.search.expected_utility import Arrangement, State
from personalizer.search.operator import Grounds, Operator, RowOperator, Summit
from personalizer.search.problem import Floats, Problem


@dataclass(frozen=True, slots=True)
class Jump(RowOperator):
    kind = "jump"
    name = "swap-siblings"

    block: int

    @classmethod
    def candidates(cls, state: State) -> Iterator[Self]:
        return map(cls, state.open_favourites)

    def fits(self, problem: Problem, steps: Sequence[Operator]) -> bool:
        """A link that is there, or was refused, rules out one to a part of its block or to what holds that."""
        layout, others = problem.layout, [step.block for step in steps if isinstance(step, Jump)]
        return not any(layout.holds(self.block, b) or layout.holds(b, self.block) for b in (*others, *layout.unlinked))

    def apply(self, page: Arrangement) -> None:
        page.raised.append(self.block)
        page.links_before.append(0)

    def route(self, state: State) -> Floats:
        below_top = np.maximum(state.depth - state.top[self.block], 0)
        worth = state.worth(below_top) - state.tap_costs - state.problem.costs.tap
        return np.where(state.problem.goals_in(self.block), worth, -np.inf)

    @classmethod
    def describe(cls, summit: Summit, grounds: Grounds) -> Iterator[Edit]:
        for step in summit.after.of(cls):
            yield raising(cls.kind, step.block, summit.gains[step], summit, grounds)

    @classmethod
    def from_edit(cls, edit: Edit, grounds: Grounds) -> Self | None:
        return cls(grounds.indices[edit.block]) if edit.block in grounds.indices else None


def raising(kind: str, index: int, gain: float, summit: Summit, grounds: Grounds, before: int | None = None) -> Edit:
    """The edit that brings a favourite closer: before a sibling, or else to the first screen."""
    blocks, down = grounds.outline.blocks, float(summit.before.top[index])
    why = grounds.why_needed.get(index) or grounds.history_of(blocks[index], used=True)
    return Edit(
        kind,
        label(grounds.outline, blocks[index]),
        "; ".join(filter(None, [why, f"it is about {down:.1f} screens down"])),
        round(gain, 4),
        block=blocks[index].key,
        before="" if before is None else blocks[before].key,
        screens=round(down - (0.0 if before is None else float(summit.after.top[index])), 1),
        is_usual_start=before is None and grounds.starts_at(blocks[index]),
    )
