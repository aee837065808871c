"""`proteus evaluate interest` and `proteus evaluate topics`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from personalizer.core.errors import ProteusError
from proxy_addons.cli.common import counted, open_home, printable
from proxy_addons.cli.evaluate.output import AsJson, print_json, print_table

if TYPE_CHECKING:
    from visitor_models.interest.comparison import Figures, Reader

# The paper's number, which needs some hundreds of pages a reader.
MOST_TOPICS = 50
PAGES_A_TOPIC = 10

app = typer.Typer()

Files = Annotated[list[Path] | None, typer.Argument(help="Tables of ratings. Without any, the stored ratings.")]
OneVisitor = Annotated[str | None, typer.Option("--visitor", metavar="NAME", help="Use only this visitor's ratings.")]
User = Annotated[str | None, typer.Option("--user", metavar="COLUMN", help="The column that says who read.")]
Rating = Annotated[str | None, typer.Option("--rating", metavar="COLUMN", help="The column of ratings, 1 to 5.")]
Indicators = Annotated[list[str] | None, typer.Option("--indicator", metavar="COLUMN", help="Once for each to use.")]


@app.command()
def interest(
    files: Files = None,
    visitor: OneVisitor = None,
    user: User = None,
    rating: Rating = None,
    indicators: Indicators = None,
    as_json: AsJson = False,
) -> None:
    """Compare the models that find pages of high interest."""
    from visitor_models.interest.comparison import SHIPPED, compare_interest

    figures = compare_interest(_readers(files, visitor, user, rating, indicators, with_text=False))
    if as_json:
        print_json(figures, SHIPPED)
    else:
        _print_interest(figures, SHIPPED)


@app.command()
def topics(
    files: Files = None,
    visitor: OneVisitor = None,
    user: User = None,
    rating: Rating = None,
    indicators: Indicators = None,
    count: Annotated[
        int | None, typer.Option("--topics", min=2, max=200, help="By default, one for ten pages rated high.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare the topics of all pages, and of those that each model keeps, with those of the pages rated high."""
    from statistics import median_high

    from visitor_models.interest.comparison import SHIPPED, compare_topics

    readers = _readers(files, visitor, user, rating, indicators, with_text=True)
    high = median_high(sum(page.is_high for page in reader.pages) for reader in readers)
    count = count or min(max(high // PAGES_A_TOPIC, 2), MOST_TOPICS)
    if not (figures := compare_topics(readers, count)):
        raise ProteusError(f"{count} topics need a user with {count} pages rated high, and words that pages share.")
    if as_json:
        print_json(figures, SHIPPED)
        return
    print_table(
        f"Topics unlike any of the pages rated high, on average over {counted(figures[SHIPPED]['users'], 'user')}",
        ("Pages chosen by", "Pages", f"Wrong topics of {count}", "Mean divergence"),
        [
            (_name(name, SHIPPED), f"{of['pages']:,}", f"{of['wrong_topics']:.1f}", f"{of['divergence']:.3f}")
            for name, of in figures.items()
        ],
    )


def _readers(
    files: list[Path] | None,
    visitor: str | None,
    user: str | None,
    rating: str | None,
    indicators: list[str] | None,
    with_text: bool,
) -> list[Reader]:
    from personalizer.evaluation.rated_pages import Columns, stored_readers, table_readers
    from personalizer.history.visitors import known_visitor

    if visitor if files else (user or rating or indicators):
        raise ProteusError("--visitor is for the stored ratings, and --user, --rating and --indicator are for tables.")
    if files:
        return table_readers(files, Columns(user, rating, indicators or ()), with_text)
    _, store = open_home()
    return stored_readers(store, visitor and known_visitor(store, visitor), with_text)


def _name(model: str, shipped: str) -> str:
    return f"{model} (default)" if model == shipped else model


def _print_interest(figures: Figures, shipped: str) -> None:
    def row(name: str, of: dict[str, Any]) -> list[str]:
        gain = of.get("gain_on_dwell_time_interval")
        return [
            _name(name, shipped),
            f"{of['auc']:.3f}",
            "{:.3f} to {:.3f}".format(*of["auc_interval"]),
            "{:+.3f} to {:+.3f}".format(*gain) if gain else "",
            f"{of['accuracy']:.1%}",
            "" if of["individual_auc"] is None else f"{of['individual_auc']:.3f}",
        ]

    about = figures[shipped]
    print_table(
        f"{counted(about['pages'], 'page')} of {counted(about['users'], 'user')}, {about['method']}",
        ("Model", "AUC", "95% interval", "Gain on dwell time", "Accuracy", "Individual AUC"),
        [row(name, of) for name, of in figures.items()],
    )
    for task, gains in figures["top_ten"]["information_gain"].items():
        if gains:
            rows = [(printable(name), f"{bits:.3f}") for name, bits in gains.items()]
            print_table(f"Information gain: {task.replace('_', ' ')}", ("Indicator", "Bits gained"), rows)
    if sweep := figures["two_trees"]["page_type_auc_by_day_window"]:
        rows = [(str(days), f"{auc:.3f}") for days, auc in sweep.items()]
        print_table("Finding hubs", ("Days in day frequency", "AUC"), rows)
