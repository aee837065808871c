"""A page's items: the stories of a front page, the rows of a list, the comments of a thread.

An item is known again by its marks. They leave out whatever changes while the item stays the same, and whatever
differs between a site's markup for desktops and for phones.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from personalizer.core.labels import has_words
from personalizer.core.outline import Entry, Outline
from personalizer.core.stamps import COUNTER, STAMP, has_stamp
from personalizer.core.stories import Story, stories_of

MOST_ITEMS = 500
_LEAST_ITEMS = 2
_OPENING_CHARS = 60
# The shares of a page's content that make it a thread, or else a list.
_THREAD_SHARE, _LIST_SHARE = 0.25, 0.35
_TEASER_CHARS = 400
_TRIED = 10
# A shorter line may be a name, a rank or a button. A longer one has a date only as part of what it says.
_SENTENCE_CHARS, _BYLINE_CHARS = 40, 100
_BYLINE_WORDS = 3
_CELLS = re.compile(r"  +| [|·•] ")
_BULLET = re.compile(r"^(?:[*>] |\d+\. )+")
_VERSION = re.compile(r"\d+(?:\.\d+)+(?:-?[a-z]+\.?\d*)?")


class Item(NamedTuple):
    # The index of the smallest block that holds it.
    block: int
    # Its link as it is written, or "" for an item that is text.
    href: str
    # Its first words, within one element, by which a browser finds it if it has no link.
    opening: str
    # It is old if any of these was seen before.
    marks: tuple[str, ...]


# A page is asked for its items when it is planned, and again when it is recorded.
@lru_cache(maxsize=1)
def items_of(outline: Outline) -> list[Item]:
    """In page order, each once, and at most `MOST_ITEMS`. Empty for a page that is no list or thread."""
    stories = stories_of(outline)
    entries = [] if _are_teasers(outline.entries, stories) else outline.entries
    content = sum([len(block.text) for block in outline.blocks if block.is_leaf and not block.clutter])
    is_thread = sum([len(entry.text) for entry in entries]) >= _THREAD_SHARE * content
    if entries and (is_thread or entries[0].is_heading):
        items = [*_written(entries)]
    elif _offering(outline, stories) >= _LIST_SHARE * content:
        items = [Item(story.block, story.href, _opening(story.title), story.marks) for story in stories]
    else:
        # The few comments under an article.
        items = [*_written(entries)]
    if len(items) > MOST_ITEMS:
        # A list may grow at either end.
        del items[MOST_ITEMS // 2 : -MOST_ITEMS // 2]
    return items if len(items) >= _LEAST_ITEMS else []


def new_items(items: list[Item], was_seen: Callable[[str], bool]) -> list[Item]:
    """Empty if the page shares nothing with last time, since it is then another page, not a newer one."""
    new = [item for item in items if not any(map(was_seen, item.marks))]
    return new if len(new) < len(items) else []


def _are_teasers(entries: list[Entry], stories: list[Story]) -> bool:
    """Teasers open with a story each. Comments link to one now and then."""
    titled = [story.title[:200] for story in stories if story.is_titled] if entries else []
    titles = {cell[:_SENTENCE_CHARS] for title in titled for cell in _cells(title)[:2]}
    heads = [[cell[:_SENTENCE_CHARS] for cell in _cells(entry.text[:400])[:6]] for entry in entries[:_TRIED]]
    found = {next((cell for cell in head if cell in titles), "") for head in heads}
    return 2 * len(found - {""}) > len(heads)


def _offering(outline: Outline, stories: list[Story]) -> int:
    """How much of a page's text is stories and their teasers."""
    counts = Counter([story.block for story in stories])
    return sum([min(len(outline.blocks[index].text), count * _TEASER_CHARS) for index, count in counts.items()])


def _opening(text: str) -> str:
    """A teaser may open with its time of day, in an element of its own."""
    lines = text[:_TEASER_CHARS].splitlines() or [""]
    return next(filter(has_words, lines), lines[0]).strip(" *")[:_OPENING_CHARS].strip()


def _cells(text: str) -> list[str]:
    """A text's lines, and the cells of those that are a table's rows."""
    lines = (_BULLET.sub("", line.strip()) for line in text.splitlines() if line)
    return [
        cell for line in lines for cell in (_CELLS.split(line) if "  " in line or len(line) < 200 else [line]) if cell
    ]


def _written(entries: list[Entry]) -> Iterator[Item]:
    """An entry is known by a line that no other has, and by its permalink or else by all that it says."""
    said = [{} if entry.is_heading else _said(entry) for entry in entries]
    holders = Counter([line for lines in said for line in lines])
    alike: Counter[str] = Counter()
    for entry, lines in zip(entries, said, strict=True):
        if entry.is_heading:
            # A version's heading gains a date, or loses "latest".
            version = _VERSION.search(entry.text)
            name = entry.text[: version.end()] if version else entry.text
            yield Item(entry.block, "", _opening(entry.text), (_normal(name).strip(" ¶#"),))
        elif lines:
            own = [line for line in lines if holders[line] == 1]
            best = next((line for line in own if len(line) >= _SENTENCE_CHARS), None)
            best = best or max(lines, key=lambda line: (-holders[line], len(line)))
            whole = f"#{entry.anchor}" if entry.anchor else "\n".join(map(_normal, lines))
            # The second "+1" is not the first.
            alike[whole] += 1
            marks = (f"{whole}\n{alike[whole]}", *([_normal(best)] if own else []))
            yield Item(entry.block, "", _opening(lines[best]), marks)


def _said(entry: Entry) -> dict[str, str]:
    """An entry's lines without quotations, bylines, dates and counters, each with its start as the page shows it."""
    quoted, lines = set(_cells(entry.quoted)), {}
    for cell in _cells(entry.text):
        if cell in quoted:
            continue
        parts = STAMP.split(cell) if len(cell) <= _BYLINE_CHARS and has_stamp(cell) else [cell]
        line = " ".join(parts).strip()
        if (line == "+1" or not COUNTER.fullmatch(line)) and (len(parts) == 1 or len(line.split()) > _BYLINE_WORDS):
            lines[line] = max(parts, key=len).strip()
    return lines


def _normal(text: str) -> str:
    return " ".join(text.casefold().split())
