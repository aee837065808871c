"""Short, telling names for blocks.

A label is made of the page's own words: never a bare number, sign or code where there are any. Its start says most,
since the dock may show no more, and no two labels of a plan are alike.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from msgspec.structs import replace

from personalizer.core.outline import Block, Outline
from personalizer.core.plan import Edit

LONGEST_LABEL = 48
# What is sure to show of a label when three share the dock.
GLANCE = 14
# How much of a block's text its label may come from.
OPENING_CHARS = 400
# A longer name for a block leaves no room to list its parts.
_LONGEST_KIND = 30
_MOST_LINKS = 16
_LONGEST_UNMARKED_HEADING = 32
# What documentation generators put behind a heading, and what lists put before an item.
_ORNAMENTS = " ¶#§*|·•»›>:"
# Controls, marks that turn the direction of the text around them, spaces of no width, and the glyphs of icon fonts.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\uf8ff\ufeff]")
# Two letters in a row, one with its vowel sign, or one character of a script in which that is a word.
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0900-\u0eff])|[\u3040-\ud7a3]")
_LEADING_CODE = re.compile(
    r"""(?: \[? (?:\#|[A-Z]{2,10}-) \d+ \]? [.:]? \s (?:[-–—·|]\s)?     # an issue: #20, [WEB-31]
        | \d{1,3} (?:\.\d{1,2})* [.)] \s                            # a section or an item: 4.2.
        | (?:0\d|\d{1,2}(?:\.\d{1,2})+) \s (?=[A-Z][a-z])
        | (?:\d+|[a-z_][\w.]*) \s [-–—] \s (?=[^\Wa-z\d])           # a number or a module, then a dash
    )""",
    re.VERBOSE,
)
_PRICE = re.compile(r"[$€£¥₹₩₽]\s*\d[\d.,]*|\d[\d.,]*\s*[$€£¥₹₩₽]")


def shorten(text: str, limit: int = LONGEST_LABEL) -> str:
    """One line of at most `limit` characters, cut between words where there are any."""
    text = " ".join(text[: 4 * limit].split()).strip(_ORNAMENTS)
    if len(text) <= limit:
        return text
    cut = text[:limit].rpartition(" ")[0]
    return (cut if len(cut) > limit / 2 else text[: limit - 1]).rstrip(",;:–-… ") + "…"


def heading_of(block: Block) -> str:
    """The heading that the block opens with. Where there is no such tag, a short first line serves as one."""
    line, _, rest = block.text[:120].strip().partition("\n")
    unmarked = line if rest and len(line) <= _LONGEST_UNMARKED_HEADING else ""
    return shorten(next(iter(block.headings), unmarked))


def has_words(text: str) -> bool:
    return _WORD.search(text) is not None


def is_name(text: str) -> bool:
    """Whether a text is more than a date, a price or a code. "Order 100006" is."""
    if not (digits := sum(map(str.isdigit, text))):
        return has_words(text)
    letters = sum(map(str.isalpha, text))
    if digits > 2 and text.isascii() and " " not in text:
        return False
    return has_words(text) and (letters >= digits or (letters > 3 and text[0].isalpha() and "," not in text))


def visible(text: str) -> str:
    return " ".join(_UNSEEN.sub(" ", text).split())


def without_code(text: str) -> str:
    """A title without the number or the module's name that stands before it."""
    while (code := _LEADING_CODE.match(text)) and has_words(text[code.end() :]):
        text = text[code.end() :]
    return text


def label(outline: Outline, block: Block) -> str:
    """A block's headings. Failing those, what it is, and its first few parts, links or words."""
    kind, entries = _described(outline, block)
    listed = ", ".join(entry for entry in entries if entry.casefold() != kind.casefold())
    return shorten(f"{kind.rstrip('.?!')}: {listed}" if listed and 0 < len(kind) <= _LONGEST_KIND else kind or listed)


def _described(outline: Outline, block: Block) -> tuple[str, list[str]]:
    """What to call a block as a whole, if anything, and what to list after that."""
    names = block.names
    headings, under = _enough(_worded(names.headings)), "".join(_worded([names.under]))
    if block.clutter or names.kind == "Footer":
        links = _enough(_link_names(outline, block))
        if len(headings) == 1 and block.is_section:
            return headings[0], links
        own = "".join(_worded([block.name[:1].upper() + block.name[1:]]))
        kind = names.kind if names.kind == "Footer" else own if 0 < len(own) <= _LONGEST_KIND else "Menu"
        return kind, (headings if len(headings) > 2 else links if len(links) > 1 else _enough(_lines(block))) or links
    if headings:
        return under if len(headings) > 1 else "", headings
    if parts := _enough(_worded(names.parts)):
        return under or names.kind, parts
    links, lines = _enough(_link_names(outline, block)), _enough(_lines(block))
    if links and (block.link_chars > len(block.text) / 2 or not lines):
        return under, links
    if price := _PRICE.match(block.text.lstrip(_ORNAMENTS + "\n")):
        return "Price", [visible(price[0]), *lines]
    if lines:
        return under or names.kind, [" ".join(_lines(block))] if names.kind == "Code" else lines
    signs = shorten(visible(block.text[:OPENING_CHARS]))
    kind = names.kind or ("Pages" if block.link_chars and any(map(str.isdigit, signs)) else "")
    return under or kind or ("Figures" if signs else "Pictures"), [signs] if signs else []


def _enough(entries: Iterator[str]) -> list[str]:
    """As many as could show in a label, if one of them is dropped for being the block's own name."""
    taken: list[str] = []
    for entry in entries:
        taken.append(entry)
        if len(taken) > 2 and sum(map(len, taken)) - max(map(len, taken)) + 2 * (len(taken) - 2) > LONGEST_LABEL:
            break
    return taken


def _worded(texts: Iterable[str]) -> Iterator[str]:
    """Those that say something, tidied, and each once."""
    seen: set[str] = set()
    for text in filter(None, texts):
        tidy = without_code(visible(text[:OPENING_CHARS]).lstrip("* ")).strip(_ORNAMENTS + ",")
        if is_name(tidy) and tidy.casefold() not in seen:
            seen.add(tidy.casefold())
            yield tidy


def _lines(block: Block) -> Iterator[str]:
    return _worded((block.names.opening or block.text[:OPENING_CHARS]).splitlines())


def _link_names(outline: Outline, block: Block) -> Iterator[str]:
    """Icons come last: in a menu, the first is the logo."""
    links = sorted(outline.links(block)[:_MOST_LINKS], key=lambda link: not has_words(link.text))
    # A teaser's first line of several words is its title. A single word above that is a tag.
    teasers = ([*islice(_worded((link.name or link.text)[:OPENING_CHARS].splitlines()), 2)] for link in links)
    texts = (next((line for line in lines if " " in line), lines[0]) for lines in teasers if lines)
    return _worded(text for text in texts if not text.lower().startswith(("skip", "jump")))


def told_apart(outline: Outline, edits: Sequence[Edit]) -> list[Edit]:
    """The edits, with no two labels alike, and those of the dock unlike at a glance."""
    blocks = {block.key: block for block in outline.blocks}
    # Shortcuts come first, and keep their names. Blocks are numbered down the page.
    order = sorted(range(len(edits)), key=lambda n: blocks[edits[n].block].index if edits[n].block else -1)
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for place in order:
        alike[edits[place].label.casefold()].append(place)
    texts = {place: edits[place].label for place in order}
    for rivals in (group for group in alike.values() if len(group) > 1):
        details = {n: _details(outline, blocks[edits[n].block]) for n in rivals if edits[n].block}
        holders = Counter(detail for own in details.values() for detail in own)
        for place, own in details.items():
            text = texts[place]
            if detail := next((d for d in own if holders[d] == 1 and d[:GLANCE] not in text), None):
                texts[place] = shorten(f"{shorten(text, LONGEST_LABEL // 2)} · {detail}")
    docked = [place for place in order if edits[place].kind in ("shortcut", "jump")]
    texts.update(zip(docked, _difference_first([texts[place] for place in docked]), strict=True))
    texts = dict(zip(texts, numbered(list(texts.values()), LONGEST_LABEL), strict=True))
    return [replace(edit, label=texts[place]) for place, edit in enumerate(edits)]


def _details(outline: Outline, block: Block) -> list[str]:
    """All that might tell a block from its namesake: the sections around it, then what it holds."""
    around = [holder.names.headings[0] for holder in outline.holders(block)[1:] if len(holder.names.headings) == 1]
    names = block.names
    return [*_worded([names.under, *around, *names.headings, *_link_names(outline, block), *_lines(block)])]


def _difference_first(texts: list[str]) -> list[str]:
    """Labels that begin alike are turned round: "Dogs · Questions about" beside "Bins · Questions about"."""
    turned = []
    for text in texts:
        alike = (other for other in texts if other[:GLANCE].casefold() == text[:GLANCE].casefold())
        rivals = [[word.rstrip(",…") for word in other.split()] for other in alike]
        shared = len([*takewhile(lambda words: len(set(words)) == 1, zip(*rivals, strict=False))])
        start, rest = (
            " ".join(words).strip(_ORNAMENTS + ",") for words in (text.split()[:shared], text.split()[shared:])
        )
        # A label that is only the start of another names the same thing, and a time or a number names nothing.
        is_turned = start and shared < min(map(len, rivals)) and has_words(rest)
        turned.append(shorten(f"{rest} · {start}") if is_turned else text)
    return turned


def numbered(texts: Sequence[str], limit: int) -> list[str]:
    """The last resort for labels that are still alike: all but the first get a number."""
    taken: dict[str, str] = {}
    for text in texts:
        name, number = text, 1
        while name.casefold() in taken:
            number += 1
            name = f"{shorten(text, limit - 5)} ({number})"
        taken[name.casefold()] = name
    return list(taken.values())
