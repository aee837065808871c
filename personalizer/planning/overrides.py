"""What overrules the history: the visitor's own choices, a shopping errand, and the site's owner."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from personalizer.core.addresses import page_key
from personalizer.core.outline import Block, Outline
from personalizer.planning.errand import Errand
from personalizer.profile.choices import Choices, Kind
from personalizer.search.operator import GivenGoal
from visitor_models.navigation.routes import SOMEWHERE

# The chance that a block is wanted if a favoured keyword heads it, and if one is somewhere in it.
HEADED_BY_KEYWORD, HOLDS_KEYWORD = 0.6, 0.3
# The chance that a raised block is wanted.
RAISED = 0.6
# The chance that a pinned page is the goal. It takes a place in the row from a guess, but not from a habit.
PINNED = 0.25
# More than the row can hold, since the page itself may be one of them. The dock's sheet lists them all.
_LATEST_PINS = 6
_HEADING_CHARS = 80


@dataclass(slots=True)
class Overrides:
    """Blocks are named by index and pages by key. Each override comes with its reason, in the visitor's words."""

    # The least chance that each block is wanted.
    needed: dict[int, tuple[float, str]] = field(default_factory=dict)
    unwanted: dict[int, str] = field(default_factory=dict)
    # Folded or left open whatever the utility.
    always_folded: list[int] = field(default_factory=list)
    never_folded: list[int] = field(default_factory=list)
    # Moved up or linked to whatever the utility, the latest choice first; and never moved, and never linked to.
    raised: list[int] = field(default_factory=list)
    unmoved: set[int] = field(default_factory=set)
    unlinked: set[int] = field(default_factory=set)
    goals: dict[str, GivenGoal] = field(default_factory=dict)
    # No shortcut leads to these pages.
    removed: frozenset[str] = frozenset()


def overrides_for(outline: Outline, choices: Choices, errand: Errand | None) -> Overrides:
    """Of two overrides for one block, the visitor's own wins, and of two choices the later."""
    overrides = Overrides(removed=choices.refused_pages())
    overrides.unwanted = {block.index: "the site suggests it" for block in outline.blocks if block.spare}
    if errand:
        overrides.unwanted |= dict.fromkeys(errand.promotions, "a promotion, while you are buying")
        overrides.needed = {index: (chance, "you need it to buy") for index, chance in errand.needed.items()}
        if errand.cart:
            overrides.goals[page_key(errand.cart[0])] = GivenGoal(*errand.cart, errand.intent, "you seem to be buying")
    if choices.of[Kind.KEYWORD]:
        _apply_keywords(outline, overrides, keyword_pattern(choices, True), keyword_pattern(choices, False))
    if chosen := choices.about_blocks(outline.template):
        blocks = {block.key: block for block in outline.blocks[1:]}
        for kind, key, value in chosen:
            if key in blocks:
                _apply_choice(outline, overrides, kind, blocks[key], value)
    # By a way unknown, a pin saves a tap wherever the page's own link to it lies.
    for key, pin in [*choices.pins().items()][: -_LATEST_PINS - 1 : -1]:
        overrides.goals[key] = GivenGoal(pin.url, pin.label, PINNED, "you pinned it", is_pin=True, way=(SOMEWHERE,))
    return overrides


def _apply_choice(outline: Outline, overrides: Overrides, kind: Kind, block: Block, value: bool) -> None:
    if kind is Kind.NO_MOVE:
        overrides.unmoved.add(block.index)
    elif kind is Kind.NO_JUMP:
        overrides.unlinked.add(block.index)
    elif kind is Kind.FOLD and value:
        _fold(overrides, block, "you chose to fold it")
    else:
        holders = {block.body, *(holder.index for holder in outline.holders(block))}
        overrides.always_folded = [index for index in overrides.always_folded if index not in holders]
        overrides.unwanted = {index: why for index, why in overrides.unwanted.items() if index not in holders}
        overrides.never_folded.append(block.index)
    if kind is Kind.RAISE and block.can_mark:
        overrides.raised = [block.index, *(index for index in overrides.raised if index != block.index)]
        overrides.needed[block.index] = (RAISED, "you chose to raise it")
        overrides.unmoved.discard(block.index)
        overrides.unlinked.discard(block.index)


def _fold(overrides: Overrides, block: Block, reason: str) -> None:
    """Takes the place of all that kept the block, or a part of it, in sight."""
    overrides.unwanted[block.index] = reason
    if target := block.index if block.can_fold else block.body:
        overrides.always_folded.append(target)
        overrides.unwanted[target] = reason
    overrides.never_folded = [index for index in overrides.never_folded if not block.holds(index)]
    overrides.raised = [index for index in overrides.raised if not block.holds(index)]
    overrides.needed = {index: need for index, need in overrides.needed.items() if not block.holds(index)}


def keyword_pattern(choices: Choices, favoured: bool) -> re.Pattern[str]:
    return _any_word(word for word, chosen in choices.of[Kind.KEYWORD].items() if chosen.value == favoured)


def _any_word(words: Iterable[str]) -> re.Pattern[str]:
    """Only Latin letters bound a word, since other scripts may put no spaces between theirs."""
    listed = "|".join(map(re.escape, words)) or "(?!)"
    return re.compile(rf"(?<![a-zà-ÿ])(?:{listed})(?:e?s)?(?![a-zà-ÿ])")


def _apply_keywords(outline: Outline, overrides: Overrides, favoured: re.Pattern[str], muted: re.Pattern[str]) -> None:
    why_muted = "it has a keyword that you muted"
    for block in outline.blocks[1:]:
        if not (block.is_leaf or block.is_section or block.topic):
            continue
        lines = _lines(block)
        heading = lines[0][:_HEADING_CHARS]
        is_listing = not (block.clutter or block.running)
        found = favoured.search(heading) or (block.is_leaf and favoured.search("\n".join(lines)))
        # A first line that is no heading may be a table's first row, so it has to be the word alone.
        is_muted = muted.search(heading) if block.is_section or block.topic else muted.fullmatch(heading.strip())
        if is_muted and not favoured.search(heading):
            _fold(overrides, block, why_muted)
        elif is_listing and found and not any(outline.blocks[i].holds(block.index) for i in overrides.always_folded):
            chance = HEADED_BY_KEYWORD if found.string == heading else HOLDS_KEYWORD
            overrides.needed[block.index] = (chance, "it has a keyword that you favour")
            overrides.unwanted.pop(block.index, None)
        elif is_listing and block.is_leaf and 2 * sum(map(bool, map(muted.search, lines))) > len(lines):
            overrides.unwanted[block.index] = why_muted


def _lines(block: Block) -> list[str]:
    return [*filter(None, block.text.casefold().splitlines())] or [""]
