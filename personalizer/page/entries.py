"""A page's entries: the comments of a thread, the versions of a changelog, the dated rows of a table.

Blocks cannot stand for them, since short ones share a block, and a short thread is not divided at all.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count, pairwise

from turbohtml import Element

from personalizer.core.outline import Entry
from personalizer.core.stamps import DATE, has_stamp
from personalizer.page.segments import Segment

MOST_ENTRIES = 500
# A list is looked for if it has this share of the page's text, or this many characters.
_LEAST_SHARE, _ENOUGH_CHARS = 1 / 50, 300
# However deep a page is nested, its text is read only so many times.
_MOST_READINGS = 40
# An entry's date stands at its head or its foot.
_EDGE_CHARS = 200
# On a wiki's talk page, a time and a date end the comment's last line.
_SIGNATURE, _SIGNATURE_CHARS = re.compile(r"\d:\d\d\b.*\b20\d\d\b"), 50
_TRIED = 5
_TEXT = frozenset("p a b i em strong br img pre code blockquote figure h1 h2 h3 h4 h5 h6".split())
_NO_ENTRY = frozenset("span td th form".split())
# A script may write the date, from an attribute.
_TIMES = "time, [datetime], [title^='20'][title*=':']"
_TITLE_LINKS = ":is(h2, h3, h4) a:not([href*='#']), a:not([href*='#']) :is(h2, h3, h4)"
_TITLE_CHARS = 25
_DIGITS = re.compile(r"\d+")
_LONG_NUMBER = re.compile(r"\d{4}")
_LAST_STEP = re.compile("[/#]")
_VERSION = re.compile(r"\d+(?:\.\d+)+")
_LONGEST_HEADING = 80


def entries_of(segments: list[Segment], holder_of: Callable[[Element], int]) -> list[Entry]:
    """At most `MOST_ENTRIES`. A longer thread keeps both of its ends, since it may grow at either."""
    body = segments[0].nodes[0]
    content = [part.block for part in segments if part.block.is_leaf and not part.block.clutter]
    if 2 * sum([block.link_chars for block in content]) > sum([len(block.text) for block in content]):
        return []
    if headings := _version_headings(body):
        return [Entry(holder_of(node), node.to_text(), is_heading=True) for node in _both_ends(headings)]
    rows = _both_ends(_with_replies(_main_list(segments)))
    replies: dict[object, list[Element]] = {row: [] for row in rows}
    for row in rows:
        if (holder := next((node for node in row.ancestors if node in replies), None)) is not None:
            replies[holder].append(row)
    entries = [_entry(row, replies[row], holder_of(row)) for row in rows]
    # Some forums set every post as a quotation.
    return [entry._replace(quoted="") for entry in entries] if all(entry.quoted for entry in entries) else entries


def _both_ends(nodes: list[Element]) -> list[Element]:
    return nodes if len(nodes) <= MOST_ENTRIES else nodes[: MOST_ENTRIES // 2] + nodes[-MOST_ENTRIES // 2 :]


def _version_headings(body: Element) -> list[Element]:
    """The headings of one rank, if most are dates, or versions that count down. A manual's sections count up."""
    ranks: defaultdict[str, list[Element]] = defaultdict(list)
    for heading in body.select("h1, h2, h3, h4"):
        ranks[heading.tag].append(heading)
    for _, headings in sorted(ranks.items()):
        texts = {node: text for node in headings if len(text := node.text.strip()) <= _LONGEST_HEADING}
        texts = {node: text for node, text in texts.items() if _DIGITS.search(text)}
        if 2 * len(texts) <= len(headings):
            continue
        versions = {node: found[0] for node, text in texts.items() if (found := _VERSION.search(text))}
        numbers = [[*map(int, version.split("."))] for version in versions.values()]
        counts_down = 2 * sum([one > other for one, other in pairwise(numbers)]) >= len(numbers)
        named = [node for node, text in texts.items() if (counts_down and node in versions) or DATE.match(text)]
        if len(named) > max(len(headings) / 2, 1):
            return named
    return []


def _likeness(node: Element) -> tuple[str, str]:
    """Further class names tell entries apart. Rows may be striped or flagged by their first."""
    return node.tag, "" if node.tag in ("tr", "li") else _DIGITS.sub("", "".join(_classes(node)[:1]))


def _classes(node: Element) -> list[str]:
    return (node.attr("class") or "").split()


def _is_signed(node: Element) -> bool:
    """Whether it has what comments have and an article's sections lack: a date, or a number of its own."""
    is_numbered = node.tag == "article" or (node.attr("id") or "")[-1:].isdigit()
    if node.select_one(_TIMES) or (is_numbered and not node.select_one("h1, h2, h3")):
        return True
    lines = {*(text := node.to_text())[:_EDGE_CHARS].splitlines(), *text[-_EDGE_CHARS:].splitlines()}
    if _SIGNATURE.search(text[-_SIGNATURE_CHARS:]):
        return True
    return any(has_stamp(line) for line in lines if len(line) < _EDGE_CHARS / 2 or node.tag == "tr")


def _main_list(segments: list[Segment]) -> list[Element]:
    """The like, signed siblings with most text. The longest is not counted, or two columns would be such a list."""
    body, whole = segments[0].nodes[0], len(segments[0].block.text)
    sizes = {node: 0 if part.block.clutter else len(part.block.text) for part in segments for node in part.wrappers}
    best: list[Element] = []
    most, allowance, order = min(whole * _LEAST_SHARE, _ENOUGH_CHARS), whole * _MOST_READINGS, count()
    waiting = [(-whole, next(order), body)]
    while waiting and allowance > 0:
        size, _, parent = heappop(waiting)
        if -size <= most:
            break
        allowance += size
        children = [child for child in parent.children if type(child) is Element]
        alike: defaultdict[tuple[str, str], dict[Element, int]] = defaultdict(dict)
        for child in children:
            if (tag := child.tag) in _TEXT:
                continue
            if (length := sizes.get(child)) is None:
                length = len(child.to_text()) if len(children) > 1 else -size
            if length > most:
                heappush(waiting, (-length, next(order), child))
            if length and tag not in _NO_ENTRY:
                alike[_likeness(child)][child] = length
        for like in alike.values():
            if sum(like.values()) - max(like.values()) > most and _are_signed([*like]):
                signed = {node: length for node, length in like.items() if _is_signed(node)}
                if (weight := sum(signed.values()) - max(signed.values())) > most and not _are_links([*signed]):
                    best, most = [*signed], weight
    return best


def _are_signed(nodes: list[Element]) -> bool:
    tried = nodes[:_TRIED]
    return 2 * sum(map(_is_signed, tried)) > len(tried)


def _are_links(nodes: list[Element]) -> bool:
    """Teasers are dated too, and so are the latest posts beside a thread."""
    tried = nodes[:_TRIED]
    titled = [any(len(link.text.strip()) >= _TITLE_CHARS for link in node.select(_TITLE_LINKS)) for node in tried]
    linked = sum([len(link.to_text()) for node in tried for link in node.select("a")])
    return 2 * sum(titled) > len(tried) or 2 * linked > sum([len(node.to_text()) for node in tried])


def _with_replies(rows: list[Element]) -> list[Element]:
    """Replies lie inside what they answer, and look like it."""
    if not rows or not (names := _classes(rows[0])):
        return rows
    tag, name = rows[0].tag, names[0]
    around = [node for node in rows[0].ancestors if type(node) is Element and node.tag == tag and node.has_class(name)]
    top = around[-1].parent if around and _is_signed(around[-1]) else rows[0].parent
    known = set(rows)
    nodes = top.find_all(tag) if isinstance(top, Element) else rows
    # A shared name may only be a layout's, such as "flex". A reply also opens with the same element.
    start = _start(rows[0])
    return [n for n in nodes if n in known or (n.has_class(name) and _start(n) == start and _is_signed(n))]


def _start(node: Element) -> tuple[str, str] | None:
    return next((_likeness(child) for child in node.children if type(child) is Element), None)


def _entry(row: Element, replies: list[Element], block: int) -> Entry:
    # A row's own text runs its cells together.
    text = "\n".join([cell.to_text() for cell in row.children]) if row.tag == "tr" else row.to_text()
    if replies:
        # A reply is indented in its holder's text, but has as many lines.
        lines = _filled_lines(text)
        text = "\n".join(lines[: len(lines) - sum([len(_filled_lines(reply.to_text())) for reply in replies])])
    for time in row.select(_TIMES)[:2]:
        text = text.replace(time.to_text().strip() or "\n", "\n", 1)
    others = {quote for reply in replies for quote in reply.select("blockquote")}
    quoted = "\n".join([quote.to_text() for quote in row.select("blockquote") if quote not in others])
    return Entry(block, text, quoted, _anchor(row))


def _anchor(row: Element) -> str:
    """Its id, if that cannot be a mere place in the list: the number is long, or the entry links to it."""
    if _LONG_NUMBER.search(own := row.attr("id") or ""):
        return own
    ids = [name for node in (row, *row.select("[id]")) if _DIGITS.search(name := node.attr("id") or "")]
    ends = {_LAST_STEP.split(link.attr("href") or "")[-1] for link in row.select("a")} if ids else set()
    return next((name for name in ids if name in ends), "")


def _filled_lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip(" *")]
