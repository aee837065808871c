"""What the dock's sheet lists, a tap further away than the row: pins, usual pages, and a long page's sections."""

import heapq

from personalizer.core.labels import LONGEST_LABEL, label, numbered
from personalizer.core.outline import ROW, Outline
from personalizer.core.plan import Edit
from personalizer.planning.extrinsic_utility import may_offer
from personalizer.planning.fresh_goals import newest_goals
from personalizer.profile.profile import Profile
from personalizer.profile.shortcut_labels import shortcut_labels, url_of
from visitor_models.navigation.choice import LEAST_VISITS
from visitor_models.navigation.routes import Route

USUAL_PAGES = 6
MOST_SECTIONS = 40
# Of the pages that are ranked highest, some cannot be offered.
_CANDIDATES = 50
# On a shorter page, scrolling is as quick as two taps.
_LONG_SCREENS = 4
_LEAST_SECTIONS = 3


def pinned_pages(profile: Profile) -> list[Edit]:
    """Latest first."""
    pins = dict(reversed(profile.choices.pins().items()))
    unnamed = [page for page, pin in pins.items() if not pin.label]
    labels = dict(zip(unnamed, shortcut_labels(profile, unnamed), strict=True))
    return [Edit("shortcut", pin.label or labels[page], url=pin.url) for page, pin in pins.items()]


def usual_pages(profile: Profile, here: str, barred: frozenset[str] | None) -> list[Edit]:
    """The newest items that are habits; then the pages that are opened most, above all those at which trails end."""
    if barred is None:
        return []
    habits = profile.navigation.habits
    ranked = heapq.nlargest(_CANDIDATES, habits.numbers.items(), lambda p: habits.seen[p[1]] + 2 * habits.ended[p[1]])
    routes = [Route((page,), 1.0) for page, _ in ranked if page != here and page not in barred]
    routes, newest = newest_goals(profile, routes, here)
    left_out = {*profile.choices.pins(), *profile.choices.refused_pages()}
    pages = [
        page
        for (page,), _ in routes
        if page not in left_out and habits.visits(page) >= LEAST_VISITS and may_offer(profile, page)
    ][:USUAL_PAGES]
    latest = [Edit("shortcut", goal.label, url=goal.url, landing=goal.landing) for goal in newest.values()]
    return latest[: USUAL_PAGES // 2] + [
        Edit("shortcut", text, url=url_of(profile, page) or "", landing=profile.usual_start(page))
        for page, text in zip(pages, shortcut_labels(profile, pages), strict=True)
    ]


def sections(outline: Outline) -> list[Edit]:
    """A long page's table of contents. The parts of a long section are listed too, if there is room for all."""
    long = _LONG_SCREENS * outline.viewport.height
    found = [
        block
        for block in outline.blocks[1:]
        if block.topic and block.can_mark and block.estimate >= ROW
        if not (block.clutter or block.holds(outline.heading_block or 0))
    ]
    around = {block: [outer for outer in outline.holders(block)[1:] if outer.topic] for block in found}
    with_parts = [block for block in found if all(outer.height >= long for outer in around[block])]
    found = with_parts if len(with_parts) <= MOST_SECTIONS else [block for block in found if not around[block]]
    found = found[:MOST_SECTIONS] if len(found) >= _LEAST_SECTIONS and outline.blocks[0].height >= long else []
    texts = numbered([label(outline, block) for block in found], LONGEST_LABEL)
    return [Edit("jump", text, block=block.key) for block, text in zip(found, texts, strict=True)]
