"""A plan: a list of edits, each with its reason. Blocks are named by key, so a plan outlives the page's text."""

from typing import Any, Self

import msgspec
from msgspec.structs import replace

from personalizer.core.addresses import page_key
from personalizer.core.landing import Landing


class Edit(msgspec.Struct, frozen=True, omit_defaults=True):
    # An operator's `kind`; or `reflow`, `highlight` or `prefetch`, which need no search.
    kind: str
    label: str = ""
    reason: str = ""
    # The expected utility that it adds, given the plan's other edits.
    gain: float = 0.0
    # The key of its block, and of the one that a move puts it before.
    block: str = ""
    before: str = ""
    # How much scrolling it spares whoever wants the block.
    screens: float = 0.0
    # Where it leads, and the URLs of the pages that it leaps over.
    url: str = ""
    skips: tuple[str, ...] = ()
    # In a cut page, whether a shortcut stands beside the link that it shortens.
    beside: bool = False
    # A highlighted link's place among the page's links.
    link: int = 0
    # A shortcut's `data-proteus-ui`: it may also be `continue` or `new`.
    role: str = "shortcut"
    landing: Landing | None = None
    # Of a jump link: the visitor nearly always starts at this block, so shortcuts to the page land there.
    is_usual_start: bool = False

    @property
    def is_lasting(self) -> bool:
        """The others hold for one copy of a page only, and are not stored."""
        return self.kind not in ("highlight", "prefetch") and self.role == "shortcut"

    @property
    def subject(self) -> str:
        """What refusing a shortcut refuses: its page, or else all offers of its role on the site."""
        return page_key(self.url) if self.role == "shortcut" else self.role


class Plan(msgspec.Struct, frozen=True):
    edits: tuple[Edit, ...] = ()
    # Set if a shopping errand changed the plan.
    note: str = ""

    def __bool__(self) -> bool:
        """Whether the visitor would see a change."""
        return any(edit.kind != "prefetch" for edit in self.edits)

    def of(self, *kinds: str) -> list[Edit]:
        return [edit for edit in self.edits if edit.kind in kinds]

    def effect(self) -> object:
        """What the plan does, without why: equal for two plans that are stored alike but for their words."""
        lasting = (edit for edit in self.edits if edit.is_lasting)
        effects = {(e.kind, e.block, e.before, e.url, e.beside, e.landing, e.is_usual_start) for e in lasting}
        return effects, bool(self.note)

    def to_json(self) -> dict[str, Any]:
        edits = [msgspec.to_builtins(edit) for edit in self.edits if edit.is_lasting]
        return {"edits": edits, "note": self.note}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        plan = msgspec.convert(data if "edits" in data else _from_first_release(data), cls)
        # Earlier releases had `fit` in the place of `reflow`.
        return cls(tuple(replace(e, kind="reflow") if e.kind == "fit" else e for e in plan.edits), plan.note)


def _from_first_release(data: dict[str, Any]) -> dict[str, Any]:
    """Its stores and exports have a list for each kind of edit."""
    edits = [
        *(
            rise | {"kind": "move" if rise["before"] else "jump", "before": rise["before"] or ""}
            for rise in data["rises"]
        ),
        *(fold | {"kind": "fold"} for fold in data["folds"]),
        *(shortcut | {"kind": "shortcut"} for shortcut in data["shortcuts"]),
        *([{"kind": "fit"}] if data["fit"] else []),
    ]
    return {"edits": [edit | {"block": edit.get("key", "")} for edit in edits], "note": data["note"]}
