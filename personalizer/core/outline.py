"""An outline: a page as plain data. It is all that planning, the search and learning know of a page.

Few plans need a page's names or its shop markup, so those are worked out when they are first read. Until then they
keep the parsed page alive: call `Outline.complete` on an outline that is to be kept.
"""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

# The height of a folded block and of a shortcut: the smallest comfortable target for a finger.
ROW = 44


class Viewport(NamedTuple):
    """A device's window, in CSS pixels."""

    width: int = 390
    height: int = 750


class Link(Struct, eq=False):
    # As it is written, to be resolved against the outline's `base`.
    href: str
    text: str
    _name: str | Callable[[], str] = ""

    @property
    def name(self) -> str:
        """What it is called, where its text does not say: an icon's label, or words that the markup runs together."""
        if callable(self._name):
            self._name = self._name()
        return self._name


class Names(NamedTuple):
    """What a block's label is made from. Nothing else depends on it."""

    # What its tags say that it is, such as "Footer" or "Table".
    kind: str = ""
    # Its headings of the highest rank, wherever in it they stand, and the one that stands just before it.
    headings: tuple[str, ...] = ()
    under: str = ""
    # What a table, a form or a gallery calls its parts.
    parts: tuple[str, ...] = ()
    # The start of its text, if words that the markup runs together had to be parted.
    opening: str = ""


class Block(Struct, eq=False):
    """One content node, or a run of sibling nodes that belong together, such as a heading and its list.

    Blocks are numbered in document order, so a block's descendants are `index + 1` up to `end`.
    """

    index: int
    parent: int
    text: str
    height: float
    # The height by text and structure alone, which `height` is until the sensor has measured the site.
    estimate: float = 0.0
    end: int = 0
    key: str = ""
    # The tag and the stable names of its first node.
    shape: str = ""
    # What a menu calls itself, for screen readers.
    name: str = ""
    # The heading that it opens with, if any, and the others of that rank.
    headings: tuple[str, ...] = ()
    _names: Names | Callable[[Block], Names] = Names()
    # Only a leaf has links. Those of other blocks are their leaves'.
    links: list[Link] = []
    link_chars: int = 0
    # Navigation, banners and the like, by their tags or by being a list of links above the main heading.
    clutter: bool = False
    # Mostly prose, which is read in order and as a whole.
    running: bool = False
    # Holds something that must stay in sight: the main heading, a dialog, a form, an error, a price.
    guarded: bool = False
    # A heading with what follows it, on a topic of its own, however that is marked up.
    topic: bool = False
    # Of a section that has no element to fold: the index of the block to fold under its heading. Otherwise 0.
    body: int = 0
    # Is one of a list's repeated items, or lies in one.
    listed: bool = False
    # Is or holds what filters, sorts or pages a list.
    control: bool = False
    # Is or holds the page's subject (its text, picture, diagram or main list) or its main actions.
    essential: bool = False
    # Holds what the visitor may have written.
    editable: bool = False
    # The site's owner would have it folded.
    spare: bool = False
    # What its markup lets be done: to point at it, to fold it, and to change its place among its siblings.
    can_mark: bool = False
    can_fold: bool = False
    can_move: bool = False

    @property
    def names(self) -> Names:
        if callable(self._names):
            self._names = self._names(self)
        return self._names

    def name_by(self, namer: Callable[[Block], Names]) -> None:
        self._names = namer

    @property
    def is_leaf(self) -> bool:
        return self.end == self.index + 1

    @property
    def is_section(self) -> bool:
        """Whether one heading stands over the whole block."""
        return len(self.headings) == 1

    def holds(self, index: int) -> bool:
        return self.index <= index < self.end


class Entry(NamedTuple):
    """A comment of a thread, a dated row, or the heading of a version in a changelog."""

    # The smallest block that holds it.
    block: int
    # Without its replies.
    text: str
    # The part of its text that others wrote.
    quoted: str = ""
    # The id that the site has given it for good.
    anchor: str = ""
    is_heading: bool = False


class ShopMarkup(NamedTuple):
    # `Product`, `Order` or `CheckoutPage`, if schema.org or Open Graph markup says that the page is one.
    declared: str | None = None
    # For each price, availability and submit button: its `itemprop`, its text, and the index of its block.
    marked: tuple[tuple[str, str, int], ...] = ()
    # The `Stage` that its forms and prices show.
    offers: str | None = None


class Outline(Struct, eq=False):
    """Block 0 is the whole body."""

    url: str
    # What relative links are resolved against.
    base: str
    blocks: list[Block]
    title: str = ""
    # The main heading, and the smallest block that holds it.
    heading: str = ""
    heading_block: int | None = None
    # The same for pages of one kind on a site, such as its products or its threads.
    template: str = ""
    viewport: Viewport = Viewport()
    # The keys of the pages to or through which the site's owner wants no shortcut. None bars all.
    barred: frozenset[str] | None = frozenset()
    # Whether it was made only for desktops.
    needs_reflow: bool = False
    _shop: ShopMarkup | Callable[[], ShopMarkup] = ShopMarkup()
    _entries: list[Entry] | Callable[[], list[Entry]] = []

    @property
    def entries(self) -> list[Entry]:
        if callable(self._entries):
            self._entries = self._entries()
        return self._entries

    @property
    def shop(self) -> ShopMarkup:
        if callable(self._shop):
            self._shop = self._shop()
        return self._shop

    def complete(self) -> None:
        """Works out all that was left for later, and so lets go of the parsed page."""
        self._shop, self._entries = self.shop, self.entries
        for block in self.blocks:
            block._names = block.names
            for link in block.links:
                link._name = link.name

    def children(self, block: Block) -> list[Block]:
        found, index = [], block.index + 1
        while index < block.end:
            found.append(self.blocks[index])
            index = found[-1].end
        return found

    def holders(self, block: Block) -> list[Block]:
        """A block and those around it, up to but without the body."""
        found = []
        while block.index:
            found.append(block)
            block = self.blocks[block.parent]
        return found

    def links(self, block: Block) -> list[Link]:
        return [link for inner in self.blocks[block.index : block.end] for link in inner.links]

    def own_heights(self) -> list[float]:
        """Each block's height less its children's, in screens. A block starts where those before it add up to."""
        own = [block.height for block in self.blocks]
        for block in self.blocks[1:]:
            own[block.parent] -= block.height
        return [max(height, 0.0) / self.viewport.height for height in own]
