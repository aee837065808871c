"""`proteus evaluate shortcuts`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from proxy_addons.cli.common import Visitor, counted, open_home, printable, progress
from proxy_addons.cli.evaluate.output import AsJson, Chart, chart, print_json, print_table
from proxy_addons.cli.shortcuts import model_named
from visitor_models.navigation.models import DEFAULT, NAMES

if TYPE_CHECKING:
    from visitor_models.measures import Score

app = typer.Typer()

type Scores = dict[str, dict[int, Score]]
# The number of shortcuts with which the paper gives its result.
_HEADLINE = 3


@app.command()
def shortcuts(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Anything that `import` reads. Default: the stored history.")
    ] = None,
    test: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Test on this, and not on the latest fifth.")
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this model beside the default. Repeatable.")
    ] = None,
    shared: Annotated[
        bool | None,
        typer.Option("--shared/--private", help="Whether people inform each other. Default: if most have few trails."),
    ] = None,
    site: Annotated[str | None, typer.Option(metavar="URL", help="The site that an access log is of.")] = None,
    visitor: Visitor = "me",
    as_json: AsJson = False,
    chart_path: Chart = None,
) -> None:
    """Compare the links that each navigation model saves, with 1, 3 and 5 shortcuts on a page."""
    from personalizer.evaluation.links_saved import LinksExperiment, is_crowd, split_by_time, stored_walks, walks_in
    from personalizer.history.schema import CROWD
    from personalizer.history.visitors import known_visitor

    names = [name for name in NAMES if not model or name in (DEFAULT, *map(model_named, model))]
    read = partial(walks_in, site=site, warn=lambda text: typer.echo(printable(text), err=True))
    if files:
        walks = read(files)
    else:
        _, store = open_home()
        walks = stored_walks(store, CROWD if shared else known_visitor(store, visitor))
    training, later = (walks, read(test)) if test else split_by_time(walks)
    comparison = LinksExperiment(training, later, is_crowd(walks) if shared is None else shared)
    with progress() as bar:
        scores = {name: comparison.scores(name) for name in bar.track(names, description="Comparing")}
    whose = "as one crowd's" if comparison.shared else "as each person's own"
    typer.echo(
        f"Learned {counted(len(training), 'trail')} {whose}, and tested on {len(comparison.test):,}.", err=as_json
    )
    if as_json:
        sizes = {"trails": len(comparison.test), "links_without_shortcuts": comparison.unaided.links_per_trail}
        print_json({name: sizes | _figures(by_count) for name, by_count in scores.items()}, DEFAULT)
    else:
        _print(scores, comparison.unaided)
    if chart_path:
        _draw(scores, comparison.unaided, chart_path)


def _figures(by_count: dict[int, Score]) -> dict[str, Any]:
    return by_count[_HEADLINE]._asdict() | {"shortcuts": {count: found._asdict() for count, found in by_count.items()}}


def _print(scores: Scores, unaided: Score) -> None:
    def links(found: Score) -> str:
        return f"{found.links_per_trail:.2f} ± {found.links_interval:.2f}"

    rows = [
        [
            name + " (default)" * (name == DEFAULT),
            *map(links, by_count.values()),
            f"{by_count[_HEADLINE].saved:.1%} ± {100 * by_count[_HEADLINE].saved_interval:.1f}",
        ]
        for name, by_count in scores.items()
    ]
    header = ["Model", *(counted(count, "shortcut") for count in scores[DEFAULT]), f"Saved with {_HEADLINE}"]
    print_table(f"Links per trail, with 95% intervals. Without shortcuts: {links(unaided)}", header, rows)


def _draw(scores: Scores, unaided: Score, path: Path) -> None:
    with chart(path, width=9) as figure:
        axes = figure.subplots()
        axes.axhline(unaided.links_per_trail, color="grey", linestyle=":", label="no shortcuts")
        for place, count in enumerate(scores[DEFAULT]):
            found = [by_count[count] for by_count in scores.values()]
            places = [column + (place - 1) * 0.27 for column in range(len(found))]
            heights, errors = [one.links_per_trail for one in found], [one.links_interval for one in found]
            axes.bar(places, heights, 0.27, yerr=errors, capsize=2, label=counted(count, "shortcut"))
        axes.set_xticks(range(len(scores)), [name + "\n(default)" * (name == DEFAULT) for name in scores], fontsize=8)
        axes.set(ylabel="Links followed per trail, with 95% intervals")
        figure.legend(loc="outside upper center", ncols=4, frameon=False)
