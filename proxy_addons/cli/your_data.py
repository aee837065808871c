"""`proteus forget`, `proteus export` and `proteus backup`"""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from personalizer.core.errors import ProteusError
from proxy_addons.cli.common import counted, open_home, printable

if TYPE_CHECKING:
    from personalizer.your_data.forgetting import Counted

app = typer.Typer()

_NAMES_SHOWN = 5
OneVisitor = Annotated[str | None, typer.Option(metavar="NAME", help="Only this visitor's. Default: everyone's.")]


@app.command()
def forget(
    site: Annotated[str | None, typer.Option(metavar="HOST", help="Only this site, with all its subdomains.")] = None,
    visitor: OneVisitor = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Only from then on: 30m, 2h, 7d, today, 2027-01-02.")
    ] = None,
    shared: Annotated[bool, typer.Option("--shared", help="Only traffic that was imported with --shared.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Erase history, and all that was learned from it."""
    from personalizer.forget import forget as forget_scope
    from personalizer.history.schema import CROWD
    from personalizer.history.visitors import ME, known_visitor
    from personalizer.your_data import forgetting
    from personalizer.your_data.when import parse_when

    if shared and visitor is not None:
        raise ProteusError("Give --shared or --visitor, not both. A visitor's shared trails go with their history.")
    settings, store = open_home()
    # An option that is given empty, as by an unset shell variable, must not widen what is erased.
    scope = forgetting.Scope(
        CROWD if shared else None if visitor is None else known_visitor(store, visitor),
        None if site is None else forgetting.named_site(site),
        None if since is None else parse_when(since, store.now()),
    )
    if not yes and (found := forgetting.count(store, scope)).visitors:
        if scope.visitor is None and found.visitors != [ME]:
            typer.echo("This covers everyone who uses this proxy. For one person's history, add --visitor NAME.")
        typer.confirm(f"Forget {_described(found)}? This cannot be undone.", abort=True)
    gone = forget_scope(store, settings, scope)
    typer.echo(f"Forgot {_described(gone)}." if gone.visitors else "There was nothing to forget.")
    if kept := forgetting.safeguarded_sites(store, scope):
        typer.echo(f"Still switched off or tunnelled, as was chosen: {_listed(kept, 'site')}.")


def _described(found: Counted) -> str:
    from personalizer.history.schema import CROWD

    others = f" and {counted(found.rows - found.visits, 'other record')}" if found.rows > found.visits else ""
    whose = _listed(["shared traffic" if name == CROWD else name for name in found.visitors], "visitor")
    where = f" on {_listed(found.sites, 'site')}" if found.sites else ""
    return f"{counted(found.visits, 'visit')}{others}{where} ({whose})"


def _listed(names: list[str], noun: str) -> str:
    return counted(len(names), noun) if len(names) > _NAMES_SHOWN else printable(", ".join(names))


@app.command()
def export(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Gzipped if it ends in .gz. Default: standard output.")
    ] = None,
    visitor: OneVisitor = None,
) -> None:
    """Write history to a file that `proteus import` reads back."""
    from personalizer.history.visitors import known_visitor
    from personalizer.your_data import export as exporting

    _, store = open_home()
    whose = None if visitor is None else known_visitor(store, visitor)
    if file is None or str(file) == "-":
        sys.stdout.writelines(exporting.export_lines(store, whose))
    else:
        typer.echo(f"Exported {counted(exporting.export(store, file, whose), 'record')} to {file}.")


@app.command()
def backup(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="A new folder. Default: proteus-backup-DATE-TIME, here.")
    ] = None,
) -> None:
    """Copy the history, settings and keys, also while the proxy runs."""
    from personalizer.your_data import backup as backing_up

    settings, store = open_home()
    made = backing_up.backup(store, settings, folder or Path(time.strftime("proteus-backup-%Y%m%d-%H%M%S")))
    typer.echo(f"Backed up to {made}. It holds everyone's history and the certificate's key, so keep it private.")
    typer.echo(f"To restore it, stop the proxy and put that folder in the place of {settings.home}.")
