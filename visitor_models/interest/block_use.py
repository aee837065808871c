"""How often the visitor wants each block: on one page, on the pages of its template, and on the whole site.

A page view is one look at a block, however often and in whatever order it is told. A block that was folded or never
reached gets no look: it is unknown, not disliked.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from cachetools import LRUCache

from visitor_models.fading import fade

# Each new look at a block discounts the earlier ones, so that a change of taste shows within ten visits.
MEMORY = 0.85
LOOKS_KEPT = 12
MOST_PAGES = 200
# How many looks the page's structure is worth as evidence.
PRIOR_LOOKS = 2.0
# A block that was wanted this much was used. Less is what merely being in view gives.
USED = 0.5
# A page speaks for itself once a block has had this many looks on it.
_OWN_LOOKS = 3
_LATEST_VIEWS = 8


class Tally(NamedTuple):
    """Of the times that the visitor looked at a block, how many times they used it. Both are discounted."""

    uses: float = 0.0
    looks: float = 0.0

    def chance(self, prior: float) -> float:
        """The chance that the block is wanted on the next visit."""
        return (self.uses + PRIOR_LOOKS * prior) / (self.looks + PRIOR_LOOKS)

    def backed_by(self, wider: Tally) -> Tally:
        """Adds wider evidence, which counts for less the more that this tally speaks against it."""
        if not wider.looks:
            return self
        weight = 1 / (1 + 2 * abs(self.uses - self.looks * wider.uses / wider.looks))
        return Tally(self.uses + weight * wider.uses, self.looks + weight * wider.looks)


_UNSEEN = Tally()


class Count(NamedTuple):
    """The latest looks as they happened, to tell the visitor."""

    used: int
    seen: int
    is_of_other_pages: bool


class Evidence(StrEnum):
    # A link was followed or a fold opened.
    ACTED = "acted"
    # The visitor came straight back, so the tap was a slip.
    UNDONE = "undone"
    # The sensor's verdict so far, which takes the place of its earlier ones.
    READ = "read"


@dataclass(slots=True)
class _Look:
    view: int
    time: float
    page: str
    template: str | None
    acted: bool = False
    read: bool = False


# By block key, oldest first.
type _Looks = defaultdict[str, list[_Look]]


class BlockUse:
    """Looks whose template is None were stored without one, and count for every template."""

    def __init__(self) -> None:
        self._pages: LRUCache[str, _Looks] = LRUCache(MOST_PAGES)
        self._templates: defaultdict[str | None, _Looks] = defaultdict(lambda: defaultdict(list))
        self._site: _Looks = defaultdict(list)
        self._newest = float("-inf")

    def observe(
        self,
        wanted: Mapping[str, float],
        time: float,
        view: int,
        evidence: str = Evidence.ACTED,
        page: str = "",
        template: str | None = None,
    ) -> None:
        """Takes how much each of these blocks was wanted, from 0 to 1."""
        self._newest = max(self._newest, time)
        on_page = self._pages.setdefault(page, defaultdict(list))
        for key, amount in wanted.items():
            if (look := next((look for look in reversed(on_page[key]) if look.view == view), None)) is None:
                look = _Look(view, time, page, template)
                for looks in (on_page[key], self._templates[template][key], self._site[key]):
                    looks.append(look)
                    del looks[:-LOOKS_KEPT]
            if evidence == Evidence.READ:
                look.read = amount >= USED
            else:
                look.acted = evidence == Evidence.ACTED and (look.acted or amount >= USED)

    def keys(self) -> list[str]:
        return [*self._site]

    def tally(self, key: str) -> Tally:
        """On the whole site."""
        return self._tally(self._site.get(key, ()))

    def tally_on(self, key: str, page: str, template: str) -> Tally:
        """On a page, backing off to the other pages of its template."""
        if key not in self._site:
            return _UNSEEN
        own, alike = self._looks_on(key, page, template)
        return self._tally(own).backed_by(self._tally(alike))

    def tally_elsewhere(self, key: str, page: str, template: str) -> Tally:
        """On the site's pages of other kinds."""
        if not (looks := self._site.get(key)):
            return _UNSEEN
        return self._tally([look for look in looks if look.page != page and look.template not in (None, template)])

    def count(self, key: str, page: str, template: str) -> Count:
        own, alike = self._looks_on(key, page, template)
        is_own = len(own) >= _OWN_LOOKS or not alike
        looks = own if is_own else _latest([*own, *alike])
        return Count(sum(look.acted or look.read for look in looks), len(looks), not is_own)

    def latest_uses(self, page: str) -> list[set[str]]:
        """The keys of the blocks that were used on each of a page's latest views, if any was."""
        used: defaultdict[int, set[str]] = defaultdict(set)
        times: dict[int, float] = {}
        for key, looks in self._pages.get(page, {}).items():
            for look in (look for look in looks if look.acted or look.read):
                used[look.view].add(key)
                times[look.view] = look.time
        return [used[view] for view in sorted(times, key=times.__getitem__)[-_LATEST_VIEWS:]]

    def _looks_on(self, key: str, page: str, template: str) -> tuple[Sequence[_Look], Sequence[_Look]]:
        on_page = self._pages.get(page)
        alike = [look for kind in (None, template) for look in self._templates[kind].get(key, ()) if look.page != page]
        return on_page.get(key, ()) if on_page else (), _latest(alike)

    def _tally(self, latest_last: Sequence[_Look]) -> Tally:
        uses = looks = 0.0
        for look in latest_last:
            weight = fade(self._newest - look.time)
            uses, looks = MEMORY * uses + weight * (look.acted or look.read), MEMORY * looks + weight
        return Tally(uses, looks)


def _latest(looks: list[_Look]) -> list[_Look]:
    return sorted(looks, key=lambda look: look.time)[-LOOKS_KEPT:]
