"""The navigation models that training fits: the pages that a visitor will likely open, and a crowd's own weights."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import networkx as nx
import sqlalchemy as sa

from personalizer.core.address_looks import is_safe_to_open
from personalizer.core.addresses import page_key
from personalizer.dashboard_data.likely_pages import clock_hand
from personalizer.history import schema
from personalizer.history.feeds import rows_in_parts
from personalizer.history.store import Store
from personalizer.profile.navigation import VISIT_COLUMNS, Navigation
from visitor_models.fading import fade
from visitor_models.navigation.fitting import adapted
from visitor_models.navigation.trails import Trail, session_numbers

PAGES_A_SITE = 50
MOST_VISITS = 20_000
MOST_CROWD_VISITS = 200_000
# From where the visitor starts on a site, pages further than this are seldom opened the same way again.
REACH = 4


def site_graph(trails: Iterable[Trail]) -> nx.DiGraph[str]:
    """Each link's `weight` is the number of trails that followed it."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for trail in trails:
        graph.add_node(trail.pages[0])
        for source, target in pairwise(trail.pages):
            graph.add_edge(source, target, weight=graph.get_edge_data(source, target, {"weight": 0})["weight"] + 1)
    return graph


def within_reach(graph: nx.DiGraph[str], starts: Iterable[str], links: int) -> set[str]:
    """The pages that are at most this many links from one of `starts`."""
    sources = {page for page in starts if page in graph}
    return set(nx.multi_source_dijkstra_path_length(graph, sources, links, lambda *_: 1)) if sources else set()


def fit_ranker(store: Store, visitor: str, site: str) -> dict[str, Any] | None:
    """Only for a crowd: one person's history on a site is forecast as well by the shipped weights."""
    if visitor != schema.CROWD:
        return None
    with store.reading() as connection:
        version = connection.scalar(sa.select(schema.histories.c.version).filter_by(visitor=visitor, site=site))
    ways = Navigation()
    parts = rows_in_parts(store, ways.visits_feed._replace(most=MOST_CROWD_VISITS), visitor, site, version or 0)
    trails = dict.fromkeys(trail for rows in parts for trail in ways.cut(rows))
    network = adapted(sorted(trails, key=lambda trail: trail.time))
    return network.to_json() if network else None


def fit_likely_pages(store: Store, visitor: str, site: str) -> list[tuple[str, float, float, float]] | None:
    """URLs, each with the faded count of the sessions that opened it, and the x and y of their summed `clock_hand`s."""
    if visitor == schema.CROWD:
        return None
    visits = schema.visits.c
    query = sa.select(*visits[tuple(VISIT_COLUMNS.split())]).where(visits.visitor == visitor, visits.site == site)
    with store.reading() as connection:
        rows = connection.execute(query.order_by(visits.time.desc(), visits.id.desc()).limit(MOST_VISITS)).all()[::-1]
    ways = Navigation()
    trails = set(ways.cut(rows))
    near = within_reach(site_graph(trails), (trail.pages[0] for trail in trails), REACH)
    sessions: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for row, session in zip(rows, session_numbers(row.time for row in rows), strict=True):
        sessions[page_key(row.url)][session] = row.time
    likely = []
    for page, opened in sessions.items():
        if page in near and is_safe_to_open(url := ways.pages[page].url):
            weights = [(fade(rows[-1].time - moment), moment) for moment in opened.values()]
            hour = sum(weight * clock_hand(moment) for weight, moment in weights)
            likely.append((url, sum(weight for weight, _ in weights), hour.real, hour.imag))
    return sorted(likely, key=lambda entry: -entry[1])[:PAGES_A_SITE]
