"""`proteus errands`"""

import json
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from proxy_addons.cli.common import Visitor, open_home, printable
from proxy_addons.cli.evaluate.output import print_table

if TYPE_CHECKING:
    from personalizer.dashboard_data.shop_visits import ShopVisit

app = typer.Typer()


@app.command()
def errands(
    bought: Annotated[list[str] | None, typer.Option(metavar="ID", help="This visit ended in a purchase.")] = None,
    browsed: Annotated[list[str] | None, typer.Option(metavar="ID", help="This visit did not.")] = None,
    visitor: Visitor = "me",
    most: Annotated[int, typer.Option("-n", min=1, help="How many visits to list.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print the visits as JSON.")] = False,
) -> None:
    """List your latest visits to shops and how they ended, or correct one."""
    from personalizer.core.errors import ProteusError
    from personalizer.dashboard_data.shop_visits import correct_label, recent_errands
    from personalizer.history.visitors import known_visitor

    if both := set(bought or ()) & set(browsed or ()):
        raise ProteusError(f"The visit {min(both)!r} cannot be both --bought and --browsed.")
    _, store = open_home()
    known_visitor(store, visitor)
    said = dict.fromkeys(bought or (), True) | dict.fromkeys(browsed or (), False)
    visits = [correct_label(store, visitor, *label) for label in said.items()] or recent_errands(store, visitor, most)
    if as_json:
        typer.echo(json.dumps([_described(visit) for visit in visits], indent=2))
    elif visits:
        header = ("ID", "Began", "Shop", "Minutes", "Products", "Cart", "Outcome")
        print_table("Corrected" if said else "Visits to shops", header, map(_row, visits))
    else:
        typer.echo("No visit to a shop has been seen yet.")


def _described(visit: ShopVisit) -> dict[str, Any]:
    began = datetime.fromtimestamp(visit.time).astimezone().isoformat(timespec="seconds")
    names = ("id", "site", "seconds", "products", "saw_cart", "bought", "corrected")
    return {"began": began} | {name: getattr(visit, name) for name in names}


def _row(visit: ShopVisit) -> list[str]:
    outcome = ("bought" if visit.bought else "browsed") + " (corrected)" * visit.corrected
    began = f"{datetime.fromtimestamp(visit.time):%Y-%m-%d %H:%M}"
    cart = "yes" if visit.saw_cart else "no"
    return [visit.id, began, printable(visit.site), f"{visit.seconds / 60:.0f}", str(visit.products), cart, outcome]
