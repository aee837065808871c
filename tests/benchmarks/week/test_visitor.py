"""The visitor's eyes and accounts, on a mock of a site and of a dock whose faults are known."""

from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.benchmarks.week.goals import Goal, Link, Passage, address_of, meaning
from tests.benchmarks.week.visitor import Visitor
from tests.support.browser import PHONE_SCREEN

APP = SimpleNamespace(name="mock", origin="https://site.example", front_page="/", drawn="body", site_words={"mock"})
GOAL = Goal("pie", (Link("Recipes", "/recipes"), Link("Apple pie", "/pie"), Passage("Apple pie")))
HEAD = '<!doctype html><meta name="viewport" content="width=device-width"><body style="margin: 0">'
FAR_LINK = '<div style="height: 1456px"></div><a href="/recipes" style="display: block; height: 44px">Recipes</a>'
DOCK = """<x-dock></x-dock><script>
const root = document.querySelector("x-dock").attachShadow({mode: "open"});
root.innerHTML = `<button data-proteus-ui="handle" style="position: fixed; right: 0; top: 300px">P</button>
  <iframe src="https://proteus.internal/" style="position: fixed; bottom: 0; height: 48px; border: 0" HIDDEN></iframe>`;
root.firstChild.onclick = () => (root.lastChild.hidden = false);
onmessage = ({data}) => (location = data);
</script>"""


def trips(browser, front, offers=(), count=1, goal=GOAL):
    tap = "parent.postMessage(this.href, '*'); return false"
    links = (
        f'<a data-proteus-ui="shortcut" href="{APP.origin}{to}" onclick="{tap}">{label}</a> ' for label, to in offers
    )
    pages = {
        f"{APP.origin}/": front,
        f"{APP.origin}/recipes": '<a href="/pie">Apple pie</a>',
        f"{APP.origin}/recipes?on": '<script>setTimeout(() => location.replace("/pie"), 300)</script>',
        f"{APP.origin}/pie": "<h1>Apple pie</h1><h2>Crust</h2>",
        "https://proteus.internal/": f"""<div data-proteus-ui="sheet" style="height: 40px">{"".join(links)}</div>""",
    }
    with closing(browser.new_context(**PHONE_SCREEN)) as context:
        context.route("**", lambda r: r.fulfill(body=HEAD + pages.get(r.request.url, ""), content_type="text/html"))
        visitor = Visitor(context, APP, is_phone=True)
        return [visitor.seek(goal, [], reads=False) for _ in range(count)]


def test_the_plain_way_costs_its_taps_and_screens(browser):
    [trip] = trips(browser, FAR_LINK)
    assert (trip.taps, round(trip.screens, 2), trip.lost) == (2, 1, "")


def test_an_offer_in_a_frame_is_taken_and_a_control_under_it_is_noticed(browser):
    checkout = '<button style="position: fixed; left: 0; bottom: 0">Checkout</button>'
    [trip] = trips(browser, FAR_LINK + checkout + DOCK.replace("HIDDEN", ""), [("Apple pie", "/pie")])
    assert (trip.effort, trip.covered) == (1, [{"page": "/", "control": "Checkout"}])


def test_offers_are_chosen_by_label_and_a_wrong_one_is_paid_for(browser):
    [trip] = trips(browser, FAR_LINK + DOCK.replace("HIDDEN", ""), [("7", "/pie"), ("Apple pie", "/tart")])
    assert (trip.taps, [tap["led_to"] for tap in trip.wrong_taps]) == (4, ["/tart"])


def test_a_fold_in_the_way_costs_a_tap(browser):
    opens = "this.removeAttribute('data-proteus-fold'); this.style = ''"
    fold = f'<div data-proteus-fold="Menu" style="height: 44px; overflow: hidden" onclick="{opens}">{FAR_LINK}</div>'
    [trip] = trips(browser, fold)
    assert (trip.taps, [opened["label"] for opened in trip.folds_opened]) == (3, ["Menu"])


@pytest.mark.parametrize(("offers", "taps"), [([("Apple pie", "/pie")], [2, 2, 2]), ([], [2, 4, 2])])
def test_the_sheet_is_tried_for_a_costly_habit(browser, offers, taps):
    made = trips(browser, FAR_LINK + DOCK.replace("HIDDEN", "hidden"), offers, count=3)
    assert [trip.taps for trip in made] == taps
    assert bool(made[1].screens) != bool(offers)


def test_latest_is_followed_through_its_list(browser):
    recipes, pie, heading = GOAL.steps
    goal = Goal("newest", (recipes, replace(pie, newest_of=("Recipes",)), heading))
    offers = [("Latest: Letters", "/tart"), ("Latest: Recipes", "/recipes?on")]
    [trip] = trips(browser, FAR_LINK + DOCK.replace("HIDDEN", ""), offers, goal=goal)
    assert (trip.effort, trip.wrong_taps) == (1, [])


def test_a_usual_sections_name_stands_for_its_page(browser):
    goal = Goal("crust", (*GOAL.steps[:2], Passage("Crust", "h2", is_section=True)))
    [trip] = trips(browser, FAR_LINK + DOCK.replace("HIDDEN", ""), [("Crust", "/pie#crust")], goal=goal)
    assert (trip.effort, trip.offers_taken) == (1, ["Crust"])


def test_scrolling_the_sheet_to_a_far_section_is_paid_for(browser):
    link = '<a data-proteus-ui="jump" href="#{0}" style="display: block; height: 50px" onclick="s.hidden = 1">{0}</a>'
    front = f"""<button data-proteus-ui="handle" style="position: fixed" onclick="s.hidden = false">P</button>
        <div id="s" data-proteus-ui="sheet" hidden style="position: fixed; bottom: 0; height: 100px; overflow: auto">
        {"".join(map(link.format, ("Crust", "Filling", "Glaze", "Serving", "Storing")))}</div>
        <div style="height: 4000px"></div><h2 id="Storing" style="height: 800px">Storing</h2>"""
    [trip] = trips(browser, front, goal=Goal("section", (Passage("Storing", "h2", is_section=True),)))
    assert (trip.taps, round(trip.screens, 2), round(trip.landed, 1)) == (2, 0.2, 0)


@pytest.mark.parametrize(
    ("label", "meant"),
    [
        ("Poetry | Mock", "Poetry"),
        ("Poetry (page 2)", "Poetry, page 2"),
        ("Apple p…", "Apple pie"),
        ("PoetryEdit", "Poetry"),
        ("2", None),
        ("Latest: Poetry", None),
    ],
)
def test_a_label_means_the_page_that_it_is_most_like(label, meant):
    steps = [Passage(name) for name in ("Poetry", "Poetry, page 2", "Apple pie")]
    assert [step.text for step in meaning(label, steps, APP.site_words)] == ([meant] if meant else [])


def test_a_route_is_part_of_an_address_and_a_place_is_not():
    urls = ("/a?b=1#part", "/#/guide?id=part", "/#/")
    assert [address_of(APP.origin + url) for url in urls] == ["/a?b=1", "/#/guide", "/"]
