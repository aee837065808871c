"""Where the visitor stopped reading a long page, so that they can go on from there on another device."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from personalizer.core.addresses import page_key
from personalizer.core.landing import AtParagraph
from personalizer.history import schema
from personalizer.history.feeds import Feed, Rows, keep_latest
from personalizer.history.records import Record
from personalizer.history.store import Store
from visitor_models.fading import DAY

# On one site, and on the dashboard.
MOST_STOPS = 20
# After this long, a page that was left unfinished is taken to have been given up.
OFFERED_SECONDS = 3 * DAY
_COLUMNS = "url time phone paragraph"


@dataclass(slots=True)
class Stopped(Record):
    table = schema.stops
    replaces = True

    page: str
    url: str
    phone: bool
    # The fields of an `AtParagraph`, or None if the page has been finished.
    paragraph: Sequence[float] | None


class Stop(NamedTuple):
    url: str
    time: float
    phone: bool
    paragraph: AtParagraph


class Stops:
    """The part of a profile that holds the unfinished pages, by page key and latest last."""

    def __init__(self) -> None:
        self.on: dict[str, Stop] = {}

    def feeds(self) -> list[Feed]:
        return [Feed(schema.stops, _COLUMNS, MOST_STOPS, self.take)]

    def take(self, rows: Rows) -> None:
        for url, time, phone, paragraph in rows:
            if paragraph is None:
                self.on.pop(page_key(url), None)
            else:
                mark, nth, share = paragraph
                stop = Stop(url, time, phone, AtParagraph(int(mark), int(nth), float(share)))
                keep_latest(self.on, page_key(url), stop, MOST_STOPS)

    def current(self, now: float) -> list[Stop]:
        """Latest first."""
        return [stop for stop in reversed(self.on.values()) if now - stop.time < OFFERED_SECONDS]


def stops_of(store: Store, visitor: str, now: float) -> list[Stop]:
    """On all sites, latest first."""
    table, stops = schema.stops, Stops()
    query = sa.select(*table.c[tuple(_COLUMNS.split())]).filter_by(visitor=visitor)
    with store.reading() as connection:
        stops.take(connection.execute(query.where(table.c.time > now - OFFERED_SECONDS).order_by(table.c.time)).all())
    return stops.current(now)
