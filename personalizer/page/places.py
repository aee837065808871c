"""A link's place: what stays the same when a list gains a new item at its top.

That is the link's section, the shape of its address, and its rank among the section's links of that shape.
"""

import re
from zlib import crc32

from personalizer.core.addresses import origin_of, page_key, path_and_query
from personalizer.core.landing import AtPlace
from personalizer.core.outline import Block, Link, Outline
from personalizer.page.links import resolved

# Further down a list, a link has no place.
MOST_LINKS = 400
_WORDS = re.compile(r"[^\d]{1,24}")


def places_of(outline: Outline, block: Block, link: Link) -> list[AtPlace]:
    """Counted from the top, and for the last link of several also from the end. None for a menu's link."""
    url = resolved(outline.base, link.href)
    section = next((holder for holder in outline.holders(block) if _is_section_of(holder, link)), outline.blocks[0])
    key, shape = section.key if section.index else "", _shape(outline, url)
    pages = [*_alike(outline, section, shape)]
    if page_key(url) not in pages:
        return []
    rank = pages.index(page_key(url))
    ranks = [rank, -1] if 0 < rank == len(pages) - 1 else [rank]
    return [AtPlace(key, shape, rank, lead_of(outline, block, link, rank)) for rank in ranks]


def lead_of(outline: Outline, block: Block, link: Link, rank: int) -> int:
    """More than before means that something else, such as an advert, has taken the link's place."""
    whole = next((holder for holder in outline.holders(block) if not holder.listed), block)
    hrefs = [*dict.fromkeys(other.href for other in outline.links(whole))]
    return hrefs[:: -1 if rank < 0 else 1].index(link.href)


def link_at(outline: Outline, place: AtPlace) -> tuple[Block, Link] | None:
    """It is always of the page's own origin."""
    sections = [block for block in outline.blocks if block.key == place.section] if place.section else outline.blocks
    links = [*_alike(outline, sections[0], place.shape).values()] if sections else []
    return links[place.rank] if -len(links) <= place.rank < len(links) else None


def _is_section_of(holder: Block, link: Link) -> bool:
    """A teaser that is headed by its own link goes away with it."""
    return holder.topic and not holder.listed and not any(heading in link.text for heading in holder.headings)


def _alike(outline: Outline, section: Block, shape: int) -> dict[str, tuple[Block, Link]]:
    """The first link to each other page that has this shape, by page key."""
    leaves = (block for block in outline.blocks[section.index : section.end] if not block.clutter)
    found: dict[str, tuple[Block, Link]] = {}
    origin, here = origin_of(outline.url), page_key(outline.url)
    for block, link in [(leaf, link) for leaf in leaves for link in leaf.links][:MOST_LINKS]:
        url = resolved(outline.base, link.href)
        if origin_of(url) == origin and _shape(outline, url) == shape and page_key(url) != here:
            found.setdefault(page_key(url), (block, link))
    return found


def _shape(outline: Outline, url: str) -> int:
    """Of `/puzzles/2027/cryptic-12?size=9`, a hash of `/puzzles/#/*?size`. What the list's own path has stays too."""
    (path, query), (own_path, _) = path_and_query(url), path_and_query(outline.url)
    steps, own = path.strip("/").split("/"), own_path.strip("/").split("/")
    masked = []
    for depth, step in enumerate(steps):
        is_folder = depth < len(steps) - 1 or bool(query)
        stays = is_folder and (step in own[depth : depth + 1] or (not depth and _WORDS.fullmatch(step)))
        masked.append(step if stays else "#" if step.isdecimal() else "*")
    return crc32(repr((masked, sorted({name for name, _ in query}))).encode())
