"""What a forgetting erases: by visitor, by site, by page, by time, or everything."""

import time
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from personalizer.access.host_lists import typed_origin
from personalizer.access.tunnels import Reason
from personalizer.core.addresses import ascii_host, page_key, site_of
from personalizer.core.errors import ProteusError
from personalizer.core.settings import Settings
from personalizer.history import schema
from personalizer.history.clock import mend_future, read_clock
from personalizer.history.erasing import DERIVED, Rows, erase, histories_of, scrub
from personalizer.history.fence import raise_fence
from personalizer.history.replaced import restore
from personalizer.history.schema import tunnels
from personalizer.history.store import History, Store
from personalizer.history.visitors import ME, imported_device
from personalizer.profile.choices import BLOCK_KINDS, Kind
from personalizer.your_data.backup import with_kept_backup

# What stops a site from being recorded or decrypted. To forget one of these would start that again.
SAFEGUARDS = {
    schema.choices: schema.choices.c.kind.in_([Kind.PAUSE, Kind.OFF]),
    tunnels: tunnels.c.reason == Reason.CHOSEN,
}


@dataclass(frozen=True, slots=True)
class Scope:
    """Each field narrows what is forgotten. With none, it is everyone's history and all shared traffic."""

    visitor: str | None = None
    site: str | None = None
    # On the store's clock: see `Store.now`.
    since: float | None = None
    # The key of one page of `site`.
    page: str | None = None


class Counted(NamedTuple):
    visits: int
    # Rows of every table, visits included, but not the models and plans that were worked out from them.
    rows: int
    visitors: list[str]
    sites: list[str]


def named_site(text: str) -> str:
    """The site of a host or a URL, as someone typed it."""
    in_punycode = "/".join(map(ascii_host, text.strip().split("/")))
    if not (site := site_of(typed_origin(in_punycode))):
        raise ProteusError(f"{text!r} names no site. Write it like example.org.")
    return site


def count(store: Store, scope: Scope) -> Counted:
    """What `erase_scope` would erase."""
    with store.reading() as connection:
        rows = _rows(connection, scope)
        counts = {
            table: connection.execute(sa.select(sa.func.count()).select_from(table).where(chosen)).scalar_one()
            for table, chosen in rows.items()
            if table not in DERIVED and table not in schema.EARLIER.values()
        }
        histories = histories_of(connection, rows)
    visitors, sites = {visitor for visitor, _ in histories}, {site for _, site in histories} - {schema.EVERYWHERE}
    return Counted(counts[schema.visits], sum(counts.values()), sorted(visitors), sorted(sites))


def erase_scope(store: Store, settings: Settings, scope: Scope) -> Counted:
    """Safe while the proxy runs. The files are scrubbed even if nothing matches, which ends an interrupted run."""
    _mend_times(store)
    counted = count(store, scope)
    for each in with_kept_backup(store, settings):
        if each is not store:
            _mend_times(each)
        # Until the first pass commits, others still read the old rows. The second takes what they made of them.
        _erase(each, scope, also=_erase(each, scope, set()))
        scrub(each)
    return counted


def safeguarded_sites(store: Store, scope: Scope) -> list[str]:
    """The sites whose names `erase_scope` leaves in the store."""
    with store.reading() as connection:
        kept = histories_of(connection, {table: _within(table, scope) & rows for table, rows in SAFEGUARDS.items()})
    return sorted({site for _, site in kept} - {schema.EVERYWHERE})


def _mend_times(store: Store) -> None:
    """A row that is dated in the future would count as part of every span."""
    with store.writing() as connection:
        now = time.time()
        mend_future(connection, now + read_clock(connection, now).lag)


def _erase(store: Store, scope: Scope, also: set[History]) -> set[History]:
    with store.writing() as connection:
        touched = erase(connection, _rows(connection, scope), also | _unmention(connection, scope))
        restore(connection)
        if shared := sorted(site for visitor, site in touched if visitor == schema.CROWD):
            tables = (schema.pages, schema.EARLIER[schema.pages])
            erase(connection, {table: _unvisited_shared_pages(table, shared) for table in tables})
        choices = schema.choices
        if not scope.page:
            connection.execute(choices.update().where(_within(choices, scope)).values(url="", label=""))
        # A visitor whose first records are still on their way has no rows yet.
        named = [scope.visitor] if scope.visitor else [ME, *connection.scalars(sa.select(schema.visitors.c.name))]
        raise_fence(connection, {*named, *(visitor for visitor, _ in touched)})
    return touched


def _rows(connection: sa.Connection, scope: Scope) -> Rows:
    rows = {table: _within(table, scope) for table in schema.HISTORY_TABLES}
    if scope.site:
        for table in (table for table in rows if "url" in table.c):
            # What is kept for all sites can still be about a page of this one.
            general = _within(table, Scope(scope.visitor, schema.EVERYWHERE, scope.since))
            found = connection.execute(sa.select(table.c.id, table.c.url).where(general))
            rows[table] |= table.c.id.in_([id_ for id_, url in found if site_of(url or "") == scope.site])
    if scope.visitor:
        shared = _within(schema.visits, Scope(schema.CROWD, scope.site, scope.since))
        # Not LIKE, which in SQLite would take Kim for kim.
        start = f"{imported_device(scope.visitor)}:"
        rows[schema.visits] |= shared & (sa.func.substr(schema.visits.c.device + ":", 1, len(start)) == start)
    for table, is_safeguard in SAFEGUARDS.items():
        rows[table] &= ~is_safeguard
    if scope.page:
        rows = {table: _of_page(connection, table, chosen, scope.page) for table, chosen in rows.items()}
    return rows


def _of_page(
    connection: sa.Connection, table: sa.Table, chosen: sa.ColumnElement[bool], page: str
) -> sa.ColumnElement[bool]:
    """A hash does not tell its page, so all of the site's go. They only count the days toward remembering one."""
    if "url" not in table.c:
        return chosen if table is schema.sightings else sa.false()
    return chosen & table.c.url.in_(_spellings(connection, table.c.url, chosen, page))


def _spellings(
    connection: sa.Connection, column: sa.Column[str], chosen: sa.ColumnElement[bool], page: str
) -> list[str]:
    return [
        url for url in connection.scalars(sa.select(column).where(chosen).distinct()) if page_key(url or "") == page
    ]


def _unmention(connection: sa.Connection, scope: Scope) -> set[History]:
    """Takes a page out of the rows that stay: the visits that came from it or leapt over it, and choices made on it."""
    if not (scope.page and scope.visitor and scope.site):
        return set()
    visits, carts, taken = schema.visits, schema.shop_views, schema.links_taken
    blanks: list[tuple[sa.Column[str], sa.ColumnElement[bool], dict[str, str | None]]] = [
        (visits.c.source, _within(visits, scope), {"source": None, "anchor": None}),
        (carts.c.cart, _within(carts, scope), {"cart": ""}),
        (taken.c.target, _within(taken, scope), {"target": ""}),
    ]
    for table in (schema.choices, schema.EARLIER[schema.choices]):
        blanks.append((table.c.url, _within(table, scope) & table.c.kind.in_(BLOCK_KINDS), {"url": "", "label": ""}))
    for column, chosen, blank in blanks:
        spellings = _spellings(connection, column, chosen, scope.page)
        connection.execute(column.table.update().where(chosen, column.in_(spellings)).values(blank))
    leaps = sa.select(visits.c.id, visits.c.skipped).where(_within(visits, scope), visits.c.skipped.is_not(None))
    for id_, skipped in connection.execute(leaps).all():
        if (rest := [url for url in skipped if page_key(url) != scope.page]) != skipped:
            connection.execute(visits.update().where(visits.c.id == id_).values(skipped=rest))
    return {(scope.visitor, scope.site)}


def _within(table: sa.Table, scope: Scope) -> sa.ColumnElement[bool]:
    conditions: list[sa.ColumnElement[bool]] = []
    if scope.visitor is not None:
        conditions.append(table.c.visitor == scope.visitor)
    if scope.site is not None:
        # Each port of an address is a site of its own, and the bare address stands for them all.
        conditions.append((table.c.site == scope.site) | table.c.site.startswith(f"{scope.site}:", autoescape=True))
    if scope.since is not None:
        conditions.append(table.c.time >= scope.since)
    return sa.and_(sa.true(), *conditions)


def _unvisited_shared_pages(pages: sa.Table, sites: list[str]) -> sa.ColumnElement[bool]:
    """A shared title does not say whose visit brought it, so it stays only while some visit does."""
    visits = schema.visits
    visited = sa.select(visits.c.url).where(visits.c.visitor == schema.CROWD, visits.c.site.in_(sites))
    return (pages.c.visitor == schema.CROWD) & pages.c.site.in_(sites) & pages.c.url.not_in(visited)
