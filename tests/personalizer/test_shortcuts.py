"""From a stored history to shortcuts: asked for directly, and on a page."""

import json
import random
import subprocess

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as fuzzing
from hypothesis import strategies as st

from personalizer.core.addresses import page_key
from personalizer.history.records import KeptPlan, Visit, new_uid
from personalizer.history.schema import CROWD
from personalizer.importers.importer import Importer
from personalizer.personalize import personalize
from personalizer.planning.extrinsic_utility import extrinsic_utility, forecast
from personalizer.planning.overrides import Overrides
from personalizer.profile.cache import Profiles
from personalizer.profile.choices import Kind, choose
from personalizer.search.operator import GivenGoal
from personalizer.shortcuts import Adviser
from tests.support.histories import NOW, SITE, add_trail, trail_line
from tests.support.pages import document, read
from tests.support.proxy import COMMAND, environment, proteus
from visitor_models.navigation.models import DEFAULT
from visitor_models.navigation.routes import Route

TRAIL = ["/", "/a", "/b", "/c"]


def question(*paths, visitor="me"):
    return json.dumps({"visitor": visitor, "pages": [SITE + path for path in paths]}).encode()


def asked(store, *paths, visitor="me", model=DEFAULT):
    answer = Adviser(Profiles(store), model, 3, 8).answer(question(*paths, visitor=visitor))
    return [shortcut["url"].removeprefix(SITE) for shortcut in answer["shortcuts"]]


def shown(store, settings, *paths, links=("/a",)):
    """The plan is kept, as the proxy keeps it."""
    profile = Profiles(store).get("me", "site.example")
    html = document("<p>" + "".join(f'<a href="{link}">{link}</a> ' for link in links))
    way = [page_key(SITE + path) for path in paths]
    plan = personalize(read(html, SITE + paths[-1], profile), profile, settings, trail=way, budget_ms=1e6).plan
    store.add([KeptPlan("me", "site.example", NOW, way[-1], SITE + paths[-1], plan.to_json())])
    return [shortcut.url.removeprefix(SITE) for shortcut in plan.of("shortcut")]


@pytest.mark.parametrize("model", [DEFAULT, "markov"])
def test_only_shared_traffic_informs_another_visitor(store, model):
    add_trail(store, TRAIL, 5, visitor="other")
    assert asked(store, "/", model=model) == []
    add_trail(store, ["/", "/x", "/y"], 5, visitor=CROWD)
    assert asked(store, "/", model=model)[0] == asked(store, "/", visitor="stranger", model=model)[0] == "/y"
    assert "/c" not in asked(store, "/", model=model)


def test_a_visitor_named_in_a_shared_file_is_led_by_their_own_trails(store, settings, tmp_path):
    lines = [trail_line([SITE + path for path in TRAIL], visitor=f"guest-{n}") for n in range(50)]
    lines += [trail_line([SITE + path for path in ("/", "/x", "/y")], visitor="ann")] * 5
    (tmp_path / "trails.jsonl").write_text("".join(lines))
    Importer(store, settings, shared=True).run([tmp_path / "trails.jsonl"])
    assert [asked(store, "/", visitor=visitor)[0] for visitor in ("ann", "me")] == ["/y", "/c"]


def test_a_page_shows_the_first_of_the_same_ranking(store, settings):
    chance, links = random.Random(3), ["/a", "/b", "/c"]
    for number in range(12):
        pages = ["/", chance.choice(links), f"/{number % 5}", f"/end/{number}"][: chance.randint(3, 4)]
        add_trail(store, pages, chance.randint(2, 9), visitor=chance.choice(["me", CROWD]))
    assert shown(store, settings, "/", links=links) == asked(store, "/")


@pytest.mark.parametrize("seed", range(12))
def test_shown_says_what_a_page_shows(store, settings, seed):
    chance, links = random.Random(seed), ["/a", "/b", "/c"]
    add_trail(store, ["/", "/a"], chance.choice([1, 10, 80]))
    # No two goals tie, since a page breaks a tie by where their links lie.
    for number, passes in enumerate(chance.sample(range(1, 7), chance.randint(1, 6))):
        add_trail(store, ["/", chance.choice(links), f"/{number}"], passes)
    answer = Adviser(Profiles(store), DEFAULT, 5, 8).answer(question("/"))["shortcuts"]
    said = {shortcut["url"].removeprefix(SITE) for shortcut in answer if shortcut["shown"]}
    assert said == set(shown(store, settings, "/", links=links))


def test_one_pass_is_listed_but_not_shown(store):
    add_trail(store, TRAIL)
    answer = Adviser(Profiles(store), DEFAULT, 3, 8).answer(question("/"))["shortcuts"]
    assert {shortcut["shown"] for shortcut in answer} == {False}


def test_a_page_opened_once_is_shown_to_one_who_retraces_that_trip(store, settings):
    add_trail(store, TRAIL)
    add_trail(store, ["/", "/a"])
    assert shown(store, settings, "/", "/a", links=["/b"]) == ["/c"]


def test_shortcuts_that_were_passed_over_give_up_their_places(store, settings):
    for number, passes in enumerate((14, 13, 12, 11, 10, 9)):
        add_trail(store, ["/", "/a", f"/list/{number}", f"/{number}"], passes)
    first = shown(store, settings, "/")
    second = shown(store, settings, "/", "/a", links=[f"/list/{number}" for number in range(6)])
    assert len({*first, *second}) == 6
    assert set(second) == set(asked(store, "/", "/a"))


def test_neither_a_link_that_acts_nor_a_removed_shortcut_is_suggested(store):
    add_trail(store, [*TRAIL, "/logout"], 5)
    assert asked(store, "/")[0] == "/c"
    choose(store, "me", "site.example", Kind.NO_SHORTCUT, "site.example/c")
    assert asked(store, "/")[0] == "/b"


def test_a_page_is_given_no_shortcut_by_the_trail_in_progress_or_at_a_habits_end(store, settings):
    add_trail(store, TRAIL)
    assert shown(store, settings, *TRAIL) == shown(store, settings, "/", "/a", links=["/b"]) == []
    add_trail(store, TRAIL, 5)
    assert shown(store, settings, *TRAIL) == shown(store, settings, "/c") == []


def test_a_shortcut_in_use_keeps_its_place(store, settings):
    add_trail(store, TRAIL, 5)
    for day in range(1, 200):
        visit = ("me", "site.example", NOW + day * 86_400)
        leap = Visit(*visit, new_uid(), SITE + "/c", "phone", True, SITE + "/", None, [SITE + "/a", SITE + "/b"])
        store.add([Visit(*visit, new_uid(), SITE + "/", "phone"), leap])
    assert shown(store, settings, "/") == ["/c"]


def test_extra_goals_are_destinations_unless_barred(store):
    add_trail(store, TRAIL, 5)
    profile, cart = Profiles(store).get("me", "site.example"), "site.example/cart"
    overrides = Overrides(goals={cart: GivenGoal(SITE + "/cart", "", 0.5, "")}, removed=frozenset({"site.example/c"}))
    ahead = extrinsic_utility(read(document("")), profile, forecast(profile, ["site.example/"]), 8, overrides)
    assert cart in ahead.destinations and "site.example/c" not in ahead.destinations
    assert ahead.routes[ahead.likeliest_route(ahead.destinations.index(cart))] == Route((cart,), 0.5)


urls = st.sampled_from([SITE + path for path in TRAIL]) | st.builds(
    str.__add__, st.sampled_from(["", "http://", SITE, SITE + "/"]), st.text(st.characters(exclude_categories=()))
)
values = st.recursive(st.none() | st.floats() | urls, st.lists, max_leaves=5)
questions = st.fixed_dictionaries({"pages": st.lists(urls) | values}, optional={"visitor": st.just("me") | values})
lines = st.binary() | questions.map(lambda asked: json.dumps(asked).encode())


def test_any_line_gets_an_answer(store):
    add_trail(store, TRAIL, 5)
    adviser = Adviser(Profiles(store), DEFAULT, 3, 8)

    @fuzzing(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(lines)
    def check(line):
        assert {shortcut["url"].removeprefix(SITE) for shortcut in adviser.answer(line)["shortcuts"]} <= set(TRAIL)

    check()


def test_the_command_answers_each_line_at_once_and_learns_meanwhile(home, store):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "shortcuts", "-k", "1"], env=environment(home), **pipes) as command:

        def answer(line):
            command.stdin.write(line + b"\n")
            command.stdin.flush()
            return json.loads(command.stdout.readline())

        assert answer(question("/")) == {"shortcuts": []}
        for bad in (b"", b"\xff{", b'{"pages": "x"}', b'{"pages": ["ftp://x"]}', b"x" * 3_000_000):
            assert answer(bad).keys() == {"shortcuts", "error"}
        add_trail(store, ["/", "/a", "/Caf%C3%A9_menu"], 5, base="http://www.site.example")
        (shortcut,) = answer(question("/index.html"))["shortcuts"]
        assert (shortcut["url"], shortcut["label"]) == ("http://www.site.example/Caf%C3%A9_menu", "Café menu")
        assert 0.5 < shortcut["expected_savings"] <= 1
    assert command.returncode == 0


def test_an_unknown_model_is_refused_with_the_names(home):
    assert "markov-mixture-25" in proteus(home, "shortcuts", "--model", "oracle", check=False, input="").stderr
