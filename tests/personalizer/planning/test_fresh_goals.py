"""The newest item, what is new and going on reading, from page views to the dock's offers and their landings."""

import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from personalizer.core.addresses import page_key
from personalizer.core.dock_sheet import Deed
from personalizer.core.errors import UneditableError
from personalizer.core.headers import Answer
from personalizer.core.page_view import Client, PageView
from personalizer.dock import Dock
from personalizer.history import schema
from personalizer.history.records import new_uid
from personalizer.page.places import link_at, places_of
from personalizer.planning.sheet_lists import sections
from personalizer.profile import choices
from personalizer.profile.stops import OFFERED_SECONDS, Stopped, stops_of
from personalizer.serve import Browsing
from personalizer.your_data.expiry import expire
from personalizer.your_data.export import export_lines
from personalizer.your_data.forgetting import Scope, erase_scope
from proxy_addons.browser import scripts
from tests.support.histories import SITE
from tests.support.pages import PROSE, article, document, hub, long_read, puzzles, read, script_data
from visitor_models.fading import DAY

DESKTOP, PHONE = Client("me", "desktop", False), Client("me", "phone", True)
TABLES = (schema.links_taken, schema.editions, schema.stops)


class Household:
    def __init__(self, browsing):
        self.browsing, self.store = browsing, browsing.store

    def open(self, path, html, client=PHONE, came_from=None, counts=True):
        """Returns what the page's script is told."""
        view = PageView(
            client, SITE + path, time.time(), new_uid(), came_from and SITE + came_from, counts, answer=Answer()
        )
        self.served = script_data(self.browsing.serve(view, html.encode(), "utf-8", []).body)
        self.browsing.settle()
        return self.served

    @property
    def dock(self):
        return Dock(self.browsing, PHONE, self.served["ticket"], self.served["url"])

    def offers(self, path="/", html=None):
        self.open(path, html or article("Home", ["/puzzles"]))
        return [offer.label for offer in self.dock.offers()]

    def solve(self, numbers, title="Crossword {}", page=puzzles, path="/puzzles/{}"):
        """One a day, from that day's list."""
        for day, number in enumerate(numbers):
            self.open("/", article("Home", ["/puzzles"]), DESKTOP)
            self.open("/puzzles", page(day), DESKTOP, "/")
            self.open(path.format(number), article(title.format(number)), DESKTOP, "/puzzles")

    def tap_latest(self):
        self.offers()
        (latest,) = [offer for offer in self.dock.offers() if offer.label.startswith("Latest")]
        assert self.dock.take(latest.label, latest.href) is None

    def stop(self, ago=0, phone=False, paragraph=(7, 0, 0.4)):
        self.open("/read", long_read(), DESKTOP)
        url = SITE + "/read"
        self.store.add([Stopped("me", "site.example", time.time() - ago, page_key(url), url, phone, paragraph)])

    def stored(self):
        with self.store.reading() as connection:
            return [[*connection.execute(table.select())] for table in TABLES]


@pytest.fixture
def household(store, settings):
    with closing(Browsing(store, settings, scripts())) as browsing:
        browsing.writer.put = lambda record: store.add([record() if callable(record) else record])
        yield Household(browsing)


@pytest.mark.parametrize("newest_first", [True, False])
def test_the_newest_is_found_at_either_end_and_yesterdays_is_not_offered(household, newest_first):
    household.solve(range(100, 106), page=lambda day: puzzles(day, newest_first=newest_first))
    offers = household.offers()
    assert offers[0] == "Latest crossword" and not any(offer.startswith("Crossword") for offer in offers)
    household.tap_latest()
    assert household.open("/puzzles", puzzles(6, newest_first=newest_first))["landing"] == {
        "follow": SITE + "/puzzles/106"
    }


@pytest.mark.parametrize("looks", [1, 3])
def test_an_old_item_is_a_habit_of_its_own_only_once_it_is_opened_again_and_again(household, looks):
    household.solve(range(100, 106))
    for _ in range(looks):
        household.open("/", article("Home", ["/puzzles"]), DESKTOP)
        household.open("/puzzles", puzzles(5), DESKTOP, "/")
        household.open("/puzzles/102", article("Crossword 102"), DESKTOP, "/puzzles")
    assert ("Crossword 102" in household.offers()) == (looks > 1)


def test_items_with_no_name_in_common_are_named_after_their_list(household):
    household.solve(range(100, 104), page=lambda day: puzzles(day).replace("Crossword ", ""), title="{} ways to sail")
    assert household.offers()[0] == "Latest: Puzzles"


@pytest.mark.parametrize("numbers", [[100] * 6, [100, 98, 96, 103, 99, 101]], ids=["one page", "any place"])
def test_without_a_habit_of_place_nothing_is_called_latest(household, numbers):
    household.solve(numbers)
    assert not any("Latest" in offer for offer in household.offers())


def test_only_a_tap_lands_once_on_the_device_that_made_it(household):
    household.solve(range(100, 106))
    household.offers()
    assert "landing" not in household.open("/puzzles", puzzles(6))
    household.tap_latest()
    assert "landing" not in household.open("/puzzles", puzzles(6), DESKTOP)
    assert "landing" not in household.open("/puzzles", puzzles(6), counts=False)
    assert "landing" in household.open("/puzzles", puzzles(6))
    assert "landing" not in household.open("/puzzles", puzzles(6))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Crossword 106 by the harbour", "Delete"),
        ("/puzzles/106", "/puzzles/logout"),
        ("/puzzles/106", "https://other.example/puzzles/106"),
    ],
)
def test_a_link_that_acts_or_is_unlike_the_others_is_stopped_at(household, old, new):
    household.solve(range(100, 106))
    household.tap_latest()
    assert [*household.open("/puzzles", puzzles(6).replace(old, new))["landing"]] == ["items"]


@given(st.integers(0, 9), st.integers(0, 9), st.integers(0, 11), st.integers(0, 5))
def test_a_place_holds_from_one_edition_to_another(before, after, topic, rank):
    old, new = read(hub(before)), read(hub(after))
    block = [block for block in old.blocks if block.links and not block.clutter][topic]
    for place in places_of(old, block, block.links[rank]) or [None]:
        assert link_at(new, place)[1].href == block.links[rank].href.replace(f"/{before}-", f"/{after}-")


def test_what_is_new_is_counted_since_the_last_visit_on_any_device(household):
    assert household.offers("/puzzles", puzzles(0)) == []
    household.open("/puzzles", puzzles(1), DESKTOP)
    assert household.offers("/puzzles", puzzles(4)) == ["3 new"]
    assert household.offers("/puzzles", puzzles(4).replace("solvers", "more solvers")) == []
    assert household.offers("/puzzles", document("<h1>Closed</h1>")) == []
    assert household.offers("/puzzles", puzzles(5)) == ["1 new"]
    household.dock.choose(Deed.NO_SHORTCUT, "new", True)
    assert household.offers("/puzzles", puzzles(6)) == []


@pytest.mark.parametrize(
    ("stop", "is_offered", "is_listed"),
    [
        ({}, True, True),
        ({"phone": True}, False, True),
        ({"paragraph": None}, False, False),
        ({"ago": OFFERED_SECONDS}, False, False),
    ],
)
def test_a_desktops_stop_is_offered_until_it_is_finished_or_old(household, stop, is_offered, is_listed):
    household.stop(**stop)
    assert household.offers() == ["Continue: A long read"] * is_offered
    assert ("Continue" in household.offers("/read", long_read())) == is_offered
    assert len(stops_of(household.store, "me", time.time())) == is_listed


def test_all_of_it_is_exported_forgotten_and_expires(household, settings):
    household.solve(range(100, 104))
    household.stop()
    exported = "".join(export_lines(household.store))
    assert all(f'"table": "{table.name}"' in exported for table in TABLES)
    erase_scope(household.store, settings, Scope("me", "site.example", page="site.example/puzzles/101"))
    assert "/101" not in str(household.stored())
    erase_scope(household.store, settings, Scope("me", "site.example", page="site.example/puzzles"))
    assert "puzzles" not in str(household.stored())
    for days in range(0, 2 * settings.history_days, 100):
        expire(household.store, settings, time.time() + days * DAY)
    assert household.stored() == [[], [], []]


def test_nothing_is_kept_during_a_pause(household):
    choices.pause(household.store, "me", 60)
    for path, html in (("/puzzles", puzzles(0)), ("/puzzles/100", article())):
        with pytest.raises(UneditableError, match="paused"):
            household.open(path, html, DESKTOP, "/puzzles")
    assert household.stored() == [[], [], []]


def test_the_sheet_lists_the_parts_of_a_long_section_and_nothing_for_a_short_page():
    def part(level, name, paragraphs):
        return f"<h{level}>{name}</h{level}>{f'<p>{PROSE * 3}</p>' * paragraphs}"

    parts = [(2, "Tides", 1), (3, "Neaps", 12), (3, "Springs", 12), (2, "Winds", 1), (3, "Gales", 1), (2, "Fog", 2)]
    long = read(document(f"<main><h1>The sea</h1>{''.join(part(*one) for one in parts)}</main>"))
    assert [jump.label for jump in sections(long)] == ["Tides", "Neaps", "Springs", "Winds", "Fog"]
    assert sections(read(document("<h1>The sea</h1>" + "".join(part(*one) for one in parts[3:] * 2)))) == []


def test_a_list_that_is_only_passed_through_leaves_its_place_to_its_newest_item(household):
    household.solve(range(100, 106))
    far_down = article("Home", after=f'{f"<p>{PROSE * 9}</p>" * 4}<a href="/puzzles">Puzzles</a>')
    assert household.offers("/", far_down) == ["Latest crossword"]
