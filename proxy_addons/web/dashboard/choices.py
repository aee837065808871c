"""Every choice that the visitor has made, here or on a page, and undoing one."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, Response

from personalizer.core.errors import ProteusError
from personalizer.dashboard_data.site_lists import backed_off_sites, named
from personalizer.history.records import Choice
from personalizer.profile import choices
from personalizer.profile.choices import BLOCK_KINDS, Kind
from proxy_addons.web.calls import call, field
from proxy_addons.web.dashboard.answers import page, redirect
from proxy_addons.web.dashboard.wording import link

blueprint = Blueprint("choices", __name__)

_MOST_SHOWN = 100
# By kind and value. A pause is no entry, since every page says so while it lasts.
_MEANINGS: dict[tuple[str, bool], str] = {
    (Kind.OFF, True): "Switched off",
    (Kind.EDIT_ANYWAY, True): "Edited, though the site asks not to be",
    (Kind.NO_HANDLE, True): "The handle is hidden",
    (Kind.REFLOW, True): "Always reflowed to fit the screen",
    (Kind.REFLOW, False): "Never reflowed",
    (Kind.FOLD, True): "Always folded",
    (Kind.FOLD, False): "Never folded",
    (Kind.RAISE, True): "Always near the top",
    (Kind.NO_MOVE, True): "Never moved",
    (Kind.NO_JUMP, True): "Never a jump link",
    (Kind.NO_SHORTCUT, True): "Never a shortcut",
    (Kind.PIN, True): "Pinned page",
    (Kind.PORTAL, True): "Pinned to your portal",
    (Kind.PORTAL, False): "Kept off your portal",
    (Kind.KEYWORD, True): "Favoured keyword",
    (Kind.KEYWORD, False): "Muted keyword",
}
_OPPOSITES: dict[str, str] = {Kind.PIN: Kind.NO_SHORTCUT, Kind.NO_SHORTCUT: Kind.PIN}


class Entry(NamedTuple):
    choice: Choice
    name: str
    meaning: str
    # Of a pin and a refusal of one page, the later holds.
    is_overruled: bool


def entries(site: str | None = None) -> list[Entry]:
    """Newest first."""
    chosen = choices.choices_of(call.store, call.visitor, site)
    unnamed = [choice.url for choice in chosen if choice.url and not choice.label]
    return [*_entries(chosen, dict(named(call.store, call.visitor, unnamed)))]


def _entries(chosen: list[Choice], page_names: dict[str, str]) -> Iterator[Entry]:
    later = set()
    for choice in chosen:
        if meaning := _MEANINGS.get((choice.kind, bool(choice.value))):
            place = page_names.get(choice.url, choice.site or "All sites")
            name = choice.label or (f"A part of {place}" if choice.kind in (*BLOCK_KINDS, Kind.PORTAL) else place)
            yield Entry(choice, name, meaning, (_OPPOSITES.get(choice.kind), choice.subject) in later)
            later.add((choice.kind, choice.subject))


@blueprint.get("/choices")
def show() -> Response:
    query = field("q")
    found = [e for e in entries() if query.casefold() in f"{e.name} {e.meaning} {e.choice.site}".casefold()]
    return page(
        "choices.html",
        entries=found[:_MOST_SHOWN],
        more=len(found[_MOST_SHOWN:]),
        query=query,
        backed_off=backed_off_sites(call.store, call.visitor),
    )


@blueprint.post("/choices/undo")
def undo() -> Response:
    site, kind = field("site"), field("kind")
    if kind not in Kind:
        raise ProteusError("That form names no choice.")
    was_there = choices.undo(call.store, call.visitor, site, Kind(kind), field("subject"))
    back = {"site": link("/sites/one", site=site), "portal": "/portal"}.get(field("back"), "/choices")
    return redirect(back, "Undone." if was_there else "That choice was gone already.")
