"""Recognising a block again: tomorrow, on another page of the site, or in the site's phone version.

A key depends on the block itself, so that a wrapper more or less, or another frame around the content, leaves it alone:

- A section is known by the words of its heading, whatever its markup.
- Any other block is known by its tag and its lasting names, and by its first words if those say too little.
- Only what would otherwise be taken for another block of the page is also known by its parent, or by where its
  links lead.

Blocks that the visitor uses are also remembered by a signature, which is matched loosely when the key is gone.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from rapidfuzz import fuzz

from personalizer.core.labels import heading_of
from personalizer.core.outline import Block, Outline
from personalizer.page.segments import Segment

# Build tools name classes by hash ("css-1x9f3k", "Card_title__aB3dE"), and templates number their ids.
_GENERATED = re.compile(
    r"^(?:css|sc|jsx|svelte|emotion|astro)-\S+|^_\S*|__(?=[\w-]{0,7}[A-Z\d])[\w-]{5,8}$|[_-]*[^\W_]*\d[^\W_]*|"
    r"^(?=(?:[a-z]*[A-Z]){2})[A-Za-z]{5,7}$"
)
_PLAIN = re.compile(r"(?!css-|sc-|jsx-|svelte-|emotion-|astro-)[a-z][a-z_-]*")
_STATE_PREFIXES = ("is-", "has-", "js-", "no-", "ng-")
_STATE_WORDS = frozenset("active selected current open first last odd even loaded ready hydrated".split())
_LANDMARKS = frozenset(("nav", "header", "footer", "aside", "main"))
# Scripts add their class names at the end.
_MOST_CLASSES = 3
# Sets these keys apart from those of short_keys.py.
_VERSION = "2"
_WORD = re.compile(r"[^\W\d_]+")
_FOLDER = re.compile(r"(?:(?:https?:)?//[^/]+)?/?((?:[^/?#\d]+/){1,2})")
_FIRST_LINE_CHARS = 48
_SAME = 0.62
_CLEAR_LEAD = 0.04


class Signature(NamedTuple):
    """What is remembered of a block. It holds none of the block's text but the words of its heading."""

    shape: str
    heading: str
    # The folder that most of its links lead into.
    folder: str


def without_generated_part(name: str) -> str:
    stable = name if _PLAIN.fullmatch(name) else _GENERATED.sub("", name).lower()
    return stable if len(stable) > 2 else ""


@lru_cache(maxsize=8192)
def lasting_name(name: str) -> str:
    """What is left of a class name or an id without its generated part. Empty if it only tells of a state."""
    last_word = name.replace("_", "-").rpartition("-")[2]
    if ":" in name or "[" in name or name.startswith(_STATE_PREFIXES) or last_word in _STATE_WORDS:
        return ""
    # By convention, `title--long` is a variant of `title`.
    return without_generated_part(name.partition("--")[0])


@lru_cache(maxsize=4096)
def lasting_classes(classes: str) -> str:
    """Names further on tend to be a page's own, such as its tags, or a script's."""
    return " ".join(islice(dict.fromkeys(filter(None, map(lasting_name, classes.split()[:6]))), _MOST_CLASSES))


def _shape(part: Segment) -> str:
    """A tag and its names: those of the innermost of a block's wrappers that has an id or is a landmark, if any is."""
    nodes = part.wrappers or part.nodes[:1]
    for node in reversed(nodes):
        if (name := node.attr("id")) and (name := lasting_name(name)):
            return f"{node.tag} {name}"
        if node.tag in _LANDMARKS:
            return f"{node.tag} {lasting_classes(node.attr('aria-label') or node.attr('class') or '') or node.tag}"
    for node in reversed(nodes):
        if (names := node.attr("class")) and (names := lasting_classes(names)):
            return f"{node.tag} {names}"
    return f"{node.tag} "


def _first_line(block: Block) -> str:
    return block.text[:100].lstrip("* \n").partition("\n")[0][:_FIRST_LINE_CHARS]


def first_words(block: Block) -> str:
    return " ".join(_WORD.findall(_first_line(block)))


def _heading_words(outline: Outline, block: Block) -> str:
    """Without the links that one skin or another puts behind a heading, such as one to edit it."""
    words = " ".join(_WORD.findall(block.headings[0]))
    first = next(inner for inner in outline.blocks[block.index : block.end] if inner.is_leaf)
    for link in reversed(first.links[:3]):
        words = words.removesuffix(" ".join(_WORD.findall(link.text))).rstrip() or words
    return words.casefold()


def assign_keys(outline: Outline, segments: list[Segment]) -> None:
    """Gives each block a key that is unique on its page, and does not depend on the order of unlike siblings."""
    blocks, names = outline.blocks, ["body"]
    for block, part in zip(blocks[1:], segments[1:], strict=True):
        block.shape, parent = _shape(part), blocks[block.parent]
        if block.topic and (words := _heading_words(outline, block)):
            names.append(f"section {words}")
        elif parent.topic and block.index in (parent.index + 1, parent.body):
            names.append(f"{names[parent.index]} {'body' if block.index == parent.body else 'start'}")
        elif (block.listed and not parent.listed) or (block.shape.startswith("article") and not block.guarded):
            # An item or a teaser is known by its story, which may take another's place.
            names.append(f"{block.shape} {first_words(block)}")
        else:
            # `section` or `div` alone says nothing, and would be taken for its like on any other page.
            names.append(block.shape + first_words(block) if block.shape.endswith(" ") else block.shape)
    for tell_apart in (first_words, partial(_folder, outline)):
        places = [(block.parent, name) for block, name in zip(blocks, names, strict=True)]
        siblings = Counter(places)
        if len(siblings) == len(places):
            break
        for block, place in zip(blocks, places, strict=True):
            if siblings[place] > 1:
                names[block.index] += f" {tell_apart(block)}"
    on_the_page = Counter(names)
    taken: dict[str, int] = {}
    for block in blocks:
        name = names[block.index]
        # A site's first menu of its name is the same on all pages, whichever others they have.
        if on_the_page[name] > 1 and not (block.clutter and name not in taken):
            name = f"{blocks[block.parent].key} {name}"
        taken[name] = rank = taken.get(name, 0) + 1
        block.key = f"{_VERSION}{crc32(f'{name} {rank}'.encode()):08x}"


def _folder(outline: Outline, block: Block) -> str:
    links = outline.links(block)[:24]
    folders = sorted([found[1] for link in links if (found := _FOLDER.match(link.href))])
    # What more than half of them have lies in the middle.
    folder = folders[len(folders) // 2] if folders else ""
    return folder[:60] if folders.count(folder) > len(links) / 2 else ""


def signature(outline: Outline, block: Block) -> Signature:
    words = " ".join(sorted(_WORD.findall(heading_of(block).lower())))
    return Signature(block.shape, words, _folder(outline, block))


def likeness(one: Signature, other: Signature) -> float:
    """From 0 to 1. Structure alone is not enough here: where it was, the keys were equal."""
    heading = fuzz.ratio(one.heading, other.heading, score_cutoff=80) / 100 if one.heading else 0.0
    folder = bool(one.folder) and one.folder == other.folder
    shape = fuzz.ratio(one.shape, other.shape) / 100
    if one.heading or other.heading:
        return 0.6 * heading + 0.15 * folder + 0.25 * shape
    return 0.45 * folder + 0.25 * shape


def recognise(outline: Outline, known: Mapping[str, Signature]) -> None:
    """Gives a known block's key to the block that has taken its place, where there clearly is one."""
    present = {block.key for block in outline.blocks}
    missing = {key: found for key, found in known.items() if key not in present}
    if not missing:
        return
    # Signatures are slow to make. A block with a heading starts with it, which is quick to check.
    first_lines = {
        block: " ".join(sorted(_WORD.findall(_first_line(block).lower())))
        for block in outline.blocks[1:]
        if block.key not in known
    }
    signatures: dict[Block, Signature] = {}
    for key, lost in missing.items():
        scores = []
        for block, line in first_lines.items():
            if fuzz.ratio(lost.heading, line, score_cutoff=80) if lost.heading else block.shape == lost.shape:
                if block not in signatures:
                    signatures[block] = signature(outline, block)
                scores.append((likeness(lost, signatures[block]), block))
        if found := _clear_best(scores):
            found.key = key
            del first_lines[found]


def _clear_best(scores: list[tuple[float, Block]]) -> Block | None:
    """The best match, unless a block elsewhere on the page comes as close."""
    score, best = max(scores, key=lambda scored: scored[0], default=(0.0, None))
    if best is None or score < _SAME:
        return None
    for other_score, other in scores:
        nested = best.index <= other.index < best.end or other.index <= best.index < other.end
        if not nested and other_score > score - _CLEAR_LEAD:
            return None
    return best
