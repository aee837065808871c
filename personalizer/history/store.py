"""The store: opening it, bringing it up to date, and adding records."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from personalizer.core.errors import StoreError
from personalizer.history import schema
from personalizer.history.clock import has_gone_back, read_clock
from personalizer.history.databases import PostgreSQL, database_for
from personalizer.history.inserting import insert_records
from personalizer.history.records import Record, new_uid
from personalizer.history.replaced import drop_orphans, keep_replaced, restore

REVISION = "0006"
# PostgreSQL's class of errors for a value that is too large, such as a key that no index can hold.
_PAST_A_LIMIT = "54"
_FORGETTINGS = (
    sa.select(schema.visitors.c.name, schema.visitors.c.forgot)
    .where(schema.visitors.c.name.in_(sa.bindparam("names")))
    .order_by(schema.visitors.c.name)
    .with_for_update(read=True)
)

# A visitor and a site.
type History = tuple[str, str]


class UnfitValueError(StoreError):
    """The store works, but refuses what it was given. Trying again will not help."""


class Store:
    """Safe to share between threads, and to open from several processes."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._database = database_for(home)
        # SQLite's file, or PostgreSQL's address without its secrets.
        self.location = self._database.location
        # Whether proxies on other machines may be using it too.
        self.shared = isinstance(self._database, PostgreSQL)
        self._migrate()
        self._notice_corrected_clock()

    def close(self) -> None:
        self._database.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self._explained(), self._database.engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One transaction. On PostgreSQL others run beside it, so change a history's own row before its other rows."""
        with self.reading() as connection:
            connection.exec_driver_sql(self._database.begin)
            try:
                yield connection
                connection.exec_driver_sql("COMMIT")
            except BaseException:
                # Closing it rolls back, whatever state it is in.
                connection.invalidate()
                raise

    def check(self) -> None:
        """Raises `StoreError` if it cannot be read."""
        with self.reading() as connection:
            connection.execute(sa.select(schema.histories.c.version).limit(1)).all()

    @contextmanager
    def claim(self, task: str) -> Iterator[bool]:
        """Whether no other process on this store is at this task. It never waits."""
        with self._explained(), self._database.claim(task) as claimed:
            yield claimed

    def now(self) -> float:
        """The time by which history is stamped. It is the machine's, unless that clock seems to be behind."""
        with self.writing() as connection:
            now = time.time()
            return now + read_clock(connection, now).lag

    def add(
        self,
        records: Sequence[Record],
        as_of: Callable[[Record], float] | None = None,
        fences: Sequence[Mapping[str, float]] = (),
    ) -> int:
        """Adds records in one transaction, and returns how many were new or took another's place.

        What was on its way to the store must not bring a history back, so a record is left out if its visitor has
        had anything forgotten since it was made. `as_of` tells when that was. `fences`, which need no clock, are the
        `last_forgettings` as they stood when each record was handed over.
        """
        if not records:
            return 0
        with self.writing() as connection:
            now = time.time()
            clock = read_clock(connection, now)
            if as_of or fences:
                forgot = last_forgettings(connection, {record.visitor for record in records})
                if fences:
                    handed = zip(records, fences, strict=True)
                    records = [r for r, fence in handed if fence.get(r.visitor) == forgot.get(r.visitor)]
                if as_of:
                    # A forgetting that lies in the future was dated by another clock, and tells nothing of the order.
                    records = [r for r in records if not as_of(r) <= forgot.get(r.visitor, -math.inf) <= time.time()]
            by_kind: defaultdict[type[Record], list[Record]] = defaultdict(list)
            for record in records:
                by_kind[type(record)].append(clock.restamped(record))
            keys, now = sorted({(record.visitor, record.site) for record in records}), now + clock.lag
            versions = _raise_versions(connection, keys, now) if keys else {}
            for batch in by_kind.values():
                keep_replaced(connection, batch)
            return sum(insert_records(connection, batch, versions, now) for batch in by_kind.values())

    def remove(
        self, table: sa.Table, visitor: str, site: str, *conditions: sa.ColumnElement[bool], reverts: bool = False
    ) -> int:
        """Takes rows out of one history, and returns how many. With `reverts`, what each had replaced comes back."""
        histories = schema.histories
        with self.writing() as connection:
            own = (histories.c.visitor == visitor, histories.c.site == site)
            connection.execute(histories.update().where(*own).values(epoch=new_uid(), version=histories.c.version + 1))
            chosen = (table.c.visitor == visitor, table.c.site == site, *conditions)
            removed = connection.execute(table.delete().where(*chosen)).rowcount
            if reverts:
                restore(connection, visitor=visitor, site=site)
            drop_orphans(connection, table, visitor, site)
            return removed

    def _notice_corrected_clock(self) -> None:
        """A command that only reads must notice too. If the store is busy, the next write does."""
        with suppress(StoreError):
            with self.reading() as connection:
                was_corrected = has_gone_back(connection, time.time())
            if was_corrected:
                self.now()

    def _migrate(self) -> None:
        with self.reading() as connection:
            if _revision(connection) == REVISION:
                return
        # Alembic is slow to import, and is seldom needed.
        from alembic import command, config, util

        with self.writing() as connection:
            # Of several that start at once, one does the work, and the others find it done.
            self._database.take_turn(connection, "migration")
            setup = config.Config(attributes={"connection": connection})
            setup.set_main_option("script_location", "personalizer.history:migrations")
            try:
                command.upgrade(setup, "head")
            except util.CommandError as error:
                raise StoreError(f"{self.location} was written by a newer Proteus. Upgrade this one.") from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, OSError) as error:
            origin = getattr(error, "orig", error)
            cause = str(getattr(origin, "strerror", None) or origin).partition("\n")[0].rstrip(".")
            is_too_large = str(getattr(origin, "sqlstate", "")).startswith(_PAST_A_LIMIT)
            if is_too_large or isinstance(error, sa.exc.DataError | sa.exc.IntegrityError):
                raise UnfitValueError(f"The store {self.location} refused a value: {cause}.") from error
            raise StoreError(f"Cannot use the store {self.location}: {self._database.explain(cause)}") from error


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.select(sa.column("version_num", sa.String)).select_from(sa.table("alembic_version")))


def upsert(dialect: str, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that can be told what to do on a conflict. Both databases spell that alike."""
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def last_forgettings(connection: sa.Connection, visitors: Collection[str]) -> dict[str, float]:
    """The mark of each visitor's last forgetting, if any. No other forgetting can commit until the transaction ends."""
    return {name: when for name, when in connection.execute(_FORGETTINGS, {"names": list(visitors)}) if when}


@cache
def _raising(dialect: str) -> tuple[sa.Insert, sa.Insert]:
    table = schema.histories
    insert = upsert(dialect, table)
    changes = {"version": table.c.version + 1, "written": insert.excluded.written}
    raised = insert.on_conflict_do_update(index_elements=["visitor", "site"], set_=changes)
    named = upsert(dialect, schema.visitors).on_conflict_do_nothing()
    return named, raised.returning(table.c.visitor, table.c.site, table.c.version)


def _raise_versions(connection: sa.Connection, keys: list[History], now: float) -> dict[History, int]:
    """This locks the histories' rows, so versions are committed in order even with several writers."""
    named, raised = _raising(connection.dialect.name)
    connection.execute(named, [{"name": name} for name in sorted({visitor for visitor, _ in keys})])
    rows = [{"visitor": v, "site": s, "epoch": new_uid(), "version": 1, "written": now} for v, s in keys]
    return {(visitor, site): version for visitor, site, version in connection.execute(raised, rows)}
