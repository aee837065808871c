"""The week's figures, as JSON and as tables, and its pictures."""

import io
import re
from collections import Counter, defaultdict
from statistics import fmean, geometric_mean, median

from PIL import Image, ImageDraw, ImageFont
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tests.benchmarks.week.proxy import EDITED, UNEDITED

FIRST_SCORED_DAY = 4
_CAPTION, _GAP = 26, 8
_FURTHER_TITLES = {
    "newest": "To a list's newest item, on the scored days",
    "new_comments": "From a thread to its first new comment, on all days",
    "continuing": "Continuing on the phone what was begun on the desktop",
    "front_pages": "The front page's length in screens, on the last day",
    "seconds": "Seconds to a habit's goal on the mobile link, on the last day",
}


def summary(records):
    trips = [record for record in records if record["kind"] != "front page"]
    usual = [trip for trip in trips if trip["kind"] in ("habit", "one-off")]
    further = [trip for trip in trips if trip["kind"] not in ("habit", "one-off")]
    by_goal = _grouped((trip for trip in usual if trip["is_scored"]), "app", "kind", "goal")
    return {
        "all": _figures(usual) if usual else None,
        "apps": {app: _figures(some) for (app,), some in _grouped(usual, "app").items()},
        "goals": [_goal(*key, some) for key, some in sorted(by_goal.items())],
        "newest": _rows([t for t in trips if t["is_scored"] and t["goal"].startswith("newest")], _newest),
        "new_comments": _rows([trip for trip in further if trip["kind"] == "new comment"], _new_comments),
        "continuing": _rows([trip for trip in further if trip["kind"] == "continue"], _continuing),
        "seconds": _rows([trip for trip in usual if trip.get("is_timed")], _seconds),
        "front_pages": [_front_page(record) for record in records if record["kind"] == "front page"],
        "labels": _distinct(trips, "offers"),
        **{name: _distinct(trips, name) for name in ("folds", "folds_opened", "covered", "wrong_taps", "harms")},
        "trips": trips,
    }


def _grouped(trips, *names):
    groups = defaultdict(list)
    for trip in trips:
        groups[tuple(trip[name] for name in names)].append(trip)
    return groups


def _rows(trips, figures):
    """Some figures for each application's goals, and for all together."""
    groups = _grouped(trips, "app", "goal") | ({("All", ""): trips} if trips else {})
    return [{"app": app, "goal": goal, "trips": len(some)} | figures(some) for (app, goal), some in groups.items()]


def _costs(trips):
    return {name: fmean(trip[name] for trip in trips) for name in ("taps", "screens")}


def _newest(trips):
    return _costs(trips) | {"in_one_tap": fmean(t["taps"] + t["screens"] == 1 and not t["lost"] for t in trips)}


def _new_comments(trips):
    """One tap is enough if it brings the comment's first line into the window."""
    shown = (trip["taps"] == 1 and trip["landed"] is not None and 0 <= trip["landed"] < 0.9 for trip in trips)
    return _costs(trips) | {"in_one_tap": fmean(shown)}


def _continuing(trips):
    """The distance is from the window's top to the paragraph's. A trip with no offer is a miss."""
    distances = [abs(trip["landed"]) for trip in trips if trip["landed"] is not None]
    return {
        "offered": fmean(bool(trip["offers_taken"]) for trip in trips),
        "within_a_screen": sum(distance <= 1 for distance in distances) / len(trips),
        "median_screens_off": median(distances) if distances else None,
    }


def _seconds(trips):
    """Loading, and a second for each tap and each screen."""
    pairs = [[one["loading"] + one["taps"] + one["screens"] for one in (trip["plain"], trip)] for trip in trips]
    ratios = (proteus / plain + bool(trip["lost"]) for trip, (plain, proteus) in zip(trips, pairs, strict=True))
    return {
        "plain": fmean(plain for plain, _ in pairs),
        "plain_loading": fmean(trip["plain"]["loading"] for trip in trips),
        "proteus": fmean(proteus for _, proteus in pairs),
        "proteus_loading": fmean(trip["loading"] for trip in trips),
        "ratio": geometric_mean(ratios),
    }


def _front_page(record):
    return {name: record[name] for name in ("app", "plain", "proteus")} | {"ratio": record["proteus"] / record["plain"]}


def _ratio(trip):
    """A visitor who is lost switches Proteus off and starts again."""
    plain = trip["plain"]["taps"] + trip["plain"]["screens"]
    return (trip["taps"] + trip["screens"] + plain * bool(trip["lost"])) / plain


def _is_dearer(trip):
    """Whether the goal cost over a tap more than on the plain site."""
    return bool(trip["plain"]) and trip["taps"] + trip["screens"] > trip["plain"]["taps"] + trip["plain"]["screens"] + 1


def _figures(trips):
    fates = Counter(view["fate"] for trip in trips for view in trip["views"])
    scored = [trip for trip in trips if trip["is_scored"]]
    return {
        "habitual_effort": geometric_mean(_ratio(trip) for trip in scored if trip["kind"] == "habit"),
        "one_off_effort": geometric_mean(_ratio(trip) for trip in scored if trip["kind"] == "one-off"),
        "views": fates.total(),
        "planned": (fates[EDITED] + fates[UNEDITED]) / fates.total(),
        "edited": fates[EDITED] / fates.total(),
        "fates": dict(fates.most_common()),
        **{
            name: sum(len(trip[name]) for trip in trips)
            for name in ("folds", "folds_opened", "covered", "wrong_taps", "harms")
        },
        "dearer": sum(map(_is_dearer, trips)),
        "lost": sum(bool(trip["lost"]) for trip in trips),
    }


def _goal(app, kind, goal, trips):
    return {
        "app": app,
        "kind": kind,
        "goal": goal,
        "plain": _costs([trip["plain"] for trip in trips]),
        "proteus": _costs(trips),
        "effort": geometric_mean(map(_ratio, trips)),
    }


def _distinct(trips, name):
    counts = Counter((("app", trip["app"]), *entry.items()) for trip in trips for entry in trip[name])
    return [dict(entry) | {"times": times} for entry, times in counts.items()]


def print_tables(results):
    def cost(spent):
        return f"{spent['taps']:.1f} / {spent['screens']:.1f}"

    labels = sorted({(one["app"], one["kind"], one["label"], one["leads_to"]) for one in results["labels"]})
    _print("Labels of offers", ["Application", "Kind", "Label", "Leads to"], labels)
    folds = sorted({(one["app"], one["label"], one["holds"][:60]) for one in results["folds"]})
    _print("Labels of folds", ["Application", "Label", "Holds"], folds)
    for name in ("folds_opened", "covered", "wrong_taps", "harms"):
        rows = results[name]
        _print(_heading(name), rows[0] if rows else (), [row.values() for row in rows])
    dearer = [(t["app"], t["day"], t["goal"], cost(t["plain"]), cost(t)) for t in results["trips"] if _is_dearer(t)]
    _print("Goals that cost over a tap more", ["Application", "Day", "Goal", "Plain", "Proteus"], dearer)
    lost = [(trip["app"], trip["day"], trip["goal"], trip["lost"]) for trip in results["trips"] if trip["lost"]]
    _print("Goals not reached", ["Application", "Day", "Goal", "Why"], lost)
    _print(
        "Taps / screens, on the scored days",
        ["Application", "Kind", "Goal", "Plain", "Proteus", "Effort"],
        [(g["app"], g["kind"], g["goal"], cost(g["plain"]), cost(g["proteus"]), g["effort"]) for g in results["goals"]],
    )
    fates = [(app, *fate) for app, figures in results["apps"].items() for fate in figures["fates"].items()]
    _print("What became of the phone's views", ["Application", "Fate", "Views"], fates)
    for name, title in _FURTHER_TITLES.items():
        rows = results[name]
        _print(title, map(_heading, rows[0] if rows else ()), [row.values() for row in rows])
    if not results["all"]:
        return
    groups = results["apps"] | {"All": results["all"]}
    names = [name for name in results["all"] if name != "fates"]
    _print(
        "Effort against the plain site (geometric means), shares of views, and counts over all days",
        ["Application", *map(_heading, names)],
        [(app, *(figures[name] for name in names)) for app, figures in groups.items()],
    )


def _heading(name):
    return name.replace("_", " ").capitalize()


def _print(title, columns, rows):
    if rows:
        table = Table(*columns, title=title, title_justify="left", box=None)
        for row in rows:
            table.add_row(*(Text(f"{cell:.2f}" if isinstance(cell, float) else str(cell)) for cell in row))
        Console(width=180).print(table)
        print()


def save_side_by_side(folder, title, plain, trip):
    """A trip's screens from left to right, with the plain site's above them and a ring on each tap."""
    rows = {name: (one, _distinct_screens(one)) for name, one in (("Plain", plain), ("Proteus", trip)) if one}
    width, height = Image.open(io.BytesIO(trip.pictures[0][1])).size
    across, down = width + _GAP, height + 2 * _CAPTION + _GAP
    sheet = Image.new("RGB", (across * max(len(screens) for _, screens in rows.values()), down * len(rows)), "#333")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(15)
    for row, (name, (one, screens)) in enumerate(rows.items()):
        pen.text((4, row * down + 4), f"{name}: {one.taps} taps, {one.screens:.1f} screens", "yellow", font)
        for column, (caption, picture, point) in enumerate(screens):
            left, top = column * across, row * down + 2 * _CAPTION
            sheet.paste(Image.open(io.BytesIO(picture)), (left, top))
            pen.text((left + 4, top - _CAPTION + 4), caption[: width // 8], "white", font)
            if point:
                pen.circle((left + point[0], top + point[1]), 20, outline="red", width=3)
    folder.mkdir(parents=True, exist_ok=True)
    sheet.save(path := folder / f"{re.sub(r'[^a-z0-9]+', '-', title.replace("'", ''))}.png", compress_level=2)
    return path


def _distinct_screens(trip):
    """Of two pictures of one screen, the later has the tap."""
    pairs = zip(trip.pictures, [*trip.pictures[1:], (None, None)], strict=False)
    return [shot for shot, following in pairs if shot[2] or shot[1] != following[1]]
