"""Home and Health: what Proteus has saved, where the visitor will likely go, and what became of pages."""

from collections import Counter
from datetime import date

from flask import Blueprint, Response

from personalizer.core.addresses import site_of
from personalizer.dashboard_data.likely_pages import likely_pages
from personalizer.dashboard_data.savings import daily_savings
from personalizer.dashboard_data.site_lists import named, sites
from personalizer.profile.stops import stops_of
from proxy_addons.web.calls import call, field
from proxy_addons.web.dashboard.answers import page
from proxy_addons.web.dashboard.drawing import bars
from proxy_addons.workers.dock_jobs import IssueLanding

blueprint = Blueprint("overview", __name__)


_LIKELY_PAGES = 6
_PAGES_A_SITE = 3
_WAIT_SECONDS = 5


@blueprint.get("/")
def show() -> Response:
    store, visitor = call.store, call.visitor
    days = daily_savings(store, visitor, date.fromtimestamp(call.now))
    likely = named(store, visitor, _varied(likely_pages(store, visitor, 10 * _LIKELY_PAGES)))
    has_saved = any(day.taps or day.screens for day in days)
    is_new = not (has_saved or likely or sites(store, visitor, 1))
    stops = stops_of(store, visitor, call.now)[:_LIKELY_PAGES]
    unfinished = zip(named(store, visitor, [stop.url for stop in stops]), stops, strict=True)
    lists = {"likely": likely, "unfinished": [*unfinished]}
    return page("home.html", days=days, bars=bars, has_saved=has_saved, is_new=is_new, **lists)


@blueprint.get("/continue")
def go_on() -> Response:
    """Like any address with a query, this answers only a link of the dashboard's own."""
    stop = next((stop for stop in stops_of(call.store, call.visitor, call.now) if stop.url == field("url")), None)
    if stop is None:
        return show()
    call.ask(IssueLanding(call.client, stop.url, stop.paragraph), stop.url, _WAIT_SECONDS)
    return Response(status=303, headers={"location": stop.url})


def _varied(urls: list[str]) -> list[str]:
    """Or else the steps of one daily trail would fill the list."""
    taken: Counter[str] = Counter()
    kept = []
    for url in urls:
        taken[site_of(url)] += 1
        if taken[site_of(url)] <= _PAGES_A_SITE:
            kept.append(url)
    return kept[:_LIKELY_PAGES]


@blueprint.get("/status")
def health() -> Response:
    health = call.services.health
    # Copied in one step each, since the event loop goes on counting.
    times, passed = sorted(health.added_seconds.copy()), dict(health.passed)
    return page(
        "health.html",
        faults=sorted(set(health.faults.copy().values())),
        personalized=health.personalized,
        observed=health.observed,
        streamed=health.streamed,
        passed=sorted(passed.items(), key=lambda entry: -entry[1]),
        failed=health.failed.copy().most_common(),
        timed=len(times),
        added_ms=[times[int(len(times) * share)] * 1000 for share in (0.5, 0.95)] if times else None,
    )
