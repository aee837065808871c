"""The page that the browser should fetch ahead."""

from collections import defaultdict
from collections.abc import Sequence

from personalizer.core.addresses import origin_of, page_key
from personalizer.core.plan import Edit
from personalizer.profile.shortcut_labels import url_of
from personalizer.search.operator import Grounds

# Below this, more fetches would be wasted than used.
LEAST_CHANCE = 0.6


def prefetches(grounds: Grounds, edits: Sequence[Edit]) -> list[Edit]:
    """One at most. On a route with a shortcut, the next page is the furthest shortcut's."""
    outline, profile = grounds.outline, grounds.profile
    offered = {page_key(edit.url) for edit in edits if edit.kind == "shortcut"}
    chances: defaultdict[str, float] = defaultdict(float)
    for route, block in zip(grounds.routes, grounds.problem.goals.block, strict=False):
        first = next((key for key in reversed(route.pages) if key in offered), route.pages[0] if block else None)
        if first and route.pages[-1] not in grounds.given_goals:
            chances[first] += route.probability
    best = max(chances, key=chances.__getitem__, default="")
    if not best or chances[best] < LEAST_CHANCE or outline.barred is None or best in outline.barred:
        return []
    # The browser would show its copy, which has no landing.
    if any(edit.landing and page_key(edit.url) == best for edit in edits):
        return []
    url = url_of(profile, best) or ""
    # Browsers prefetch from the page's own origin with its cookies, so what they get is what a tap would.
    return (
        [Edit("prefetch", url=url)]
        if profile.conduct.is_harmless(url) and origin_of(url) == origin_of(outline.url)
        else []
    )
