"""The two databases that can hold the store, and all that differs between them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zlib import crc32

import sqlalchemy as sa

from personalizer.core.errors import StoreError
from personalizer.core.settings import is_data_folder, load_settings

FILE_NAME = "history.db"
VARIABLE = "PROTEUS_DATABASE"
LOCK_WAIT_SECONDS = 5
_PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON", "journal_size_limit = 4194304")
# The store begins its own transactions, so that a read never holds one open.
_ENGINE: dict[str, Any] = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True}


def database_url(home: Path) -> str:
    """Empty for SQLite. The variable is for the data folder alone: a demo's scratch folder must not inherit it."""
    return (is_data_folder(home) and os.environ.get(VARIABLE)) or load_settings(home).database


def database_for(home: Path) -> SQLite | PostgreSQL:
    url = database_url(home)
    return PostgreSQL(url) if url else SQLite(home / FILE_NAME)


class SQLite:
    # Waiting for the write lock later in a transaction can fail without a wait.
    begin = "BEGIN IMMEDIATE"

    def __init__(self, path: Path) -> None:
        self.location = path
        url = sa.URL.create("sqlite", database=str(path))
        self.engine = sa.create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS}, **_ENGINE)
        sa.event.listen(self.engine, "do_connect", self._create)
        sa.event.listen(self.engine, "connect", self._configure)

    def _create(self, *_: object) -> None:
        # SQLite gives its journal the permissions of this file.
        if not self.location.exists():
            self.location.touch(0o600)

    def _configure(self, connection: Any, _: object) -> None:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    def take_turn(self, connection: sa.Connection, name: str) -> None:
        """Nothing to wait for: there is only ever one writer."""

    @contextmanager
    def claim(self, name: str) -> Iterator[bool]:
        # An empty database serves as a lock that works everywhere, and that ends with its process.
        lock = SQLite(self.location.with_name(f"{name}.lock")).engine
        try:
            with lock.connect() as connection:
                connection.exec_driver_sql("PRAGMA busy_timeout = 0")
                yield _succeeds(connection, self.begin)
        finally:
            lock.dispose()

    def explain(self, cause: str) -> str:
        if "malformed" in cause or "not a database" in cause or "no such table" in cause:
            return f"{cause}. It is damaged. Put a backup in its place, or move it away to start a new history."
        if "locked" in cause:
            return f"{cause}. Another program is holding it. Close that program and try again."
        return f"{cause}. Check that the disk has room and that the file is yours to write."


def _succeeds(connection: sa.Connection, statement: str) -> bool:
    try:
        connection.exec_driver_sql(statement)
    except sa.exc.OperationalError:
        return False
    return True


class PostgreSQL:
    begin = "BEGIN"

    def __init__(self, address: str) -> None:
        url = _parsed(address)
        # Without the user and the options, either of which may hold a secret.
        self.location = str(sa.URL.create("postgresql", host=url.host, port=url.port, database=url.database))
        # A server that has vanished must be noticed in seconds, and not in TCP's quarter of an hour.
        patience = {"connect_timeout": str(LOCK_WAIT_SECONDS), "tcp_user_timeout": str(LOCK_WAIT_SECONDS * 2000)}
        url = url.set(drivername="postgresql+psycopg", query={**patience, **url.query})
        try:
            self.engine = sa.create_engine(url, pool_pre_ping=True, **_ENGINE)
        except ImportError as error:
            raise StoreError("PostgreSQL needs a driver. Install Proteus with its `postgres` extra.") from error
        sa.event.listen(self.engine, "connect", self._configure)

    def _configure(self, connection: Any, _: object) -> None:
        connection.execute(f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'")

    def take_turn(self, connection: sa.Connection, name: str) -> None:
        """Waits, however long, until no other transaction has a turn of this name."""
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(crc32(name.encode()))))

    @contextmanager
    def claim(self, name: str) -> Iterator[bool]:
        with self.engine.connect() as connection:
            try:
                yield bool(connection.scalar(sa.select(sa.func.pg_try_advisory_lock(crc32(name.encode())))))
            finally:
                # The lock ends with the connection, which must therefore not go back to the pool.
                connection.invalidate()

    def explain(self, cause: str) -> str:
        if "lock timeout" in cause:
            return f"{cause}. Another program is holding it. End its transaction and try again."
        return f"{cause}. Check that the server is running and has room, and that the URL is right."


def _parsed(address: str) -> sa.URL:
    """The error quotes nothing, and neither does its cause: a URL that is misread may show its password anywhere."""
    try:
        url = sa.make_url(address.strip())
    except sa.exc.ArgumentError, ValueError:
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres") or _has_stray_at(url, address):
        raise StoreError(
            f"The `database` setting, or {VARIABLE}, must look like postgresql://USER:PASSWORD@HOST/NAME. "
            "In a password, write @ as %40."
        )
    return url


def _has_stray_at(url: sa.URL, address: str) -> bool:
    return address.count("@") > (url.username is not None)
