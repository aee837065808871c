"""Reading profiles from the store, and keeping them current. The rules that this file keeps:

- The store is a profile's only source, so every process sees the same and none need tell another of a change.
- A profile catches up by the rows above the version that it has. A new epoch means that rows are gone: it starts again.
- Models take rows in order of time. One that comes late was imported, and makes them start again too.
- No page waits for a long history. Its newest rows stand in while another thread reads it all.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field

import sqlalchemy as sa

from personalizer.core.errors import StoreError
from personalizer.history import schema
from personalizer.history.feeds import Feed, Rows, Span, changed_feeds, newest_rows, rows_in_parts
from personalizer.history.schema import CROWD, EVERYWHERE
from personalizer.history.store import Store
from personalizer.profile.navigation import walker_of
from personalizer.profile.profile import Profile

MOST_CACHED_BYTES = 16 * 2**20
_EMPTY_BYTES = 5_000
# A profile that has taken this many rows since it was first read is read afresh, or it would grow for ever.
MOST_GROWTH = 20_000
# The rows of one table that a page waits for: some ten milliseconds' worth.
QUICK_ROWS = 2_000
# For this long after a profile was asked for, a page is probably being made, so background reading holds off.
_PAGE_SECONDS = 0.05
# Models take rows in order of time. One that is this much older than they have had was imported, and they start again.
_LATE_SECONDS = 3600

_histories = schema.histories.c
_STAMPS = sa.select(_histories.visitor, _histories.site, _histories.epoch, _histories.version).where(
    (_histories.visitor == sa.bindparam("visitor")) & (_histories.site == sa.bindparam("site"))
    | (_histories.visitor == sa.bindparam("visitor")) & (_histories.site == EVERYWHERE)
    | (_histories.visitor == CROWD) & (_histories.site == sa.bindparam("site"))
)


@dataclass(slots=True)
class _Cached:
    visitor: str
    site: str
    epoch: int
    profile: Profile = field(default_factory=Profile)
    version: int = 0
    # The memory that each feed's rows take, by its columns.
    sizes: dict[str, int] = field(default_factory=dict)
    growth: int = 0
    has_gaps: bool = False

    @property
    def size(self) -> int:
        return _EMPTY_BYTES + sum(self.sizes.values()) + self.profile.navigation.size

    @property
    def needs_rereading(self) -> bool:
        return self.has_gaps or self.growth > MOST_GROWTH

    def blank(self) -> _Cached:
        return _Cached(self.visitor, self.site, self.epoch)

    def catch_up(self, connection: sa.Connection, version: int) -> _Cached:
        span = Span(self.visitor, self.site, self.version, version)
        since = min(max(self.profile.navigation.habits.newest, 0), time.time()) - _LATE_SECONDS
        changed, is_late = changed_feeds(connection, self.profile.feeds(), span, since, QUICK_ROWS if span.after else 0)
        if is_late:
            return self.blank().catch_up(connection, version)
        for feed in changed:
            rows = newest_rows(connection, feed, span, min(feed.most, QUICK_ROWS))
            self._take(feed, rows)
            self.has_gaps |= len(rows) == QUICK_ROWS < feed.most
            self.growth += len(rows) if self.version else 0
        self.version = version
        return self

    def read_all(self, store: Store, version: int, between_parts: Callable[[], None] = lambda: None) -> _Cached:
        for feed in self.profile.feeds():
            for rows in rows_in_parts(store, feed, self.visitor, self.site, version):
                self._take(feed, rows)
                between_parts()
        self.version = version
        return self

    def _take(self, feed: Feed, rows: Rows) -> None:
        feed.take(rows)
        grown = self.sizes.get(feed.columns, 0) + len(rows) * feed.row_bytes
        self.sizes[feed.columns] = min(grown, feed.most * feed.row_bytes)


class Profiles:
    """The profiles in use, for one thread. The store is their only source, so every process sees the same.

    With `hurried`, nobody waits for a long history. Its newest rows stand in while another thread reads it all.
    A `connection` that stays open spares each `get` the pool's work, but is not renewed if it fails.
    """

    def __init__(self, store: Store, hurried: bool = False, connection: sa.Connection | None = None) -> None:
        self._store, self._hurried, self._connection = store, hurried, connection
        self._cached: OrderedDict[tuple[str, str], _Cached] = OrderedDict()
        self._size = 0
        self._asked = 0.0
        self._reader: threading.Thread | None = None
        # The reader touches nothing else of ours.
        self._reread: list[_Cached] = []

    def get(self, visitor: str, site: str) -> Profile:
        """The profile as of now."""
        self._asked = time.monotonic()
        is_reading = self._reader is not None and self._reader.is_alive()
        self._adopt_reread()
        with nullcontext(self._connection) if self._connection else self._store.reading() as connection:
            stamps = connection.execute(_STAMPS, {"visitor": visitor, "site": site}).all()
            found = {(stamp[0], stamp[1]): self._caught_up(connection, *stamp) for stamp in stamps}
        for key, cached in found.items():
            if cached.needs_rereading and not self._hurried:
                found[key] = self._keep(cached.blank().read_all(self._store, cached.version))
            elif cached.needs_rereading and not is_reading:
                self._reader = threading.Thread(target=self._read, args=(cached.blank(), cached.version), daemon=True)
                self._reader.start()
                is_reading = True
        while self._size > MOST_CACHED_BYTES and len(self._cached) > len(found):
            self._drop(next(iter(self._cached)))
        profiles = {key: cached.profile for key, cached in found.items()}
        profile = profiles.pop((visitor, site), None) or Profile()
        versions = [(key, cached.version, id(cached)) for key, cached in found.items()]
        profile.join(profiles.get((CROWD, site)), profiles.get((visitor, EVERYWHERE)), versions)
        profile.navigation.walker = walker_of(visitor) if visitor else None
        return profile

    def _caught_up(self, connection: sa.Connection, visitor: str, site: str, epoch: int, version: int) -> _Cached:
        """Out of the cache meanwhile, so that an error leaves no half-fed profile there."""
        cached = self._drop((visitor, site))
        if cached is None or cached.epoch != epoch:
            cached = _Cached(visitor, site, epoch)
        if cached.version != version:
            cached = cached.catch_up(connection, version)
        return self._keep(cached)

    def _keep(self, cached: _Cached) -> _Cached:
        self._drop((cached.visitor, cached.site))
        self._cached[cached.visitor, cached.site] = cached
        self._size += cached.size
        return cached

    def _drop(self, key: tuple[str, str]) -> _Cached | None:
        if cached := self._cached.pop(key, None):
            self._size -= cached.size
        return cached

    def _read(self, blank: _Cached, version: int) -> None:
        """If the store fails, the next page says so and tries again."""
        with suppress(StoreError):
            self._reread.append(blank.read_all(self._store, version, self._give_way))

    def _give_way(self) -> None:
        time.sleep(max(self._asked + _PAGE_SECONDS - time.monotonic(), 0))

    def _adopt_reread(self) -> None:
        """Not if part of the history was forgotten meanwhile."""
        while self._reread:
            whole = self._reread.pop()
            if (partial := self._cached.get((whole.visitor, whole.site))) and partial.epoch == whole.epoch:
                self._keep(whole)
