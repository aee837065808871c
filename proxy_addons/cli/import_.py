"""`proteus import`"""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proxy_addons.cli.common import open_home, progress

if TYPE_CHECKING:
    from collections.abc import Iterator

    from personalizer.importers.file_views import Context, Found
    from personalizer.importers.importer import ImportReport

_FILES = (
    "Browsers' history, Safari's export, Google Takeout, HAR, mitmproxy dumps, access logs, trail files or exports."
)


def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help=_FILES)],
    visitor: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose history it is, whatever the file says.")
    ] = None,
    shared: Annotated[bool, typer.Option("--shared", help="A site's public traffic, for anyone's shortcuts.")] = False,
    site: Annotated[str | None, typer.Option(metavar="URL", help="The site that an access log is of.")] = None,
) -> None:
    """Add history from files."""
    from personalizer.importers.formats import READERS, Format
    from personalizer.importers.importer import Importer

    settings, store = open_home()
    with progress() as bar:
        advance = partial(bar.advance, bar.add_task("Importing", total=None))
        readers = READERS | {Format.DUMP: _read_dump}
        reports = Importer(store, settings, visitor, shared, site, readers, advance, time.time()).run(files)
    for report in reports:
        _show(report)
        if report.format is Format.LOG and report.people and not (shared or visitor):
            typer.echo("  Each client became a visitor of its own. With --shared, they would inform everyone.")
    if any(report.error for report in reports):
        raise typer.Exit(1)


def _read_dump(path: Path, context: Context) -> Iterator[Found]:
    """mitmproxy is slow to import, and is seldom needed."""
    from proxy_addons.mitm.dumps import read_dump

    return read_dump(path, context)


def _show(report: ImportReport) -> None:
    for place, reason in report.first_bad:
        typer.echo(f"{report.path}, {place}: {reason}", err=True)
    if report.error:
        typer.echo(f"proteus: {report.error}", err=True)
    else:
        typer.echo("\n  ".join(report.summary()))
