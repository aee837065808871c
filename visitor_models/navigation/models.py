"""Every navigation model behind one interface. It imports a model only when that is fitted."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from visitor_models.navigation.routes import Offer

if TYPE_CHECKING:
    from visitor_models.navigation.trails import Trail

DEFAULT = "habits"
# For each of the paper's models: whether the next page depends on this one, and the number of clusters.
PAPERS = {
    "unconditional": (False, 1),
    "markov": (True, 1),
    "naive-bayes-10": (False, 10),
    "naive-bayes-25": (False, 25),
    "markov-mixture-10": (True, 10),
    "markov-mixture-25": (True, 25),
}
NAMES = (*PAPERS, DEFAULT)


class Model(Protocol):
    def shortcuts(self, prefix: Sequence[str], count: int, depth: int, allows: Callable[[str], bool]) -> list[Offer]:
        """At most `count`, best first, to allowed pages at most `depth` links ahead. A lower count cuts the list."""
        ...


def fit(name: str, trails: Sequence[Trail]) -> Model:
    if name == DEFAULT:
        from visitor_models.navigation.habits import Habits

        return Habits(trails)
    from visitor_models.navigation.minpath import MinPath
    from visitor_models.navigation.mixtures import Mixture

    return MinPath(Mixture([trail.pages for trail in trails], *PAPERS[name]))
