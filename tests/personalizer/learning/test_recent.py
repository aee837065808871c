import pickle

from personalizer.core.page_view import Client
from personalizer.core.plan import Plan
from personalizer.learning import recent
from personalizer.learning.recent import RecentPages, Shown
from tests.support.pages import hub, read

CLIENT = Client("me", "phone", True)


def test_the_page_that_was_used_least_lately_is_let_go(monkeypatch):
    monkeypatch.setattr(recent, "MOST_BYTES", 200_000)
    outlines, kept = [read(hub(), f"https://site.example/{number}") for number in range(20)], RecentPages()
    for number, outline in enumerate(outlines):
        kept.put(CLIENT, Shown(outline, Plan(), number))
        assert kept.get(CLIENT, outlines[0].url).outline is outlines[0]
    assert kept.get(CLIENT, outlines[1].url) is None
    assert kept.of_view("me", 19).outline is outlines[19]


def test_a_page_that_is_kept_does_not_keep_its_parse():
    outline = read(hub())
    assert b"personalizer.page" in pickle.dumps(outline)
    RecentPages().put(CLIENT, Shown(outline, Plan(), 1))
    assert b"personalizer.page" not in pickle.dumps(outline)
