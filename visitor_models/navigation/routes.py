"""What every model of navigation answers: the ways in which a trail may go on."""

from collections.abc import Mapping
from typing import NamedTuple

# Stands in a route for a page that cannot be named: the goal is likely, but the way there is not known.
SOMEWHERE = ""


class Route(NamedTuple):
    """A trail suffix: the pages that come after the present one, the last being the goal."""

    pages: tuple[str, ...]
    probability: float


def likeliest_first(chances: Mapping[tuple[str, ...], float]) -> list[Route]:
    return sorted(map(Route._make, chances.items()), key=lambda route: (-route.probability, route.pages))


class Offer(NamedTuple):
    """A shortcut, and the links that it is expected to save."""

    page: str
    savings: float
