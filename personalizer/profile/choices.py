"""What the visitor has asked for. A choice overrules whatever is learned."""

import time
from collections import defaultdict, deque
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from personalizer.core.address_looks import is_safe_to_open, storable_url
from personalizer.core.addresses import page_key, site_of
from personalizer.core.errors import ProteusError
from personalizer.history import schema
from personalizer.history.feeds import Feed, Rows, keep_latest
from personalizer.history.records import Choice
from personalizer.history.store import Store
from visitor_models.fading import DAY

# On one site.
MOST_CHOICES = 500
LONGEST_KEYWORD = 40
# After this many requests for the original within this time, a site is left as it is for as long again.
BACK_OFF_ASKS = 3
BACK_OFF_SECONDS = 7 * DAY
_ROLES = {"continue": "Continuing from a desktop", "new": "What is new since last time"}


class Kind(StrEnum):
    # Nothing is changed or recorded until the time that is its value. Its site is `EVERYWHERE`.
    PAUSE = "pause"
    # The same on one site, for good.
    OFF = "off"
    # The site's pages are edited although they say `no-transform`.
    EDIT_ANYWAY = "edit anyway"
    # True to reflow every page of the site that was made only for desktops, False none.
    REFLOW = "reflow"
    # Of a block: its key, and after a space the template that the choice holds on. A key alone holds on all.
    # True to fold it always, False never.
    FOLD = "fold"
    # It moves up if it may, and otherwise gets a jump link.
    RAISE = "raise"
    NO_MOVE = "no move"
    NO_JUMP = "no jump"
    # Of a page key. A refusal may also be of a role: see `Edit.subject`.
    NO_SHORTCUT = "no shortcut"
    PIN = "pin"
    # Of a block's key and its page's: True to have it on the portal page, False to keep it off.
    PORTAL = "portal"
    # Of a word in lower case: True to favour it, False to mute it.
    KEYWORD = "keyword"
    # The dock's handle shows only as a part of the row. Its site is `EVERYWHERE`.
    NO_HANDLE = "no handle"


# Those that hold on a template, whichever of its pages they were made on.
BLOCK_KINDS = (Kind.FOLD, Kind.RAISE, Kind.NO_MOVE, Kind.NO_JUMP)


class Chosen(NamedTuple):
    url: str
    label: str
    value: Any
    time: float


class ChosenBlock(NamedTuple):
    """The block that a choice is about, as the page at `url` has it."""

    url: str
    template: str
    key: str
    label: str


class Choices:
    """The part of a profile that holds the choices, by kind and subject."""

    def __init__(self) -> None:
        self.of: defaultdict[str, dict[str, Chosen]] = defaultdict(dict)
        self._originals: deque[float] = deque(maxlen=BACK_OFF_ASKS)

    def feeds(self) -> list[Feed]:
        return [
            Feed(schema.choices, "kind subject url label value time", MOST_CHOICES, self._take_choices),
            Feed(schema.originals, "time", BACK_OFF_ASKS, lambda rows: self._originals.extend(t for (t,) in rows)),
        ]

    def _take_choices(self, rows: Rows) -> None:
        for kind, subject, *chosen in rows:
            keep_latest(self.of[kind], subject, Chosen(*chosen), MOST_CHOICES)

    def about_blocks(self, template: str) -> list[tuple[Kind, str, bool]]:
        """The kind, the block's key and the value of each choice that holds on a template, oldest first."""
        found = [
            (chosen.time, kind, key, bool(chosen.value))
            for kind in BLOCK_KINDS
            for subject, chosen in self.of[kind].items()
            for key, _, its_template in [subject.partition(" ")]
            if its_template in ("", template)
        ]
        return [choice[1:] for choice in sorted(found)]

    def refused_pages(self) -> frozenset[str]:
        """Those to which no shortcut may lead. Of a pin and a refusal of one page, the later holds."""
        pins, refusals = self.of[Kind.PIN], self.of[Kind.NO_SHORTCUT]
        return frozenset(page for page in refusals if page not in pins or pins[page].time < refusals[page].time)

    def pins(self) -> dict[str, Chosen]:
        """By page key, oldest first, without those whose shortcut has been refused since."""
        refused = self.refused_pages()
        return {page: chosen for page, chosen in self.of[Kind.PIN].items() if page not in refused}

    def reflow(self) -> bool | None:
        """None leaves it to each page's check."""
        return bool(chosen.value) if (chosen := self.of[Kind.REFLOW].get("")) else None

    def stops_everything(self, now: float) -> bool:
        return bool(self.of[Kind.OFF]) or any(now < until.value for until in self.of[Kind.PAUSE].values())

    def backs_off(self, now: float) -> bool:
        return now < _backed_off_until(list(self._originals))


def _backed_off_until(asks: list[float]) -> float:
    keeps_asking = len(asks) == BACK_OFF_ASKS and max(asks) - min(asks) < BACK_OFF_SECONDS
    return max(asks) + BACK_OFF_SECONDS if keeps_asking else 0.0


def choose(
    store: Store,
    visitor: str,
    site: str,
    kind: Kind,
    subject: str = "",
    url: str = "",
    label: str = "",
    value: Any = True,
) -> None:
    store.add([Choice(visitor, site, time.time(), kind, subject, url, label, value)])


def withdraw(store: Store, visitor: str, site: str, kind: Kind, subject: str = "") -> None:
    store.remove(schema.choices, visitor, site, schema.choices.c.kind == kind, schema.choices.c.subject == subject)


def undo(store: Store, visitor: str, site: str, kind: Kind, subject: str = "") -> bool:
    """Brings back the opposite choice, if this one had replaced it. Returns whether there was anything to undo."""
    table = schema.choices
    same = (table.c.kind == kind, table.c.subject == subject)

    def standing() -> list[Any]:
        with store.reading() as connection:
            return [*connection.scalars(sa.select(table.c.value).filter_by(visitor=visitor, site=site).where(*same))]

    undone = standing()
    # A choice that was made twice is undone once.
    while undone and standing() == undone:
        store.remove(table, visitor, site, *same, reverts=True)
    return bool(undone)


def choices_of(store: Store, visitor: str, site: str | None = None, kind: Kind | None = None) -> list[Choice]:
    """Newest first."""
    table = schema.choices
    query = sa.select(*table.c["visitor", "site", "time", "kind", "subject", "url", "label", "value"])
    given = {name: value for name, value in (("visitor", visitor), ("site", site), ("kind", kind)) if value is not None}
    with store.reading() as connection:
        return [Choice(*row) for row in connection.execute(query.filter_by(**given).order_by(table.c.time.desc()))]


def pause(store: Store, visitor: str, seconds: float) -> None:
    """No seconds end a pause."""
    choose(store, visitor, schema.EVERYWHERE, Kind.PAUSE, value=time.time() + seconds)


def paused_until(store: Store, visitor: str) -> float | None:
    pauses = choices_of(store, visitor, schema.EVERYWHERE, Kind.PAUSE)
    return next((choice.value for choice in pauses if choice.value > time.time()), None)


def backed_off_until(store: Store, visitor: str, site: str) -> float | None:
    table = schema.originals
    query = sa.select(table.c.time).filter_by(visitor=visitor, site=site).order_by(table.c.time.desc())
    with store.reading() as connection:
        until = _backed_off_until(list(connection.scalars(query.limit(BACK_OFF_ASKS))))
    return until if until > time.time() else None


def switch_on(store: Store, visitor: str, site: str) -> None:
    """Undoes both switching a site off and backing off from it."""
    withdraw(store, visitor, site, Kind.OFF)
    store.remove(schema.originals, visitor, site)


def edit_anyway(store: Store, visitor: str, site: str, undo: bool = False) -> str:
    """Overrules a site's `no-transform`, or obeys it again. Returns what to tell the visitor."""
    if undo:
        withdraw(store, visitor, site, Kind.EDIT_ANYWAY)
        return f"Pages of {site} that ask not to be changed will be left alone."
    choose(store, visitor, site, Kind.EDIT_ANYWAY)
    return f"Pages of {site} will be edited, even those that ask not to be changed."


def pin(visitor: str, url: str, label: str) -> Choice:
    """The record to add. A pinned page is a shortcut on the other pages of its site."""
    stored = storable_url(url.strip())
    if stored is None or not is_safe_to_open(stored):
        raise ProteusError("That address cannot be pinned: it is no web page, holds something private, or might act.")
    return Choice(visitor, site_of(stored), time.time(), Kind.PIN, page_key(stored), stored, label[:200], True)


def refuse_shortcut(visitor: str, url: str, label: str, role: str = "shortcut") -> Choice:
    """The record to add. `url` is where the shortcut leads. Any other role is refused on the whole site."""
    about = (page_key(url), url, label) if role == "shortcut" else (role, "", _ROLES[role])
    return Choice(visitor, site_of(url), time.time(), Kind.NO_SHORTCUT, *about, True)


def always_fold(visitor: str, block: ChosenBlock) -> Choice:
    """The record to add. Like the four below, it holds on every page of the block's template."""
    return _about_block(visitor, block, Kind.FOLD, True)


def never_fold(visitor: str, block: ChosenBlock) -> Choice:
    return _about_block(visitor, block, Kind.FOLD, False)


def raise_block(visitor: str, block: ChosenBlock) -> Choice:
    return _about_block(visitor, block, Kind.RAISE, True)


def refuse_move(visitor: str, block: ChosenBlock) -> Choice:
    return _about_block(visitor, block, Kind.NO_MOVE, True)


def refuse_jump(visitor: str, block: ChosenBlock) -> Choice:
    return _about_block(visitor, block, Kind.NO_JUMP, True)


def _about_block(visitor: str, block: ChosenBlock, kind: Kind, value: bool) -> Choice:
    subject = f"{block.key} {block.template}".rstrip()
    return Choice(visitor, site_of(block.url), time.time(), kind, subject, block.url, block.label, value)


def keyword(visitor: str, site: str, word: str, favoured: bool) -> Choice:
    """The record to add. A site's scripts can see what a keyword does, so each is for one site."""
    word = " ".join(word.casefold().split())
    if not 0 < len(word) <= LONGEST_KEYWORD:
        raise ProteusError(f"A keyword has 1 to {LONGEST_KEYWORD} characters.")
    return Choice(visitor, site, time.time(), Kind.KEYWORD, word, "", word, favoured)
