"""The pages that were served last, kept in memory so that a click or a report can be traced to a block."""

from dataclasses import dataclass

from cachetools import LRUCache

from personalizer.core.addresses import page_key
from personalizer.core.outline import Outline
from personalizer.core.page_view import Client
from personalizer.core.plan import Plan

MOST_BYTES = 16 * 2**20
_MOST_VIEWS = 1024
_BLOCK_BYTES, _LINK_BYTES = 600, 250


@dataclass(slots=True)
class Shown:
    """A page as it was served."""

    outline: Outline
    plan: Plan
    # The id of the page view.
    view: int
    # Whether its words are the visitor's own: it was made for them alone, or shows an order.
    is_personal: bool = False
    # Whether it has a password or card field. Nothing is taken from it until the script has found that hidden.
    may_ask_for_secrets: bool = False
    # What to tell the visitor if the plan is empty.
    why_unchanged: str = "no edit would save a tap or any scrolling"
    is_snapshot: bool = False
    # Whether its items have been recorded as seen, or are not to be: the browser only passes through.
    has_edition: bool = False

    @property
    def keeps_no_words(self) -> bool:
        return self.is_personal or self.may_ask_for_secrets


def _size(shown: Shown) -> int:
    sizes = (_BLOCK_BYTES + 2 * len(block.text) + _LINK_BYTES * len(block.links) for block in shown.outline.blocks)
    return min(sum(sizes), MOST_BYTES)


class RecentPages:
    def __init__(self) -> None:
        self._shown: LRUCache[tuple[Client, str], Shown] = LRUCache(MOST_BYTES, _size)
        self._places: LRUCache[tuple[str, int], tuple[Client, str]] = LRUCache(_MOST_VIEWS)

    def get(self, client: Client, url: str | None) -> Shown | None:
        return self._shown.get((client, page_key(url))) if url else None

    def on_a_phone(self, visitor: str, url: str) -> Shown | None:
        places = (place for place in self._shown if place[0].visitor == visitor and place[0].phone)
        return next((self._shown[place] for place in places if place[1] == page_key(url)), None)

    def of_view(self, visitor: str, view: int) -> Shown | None:
        shown = self._shown.get(place) if (place := self._places.get((visitor, view))) else None
        return shown if shown and shown.view == view else None

    def put(self, client: Client, shown: Shown) -> None:
        shown.outline.complete()
        place = self._places[client.visitor, shown.view] = client, page_key(shown.outline.url)
        self._shown[place] = shown

    def drop(self, visitor: str) -> None:
        for place in [place for place in self._shown if place[0].visitor == visitor]:
            del self._shown[place]
