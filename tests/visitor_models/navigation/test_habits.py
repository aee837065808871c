"""The default model."""

import json
import random

import pytest

from visitor_models.fading import DAY
from visitor_models.navigation.choice import choose, shown
from visitor_models.navigation.habits import Habits
from visitor_models.navigation.index import folders_of
from visitor_models.navigation.network import WEIGHTS
from visitor_models.navigation.ranker import FEATURES
from visitor_models.navigation.routes import SOMEWHERE, Route
from visitor_models.navigation.trails import Trail, TrailBuilder


def habits(*trails):
    return Habits(Trail(list(pages), 0.0) for pages in trails)


def best(routes, count=1):
    return "".join(offer.page for offer in choose(routes, count, 8, bool))


def link_chance(routes, page):
    return sum(route.probability for route in routes if route.pages[0] == page)


def test_the_weights_were_fitted_to_these_features():
    assert json.loads(WEIGHTS.read_bytes())["features"] == list(FEATURES)


@pytest.mark.parametrize("passes", [5, 20, 500])
@pytest.mark.parametrize("length", range(3, 10))
def test_a_sure_trail_is_cut_short_to_its_end_from_every_page(length, passes):
    pages = "/abcdefgh"[:length]
    model = habits(*[pages] * passes)
    assert {best(model.forecast(pages[:at])) for at in range(1, length - 1)} == {pages[-1]}


def test_shortcuts_are_chosen_as_a_set():
    routes = [Route(tuple("abc"), 0.6), Route(tuple("xy"), 0.3)]
    assert best(routes, 2) == "cy"
    assert best(routes, 9) == "cyb" and choose(routes, 9, 8, bool)[-1].savings == 0
    assert best(habits(*["/abc", "/abc", "/xy"] * 10).forecast("/"), 2) == "cy"


def test_a_habits_goal_comes_before_a_page_on_its_way_that_strays_also_pass():
    ways = [["/", f"first {n}", f"middle {n}", f"goal {n}"] for n in range(6)]
    strays = [way[:3] for way in ways[:3]]
    offers = choose(habits(*ways * 5, *strays).forecast(["/"]), 3, 8, bool)
    assert [offer.page.split()[0] for offer in offers] == ["goal"] * 3


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5, 0.7, 0.9])
def test_link_probabilities_are_near_the_true_ones(share):
    trails = ["/ab"] * round(50 * share) + ["/xy"] * round(50 * (1 - share))
    assert link_chance(habits(*trails).forecast("/"), "a") == pytest.approx(share, abs=0.12)


def test_rival_goals_share_one_chance_between_them():
    trails = [f"/a{goal}" for goal in range(5) for _ in range(3 + 2 * goal)]
    random.Random(0).shuffle(trails)
    chances = {route.pages[-1]: route.probability for route in habits(*trails).forecast("/") if route.pages[0] == "a"}
    assert [chances[str(goal)] for goal in (2, 3, 4)] == pytest.approx([7 / 35, 9 / 35, 11 / 35], abs=0.05)


def test_a_link_is_not_likely_after_one_pass_nor_where_most_trails_end():
    assert link_chance(habits("/ab").forecast("/"), "a") < 0.6 < link_chance(habits(*["/ab"] * 5).forecast("/"), "a")
    assert link_chance(habits(*["/a"] * 30, *["/ab"] * 3).forecast("/a"), "b") < 0.2


def test_a_usual_goal_is_expected_from_a_page_never_seen_by_a_way_unknown():
    routes = habits(*[[f"story {n}", f"more {n}", "inbox"] for n in range(20)]).forecast(["new story"])
    assert routes[0].pages == (SOMEWHERE, "inbox")


def test_a_chain_joins_steps_that_no_one_trail_has_walked():
    others = [[f"story {n}", f"more {n}", f"end {n}"] for n in range(60)]
    offers = choose(habits(*["/a", "pab", "rbc"] * 3, *others).forecast("/"), 3, 8, bool)
    assert offers[0].page == "b" and "c" in [offer.page for offer in offers]


def test_a_page_never_seen_is_judged_by_its_folder():
    model = habits(*[[f"s/{part}/{n}", f"s/{part}/more-{n}", f"s/{part}/end"] for n in range(20) for part in "abcd"])
    assert [best(model.forecast([f"s/{part}/new/page"])) for part in "ab"] == ["s/a/end", "s/b/end"]


def test_folders_run_from_the_host_down_and_a_path_holds_its_queries():
    assert folders_of("s/a/b/page") == folders_of("s/a/b/") == folders_of("s/a/b?c=/d") == ["s", "s/a", "s/a/b"]
    deep = "s" + "/a" * 50
    assert best(habits(*[["s/", deep, deep + "/b"]] * 5).forecast(["s/"])) == deep + "/b"


def test_the_crowd_leads_until_the_visitor_has_a_habit():
    crowd = habits(*["/ab", "/ab", "/cd"] * 100)
    assert best(habits().forecast("/", crowd)) == best(habits("/xy").forecast("/", crowd)) == "b"
    assert best(habits(*["/xy"] * 5).forecast("/", crowd), 2) == "yb"
    assert best(habits(*["pqr"] * 5).forecast("p", crowd)) == "r"


def test_a_popular_page_is_expected_although_no_recent_trail_has_it():
    news = [[f"story {n}", f"more {n}", f"end {n}"] for n in range(90)]
    model = habits(*[[f"old {n}", f"older {n}", "inbox"] for n in range(30)], *news)
    assert best(model.forecast(["new story"])) == "inbox"


def test_a_visitors_own_trails_in_a_crowd_count_for_more_as_they_arrive():
    crowd = habits(*["/ab"] * 100)
    for _ in range(5):
        crowd.add(Trail(list("/xy"), 0.0, walker=7))
        habits().forecast("/", crowd, 7)
    assert [best(habits().forecast("/", crowd, walker)) for walker in (7, 8, None)] == ["y", "b", "b"]


def test_trails_that_grow_side_by_side_count_as_if_added_whole():
    chance = random.Random(2)
    builders, growing, trails = [TrailBuilder() for _ in range(3)], Habits(), {}
    for time in range(0, 40_000, 100):
        trail = chance.choice(builders).view(chance.choice("abcdefgh"), time)
        growing.add(trail)
        trails[trail] = trails.pop(trail, None)
    whole = Habits(trails)
    assert sorted(trail.pages for trail in growing.trails) == sorted(trail.pages for trail in trails)
    for page in "abcdefgh":
        assert growing.visits(page) == whole.visits(page)
        assert link_chance(growing.forecast("a"), page) == pytest.approx(link_chance(whole.forecast("a"), page), 1e-3)


def test_centuries_between_trails_overflow_nothing():
    model = Habits(Trail(list(pages), days * DAY) for pages, days in [("/ab", 0), ("/xy", 99_000), ("/ab", 1)] * 3)
    assert best(model.forecast("/")) == "y"


@pytest.mark.parametrize("days", [3, 6, 20])
def test_the_stories_of_past_days_do_not_add_up_to_a_row(days):
    model = Habits(Trail(["/", "news", f"story {day}"], day * DAY) for day in range(days))
    assert shown(choose(model.forecast("/"), 3, 8, bool)) == []


def test_a_stray_trip_takes_no_place_beside_a_habit():
    assert shown(choose(habits(*["/abc"] * 5, "/xy").forecast("/"), 3, 8, bool)) == ["c"]
