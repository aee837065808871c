"""`proteus precompute`"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from personalizer.core.errors import ProteusError
from proxy_addons.cli.common import UpstreamCa, Visitor, counted, open_home, printable, progress
from proxy_addons.cli.train import Dask

if TYPE_CHECKING:
    from personalizer.core.fetching import Fetched
    from personalizer.precompute import Searched


def precompute(
    urls: Annotated[list[str] | None, typer.Argument(metavar="[URL]...", help="Default: the likeliest pages.")] = None,
    visitor: Visitor = "me",
    top: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many likely pages to take.")] = 20,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the pages to this folder.")] = None,
    upstream_ca: UpstreamCa = None,
    dask: Dask = None,
) -> None:
    """Search ahead of time for the pages that a visitor will likely open."""
    from functools import partial

    from msgspec.structs import replace

    from personalizer.core.addresses import page_key
    from personalizer.dashboard_data.likely_pages import likely_pages
    from personalizer.history.visitors import known_visitor
    from personalizer.precompute import Precomputer, by_site, file_name, write_folder
    from personalizer.training import refitting
    from personalizer.training.cluster import spread
    from proxy_addons.access.authority import trusted_authorities

    settings, store = open_home()
    authorities = trusted_authorities(settings.home, upstream_ca).read_text("ascii", "ignore")
    # The database's password must not travel to a cluster.
    precomputer = Precomputer(replace(settings, database=""), known_visitor(store, visitor), authorities)
    with spread(store, dask) as place, progress() as bar:
        if not urls:
            # Likely pages are among the sites' models.
            sites = [(name, site) for name, site in refitting.stale_histories(store, visitor) if site]
            list(bar.track(refitting.train(store, sites, place), len(sites), description="Training"))
            if not (urls := likely_pages(store, visitor, top)):
                raise ProteusError(f"{visitor} has no history yet. Browse or import some, or name the URLs.")
        searched = place.run(precomputer.search, by_site(urls, str))
        done = _report(bar.track(searched, len(urls), description="Searching"))
        if out is None:
            return
        neighbours = {page_key(page.url): file_name(page.url) for page in done}
        pages = place.run(partial(precomputer.render, neighbours=neighbours), by_site(done, lambda page: page.url))
        try:
            index = write_folder(out, bar.track(pages, len(done), description="Writing"))
        except OSError as error:
            raise ProteusError(f"Cannot write to {out}: {error.strerror}. Give --out another folder.") from error
    typer.echo(f"Wrote {counted(len(done), 'page')}. Open {index}.")


def _report(searched: Iterable[Searched]) -> list[Fetched]:
    """Prints a line for each page, and returns those that have a plan."""
    done = {}
    for url, outcome in searched:
        if isinstance(outcome, str):
            typer.echo(printable(f"{url}: skipped, because {outcome}."), err=True)
            continue
        page, plan = outcome
        done[page.url] = page
        edits = {"fold": plan.of("fold"), "move": plan.of("move", "jump"), "shortcut": plan.of("shortcut")}
        typer.echo(printable(f"{url}: {', '.join(counted(len(made), kind) for kind, made in edits.items())}"))
    if not done:
        raise ProteusError("No page could be precomputed.")
    return list(done.values())
