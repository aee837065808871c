"""Which blocks were wanted, as a followed link and an opened fold tell, and the record of that."""

from collections.abc import Mapping
from typing import NamedTuple

from personalizer.core.addresses import page_key, site_of
from personalizer.core.labels import shorten
from personalizer.core.outline import Block, Link
from personalizer.core.page_view import Client
from personalizer.history.records import Observation
from personalizer.learning.block_reading import is_picture
from personalizer.learning.recent import Shown
from personalizer.page.identity import signature
from personalizer.page.links import LinkFinder
from visitor_models.interest.block_use import USED, Evidence


class Click(NamedTuple):
    """A link of the page, with its block; or one of our shortcuts, with the pages that it leaps over."""

    anchor: str | None = None
    block: Block | None = None
    skipped: tuple[str, ...] | None = None
    link: Link | None = None


def shortcut_taken(shown: Shown, url: str) -> Click | None:
    return next((Click(skipped=s.skips) for s in shown.plan.of("shortcut") if page_key(s.url) == page_key(url)), None)


def trace_click(shown: Shown, url: str) -> Click | None:
    """The link that leads from a page to this URL. Of several, the first is taken."""
    outline = shown.outline
    if click := shortcut_taken(shown, url):
        return click
    links = [(block, link) for block in outline.blocks for link in block.links]
    position = min(LinkFinder(outline.base, [link.href for _, link in links]).find(url), default=None)
    if position is None:
        return None
    block, link = links[position]
    return Click(shorten(link.name or link.text) or None, block, link=link)


def wanted_by_click(shown: Shown, block: Block) -> dict[str, float]:
    """The cascade model of clicks: what lies above the link was passed over, and what lies below is unknown.

    Prose and pictures are not passed over: they may have been taken in. Nor is anything on a page that we rearranged.
    """
    outline, wanted = shown.outline, {}
    folded = {fold.block for fold in shown.plan.of("fold")}
    for holder in outline.holders(block):
        wanted[holder.key] = 1.0
        if not shown.plan.of("move", "jump"):
            for sibling in outline.children(outline.blocks[holder.parent]):
                if sibling.index < holder.index and not (
                    sibling.running or is_picture(sibling) or sibling.key in folded
                ):
                    wanted[sibling.key] = 0.0
    return wanted


MOST_SIGNED = 8


def observation(
    client: Client,
    url: str,
    shown: Shown | None,
    wanted: Mapping[str, float],
    time: float,
    uid: int,
    look: int,
    evidence: Evidence = Evidence.ACTED,
) -> Observation:
    """The wanted blocks are remembered by signature too, but for prose and forms, whose words are not kept."""
    signatures = {}
    if shown and not shown.keeps_no_words:
        blocks = [
            block
            for block in shown.outline.blocks
            if wanted.get(block.key, 0) >= USED and not (block.running or block.guarded)
        ]
        signatures = {block.key: signature(shown.outline, block) for block in blocks[-MOST_SIGNED:]}
    template = shown.outline.template if shown else ""
    return Observation(client.visitor, site_of(url), time, uid, url, look, evidence, wanted, signatures, template)


def opened(client: Client, url: str, shown: Shown | None, key: str, time: float, uid: int, look: int) -> Observation:
    """An opened fold, or a link to a block that was taken: the block was wanted, and so were those around it."""
    block = next((block for block in shown.outline.blocks if block.key == key), None) if shown else None
    keys = [holder.key for holder in shown.outline.holders(block)] if shown and block else [key]
    return observation(client, url, shown, dict.fromkeys(keys, 1.0), time, uid, look)
