"""Which edits the search may consider. Utility says what an edit gains; these rules say what is safe."""

from collections.abc import Sequence

from personalizer.core.outline import ROW, Block, Outline
from personalizer.page.roles import LINK_HEAVY
from personalizer.planning.overrides import Overrides
from visitor_models.interest.block_use import Tally

# About three visits, since each look discounts the earlier ones.
HABIT = 2.4
LEAST_FAVOUR = 0.2
MOST_FAVOURITES = 6
_SECTION_SCREENS = 3
# With less, a banner is only the site's logo.
_LEAST_MENU_CHARS = 30


def is_link_list(block: Block) -> bool:
    return block.link_chars > LINK_HEAVY * len(block.text)


def _in_running_text(outline: Outline, block: Block) -> bool:
    return block.running or (outline.blocks[block.parent].running and block.parent > 0 and not is_link_list(block))


def _stays(block: Block) -> bool:
    """A list keeps its items and its controls, and a page its subject and its main actions."""
    return block.listed or block.control or block.essential


def foldable(outline: Outline, tallies: Sequence[Tally], overrides: Overrides) -> list[bool]:
    """Clutter may be folded on sight. Content has to have been passed over.

    Prose may have been read unseen, so it goes only as a whole section, and only if the visitor comes for another.
    """
    blocks = outline.blocks
    comes_for_a_section = any(block.topic and tallies[block.index].uses >= HABIT for block in blocks)
    passed = [False]
    allowed = [False]
    for block in blocks[1:]:
        tally, parent = tallies[block.index], blocks[block.parent]
        passed.append(tally.looks - tally.uses >= HABIT or (passed[block.parent] and not tally.looks))
        is_menu = block.clutter and len(block.text) >= _LEAST_MENU_CHARS
        is_section = block.topic or (parent.topic and parent.body == block.index)
        is_skipped = passed[-1] and ((is_section and comes_for_a_section) or not _in_running_text(outline, block))
        allowed.append(
            block.height >= 2 * ROW
            and (block.index in overrides.unwanted or ((is_menu or is_skipped) and not _stays(block)))
            and block.can_fold
        )
    for kept in (outline.blocks[index] for index in (*overrides.never_folded, *overrides.needed)):
        for block in outline.blocks[: kept.end]:
            allowed[block.index] &= block.end <= kept.index
    return allowed


def favourites(
    outline: Outline, tallies: Sequence[Tally], wanted: Sequence[float], overrides: Overrides
) -> tuple[int, ...]:
    """The blocks that the visitor keeps using. A section of modest height stands for all that it holds."""
    chosen: list[int] = []
    covered = 0
    for block in outline.blocks[1:]:
        is_needed = block.index in overrides.needed
        is_used = tallies[block.index].uses >= HABIT and wanted[block.index] >= LEAST_FAVOUR and not block.clutter
        if (is_used or is_needed) and block.index >= covered and block.can_mark:
            chosen.append(block.index)
            is_modest = block.height < _SECTION_SCREENS * outline.viewport.height and not block.guarded
            if is_needed or (is_modest and block.is_section):
                covered = block.end
    return tuple(sorted(chosen, key=lambda index: (-round(wanted[index], 2), -index))[:MOST_FAVOURITES])


def movable(outline: Outline, risers: Sequence[int]) -> list[bool]:
    """Only the favourites and their siblings are looked at, since nothing else is ever moved or passed."""
    parents = {outline.blocks[index].parent for index in risers}
    return [
        block.parent in parents
        and not (block.guarded or block.clutter or _in_running_text(outline, block) or _is_title(outline, block))
        and not _stays(block)
        and block.can_move
        for block in outline.blocks
    ]


def _is_title(outline: Outline, block: Block) -> bool:
    """A line or two at the top of its parent, which must stay on top."""
    return block.index == block.parent + 1 and block.height < 2 * ROW
