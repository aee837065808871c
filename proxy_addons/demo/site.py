"""The demo site's pages, by path."""

from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from proxy_addons.demo import content


def slug(name: str) -> str:
    return "-".join("".join(c if c.isalnum() else " " for c in name.lower()).split())


templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
templates.filters["slug"] = slug
templates.globals["content"] = content


# The part of the site that a script draws, by the route in its address.
ROUTED = "/events/"
PUZZLES, NOTICES, LONG_READ = "/puzzles/", "/notices/", "/history/"


@cache
def routes() -> dict[str, dict[str, object]]:
    found: dict[str, dict[str, object]] = {}

    def add_list(route: str, title: str, names: Iterable[str]) -> None:
        found[route] = {"title": title, "links": {f"{route or '#'}/{slug(name)}": name for name in names}, "shows": []}

    add_list("", "Events", content.EVENTS)
    for kind, venues in content.EVENTS.items():
        add_list(f"#/{slug(kind)}", kind, venues)
        for venue, shows in venues.items():
            add_list(route := f"#/{slug(kind)}/{slug(venue)}", venue, content.EVENT_DAYS)
            for day in content.EVENT_DAYS:
                found[f"{route}/{slug(day)}"] = {"title": f"{venue} on {day}", "links": {}, "shows": shows}
    return found


def as_drawn(address: str, days_ago: int) -> str:
    """The page at a path, or at a path and a route, as it was once its script had run."""
    path, mark, route = address.partition("#")
    if path in (PUZZLES, NOTICES):
        return puzzles(days_ago) if path == PUZZLES else notices(without=content.NEW_NOTICES)
    return templates.get_template("route.html").render(routes()[mark + route]) if path == ROUTED else pages()[path]


def puzzles(days_ago: int = 0) -> str:
    numbers = reversed(content.CROSSWORDS[: len(content.CROSSWORDS) - days_ago][-7:])
    links = {f"{PUZZLES}{number}/": f"Crossword {number}" for number in numbers}
    return templates.get_template("list.html").render(title="Puzzles", links=links)


def notices(without: int = 0) -> str:
    shown = content.NOTICES[: len(content.NOTICES) - without]
    return templates.get_template("notices.html").render(title="Noticeboard", notices=shown)


@cache
def pages() -> dict[str, str]:
    found: dict[str, str] = {}

    def add(path: str, template: str, title: str, **values: object) -> None:
        found[path] = templates.get_template(template).render(title=title, **values)

    def add_list(path: str, title: str, names: list[str]) -> None:
        add(path, "list.html", title, links={f"{path}{slug(name)}/": name for name in names})

    add("/", "home.html", "Port Alder today")
    add_list("/news/", "News", [*content.NEWS])
    for section, headlines in content.NEWS.items():
        add_list(f"/news/{slug(section)}/", section, headlines)
        for headline in headlines:
            add(f"/news/{slug(section)}/{slug(headline)}/", "story.html", headline)
    add_list("/shop/", "Harbour shop", [*content.SHOP])
    for shelf, products in content.SHOP.items():
        add_list(f"/shop/{slug(shelf)}/", shelf, [*products])
        for name, cents in products.items():
            add(f"/shop/{slug(shelf)}/{slug(name)}/", "product.html", name, price=f"{cents / 100:.2f}", shelf=shelf)
    add("/shop/cart/", "cart.html", "Your cart")
    add("/shop/checkout/", "checkout.html", "Checkout")
    add("/shop/checkout/thank-you/", "confirmation.html", "Thank you for your order")
    add_list("/travel/", "Travel", [*content.TRAVEL])
    for mode, lines in content.TRAVEL.items():
        add_list(f"/travel/{slug(mode)}/", mode, [*lines])
        for name, minute in lines.items():
            add(f"/travel/{slug(mode)}/{slug(name)}/", "timetable.html", name, minute=minute)
    add(ROUTED, "events.html", "Events", routes=routes())
    for number in content.CROSSWORDS:
        add(f"{PUZZLES}{number}/", "crossword.html", f"Crossword {number}")
    found |= {PUZZLES: puzzles(), NOTICES: notices()}
    add(LONG_READ, "long_read.html", "A history of the harbour")
    add("/by-laws/", "by_laws.html", "Harbour by-laws")
    for service in content.SERVICES:
        add(f"/services/{slug(service)}/", "story.html", service)
    return found
