"""MINPATH's Markov chain, on the few pages that matter to one forecast.

A chain joins steps that no one trail has walked. MINPATH follows each suffix, which takes milliseconds. Only each
page's chance is needed here, and a few products of a small matrix give that.
"""

from array import array

import numpy as np

from visitor_models.navigation.index import Floats, Numbers, TrailIndex, view
from visitor_models.navigation.survey import LIKENESS

PASSES_EACH = 40
# This many more passes through each page are taken to have gone somewhere new.
_UNSEEN = 0.5
# A long chain may run in circles, which a trail cannot. So its later steps count for this share.
_FAR = 0.7


def follow(index: TrailIndex, way: list[int], pages: Numbers, nodes: Numbers, starts: Floats) -> tuple[Numbers, Floats]:
    """Follows links from `nodes`, which are places in `pages`. Each row of `starts` has a chance for each node.

    Returns `pages` with any new ones after them, and by page: for each row the chance of being one link on, and then
    for each row that of being two to five links on.
    """
    joined, lengths, size = array("i"), [], len(nodes)
    for page in pages.take(nodes).tolist():
        joined += (latest := index.passes[page][-PASSES_EACH:])
        lengths.append(len(latest))
    cells, passes, sources = view(index.cells), np.array(joined, np.intp), np.arange(size).repeat(lengths)
    is_walked = np.zeros(len(index.names), bool)
    is_walked[way] = True
    is_walked[0] = False
    onward = cells.take(passes + 1)
    # A pass that came from this trail is more like it. A step back onto it is ruled out: a return ends a trail.
    weights = index.trails_of(passes)[1] * np.where(is_walked.take(cells.take(passes - 1)), LIKENESS, 1)
    weights[is_walked.take(onward)] = 0
    weights /= (np.bincount(sources, weights, size) + _UNSEEN).take(sources)

    found, places = index.renumbered(pages, onward)
    targets, columns = places[len(pages) :], np.full(len(found), size)
    columns[nodes] = np.arange(size)
    links = np.bincount(sources * (size + 1) + columns.take(targets), weights, size * (size + 1))
    step = links.reshape(size, size + 1)[:, :size].astype(float)
    near = starts @ step
    near += near @ step
    flows = np.concatenate([starts, near + _FAR * near @ step @ step]).take(sources, 1) * weights
    return found, np.array([np.bincount(targets, flow, len(found)) for flow in flows], float)
