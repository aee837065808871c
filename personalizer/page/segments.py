"""Content nodes to blocks, from the top down.

The parser measures a whole subtree in one call, so Python looks only at nodes near a block's edge: a node
that fits in less than a screen is never opened, unless it holds a landmark or sections.
"""

import math
from collections.abc import Iterable, Iterator, Set
from itertools import pairwise

from msgspec import Struct
from turbohtml import Element, Node, Text

from personalizer.core.outline import ROW, Block, Viewport
from personalizer.page.heights import Ruler
from personalizer.page.source import is_written

HEADINGS = {f"h{level}": level for level in range(1, 7)}
# Parts of a text, which are never blocks by themselves.
_TEXT_LEVEL = frozenset(
    (
        "p pre blockquote figure img picture video iframe dt b i em strong code small label button select br "
        "h1 h2 h3 h4 h5 h6"
    ).split()
)
# A block is split until it is this tall, or a fortieth of the page if that is more.
_LEAF_SCREENS = 1.0
MOST_BLOCKS = 400
_TALLEST_CLUTTER_SCREENS = 3
# A section's heading is short, and a wrapper adds little to it: an icon, or a link to edit or to see more.
_SECTION_HEADING_CHARS = 48
_BESIDE_HEADING_CHARS = 24


# A row cannot be clipped, and the rest draw no box around their content, or none that takes a label.
_UNCLIPPABLE = frozenset(
    (
        "body tr tbody thead tfoot a span font b i em strong small label button img picture video iframe h1 "
        "h2 h3 h4 h5 h6 details summary"
    ).split()
)


class Segment(Struct):
    """The elements of a block."""

    block: Block
    nodes: list[Element]
    # The node and the wrappers inside it that hold nothing else, from the outside in. Empty for a run.
    wrappers: list[Element] = []
    links: list[Element] = []
    # The part of the block's height that is pictures.
    pictures: float = 0.0

    @property
    def fold_target(self) -> Element | None:
        """The element that becomes the block's one line. A run of siblings has none: see `Block.body`."""
        for node in self.wrappers:
            if node.tag not in _UNCLIPPABLE and is_written(node):
                return node
        return None

    @property
    def anchor(self) -> str:
        """The fragment that leads to the block: its own id, or one that the rendering gives it."""
        return self.nodes[0].attr("id") or f"proteus-{self.block.key}"


class _Piece(Struct):
    node: Element
    tag: str
    text: str
    height: float
    # Its children that take any room, if they have been measured.
    parts: list[_Piece] | None = None


class Segmenter:
    """Each landmark has a block of its own. Those in `chrome` are split only at others."""

    def __init__(self, body: Element, viewport: Viewport, landmarks: Set[Element], chrome: Set[Element]) -> None:
        self._ruler = Ruler(body, viewport)
        self._holders = with_holders([body, *[node.parent for node in landmarks if node.parent]])
        self._notable = self._holders | landmarks
        self._chrome = chrome
        self._children: dict[Element, list[_Piece]] = {}
        self._whole = self._measure(body)
        self._leaf_height = max(viewport.height * _LEAF_SCREENS, self._whole.height / 40)

    def segments(self, sections: bool = True) -> list[Segment]:
        """The blocks of the page. A second call measures nothing twice.

        Without `sections`, only bare headings and sizes divide the page, which is what short keys were made from.
        """
        self._sections = sections
        self._first_heading, self._several_headings = _headings_in_each(self._whole.node) if sections else ({}, set())
        self._segments: list[Segment] = []
        self._add([self._whole], -1, self._leaf_height)
        return self._segments

    def _add(self, pieces: list[_Piece], parent: int, leaf_height: float) -> float:
        """Returns the block's height."""
        index, first = len(self._segments), pieces[0]
        if len(pieces) == 1:
            block = Block(index, parent, first.text, first.height)
            part = Segment(block, [first.node], [first.node], [], self._ruler.pictures(first.node))
            inner = self._open(first, part, leaf_height)
            if inner and not self._chrome.isdisjoint(part.wrappers):
                leaf_height = math.inf
        else:
            nodes, height = [piece.node for piece in pieces], sum([piece.height for piece in pieces])
            block = Block(index, parent, "\n".join([piece.text for piece in pieces]), height)
            part = Segment(block, nodes, [], [], sum(map(self._ruler.pictures, nodes)))
            is_split = height > leaf_height or not self._notable.isdisjoint(nodes) or self._has_body(pieces)
            inner = pieces if is_split else []
        self._segments.append(part)

        if inner and index + 1 < MOST_BLOCKS:
            groups = list(self._groups(inner))
            if len(groups) > 1 or len(groups[0]) < len(inner):
                # Pieces measured one by one come out a little taller than their parent measured whole.
                block.height = max(block.height, sum([self._add(group, index, leaf_height) for group in groups]))
        block.end = len(self._segments)
        return block.height

    def _open(self, piece: _Piece, part: Segment, leaf_height: float) -> list[_Piece]:
        """Descends through a node's wrappers, and returns what it should be split into, if anything."""
        while (parts := piece.parts) is not None or (
            (part.block.height > leaf_height or (leaf_height < math.inf and self._holds_sections(piece)))
            and piece.tag not in _TEXT_LEVEL
            and piece.node not in self._chrome
        ):
            if parts is None:
                parts = self._parts(piece)
            if len(parts) != 1:
                return parts
            piece = parts[0]
            part.wrappers.append(piece.node)
        return []

    def _holds_sections(self, piece: _Piece) -> bool:
        """Sections side by side are each a block. So is the cell beside a heading, since a row cannot be folded."""
        if piece.node in self._several_headings:
            return piece.height >= 4 * ROW
        return piece.tag == "tr" and piece.node in self._first_heading and piece.height >= 2 * ROW

    def _has_body(self, run: list[_Piece]) -> bool:
        """Whether a heading stands over an element that could be folded under it."""
        if not self._sections or self._level(run[0]) == 7:
            return False
        return any(piece.height >= 2 * ROW and (len(run) == 2 or piece.tag not in _TEXT_LEVEL) for piece in run[1:])

    def _level(self, piece: _Piece) -> int:
        """The rank of a heading, bare or in wrappers. Anything else has 7."""
        heading = self._first_heading.get(piece.node) if piece.height < 2 * ROW else None
        if heading is None or piece.node in self._several_headings:
            return HEADINGS.get(piece.tag, 7)
        is_alone = len(piece.text) <= len(heading.text.strip()) + _BESIDE_HEADING_CHARS
        return HEADINGS[heading.tag] if is_alone or heading == piece.node else 7

    def _opens_with(self, piece: _Piece, level: int) -> bool:
        heading = self._first_heading.get(piece.node)
        return heading is not None and HEADINGS[heading.tag] <= level and piece.text.startswith(heading.to_text())

    def _parts(self, piece: _Piece) -> list[_Piece]:
        if (parts := self._children.get(piece.node)) is None:
            children = [child for child in piece.node.children if type(child) is Element]
            if len(children) == 1:
                parts = [_Piece(children[0], children[0].tag, piece.text, piece.height)]
            else:
                parts = [part for part in map(self._measure, children) if part.height]
            self._children[piece.node] = parts
        return parts

    def _measure(self, node: Element) -> _Piece:
        if node in self._holders:
            return self._assemble(node)
        text = node.to_text()
        return _Piece(node, node.tag, text, self._ruler.height(node, text))

    def _assemble(self, holder: Element) -> _Piece:
        """What holds a landmark is sure to be opened, so it is measured by its parts alone."""
        parts, lines, height = [], [], 0.0
        for child in holder.children:
            if type(child) is Element and (part := self._measure(child)).height:
                parts.append(part)
                lines.append(part.text)
                height += part.height
            elif type(child) is Text and (words := child.data.split()):
                lines.append(" ".join(words))
                height += self._ruler.height(child, lines[-1])
        return _Piece(holder, holder.tag, "\n".join(filter(None, lines)), height, parts)

    def _groups(self, pieces: list[_Piece]) -> Iterator[list[_Piece]]:
        """Siblings, divided among blocks: by the headings between them if there are any, or else by size."""
        levels = [*map(self._level, pieces)]
        if min(levels) == 7:
            yield from self._by_size(pieces)
            return
        if self._sections and len(pieces) == 2 and levels[0] < levels[1] and pieces[1].height >= 2 * ROW:
            yield from ([piece] for piece in pieces)
            return
        # A wrapped heading with nothing under it is the title of an item.
        for i, (piece, following) in enumerate(zip(pieces, [*levels[1:], 0], strict=True)):
            if following <= levels[i] and piece.tag not in HEADINGS:
                levels[i] = 7
        top = min([level for level in levels[1:] if level > 1], default=7)
        if top == 7:
            yield from self._by_size(pieces)
            return
        starts = [i for i, level in enumerate(levels) if level == top]
        if starts[0]:
            yield from self._by_size(pieces[: starts[0]])
        # A footer or a menu after the last heading is no part of its section.
        stop = next((i for i in range(starts[-1], len(pieces)) if pieces[i].node in self._notable), len(pieces))
        for start, end in pairwise([*starts, max(stop, starts[-1] + 1)]):
            # Nor is a section that has an element of its own.
            own = next((i for i in range(start + 2, end) if self._opens_with(pieces[i], top)), end)
            yield pieces[start:own]
            yield from self._by_size(pieces[own:end])
        yield from self._by_size(pieces[max(stop, starts[-1] + 1) :])

    def _by_size(self, pieces: list[_Piece]) -> Iterator[list[_Piece]]:
        """A large or notable container stands alone. The rest gather into runs of about a screen."""
        run: list[_Piece] = []
        height = 0.0
        # On a page of thousands of rows, each would otherwise be a block.
        large = 2 * ROW if len(pieces) <= 40 else self._leaf_height
        for piece in pieces:
            node = piece.node
            alone = node in self._notable or (piece.height >= large and piece.tag not in _TEXT_LEVEL)
            if run and (alone or height + piece.height > 1.5 * self._leaf_height):
                yield run
                run, height = [], 0.0
            if alone or not is_written(node):
                yield [piece]
            else:
                run.append(piece)
                height += piece.height
        if run:
            yield run


def with_holders(nodes: Iterable[Node]) -> set[Node]:
    """These nodes and all around them. No node is climbed through twice."""
    found: set[Node] = set()
    node: Node | None
    for node in nodes:
        while node is not None and node not in found:
            found.add(node)
            node = node.parent
    return found


def _headings_in_each(body: Element) -> tuple[dict[Node, Element], set[Node]]:
    """The first short heading in each node that has one, and the nodes that have more."""
    first: dict[Node, Element] = {body: body}
    several: set[Node] = {body}
    for heading in body.select("h2, h3, h4, h5, h6"):
        if 0 < len(heading.text.strip()) <= _SECTION_HEADING_CHARS:
            node: Node | None = heading
            while node is not None and node not in first:
                first[node], node = heading, node.parent
            while node is not None and node not in several:
                several.add(node)
                node = node.parent
    return first, several


def discount_clutter(blocks: list[Block], viewport: Viewport) -> None:
    """A menu that would be many screens tall is not: style sheets hide its drop-downs."""
    tallest = _TALLEST_CLUTTER_SCREENS * viewport.height
    for block in blocks[1:]:
        if block.clutter and block.height > tallest and not blocks[block.parent].clutter:
            excess, scale = block.height - tallest, tallest / block.height
            for inner in blocks[block.index : block.end]:
                inner.height *= scale
            while block.index:
                block = blocks[block.parent]
                block.height -= excess
