"""A page's items: the stories of a front page, the rows of a list, the comments of a thread."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import urljoin

from personalizer.core.address_looks import storable_url
from personalizer.core.addresses import page_key, site_of
from personalizer.core.outline import Outline

MOST_ITEMS = 500
_LEAST_ITEMS = 2
_OPENING_CHARS = 60
_HEADLINE_CHARS = 20
_NUMBERED = re.compile(r"/\d+/?$")
_STAMP = re.compile(r"\b(?:ago|now|yesterday|today)\b|\d:\d\d|\d{4}-\d\d", re.IGNORECASE)


class Item(NamedTuple):
    # The index of the smallest block that holds it.
    block: int
    # Its link as it is written, or "" for an item that is text.
    href: str
    # Its first words, within one element, by which a browser finds it if it has no link.
    opening: str
    # It is old if any of these was seen before.
    marks: tuple[str, ...]


def items_of(outline: Outline) -> list[Item]:
    """In page order, each once, and at most `MOST_ITEMS`. Empty for a page that is no list or thread."""
    items = max([*_stories(outline)], [*_texts(outline)], key=len)
    once = {item.marks: item for item in reversed(items)}
    return [item for item in items if once[item.marks] is item][:MOST_ITEMS] if len(once) >= _LEAST_ITEMS else []


def new_items(items: list[Item], was_seen: Callable[[str], bool]) -> list[Item]:
    """Empty if the page shares nothing with last time, since it is then another page rather than a newer one."""
    new = [item for item in items if not any(map(was_seen, item.marks))]
    return new if len(new) < len(items) else []


def _stories(outline: Outline) -> Iterator[Item]:
    for block in () if outline.blocks[0].running else outline.blocks:
        for link in () if block.clutter else block.links:
            if len(link.text) >= _HEADLINE_CHARS or _NUMBERED.search(link.href):
                try:
                    url = urljoin(outline.base, link.href)
                except ValueError:
                    continue
                key = page_key(storable_url(url) or url)
                if site_of(url) == site_of(outline.url) and key != page_key(outline.url):
                    yield Item(block.index, link.href, link.text.strip().partition("\n")[0][:_OPENING_CHARS], (key,))


def _texts(outline: Outline) -> Iterator[Item]:
    for block in outline.blocks:
        if block.listed and not outline.blocks[block.parent].listed:
            lines = [line.strip(" *") for line in block.text.splitlines() if not _STAMP.search(line)]
            if line := max(lines, key=len, default=""):
                yield Item(block.index, "", line[:_OPENING_CHARS], (" ".join(line.casefold().split()),))
