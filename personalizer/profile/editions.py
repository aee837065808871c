"""Which items of each list or thread the visitor has been shown, on any device. Only keyed hashes are kept."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import blake2b
from itertools import batched
from typing import NamedTuple

from cachetools import FIFOCache

from personalizer.core.addresses import page_key, site_of
from personalizer.core.items import Item, items_of, new_items
from personalizer.core.outline import Outline
from personalizer.core.page_view import PageView
from personalizer.history import schema
from personalizer.history.feeds import Feed, Rows
from personalizer.history.records import Record

MOST_EDITIONS = 300
# For one page. An item that has left it is kept while there is room, in case it comes back.
MOST_MARKS = 1500
_DIGITS = 8


@dataclass(slots=True)
class Edition(Record):
    table = schema.editions
    replaces = True

    page: str
    url: str
    # The page view's id.
    view: int
    # The hashes, run together. The first `fresh` of them were new on that view.
    marks: str
    fresh: int


class _Seen(NamedTuple):
    view: int
    marks: str
    fresh: int


class Editions:
    """The part of a profile that holds them, by page key. `key` is the installation's."""

    def __init__(self) -> None:
        self._seen: FIFOCache[str, _Seen] = FIFOCache(MOST_EDITIONS)

    def feeds(self) -> list[Feed]:
        return [Feed(schema.editions, "page view marks fresh", MOST_EDITIONS, self._take, row_bytes=3_000)]

    def _take(self, rows: Rows) -> None:
        for page, *seen in rows:
            self._seen[page] = _Seen(*seen)

    def new_on(self, outline: Outline, view: PageView, key: bytes) -> list[Item]:
        """Nothing is new on a first visit."""
        if not (before := set(self._before(outline, view))):
            return []
        hashed = _hasher(view, key)
        return new_items(items_of(outline), lambda mark: hashed(mark) in before)

    def edition(self, outline: Outline, view: PageView, key: bytes) -> Edition | None:
        """The record to add, if the page shows any item for the first time."""
        hashed, before = _hasher(view, key), dict.fromkeys(self._before(outline, view))
        shown = dict.fromkeys(hashed(mark) for item in items_of(outline) for mark in item.marks)
        if not (fresh := dict.fromkeys(mark for mark in shown if mark not in before)):
            return None
        marks, url = "".join([*(fresh | shown | before)][:MOST_MARKS]), outline.url
        return Edition(view.client.visitor, site_of(url), view.time, page_key(url), url, view.uid, marks, len(fresh))

    def _before(self, outline: Outline, view: PageView) -> list[str]:
        """A view may be planned again, from a snapshot, after it has been recorded."""
        if (seen := self._seen.get(page_key(outline.url))) is None:
            return []
        marks = [*map("".join, batched(seen.marks, _DIGITS))]
        return marks[seen.fresh :] if seen.view == view.uid else marks


def _hasher(view: PageView, key: bytes) -> Callable[[str], str]:
    def hashed(mark: str) -> str:
        text = f"{view.client.visitor} {mark}".encode(errors="replace")
        return blake2b(text, digest_size=_DIGITS // 2, key=key[: blake2b.MAX_KEY_SIZE]).hexdigest()

    return hashed
