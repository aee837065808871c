"""`proteus evaluate intent`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from personalizer.core.errors import ProteusError
from proxy_addons.cli.common import Visitor, open_home, progress
from proxy_addons.cli.evaluate.output import AsJson, Chart, chart, print_json, print_table

if TYPE_CHECKING:
    from personalizer.evaluation.purchase_intent import IntentExperiment

app = typer.Typer()

# An analytics figure that is worked out from purchases, and that a proxy never sees.
_HINDSIGHT = "PageValues"
_WITHOUT_HINDSIGHT = f" without {_HINDSIGHT}"
_SHARES = {"auc": "AUC", "accuracy": "Accuracy", "recall": "Recall"}
_COUNTS = {"tp": "Buyers found", "fn": "Buyers missed", "fp": "False alarms", "tn": "Browsers found"}


@app.command()
def intent(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="A clicks and a buys file, or a table with one row per visit. Default: your history."),
    ] = None,
    model: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this model. Repeatable.")] = None,
    window: Annotated[
        list[int] | None, typer.Option(metavar="DAYS", min=1, help="Only this window. Repeatable. Default: 4 to 10.")
    ] = None,
    days: Annotated[int, typer.Option(min=1, help="How many of the last days to test on.")] = 7,
    epochs: Annotated[int | None, typer.Option(min=1, help="The most epochs for an LSTM. Default: 200.")] = None,
    label: Annotated[str | None, typer.Option(metavar="COLUMN", help="A table's outcome column.")] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Leave out a table's column. Repeatable.")
    ] = None,
    country: Annotated[
        str | None, typer.Option(metavar="CODE", help="Whose holidays count. Default: the setting.")
    ] = None,
    visitor: Visitor = "me",
    site: Annotated[str | None, typer.Option(metavar="HOST", help="Only this shop of your history.")] = None,
    as_json: AsJson = False,
    chart_path: Chart = None,
) -> None:
    """Compare the models that predict whether a visit to a shop ends in a purchase."""
    from personalizer.evaluation.purchase_intent import IntentExperiment
    from visitor_models.intent.learners import DEFAULT

    files = files or []
    if len(files) > 2:
        raise ProteusError("Name one table, or a clicks file and a buys file.")
    if len(files) != 1 and (label or without):
        raise ProteusError("--label and --without are for a table with one row per visit.")
    if files and site:
        raise ProteusError("--site is for your history. Leave it out, or name no file.")
    comparison = IntentExperiment(model or (), window or (), days, epochs)
    if len(files) == 1:
        _add_table(comparison, files[0], label, without or [])
    elif files:
        _add_pair(comparison, files, country)
    else:
        _add_history(comparison, visitor, site, country)
    with progress() as bar:
        for _ in bar.track(comparison.run(), sum(trial.fits for trial in comparison.trials), description="Fitting"):
            pass
    figures = comparison.figures()
    default = next(name for name in (DEFAULT + _WITHOUT_HINDSIGHT, DEFAULT, *figures) if name in figures)
    typer.echo("\n".join(comparison.notes), err=as_json)
    if as_json:
        print_json(figures, default)
    else:
        _print_tables(figures, default)
    if chart_path:
        _draw(comparison, figures, default, chart_path)


def _add_table(comparison: IntentExperiment, path: Path, label: str | None, without: list[str]) -> None:
    from personalizer.evaluation.shop_files import VisitTable
    from personalizer.evaluation.spreadsheets import column_key
    from visitor_models.intent.prior import PRIOR

    table = VisitTable(path, label)
    kept = set(table.columns) - set(map(column_key, without))
    if column_key(_HINDSIGHT) not in kept or len(kept) == 1:
        comparison.add(table.examples(without), for_prior=table.for_prior(without))
        return
    comparison.add(table.examples([*without, _HINDSIGHT]), _WITHOUT_HINDSIGHT, table.for_prior(without))
    if set(comparison.asked) != {PRIOR}:
        comparison.asked = [name for name in comparison.asked if name != PRIOR]
        comparison.add(table.examples(without))
    comparison.notes.append(f"{_HINDSIGHT} derives from purchases, and no proxy sees it: go by the figures without it.")


def _add_pair(comparison: IntentExperiment, files: list[Path], country: str | None) -> None:
    from personalizer.core.settings import data_folder, load_settings
    from personalizer.evaluation.shop_files import read_pair

    comparison.add(read_pair(files, country or load_settings(data_folder()).country))


def _add_history(comparison: IntentExperiment, visitor: str, host: str | None, country: str | None) -> None:
    import time

    from personalizer.core.addresses import site_of, site_of_host
    from personalizer.evaluation.purchase_intent import LEAST_VISITS
    from personalizer.history.visitors import known_visitor
    from personalizer.training.intent_models import stored_examples

    settings, store = open_home()
    history = known_visitor(store, visitor), host and (site_of(host) or site_of_host(host) or host)
    comparison.add(stored_examples(store, *history, country or settings.country, LEAST_VISITS, time.time())[0])
    comparison.notes.append("As in the proxy, there is a prediction at each product and cart page.")


def _print_tables(figures: dict[str, dict[str, Any]], default: str) -> None:
    windows = max((found["windows"] for found in figures.values()), key=len)
    for key, title in _SHARES.items() if len(windows) > 1 else ():
        rows = [
            [name, *(f"{found['windows'][days][key]:.3f}" if days in found["windows"] else "" for days in windows)]
            for name, found in figures.items()
        ]
        print_table(f"{title}, by days of training", ["Model", *windows], rows)
    rows = [
        [
            name + " (default)" * (name == default and len(figures) > 1),
            *(f"{found[key]:.3f}" for key in (*_SHARES, "calibration_error")),
            *(f"{found['confusion_matrix'][key]:,}" for key in _COUNTS),
        ]
        for name, found in figures.items()
    ]
    title = f"With {[*windows][-1]} days of training" if windows else "Over five folds"
    print_table(title, ["Model", *_SHARES.values(), "Calibration error", *_COUNTS.values()], rows)


def _draw(comparison: IntentExperiment, figures: dict[str, dict[str, Any]], default: str, path: Path) -> None:
    from sklearn.metrics import ConfusionMatrixDisplay, roc_curve

    with chart(path, width=10) as figure:
        curves, matrix = figure.subplots(1, 2, width_ratios=(3, 2))
        curves.plot([0, 1], [0, 1], ":", color="grey")
        for name, found in figures.items():
            made = comparison.headline(name)
            curves.plot(*roc_curve(made.bought, made.chances)[:2], label=f"{name}: {found['auc']:.3f}")
        curves.set(title="ROC", xlabel="Browsers taken for buyers", ylabel="Buyers found", xlim=(0, 1), ylim=(0, 1))
        curves.legend(title="AUC", loc="lower right", fontsize="small")
        made = comparison.headline(default)
        ConfusionMatrixDisplay.from_predictions(
            made.bought, made.said_bought, display_labels=["browsed", "bought"], cmap="Blues", colorbar=False, ax=matrix
        )
        matrix.set(title=default, xlabel="Predicted", ylabel="True")
