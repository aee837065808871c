"""HTML to an outline. The parser's elements stay behind in a `Page`, for rendering."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from turbohtml import Element, Node

from personalizer.core.labels import shorten
from personalizer.core.outline import Outline, ShopMarkup, Viewport
from personalizer.page.entries import entries_of
from personalizer.page.guidance import read_guidance
from personalizer.page.identity import assign_keys
from personalizer.page.makeup import note_makeup, pruned_marks
from personalizer.page.names import heading_name, icon_names, note_headings
from personalizer.page.offers import Offer, read_offer
from personalizer.page.roles import assign_roles, find_landmarks, keep_open, read_links
from personalizer.page.segments import Segment, Segmenter, discount_clutter
from personalizer.page.shop_markup import declared_type, marked_for_buyers
from personalizer.page.short_keys import SHORT_KEY_DIGITS, restore_short_keys
from personalizer.page.source import Source, is_written
from personalizer.page.template import template_of
from personalizer.page.viewport import needs_reflow

LONGEST_TITLE = 200
_LONGEST_HEADING = 120

# Taken out of the parsed tree, never out of the source. A hidden dialog stays: it guards its holders.
_UNSEEN = (
    "script, style, noscript, template, svg, select, "
    "[hidden]:not([role=dialog]), [style*='display:none'], [style*='display: none']"
)
_EDITORS = "textarea, [contenteditable]:not([contenteditable=false i])"
_IN_A_ROW = ("tr", "td", "th", "dt", "dd")


@dataclass(frozen=True, slots=True)
class Page:
    source: Source
    outline: Outline
    # The elements of each block, by its index.
    segments: list[Segment]
    has_secret_field: bool

    def by_key(self) -> dict[str, Segment]:
        return {part.block.key: part for part in self.segments}


def read_page(source: Source, url: str, cut: bool = False, known: Iterable[str] = ()) -> Page:
    """`cut` says that the page's markup itself will be cut and moved, which less of it allows.

    `known` are the keys of the blocks that the visitor's history has on this site.
    """
    tag, viewport = source.document.select_one("title:not(svg *)"), Viewport()
    title, base = shorten(tag.text, LONGEST_TITLE) if tag else "", source.document.base_url(url)
    guidance = read_guidance(source, base)
    icons, offer, pruned = icon_names(source.document), read_offer(source.document), pruned_marks(source.document)
    secret_fields = source.secret_fields()
    source.body.remove(_UNSEEN)
    has_secret_field = any(field.closest("body") for field in secret_fields)
    landmarks = find_landmarks(source.body, guidance.kept, guidance.spare)
    segmenter = Segmenter(source.body, viewport, landmarks.edges, landmarks.plain_chrome)
    segments = segmenter.segments()
    blocks = [part.block for part in segments]
    read_links(segments, icons)
    assign_roles(segments, landmarks)
    discount_clutter(blocks, viewport)
    _note_what_can_be_done(source, segments, cut)
    keep_open(segments, source.body)

    holders = _Holders(segments)
    note_headings(segments, holders.smallest)
    editors = source.body.select(_EDITORS)
    for editor in editors:
        blocks[holders.smallest(editor)].editable = True
    for part in segments if editors else ():
        part.block.editable |= part.nodes[0].closest(_EDITORS) is not None
    outline = Outline(
        url,
        base,
        blocks,
        title,
        heading=shorten(heading_name(landmarks.heading), _LONGEST_HEADING) if landmarks.heading else "",
        heading_block=holders.smallest(landmarks.heading) if landmarks.heading else None,
        template=template_of(source, landmarks, url, base),
        barred=guidance.barred,
        needs_reflow=needs_reflow(source, cut),
        _shop=partial(_shop_markup, source, offer, holders),
        _entries=partial(entries_of, segments, holders.smallest),
    )
    note_makeup(outline, segments, holders.smallest, pruned)
    assign_keys(outline, segments)
    if short := {key for key in known if len(key) == SHORT_KEY_DIGITS}:
        restore_short_keys(segments, segmenter.segments(sections=False), short)
    return Page(source, outline, segments, has_secret_field)


class _Holders:
    """Finds the smallest block that holds a node. No node is climbed through twice."""

    def __init__(self, segments: list[Segment]) -> None:
        self._known: dict[Node | None, int] = {
            node: part.block.index for part in segments for node in part.wrappers or part.nodes
        }

    def smallest(self, node: Node | None) -> int:
        if (index := self._known.get(node)) is None:
            assert node
            index = self._known[node] = self.smallest(node.parent)
        return index


def _shop_markup(source: Source, offer: Offer, holders: _Holders) -> ShopMarkup:
    marked = tuple((kind, text, holders.smallest(node)) for kind, text, node in marked_for_buyers(source, offer))
    return ShopMarkup(declared_type(source), marked, offer.stage)


def _note_what_can_be_done(source: Source, segments: list[Segment], cut: bool) -> None:
    for part in segments[1:]:
        block, first, last = part.block, part.nodes[0], part.nodes[-1]
        block.estimate = block.height
        block.can_mark = is_written(first) and (last is first or is_written(last))
        block.can_move = block.can_mark and first.tag not in _IN_A_ROW and (not cut or source.span(last) is not None)
        block.can_fold = (target := part.fold_target) is not None and (not cut or _can_cut(source, target))
    segments[0].block.estimate = segments[0].block.height


def _can_cut(source: Source, target: Element) -> bool:
    """Cutting needs the element's end in the source, and must take no style sheet with it."""
    if target.tag in ("td", "th") or (span := source.span(target)) is None:
        return False
    markup = source.data[span[0] : span[1]].lower()
    return b"<style" not in markup and b"<link" not in markup
