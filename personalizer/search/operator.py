"""What every operator does. Its class proposes steps, and an instance is one step: an edit of one block or link."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from personalizer.core.addresses import page_key
from personalizer.core.landing import AtPlace, Landing
from personalizer.core.outline import Block, Outline
from personalizer.core.plan import Edit
from personalizer.profile.profile import Profile
from personalizer.search.problem import Floats, Problem
from visitor_models.navigation.routes import Route

if TYPE_CHECKING:
    from personalizer.search.expected_utility import Arrangement, State

type Steps = tuple[Operator, ...]

_LEAST_STARTS, _NEARLY_ALL = 3, 0.75


class GivenGoal(NamedTuple):
    """What the trails do not point to: a pin, a cart, a list's newest item, or a place on a page."""

    url: str
    label: str
    chance: float
    reason: str
    # A pin is offered however near a link to it lies.
    is_pin: bool = False
    # The steps between this page and the goal. The first is a link of this page, or else lies `depth` screens down.
    way: tuple[str, ...] = ()
    depth: float | None = None
    # The taps that are still to be made after its shortcut.
    taps_left: float = 0.0
    role: str = "shortcut"
    landing: Landing | None = None


def goal_key(url: str, role: str, landing: Landing | None) -> str:
    """What stands for a shortcut's goal in a route. Refusing a role refuses its goal, as refusing a page does."""
    if isinstance(landing, AtPlace):
        return f"{page_key(url)} {landing.section} {landing.shape}"
    return page_key(url) if role == "shortcut" else role


@dataclass(frozen=True, slots=True)
class Grounds:
    """What the problem's numbers stand for. From these, steps become edits with labels and reasons, and back."""

    problem: Problem
    outline: Outline
    profile: Profile
    # The first goals of the problem, and the page keys of its destinations.
    routes: Sequence[Route]
    destinations: Sequence[str]
    # Reasons that overrule the history's: by block index, and by page key.
    why_unwanted: Mapping[int, str]
    why_needed: Mapping[int, str]
    given_goals: Mapping[str, GivenGoal]
    # Each block's index, by key.
    indices: Mapping[str, int]

    def starts_at(self, block: Block) -> bool:
        """Whether nearly every reading of this page has used the block, and nothing above it but menus."""
        views = self.profile.block_use.latest_uses(page_key(self.outline.url))
        earlier = self.outline.blocks[: block.index]
        above = {other.key for other in earlier if other.end <= block.index and not other.clutter}
        starts = sum(block.key in used and above.isdisjoint(used) for used in views)
        return starts >= max(_LEAST_STARTS, _NEARLY_ALL * len(views))

    def history_of(self, block: Block, used: bool) -> str:
        """In real counts, how often the visitor used a block, or else passed it over. Empty if they never did."""
        outline = self.outline
        count = self.profile.block_use.count(block.key, page_key(outline.url), outline.template)
        if not (times := count.used if used else count.seen - count.used):
            return ""
        when = f"on {times} of the last {count.seen} visits" if count.seen > 1 else "on the last visit"
        where = " to pages like this" if count.is_of_other_pages else ""
        return f"you {'used it' if used else 'passed it over'} {when}{where} that reached it"


class Summit(NamedTuple):
    """Where the climb ended. Each step comes with what it gains, given all the others."""

    gains: dict[Operator, float]
    before: State
    after: State


class Operator(ABC):
    __slots__ = ()

    # Of the edits that it makes.
    kind: ClassVar[str]
    # Its name in the PROTEUS paper, and in the `operators` setting.
    name: ClassVar[str]

    @abstractmethod
    def apply(self, page: Arrangement) -> None:
        """Changes the layout."""

    def route(self, state: State) -> Floats | None:
        """What each goal is worth by way of this step, if the step is a way to any."""
        return None

    @classmethod
    @abstractmethod
    def describe(cls, summit: Summit, grounds: Grounds) -> Iterator[Edit]:
        """The edits for the summit's steps of this operator."""

    @classmethod
    @abstractmethod
    def from_edit(cls, edit: Edit, grounds: Grounds) -> Self | None:
        """The step for an edit of an earlier plan, if what it names is still there."""


class LayoutOperator(Operator):
    """Changes the page itself. The climb adds such steps one at a time."""

    __slots__ = ()

    @abstractmethod
    def is_allowed(self, state: State) -> bool:
        """Whether this step may join a state. `propose` gives no others."""

    @abstractmethod
    def price(self, problem: Problem) -> float:
        """What the step has to gain: something for being a change, and more for the chance that it is a mistake."""

    @classmethod
    @abstractmethod
    def propose(cls, state: State) -> Iterator[tuple[LayoutOperator, Steps]]:
        """The most promising steps, each with those that stay beside it. The climb values them exactly."""


class RowOperator(Operator):
    """Adds an offer to the dock's row. `search.row` chooses such steps together."""

    __slots__ = ()

    @classmethod
    @abstractmethod
    def candidates(cls, state: State) -> Iterator[Self]: ...

    @abstractmethod
    def fits(self, problem: Problem, steps: Sequence[Operator]) -> bool:
        """Whether it may join these steps. This is asked only of the best few, so it may be slow."""

    @abstractmethod
    def route(self, state: State) -> Floats: ...

    def elsewhere(self, problem: Problem) -> Self | None:
        """The same offer in another place, if it could have one."""
        return None
