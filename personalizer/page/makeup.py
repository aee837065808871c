"""What a page is made of: sections, lists with their controls, and its subject with its main actions.

- A section is a heading with what follows it. Like siblings are sections if each is about a topic of its own.
- Other like siblings are the items of a list. In doubt they are, since a list is only ever left alone.
- The subject and the main actions are found by place and kind, never by a class name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from statistics import median
from urllib.parse import urlsplit

from turbohtml import Document, Element

from personalizer.core.labels import heading_of
from personalizer.core.outline import ROW, Block, Link, Outline
from personalizer.page.segments import Segment

_FRAME = ":is(header, footer):not(main *, article *), [role=banner], [role=contentinfo]"
_MENUS = f"nav, [role=navigation], {_FRAME}"
_ROWS = ("li", "tr")
_LEAST_ITEMS = 3
# A topic is named in a few words. A longer heading or link is an item's title.
_TOPIC_CHARS = 40
_HEADLINE_CHARS = 25
# Enough of a heading to find it in a link, which may break its lines differently.
_OPENING_CHARS = 12
_DIGIT = re.compile(r"\d")
_PAGE_NUMBER = re.compile(r"[?&/]page[=/]\d")
# Taller than an icon or an avatar.
_LEAST_PICTURE = 60
_MOST_BUTTONS = 4


def pruned_marks(document: Document) -> list[tuple[str, Element]]:
    """The tag and the parent of each drop-down list and each drawing with words, to be read before they are pruned."""
    nodes = dict.fromkeys(
        node.closest("svg, select") for node in (*document.select("select"), *document.select("text"))
    )
    return [(node.tag, node.parent) for node in nodes if node and isinstance(node.parent, Element)]


def note_makeup(
    outline: Outline, segments: list[Segment], holder_of: Callable[[Element], int], pruned: list[tuple[str, Element]]
) -> None:
    """Fills in `topic`, `body`, `listed`, `control` and `essential`. `holder_of` gives a node's smallest block."""
    blocks, body = outline.blocks, segments[0].nodes[0]
    lists = _note_sections_and_lists(outline, segments)
    # Whether each block is neither a section nor an item, nor in one.
    loose = [True]
    for block in blocks[1:]:
        loose.append(loose[block.parent] and not (block.topic or block.listed))

    found: defaultdict[str, list[Block]] = defaultdict(list)
    nodes = body.select("canvas, map, pre a, input:is([type=checkbox], [type=radio]), form[method=post i]")
    for tag, node in (*pruned, *[(node.tag, node) for node in nodes]):
        if not node.closest(_MENUS) and node.closest("body"):
            found[tag].append(blocks[holder_of(node)])
    diagrams = [*found["svg"], *found["canvas"], *found["map"], *found["a"][:1]]
    essential = [*diagrams[:1], *[block for block in (*diagrams, *found["form"]) if loose[block.index]]]
    essential += [*_lead(outline, segments, loose), *_pictures(outline, segments, loose), *_text(outline, loose)]
    controls = [block for block in found["select"] if loose[block.index]]
    controls += [block for block, boxes in Counter(found["input"]).items() if boxes > 1 and not block.listed]
    controls += _steering(outline, segments)

    content = [block for block in blocks if block.is_leaf and not block.clutter]
    whole = sum([block.height for block in content])
    # A page's main list may have a heading of its own.
    bulks = [block for block in (*lists, *content) if loose[block.index] or 3 * block.height >= 2 * whole]
    bulk = max(bulks, key=lambda block: block.height, default=None)
    if bulk and 3 * bulk.height >= whole:
        essential.append(bulk)
        controls += _beside(outline, bulk) if bulk in lists else ()
    for block in essential:
        block.essential = True
    for block in controls:
        block.control = True
    for block in reversed(blocks[1:]):
        blocks[block.parent].essential |= block.essential
        blocks[block.parent].control |= block.control


def _note_sections_and_lists(outline: Outline, segments: list[Segment]) -> list[Block]:
    """Returns the blocks whose children are a list's items."""
    blocks, lists = outline.blocks, []
    title = -1 if outline.heading_block is None else outline.heading_block
    # From the inside out, since a row of sections is no item.
    has_topic = [False] * len(blocks)
    for parent in reversed(blocks):
        if parent.is_leaf or parent.clutter:
            continue
        children = outline.children(parent)
        content = [block for block in children if not (block.clutter or block.index <= title < block.end)]
        for block in content:
            block.topic = block.is_section and _names_a_topic(outline, block)
        alike: defaultdict[str, list[Block]] = defaultdict(list)
        for block in content if len(content) > 1 else ():
            alike[_likeness(segments[block.index].nodes[0])].append(block)
        for like in alike.values():
            if len(like) > 1 and (items := _items(outline, segments, like, has_topic)):
                lists.append(parent)
                _note_items(outline, items, children)
        if parent.is_section:
            # A long section's first part opens with the same heading.
            children[0].topic = False
        has_topic[parent.index] = any(block.topic or has_topic[block.index] for block in children)
    for block in blocks:
        if block.topic and not (block.can_fold or block.is_leaf):
            block.body = _body(block, outline.children(block))
    return lists


def _note_items(outline: Outline, items: list[Block], siblings: list[Block]) -> None:
    """What lies between items, such as a date or an advertisement, is part of the list unless it dwarfs them."""
    tallest = max([item.height for item in items])
    for sibling in siblings:
        if items[0].index <= sibling.index <= items[-1].index and sibling.height <= 2 * tallest:
            for block in outline.blocks[sibling.index : sibling.end]:
                block.listed, block.topic = True, False


def _names_a_topic(outline: Outline, block: Block) -> bool:
    """A heading that is a link is an item's title, unless it is short and stands over headlines."""
    if len(block.text) <= len(heading := block.headings[0].strip()) + 2:
        return False
    links = outline.links(block)
    if not any(heading[:_OPENING_CHARS] in link.text and not link.href.startswith("#") for link in links[:3]):
        return True
    return len(heading) <= _TOPIC_CHARS and _headlines(links) > 1


def _headlines(links: list[Link]) -> int:
    """An item has one, however many links it has."""
    return len({link.href for link in links if len(link.text) > _HEADLINE_CHARS})


def _likeness(node: Element) -> str:
    """What the items of one list share. Their further class names tell them apart."""
    if (tag := node.tag) in _ROWS:
        return tag
    return f"{tag} {_DIGIT.sub('', (node.attr('class') or '').lstrip().partition(' ')[0])}"


def _items(outline: Outline, segments: list[Segment], like: list[Block], has_topic: list[bool]) -> list[Block]:
    """Those of some like siblings that are items, if they form a list."""
    node, *run = segments[like[0].index].nodes
    # Short rows come in runs, so two blocks may be many items.
    are_rows = node.tag in _ROWS or (len(run) > 1 and _likeness(run[-1]) == _likeness(node) and not like[0].topic)
    if len(like) < (2 if are_rows else _LEAST_ITEMS):
        return []
    if node.tag in ("div", "section") and not (node.attr("class") or are_rows):
        # Without a name, only their size says that they are alike.
        usual = median([block.height for block in like])
        if len(like := [block for block in like if usual / 3 <= block.height <= usual * 3]) < _LEAST_ITEMS:
            return []
    elif node.tag == "p":
        return []
    if node.tag == "li" and node.matches("ol > li"):
        return like
    topics = sum([_is_among_topics(outline, segments[block.index]) or has_topic[block.index] for block in like])
    # Numbers alone tell the headings of versions, days and steps apart.
    headings = [block.headings[0] for block in like if block.topic]
    is_series = len(headings) >= _LEAST_ITEMS and 2 * len({_DIGIT.sub("", text) for text in headings}) <= len(headings)
    return like if is_series or 2 * topics < len(like) else []


def _is_among_topics(outline: Outline, part: Segment) -> bool:
    """Among its likes, a block has to look more like a section than like a card, a post or a row."""
    block, tag = part.block, part.nodes[0].tag
    heading, links = heading_of(block), outline.links(block)
    places = len({link.href for link in links if not link.href.startswith("#")})
    if not block.running and _headlines(links) >= _LEAST_ITEMS:
        return True
    if not block.topic:
        # A short first line over some links serves as a heading.
        is_plain = (
            heading and not _DIGIT.search(heading) and not any(link.text[:8] == heading[:8] for link in links[:3])
        )
        return bool(is_plain) and places >= _LEAST_ITEMS and not block.headings and tag not in _ROWS
    if len(part.nodes) > 1:
        return True
    is_card = tag in ("li", "article", "a") or len(block.headings[0]) > _TOPIC_CHARS or places == 1
    return places >= _LEAST_ITEMS if is_card else True


def _body(section: Block, children: list[Block]) -> int:
    """The child that is nearly all of a section but its heading, or 0."""
    body = max(children[1:], key=lambda block: block.height, default=None)
    is_most = body and children[0].height < 2 * ROW and 3 * body.height >= 2 * (section.height - children[0].height)
    return body.index if body and is_most else 0


def _lead(outline: Outline, segments: list[Segment], loose: list[bool]) -> Iterator[Block]:
    """The first screen from the main heading on, up to a section or a list. A menu there is buttons if it is short."""
    room: float = outline.viewport.height
    for block in outline.blocks[outline.heading_block or 0 :]:
        if room <= 0 or not loose[block.index]:
            return
        if block.is_leaf and not block.clutter:
            room -= block.height
            yield block
        is_short_menu = block.clutter and outline.heading_block and 0 < len(block.links) <= _MOST_BUTTONS
        if is_short_menu and not segments[block.index].nodes[0].closest(_FRAME):
            yield block


def _pictures(outline: Outline, segments: list[Segment], loose: list[bool]) -> list[Block]:
    """The page's only picture, or else the nearest on each side of its main heading that is in no section or list."""
    pictured = [
        part.block
        for part in segments
        if part.block.is_leaf
        and part.pictures >= _LEAST_PICTURE
        and (not part.block.clutter or (2 * part.pictures > part.block.height and not part.nodes[0].closest(_MENUS)))
    ]
    if len(pictured) == 1:
        return pictured
    title, free = outline.heading_block or 0, [block for block in pictured if loose[block.index]]
    largest = sorted(free, key=lambda block: -segments[block.index].pictures)[:1]
    return [b for b in free if b.index < title][-1:] + [b for b in free if b.index >= title][:1] + largest


def _text(outline: Outline, loose: list[bool]) -> list[Block]:
    """The prose that a page opens with. If it is mostly prose, it is one text, and all of that is its subject."""
    after = outline.blocks[outline.heading_block or 0 :]
    prose = [block for block in after if block.is_leaf and block.running]
    if not prose or not loose[prose[0].index]:
        return []
    return prose if outline.blocks[0].running else prose[:1]


def _steering(outline: Outline, segments: list[Segment]) -> Iterator[Block]:
    """Blocks whose links mostly lead to this page again, filtered, sorted or further on."""
    address = urlsplit(outline.url)
    # Where one program shows every page, its first parameter is part of the page's name.
    name = address.query.partition("&")[0] if "." in address.path.rpartition("/")[2] else ""
    here = (f"?{name}", f"{address.path}?{name}", f"{outline.url.partition('?')[0]}?{name}")
    for block in outline.blocks:
        if block.links and not block.listed:
            hrefs = [link.href for link in block.links]
            if "?" not in (joined := " ".join(hrefs)) and "page" not in joined:
                continue
            again = sum([href.startswith(here) for href in hrefs]) or len(_PAGE_NUMBER.findall(joined))
            if 2 * again >= len(hrefs) and not segments[block.index].nodes[0].closest(_FRAME):
                yield block


def _beside(outline: Outline, listing: Block) -> Iterator[Block]:
    """What stands just over a page's main list, and the line under it, whatever script or link makes them work."""
    for holder in outline.holders(listing):
        for block in outline.children(outline.blocks[holder.parent]):
            is_near = block.index < holder.index or (block.index == holder.end and block.height < 2 * ROW)
            if is_near and not (block.topic or block.clutter):
                yield from outline.blocks[block.index : block.end]
        if outline.blocks[holder.parent].guarded:
            return
