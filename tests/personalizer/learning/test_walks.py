"""One device whose pages go to two workers, as behind a balancer or across a restart."""

from contextlib import closing
from itertools import count

import pytest
import sqlalchemy as sa

from personalizer.core.headers import Answer
from personalizer.core.page_view import Client, PageView
from personalizer.history import schema
from personalizer.history.records import new_uid
from personalizer.serve import Browsing
from proxy_addons.browser import scripts
from tests.support.histories import NOW, SITE
from tests.support.origin import eventually


@pytest.fixture
def workers(store, settings):
    with closing(Browsing(store, settings, scripts())) as one, closing(Browsing(store, settings, scripts())) as other:
        yield one, other


def views(*paths):
    client, times = Client("me", "phone", True), count(NOW, 5)
    return [PageView(client, SITE + path, next(times), new_uid(), answer=Answer()) for path in paths]


def visit(worker, view):
    worker.count(view)
    query = sa.select(schema.visits.c.url).filter_by(uid=view.uid)
    with worker.store.reading() as connection:
        eventually(lambda: connection.scalar(query))


def arrival(worker, view):
    return worker.recorder.walks.arrive(view, worker.profiles.get("me", "site.example"))


def test_a_return_is_a_visit_though_this_worker_saw_nothing_in_between(workers):
    one, other = workers
    first, between, again = views("/news", "/story", "/news")
    visit(one, first)
    visit(other, between)
    assert arrival(one, again).counts


def test_a_trail_goes_on_and_a_reload_is_none_at_the_other_worker(workers):
    one, other = workers
    first, reload, second = views("/news", "/news", "/story")
    visit(one, first)
    assert not arrival(other, reload).counts
    assert arrival(other, second).way == ("site.example/news", "site.example/story")
