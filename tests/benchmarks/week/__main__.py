"""A week on five real applications, with a simulated visitor.

Each morning the visitor follows four habits on the desktop, and Proteus is trained. Each evening they seek the same
goals on the phone, and from the fourth day some that they never had. The content changes overnight. Effort is taps
plus screens scrolled, against the same visitor's on the plain site. visitor.py says what they know and see.

Further goals are scored apart: the newest item of a public list, the first new comment of a thread, and the paragraph
at which reading stopped on the desktop. They would compete with the habits for the dock, so they have a week and a
Proteus of their own, unless `--goals together` is given.

With `--timed`, the habits of the last evening go over a simulated mobile link, one application at a time. timing.py
says what is measured. It needs a quiet machine.

Each application has a Proteus of its own, with default settings, and is reached through Caddy on loopback. No other
name resolves. A view counts as edited if `/health` says so, or if it showed an offer or held a fold.

It needs Debian, with chromium, npm, php-cli, php-sqlite3, php-mbstring, php-xml and php-intl, and uv and micromamba.
The first run installs the applications in the cache folder. The output folder gets week.json, and for each
application the screenshots and Proteus's data folder and log.
"""

import argparse
import json
import shlex
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

from tests.benchmarks.week.apps.gitea import Gitea
from tests.benchmarks.week.apps.manuals import Docsify, VitePress
from tests.benchmarks.week.apps.mediawiki import MediaWiki
from tests.benchmarks.week.apps.oscar import Oscar
from tests.benchmarks.week.days import FurtherGoals, UsualGoals, live_week
from tests.benchmarks.week.hosting import Front
from tests.benchmarks.week.report import print_tables, summary

APPS = {app.name: app for app in (Oscar, Gitea, MediaWiki, VitePress, Docsify)}
# The goals of each week that an application gets, by the ending of the week's name.
WEEKS = {
    "apart": {"": [UsualGoals], "-further": [FurtherGoals]},
    "usual": {"": [UsualGoals]},
    "further": {"-further": [FurtherGoals]},
    "together": {"": [UsualGoals, FurtherGoals]},
}


def arguments():
    def folder(text):
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("data", type=folder, help="the folder with apps/")
    add("--cache", type=folder, required=True, help="where the applications are installed, outside the project")
    add("--out", type=folder, required=True, help="where the results go")
    add("--app", action="append", choices=APPS, help="only this application; may be repeated")
    add("--days", type=int, choices=range(1, 8), default=7, help="with fewer than four, the last is scored")
    add(
        "--goals", choices=WEEKS, default="apart", help="the usual goals, the further ones, or both in two weeks or one"
    )
    add("--timed", action="store_true", help="also measure the time to each habit's goal, on the last day")
    add("--tree", type=folder, default=Path(__file__).parents[3], help="another checkout, whose Proteus is measured")
    add("--landscape", action="store_true", help="hold the phone sideways")
    add("--every-picture", action="store_true", help="picture the habits on every day, not only the last")
    add(
        "--first",
        type=shlex.split,
        action="append",
        default=[],
        metavar="ARGUMENTS",
        help="a `proteus` command to run before the week",
    )
    add("--jobs", type=int, default=6, help="how many weeks run at once")
    return parser.parse_args()


def main():
    options = arguments()
    apps = [app(options.cache) for name, app in APPS.items() if name in (options.app or APPS)]
    for program in (*apps, Front(options.cache)):
        program.install_once(options.data)
    options.out.mkdir(parents=True, exist_ok=True)
    weeks = {}
    with ProcessPoolExecutor(options.jobs) as pool:
        for (ending, parts), app in product(WEEKS[options.goals].items(), apps):
            if UsualGoals in parts or app.long_pages():
                out = options.out / (app.name + ending)
                for picture in out.glob("*.png"):
                    picture.unlink()
                shutil.rmtree(out / "proteus", ignore_errors=True)
                weeks[out.name] = pool.submit(live_week, app, parts, out, options)
    failures = {name: str(week.exception()) for name, week in weeks.items() if week.exception()}
    if trips := [trip for name, week in weeks.items() if name not in failures for trip in week.result()]:
        results = {"days": options.days, "landscape": options.landscape, "failures": failures} | summary(trips)
        (options.out / "week.json").write_text(json.dumps(results, indent=1, ensure_ascii=False))
        print_tables(results)
    if failures:
        sys.exit("\n".join(f"{name} is left out of the figures: {why}" for name, why in failures.items()))


if __name__ == "__main__":
    main()
