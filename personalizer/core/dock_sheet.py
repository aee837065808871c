"""The dock's sheet as plain data. This module imports nothing heavy: the proxy's own process draws the sheet."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from personalizer.core.plan import Edit


class Deed(StrEnum):
    """What a button of the sheet does. Pressing it again undoes that."""

    ORIGINAL = "original"
    # This one is only ever undone.
    BACK_OFF = "back off"
    PIN = "pin"
    OFF = "off"
    # Pressing this one again stores the opposite choice.
    REFLOW = "reflow"
    NO_HANDLE = "no handle"
    # Of a page key.
    NO_SHORTCUT = "no shortcut"
    # Of a block's key.
    FOLD = "fold"
    KEEP = "keep"
    RAISE = "raise"
    LEAVE = "leave"
    PORTAL = "portal"


class Link(NamedTuple):
    # Its `data-proteus-ui`.
    kind: str
    label: str
    href: str
    # Whether a tap has to be told to the proxy, which knows where on its page it ends.
    lands: bool = False
    # The block that a jump link leads to.
    key: str = ""


def link_of(edit: Edit) -> Link:
    return Link(edit.role, edit.label, edit.url, edit.landing is not None)


def row_of(shortcuts: Iterable[Edit]) -> list[Link]:
    """Best first."""
    return [link_of(edit) for edit in sorted(shortcuts, key=lambda edit: -edit.gain)]


class Change(NamedTuple):
    """An edit, or a choice that took its place."""

    label: str
    reason: str
    # What refuses the edit, or what was chosen.
    deed: Deed | None = None
    subject: str = ""
    is_chosen: bool = False


class Part(NamedTuple):
    """The block that the visitor points at."""

    key: str
    label: str
    can_fold: bool
    chosen: set[Deed]
    # The key of the next block around it, if any.
    larger: str


class BlockEdits(NamedTuple):
    """How the page is to show a block after a choice."""

    key: str
    label: str
    is_folded: bool
    rises: bool
    # The key of the block that it moves in front of. Without one, it gets a jump link.
    before: str


@dataclass(frozen=True)
class Sheet:
    site: str
    offers: list[Link]
    pins: list[Link]
    usual: list[Link]
    sections: list[Link]
    changes: list[Change]
    why_unchanged: str
    part: Part | None
    can_point: bool
    can_pin: bool
    is_pinned: bool
    is_off: bool
    backs_off: bool
    has_handle: bool
