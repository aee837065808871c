"""`proteus personalize`"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from personalizer.core.errors import ProteusError, UneditableError
from proxy_addons.cli.common import Visitor, counted, open_home, printable

if TYPE_CHECKING:
    from personalizer.personalize import Outcome

_VERBS = {"move": "raise ", "jump": "jump to ", "shortcut": ""}


def personalize(
    file: Annotated[Path, typer.Argument(help="A saved HTML page.")],
    url: Annotated[str, typer.Option(metavar="URL", help="Where the page came from.")],
    visitor: Visitor = "me",
    explain: Annotated[bool, typer.Option("--explain", help="Print the plan and its reasons instead.")] = False,
    cut: Annotated[bool, typer.Option("--cut", help="Use plain links, which need no script.")] = False,
) -> None:
    """Print a page as a phone would get it."""
    from personalizer import personalize as engine
    from personalizer.core.address_looks import storable_url
    from personalizer.core.addresses import site_of
    from personalizer.core.codings import LARGEST_PAGE
    from personalizer.core.page_view import original_url
    from personalizer.history.visitors import known_visitor
    from personalizer.page.cut import render_cut
    from personalizer.page.fold import render_fold, shortcuts_in_page
    from personalizer.profile.cache import Profiles
    from proxy_addons.browser import scripts

    if not site_of(url):
        raise ProteusError(f"--url needs a whole address, such as https://example.org/, not {printable(url)}.")
    try:
        with file.open("rb") as opened:
            data = opened.read(LARGEST_PAGE + 1)
    except OSError as error:
        raise ProteusError(f"Cannot read {file}: {error.strerror}.") from error
    settings, store = open_home()
    profile = Profiles(store).get(known_visitor(store, visitor), site_of(url))
    try:
        page = engine.open_page(data, None, storable_url(url) or url, profile, cut)
        outcome = engine.personalize(page.outline, profile, settings, cut=cut)
        if explain:
            typer.echo("\n".join(map(printable, _explanation(outcome))))
        elif not outcome.plan:
            sys.stdout.buffer.write(data)
        elif cut:
            sys.stdout.buffer.write(render_cut(page, outcome.plan, partial(original_url, url)))
        else:
            ours, shortcuts = scripts(), shortcuts_in_page(outcome.plan)
            script = ours.reflowing if outcome.plan.of("reflow") else ours.editing
            sys.stdout.buffer.write(render_fold(page, outcome.plan, script, ours.origin(url), shortcuts))
    except UneditableError as error:
        raise ProteusError(f"{file} is left unchanged: {error}.") from error


def _explanation(outcome: Outcome) -> Iterator[str]:
    from personalizer.search.operators import OPERATORS

    plan = outcome.plan
    yield f"Expected utility: {outcome.utility_before:.3f} as sent, {outcome.utility_after:.3f} personalized."
    if plan.note:
        yield plan.note
    names = {operator.kind: operator.name for operator in OPERATORS}
    for edit in plan.of(*names):
        target = f" to {edit.url}" if edit.url else ""
        verb = _VERBS.get(edit.kind, f"{edit.kind} ")
        yield f'{names[edit.kind]:13}  {edit.gain:+.3f}  {verb}"{edit.label}"{target}: {edit.reason}'
    if highlights := plan.of("highlight"):
        yield f"Highlighted: {counted(len(highlights), 'link')} to new pages on what you read on this site."
    for edit in plan.of("prefetch"):
        yield f"Fetched ahead: {edit.url}"
    if plan.of("reflow"):
        yield "The page was made only for desktops, and is reflowed to fit the screen."
    if not plan:
        yield "No edit would save a tap or any scrolling."
