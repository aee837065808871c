"""The Fold rendering: the page's own nodes stay where they are, and gain attributes that our script acts on."""

from collections.abc import Mapping
from typing import Any

from turbohtml import Element

from personalizer.core.outline import ROW, Block, Outline
from personalizer.core.plan import Plan
from personalizer.page import policy
from personalizer.page.reader import Page
from personalizer.page.script import Script
from personalizer.page.segments import Segment
from personalizer.page.source import Source, Splice, ascii_html, is_written


def anchor_attributes(parts: list[Segment]) -> list[tuple[Element, bytes]]:
    return [(part.nodes[0], b'id="%s"' % part.anchor.encode()) for part in parts if not part.nodes[0].attr("id")]


def render_fold(
    page: Page, plan: Plan, script: Script, reports_to: str, data: Mapping[str, Any], sensed: bool = False
) -> bytes:
    """The page with the plan's marks and the script. `data` is handed to the script along with the plan.

    If the page is `sensed`, every block of more than a line is marked, besides those that the plan names.
    """
    by_key, marked = page.by_key(), _marked_blocks(page.outline, plan, sensed)

    attributes = anchor_attributes([by_key[edit.block] for edit in plan.of("move", "jump")])
    attributes += _block_marks([page.segments[block.index] for block in marked])
    for fold in plan.of("fold"):
        target = by_key[fold.block].fold_target
        assert target
        attributes.append((target, b'data-proteus-fold="%s"' % ascii_html(fold.label)))
    if highlights := plan.of("highlight"):
        links = [link for part in page.segments for link in part.links]
        attributes += [
            (links[edit.link], b'data-proteus-new=""') for edit in highlights if is_written(links[edit.link])
        ]

    for_script = {**data, "to": reports_to, **_edits(plan, by_key)}
    if sensed:
        for_script["blocks"] = _sensed_blocks(page.outline, marked)
    source = page.source
    head = source.head_position()
    added = script.element(for_script)
    return source.spliced(
        [(head, head, added), *source.add_attributes(attributes), *_policy_tags(source, script, reports_to)]
    )


def numbered_plan(page: Page, plan: Plan) -> dict[str, object]:
    """The same for a snapshot, whose elements carry numbers: the script sets the marks itself."""
    folded, raised = ({edit.block for edit in plan.of(*kinds)} for kinds in (["fold"], ["move", "jump"]))
    marked, places = _marked_blocks(page.outline, plan, sensed=True), []
    for part in (page.segments[block.index] for block in marked):
        key = part.block.key
        nodes = {"first": part.nodes[0], "last": part.nodes[-1], "target": part.fold_target if key in folded else None}
        numbers = {
            name: int(n)
            for name, node in nodes.items()
            if node is not None and (n := node.attr("data-n") or "").isdecimal()
        }
        places.append({"key": key, "isAnchor": key in raised, **numbers})
    return {"places": places, "blocks": _sensed_blocks(page.outline, marked), **_edits(plan, page.by_key())}


def _marked_blocks(outline: Outline, plan: Plan, sensed: bool) -> list[Block]:
    named = {key for edit in plan.edits for key in (edit.block, edit.before)}
    return [b for b in outline.blocks if b.can_mark and (b.key in named or (sensed and b.estimate >= ROW))]


def no_plan_yet() -> dict[str, object]:
    """What the script is told in place of a plan, on a page that has not been read."""
    return {"needsSnapshot": True, **_edits(Plan(), {})}


def _edits(plan: Plan, by_key: Mapping[str, Segment]) -> dict[str, object]:
    """proxy_addons/browser/types.d.ts describes this as `Plan`. A site can read it, so it names no other page."""
    folds, rises = plan.of("fold"), plan.of("move", "jump")
    return {
        "folds": [{"key": fold.block, "label": fold.label} for fold in folds],
        "rises": [
            {"key": rise.block, "before": rise.before or None, "label": rise.label, "anchor": by_key[rise.block].anchor}
            for rise in rises
        ],
        "offers": bool(plan.of("shortcut")),
    }


def shortcuts_in_page(plan: Plan) -> dict[str, object]:
    """The script's data for a page that no site will receive, and that has no proxy to ask for its shortcuts."""
    return {"shortcuts": [{"kind": edit.kind, "label": edit.label, "href": edit.url} for edit in plan.of("shortcut")]}


def _sensed_blocks(outline: Outline, marked: list[Block]) -> list[tuple[str, int, int]]:
    """Each marked block's key, the place in this list of the nearest one around it, and its estimated height."""
    places = {block.index: place for place, block in enumerate(marked)}
    nearest = [-1]
    for block in outline.blocks[1:]:
        nearest.append(places.get(block.index, nearest[block.parent]))
    return [(block.key, nearest[block.parent], round(block.estimate)) for block in marked]


def _block_marks(parts: list[Segment]) -> list[tuple[Element, bytes]]:
    """A run and its first child start at the same node, so an attribute may list several keys."""
    marks: dict[tuple[Element, str], list[str]] = {}
    for part in parts:
        marks.setdefault((part.nodes[0], "block"), []).append(part.block.key)
        if len(part.nodes) > 1:
            marks.setdefault((part.nodes[-1], "end"), []).append(part.block.key)
    return [(node, f'data-proteus-{name}="{" ".join(keys)}"'.encode()) for (node, name), keys in marks.items()]


def _policy_tags(source: Source, script: Script, reports_to: str) -> list[Splice]:
    """Of two attributes with one name the first counts, so a new `content` is put before the old."""
    changed = []
    for tag in policy.policy_tags(source):
        old = tag.attr("content") or ""
        if (new := policy.allow(old, script.hash, reports_to)) != old:
            changed.append((tag, b'content="%s"' % ascii_html(new)))
    return source.add_attributes(changed)
