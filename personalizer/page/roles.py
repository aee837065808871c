"""What each block is for, as far as structure shows: clutter, running text, or something to keep in sight."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice

from turbohtml import Element

from personalizer.core.outline import Block, Link
from personalizer.page.names import link_name
from personalizer.page.segments import Segment, with_holders

_MENU = "nav, [role=navigation], [role=menubar]"
_CHROME = f"{_MENU}, header, footer, [role=banner], [role=contentinfo]"
_MAIN = "main, [role=main]"
_IN_CONTENT = "article, main, section, [role=main]"
_MUST_SHOW = (
    "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [role=alert], [aria-invalid=true], textarea, "
    "[autofocus], [contenteditable], [itemprop=price], [itemprop=offers]"
)
_SHOWN_THOUGH_EMPTY = "textarea, input:is([autofocus], [aria-invalid=true])"
# A name may protect a block. It never condemns one.
_MUST_SHOW_NAMES = (
    ":is(div, section, aside, p, span)"
    ":is([class*=cookie], [id*=cookie], [class*=consent], [id*=consent], [class*=error], [class*=price])"
)
_TEXT_FIELD = "input:not([type]), input:is([type=text], [type=email], [type=tel], [type=number], [type=date])"
_CURRENCIES = "$€£¥₹₩₽"
_PRICE = re.compile(rf"[{_CURRENCIES}](?:\s?\d|(?<=\d.)|(?<=\d\s.))")

# The share of a block's text that is in links.
LINK_HEAVY = 0.5
_PROSE_LINKS = 0.25
_PROSE_CHARS = 150
_LONG_PROSE_CHARS = 400
# Menu entries are short. Longer links are headlines, which are content.
_MENU_ENTRY_CHARS = 50
_EXPLAINED_ENTRY_CHARS = 150
# Fewer links may as well be a byline or the page's main buttons.
_LEAST_MENU_ENTRIES = 5


@dataclass(frozen=True)
class Landmarks:
    """The nodes whose tags or attributes say what they are."""

    heading: Element | None
    main: Element | None
    chrome: frozenset[Element]
    must_show: frozenset[Element]
    spare: frozenset[Element]

    @property
    def edges(self) -> set[Element]:
        """The nodes that should have a block of their own."""
        return {node for node in (self.heading, self.main, *self.chrome, *self.must_show, *self.spare) if node}

    @property
    def plain_chrome(self) -> set[Element]:
        """Chrome that will be folded whole or not at all, so that there is no need to look inside it."""
        return {node for node in self.chrome if not _prices_in(node.text)}


def find_landmarks(body: Element, kept: list[Element], spare: list[Element]) -> Landmarks:
    """`kept` and `spare` are what the site's owner has marked."""
    main = body.select_one(_MAIN)
    heading = _main_heading(body, main)
    content = with_holders(filter(None, (heading, main)))
    chrome: set[Element] = set()
    for node in body.select(_CHROME):
        heads_content = node.closest(_IN_CONTENT) and not node.matches(_MENU)
        if node not in content and not heads_content:
            chrome.add(node)
    must_show = [node for node in body.select(_MUST_SHOW) if node.matches(_SHOWN_THOUGH_EMPTY) or node.text.strip()]
    must_show += [form for form in body.select("form") if len(form.select(_TEXT_FIELD)) > 1]
    return Landmarks(heading, main, frozenset(chrome), frozenset(must_show + kept), frozenset(spare))


def _main_heading(body: Element, main: Element | None) -> Element | None:
    """The first `h1` that is not the site's logo."""
    headings = [heading for heading in body.select("h1")[:8] if heading.text.strip()]
    inside = [heading for heading in headings if main and main in heading.ancestors]
    # A logo links home under a short name. A post's title may link to the post.
    titles = [h for h in headings if not h.closest("nav, a") and (len(h.to_text()) > 24 or not h.select_one("a"))]
    below_banner = [heading for heading in titles if not heading.closest("header:not(article *, section *)")]
    return next(iter(inside or below_banner or titles or ([] if main else headings)), None)


def assign_roles(segments: list[Segment], landmarks: Landmarks) -> None:
    """Fills in each block's roles, once its links have been read."""
    blocks = [part.block for part in segments]
    kept = [node for node in (landmarks.heading, landmarks.main, *landmarks.must_show) if node]
    holders = with_holders(kept)
    for block, part in zip(blocks, segments, strict=True):
        inherited = block.index > 0 and blocks[block.parent].clutter
        block.clutter = inherited or not landmarks.chrome.isdisjoint(part.wrappers)
        block.spare = not landmarks.spare.isdisjoint(part.wrappers)
        block.guarded = not holders.isdisjoint(part.nodes)
        if not landmarks.must_show.isdisjoint(part.wrappers):
            for inner in segments[block.index : block.end]:
                holders.update(inner.nodes)
    _find_running_text(blocks)
    start, is_certain = _content_start(segments, landmarks)
    content_above = 0
    for block in blocks[1:start]:
        if block.end <= start and not block.clutter:
            is_on_top = is_certain or content_above < _LONG_PROSE_CHARS
            block.clutter = blocks[block.parent].clutter or (is_on_top and _is_menu(blocks, block, is_certain))
        content_above += len(block.text) if block.is_leaf and not block.clutter else 0
    for part in segments:
        if part.block.clutter:
            part.block.name = next(filter(None, [node.attr("aria-label") for node in part.wrappers]), "")


def keep_open(segments: list[Segment], body: Element) -> None:
    """No fold hides a guarded block, a price, or what is named as a consent banner or an error."""
    named = with_holders(element for element in body.select(_MUST_SHOW_NAMES) if element.text.strip())
    priced = {-1}
    for part in segments:
        block = part.block
        if block.parent in priced and _has_currency(block.text):
            priced.add(block.index)
        if block.can_fold:
            is_kept = block.guarded or not named.isdisjoint(part.nodes)
            block.can_fold = not (is_kept or (block.index in priced and _shows_price(part)))


def _shows_price(part: Segment) -> bool:
    """A menu entry such as "Gifts under $50" is no price."""
    nodes = part.nodes if part.block.clutter or not part.block.is_leaf else []
    links = (link for node in nodes for link in node.select("nav a, [role=navigation] a"))
    in_menus = sum(_prices_in(link.text) for link in links)
    return next(islice(_PRICE.finditer(part.block.text), in_menus, None), None) is not None


def _prices_in(text: str) -> int:
    return len(_PRICE.findall(text)) if _has_currency(text) else 0


def _has_currency(text: str) -> bool:
    """Looking for each sign is quicker than the pattern, and most texts have none."""
    return "$" in text or (not text.isascii() and any(map(text.__contains__, _CURRENCIES)))


def read_links(segments: list[Segment], icons: Mapping[Element, str]) -> None:
    for part in segments:
        # A link around a whole teaser may have been divided among blocks. The first of them stands for it.
        if not part.block.is_leaf and (around := [node for node in part.wrappers if node.matches("a[href]")]):
            next(inner for inner in segments[part.block.index :] if inner.block.is_leaf).links.append(around[0])
    for part in reversed(segments):
        if (block := part.block).is_leaf:
            for node in part.nodes:
                part.links += node.select("a[href]") or ([node] if node.tag == "a" else [])
            if part.links:
                texts = [*map(Element.to_text, part.links)]
                block.links = [
                    Link(link.attr("href") or "", text, partial(link_name, link, text, icons))
                    for link, text in zip(part.links, texts, strict=True)
                ]
                block.link_chars = min(sum(map(len, texts)) + 2 * len(texts), len(block.text))
        if block.index:
            segments[block.parent].block.link_chars += block.link_chars


def _find_running_text(blocks: list[Block]) -> None:
    prose = [0] * len(blocks)
    for block in reversed(blocks):
        size = len(block.text)
        if block.is_leaf and not block.clutter and size >= _PROSE_CHARS and block.link_chars < _PROSE_LINKS * size:
            # A teaser has as few links as prose, but opens with one: its headline.
            headline = block.links[0].text[:40] if block.links else ""
            if len(headline) < 16 or headline not in block.text[:100]:
                prose[block.index] = size
        block.running = prose[block.index] > size / 2
        if block.index:
            prose[block.parent] += prose[block.index]


def _content_start(segments: list[Segment], landmarks: Landmarks) -> tuple[int, bool]:
    """The index of the first block that the page is about, and whether the page itself says so."""
    blocks = [part.block for part in segments]
    for landmark in (landmarks.heading, landmarks.main):
        if landmark:
            holders = {landmark, *landmark.ancestors}
            start = next(part.block.index for part in reversed(segments) if not holders.isdisjoint(part.nodes))
            # Some front pages keep their `h1` at the bottom.
            chars = [len(block.text) if block.is_leaf and not block.clutter else 0 for block in blocks]
            if start:
                return start, sum(chars[:start]) < sum(chars[start:])
    return next((block.index for block in blocks if block.is_leaf and block.running), 0), False


def _is_long_prose(block: Block) -> bool:
    return block.is_leaf and block.running and len(block.text) > _LONG_PROSE_CHARS


def _is_menu(blocks: list[Block], block: Block, is_before_content: bool) -> bool:
    """Where the content is known to start further down, a menu may also explain its entries."""
    inside = blocks[block.index : block.end]
    sizes = [len(link.text) + 2 for inner in inside for link in inner.links]
    links = len(sizes)
    if links < _LEAST_MENU_ENTRIES or sum([size for size in sizes if size > _MENU_ENTRY_CHARS]) > sum(sizes) / 2:
        return False
    if is_before_content:
        return len(block.text) < _EXPLAINED_ENTRY_CHARS * links and not any(map(_is_long_prose, inside))
    return block.link_chars > LINK_HEAVY * len(block.text) and not any(inner.running for inner in inside)
