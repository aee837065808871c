"""How a comparison of models is shown: as a table, as JSON, and as a chart."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from personalizer.core.errors import ProteusError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AsJson = Annotated[bool, typer.Option("--json", help="Print the figures as JSON, by model.")]
Chart = Annotated[Path | None, typer.Option("--chart", metavar="FILE", help="Also draw a chart: .png, .svg or .pdf.")]


def print_json(figures: Mapping[str, Any], default: str) -> None:
    """`default` names the shipped model."""
    typer.echo(json.dumps({**figures, "default": figures[default]}, indent=2, allow_nan=False))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(name, justify="right" if place else "left") for place, name in enumerate(header))
    table = Table(*columns, title=title, title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 200
    console.print(table)


@contextmanager
def chart(path: Path, width: float = 8, height: float = 4.5) -> Iterator[Figure]:
    """A figure to draw on, which is then saved."""
    from matplotlib.figure import Figure

    figure = Figure((width, height), dpi=120, layout="constrained")
    yield figure
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise ProteusError(f"Cannot write the chart {path}: {getattr(error, 'strerror', None) or error}.") from error
