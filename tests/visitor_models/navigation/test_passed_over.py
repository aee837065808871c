"""Shortcuts that were shown earlier on a trail and not taken."""

from collections import Counter

import pytest

from visitor_models.navigation.choice import choose, shown
from visitor_models.navigation.habits import Habits
from visitor_models.navigation.passed_over import PAGES_BACK, discounted, passed_over
from visitor_models.navigation.routes import SOMEWHERE, Route
from visitor_models.navigation.trails import Trail


def test_the_rows_that_count_are_those_of_the_earlier_pages_that_were_opened():
    rows = {"/": "bx", "a": "y", "b": "z", "c": "w"}
    assert passed_over("/abc", lambda way, _: rows[way[-1]]) == set("bxz")


def test_only_the_latest_pages_of_a_long_trail_are_looked_at():
    assert len(passed_over([*map(str, range(200))], lambda way, _: [f"from {way[-1]}"])) == PAGES_BACK


def test_a_guess_that_was_passed_over_gives_way_and_each_link_keeps_its_chance():
    routes = [Route(("a", "x"), 0.3), Route(("b", "y"), 0.2), Route((SOMEWHERE, "z"), 0.1), Route(("a",), 0.1)]
    after, links = discounted(routes, frozenset("xz")), Counter()
    assert [offer.page for offer in choose(after, 3, 8, bool)] == ["y", "x", "z"]
    for pages, chance in after:
        links[pages[0]] += chance
    assert (links["a"], links["b"]) == pytest.approx((0.4, 0.2))


@pytest.mark.parametrize("passes", [5, 50])
def test_a_habit_is_offered_all_the_way_to_one_who_walks_past_it(passes):
    pages = "/abcdefgh"
    model = Habits(Trail([*pages], 0.0) for _ in range(passes))

    def row_on(way, passed):
        return shown(choose(discounted(model.forecast(way), passed), 3, 8, bool))

    for at in range(1, len(pages) - 1):
        assert row_on(pages[:at], passed_over(pages[:at], row_on))[0] == "h"
