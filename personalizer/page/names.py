"""What a page calls its parts.

Names are for labels only. They are read when a label needs them, and change no block's text, size or identity.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import islice, pairwise

from turbohtml import Document, Element, Text

from personalizer.core.labels import OPENING_CHARS, has_words
from personalizer.core.outline import Block, Names
from personalizer.page.segments import HEADINGS, Segment

_HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading], legend, caption, summary"
_CONTROLS = "a, button, [role=button], [aria-hidden=true]"
_FIELDS = "textarea, input:not([type=hidden], [type=submit], [type=button], [type=image])"
_KINDS = {
    "Footer": "footer:not(article *, section *), [role=contentinfo]",
    "Table": "table",
    "Details": "dl",
    "Form": "form",
    "Code": "pre",
}
_ANY_KIND = ", ".join(_KINDS.values())
_MOST_NAMES = 8
_MOST_STRINGS = 40
_LONGEST_CONTROL = 24
# Where a style sheet alone parts two elements, a capital or a digit follows a word. The rare character is sought first.
_SEAM = re.compile(r"[A-ZÀ-ÞА-Я0-9](?:(?<=[a-zß-ÿа-я].)|(?<=[.!?)0-9]\D)|(?<=[A-Z]{2})[a-z])")
# Seams further on would not show in a label.
_SEAM_CHARS = 80
_FILE_NAME = re.compile(r"\S+\.(?:jpe?g|png|gif|svg|webp|avif)", re.IGNORECASE)

# An element, with its text and its tag.
type _Heading = tuple[Element, str, str]


def icon_names(document: Document) -> dict[Element, str]:
    """The names that drawings give the links around them, to be read before the drawings are pruned."""
    drawings = [*document.select("a svg[aria-label]"), *document.select("a svg > title")]
    return {link: node.attr("aria-label") or node.text for node in drawings if (link := node.closest("a"))}


def heading_name(heading: Element) -> str:
    """A heading's own words, without a permalink or a link to edit it."""
    nodes = [node for node in islice(heading.descendants, 4 * _MOST_STRINGS) if type(node) is Text]
    if len(nodes) < 2:
        return heading.to_text() or _picture_name(heading)
    holders = [node.parent.closest(_CONTROLS) if isinstance(node.parent, Element) else None for node in nodes]
    strings = [node.data for node in nodes]
    worded = [place for place, string in enumerate(strings) if has_words(string)]
    own = next((place for place in worded if holders[place] is None), worded[0] if worded else 0)
    for place in reversed(range(len(nodes))):
        if (control := holders[place]) is None or control == holders[own]:
            continue
        before = "".join(strings[:place])
        if place > own and len("".join(strings[place:]).strip()) <= _LONGEST_CONTROL and _is_tool(control, before):
            strings[place:] = []
            strings[-1] = strings[-1].rstrip("[(| \n\t")
        elif (control.attr("href") or "").startswith("#") and place < own and not strings[own][0].isspace():
            strings[place] = ""
    return _parted("".join(strings), strings, " ").rstrip("[(| \n\t") or _picture_name(heading)


def _is_tool(control: Element, before: str) -> bool:
    """A link that ends a heading is part of its sentence if it follows a space, and leads plainly to another page."""
    href = control.attr("href") or "#"
    return href.startswith("#") or "?" in href or not before[-1:].isspace() or before.rstrip().endswith(("[", "(", "|"))


def _parted(text: str, strings: Iterable[str], gap: str) -> str:
    """The text, with a gap wherever two of the strings that it is made of run together."""
    for one, other in pairwise(islice(filter(None, strings), _MOST_STRINGS)):
        if _SEAM.match(one[-1] + other[:2], 1):
            end, start = one[-12:].split()[-1], other[:12].split()[0]
            text = text.replace(end + start, end + gap + start, 1)
    return text


def _picture_name(node: Element) -> str:
    picture = node.select_one("img[alt]:not([alt='']), [aria-label], [title]")
    return _own_name(picture) if picture else ""


def _own_name(node: Element) -> str:
    name = node.attr("aria-label") or node.attr("alt") or node.attr("title") or node.attr("placeholder") or ""
    return "" if _FILE_NAME.fullmatch(name) else name


def link_name(node: Element, text: str, icons: Mapping[Element, str]) -> str:
    """Empty if the link's text says it all."""
    if not has_words(text):
        name = _own_name(node) or icons.get(node) or _picture_name(node)
    elif text.endswith(("...", "…")) and (title := node.attr("title") or "").startswith(text[:8]):
        name = title
    elif _SEAM.search(text, 0, _SEAM_CHARS):
        name = _parted(text, node.strings, "\n")
    else:
        return ""
    return name if name != text else ""


def note_headings(segments: list[Segment], holder_of: Callable[[Element], int]) -> None:
    """Fills in each block's headings, and its way to its names. `holder_of` gives a node's smallest block."""
    blocks = [part.block for part in segments]
    found: defaultdict[int, list[_Heading]] = defaultdict(list)
    for heading in segments[0].nodes[0].select(_HEADINGS):
        entry, index = (heading, heading.to_text(), heading.tag), holder_of(heading)
        while index >= 0:
            found[index].append(entry)
            index = blocks[index].parent
    for index, headings in found.items():
        _, opening, rank = headings[0]
        if opening[:20] in blocks[index].text[:40]:
            blocks[index].headings = tuple([text for _, text, tag in headings if tag == rank])
    names_of = _Namer(segments, holder_of, found).names_of
    for block in blocks:
        block.name_by(names_of)


class _Namer:
    def __init__(
        self, segments: list[Segment], holder_of: Callable[[Element], int], headings: Mapping[int, list[_Heading]]
    ) -> None:
        self._segments, self._holder_of, self._headings = segments, holder_of, headings
        self._named: dict[Element, str] = {}

    def names_of(self, block: Block) -> Names:
        part, headings = self._segments[block.index], self._headings.get(block.index)
        leading = tuple(map(self._name_of, _leading(block, headings))) if headings else ()
        kind, parts = _kind(part, self._kinds.get(block.index))
        return Names(kind, leading, self._under(block), parts, "" if leading else _opening(part))

    @cached_property
    def _kinds(self) -> dict[int, Element]:
        """By block, the first table, form or the like that is in none of its children."""
        return {self._holder_of(node): node for node in reversed(self._segments[0].nodes[0].select(_ANY_KIND))}

    def _name_of(self, heading: Element) -> str:
        if heading not in self._named:
            self._named[heading] = heading_name(heading)
        return self._named[heading]

    def _under(self, block: Block) -> str:
        """The heading that the leaf before ends with, if that leaf's parent holds this block too."""
        before = (self._segments[index].block for index in reversed(range(block.index)))
        leaf = next((other for other in before if other.is_leaf), None)
        if leaf is None or leaf.clutter or not (headings := self._headings.get(leaf.index)):
            return ""
        last, text, tag = headings[-1]
        ends_with_it = text and tag != "h1" and text in leaf.text[-len(text) - _LONGEST_CONTROL :]
        return self._name_of(last) if ends_with_it and self._segments[leaf.parent].block.holds(block.index) else ""


def _opening(part: Segment) -> str:
    if part.nodes[0].tag == "tr":
        return "\n".join(_texts(part.nodes[0].select("th, td")))
    if not _SEAM.search(text := part.block.text, 0, _SEAM_CHARS):
        return ""
    return _parted(text[:OPENING_CHARS], (string for node in part.nodes for string in node.strings), "\n")


def _leading(block: Block, headings: list[_Heading]) -> list[Element]:
    """The headings that speak for a block: the first with words, and those that rank as high.

    One that stands alone and far down speaks only for the end.
    """
    worded = [*islice((entry for entry in headings if not entry[1] or has_words(entry[1])), 3 * _MOST_NAMES)]
    if not worded:
        return []
    # A page's title outranks whatever stands before it.
    _, text, first = next((entry for entry in worded[:2] if entry[2] == "h1"), worded[0])
    peers = [node for node, _, tag in worded if HEADINGS.get(tag, 7) <= HEADINGS.get(first, 7)]
    is_early = text[:20] in block.text[: max(len(block.text) // 3, 120)]
    return peers[:_MOST_NAMES] if is_early or len(peers) > 1 else []


def _kind(part: Segment, node: Element | None) -> tuple[str, tuple[str, ...]]:
    """What a block mostly is, and what that calls its parts. `node` is the first table, form or the like in it."""
    text = part.block.text
    if node is not None and 2 * len("".join(node.text.split())) >= len("".join(text.split())):
        match kind := next(kind for kind, selector in _KINDS.items() if node.matches(selector)):
            case "Table" if not node.select_one("table"):
                return _table(node)
            case "Details":
                return kind, _texts(node.select("dt"))
            case "Form" if part.block.link_chars < len(text) / 2 and (fields := node.select(_FIELDS)):
                return kind, _texts(node.select("label")) or tuple(map(_own_name, fields[:_MOST_NAMES]))
            case "Footer" | "Code":
                return kind, ()
    if has_words(text[:OPENING_CHARS]):
        return "", ()
    shown = "img, iframe, video"
    pictures = [picture for node in part.nodes for picture in ([node] if node.matches(shown) else node.select(shown))]
    if not pictures:
        return "", ()
    kind = {"iframe": "Embedded", "video": "Video"}.get(pictures[0].tag, "Pictures" if pictures[1:] else "Picture")
    return kind, tuple(map(_own_name, pictures[:_MOST_NAMES]))


def _table(table: Element) -> tuple[str, tuple[str, ...]]:
    """A table is known by the heads of its columns, or else by those of its rows. With neither it is only layout."""
    rows = [row.select("th, td") for row in table.select("tr")[:_MOST_NAMES]]
    if rows and len(rows[0]) > 1 and (rows[0][-1].tag == "th" or rows[0][0].closest("thead")):
        return "Table", _texts(rows[0])
    pairs = [cells[0] for cells in rows if len(cells) == 2 and len(cells[0].text.strip()) <= 2 * _LONGEST_CONTROL]
    return ("Details", _texts(pairs)) if len(pairs) > max(len(rows) / 2, 1) else ("", ())


def _texts(nodes: list[Element]) -> tuple[str, ...]:
    return tuple([node.to_text()[:OPENING_CHARS] for node in nodes[:_MOST_NAMES]])
