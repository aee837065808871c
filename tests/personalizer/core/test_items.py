import random

import pytest

from personalizer.core.items import MOST_ITEMS, items_of, new_items
from tests.support.pages import PROSE, TOPICS, article, document, hub, menu, read


def page(content):
    return document(f"{menu()}<main><h1>Harbour news</h1>{content}</main>")


def news(before, after, urls=("https://site.example/", "https://site.example/")):
    seen = {mark for item in items_of(read(before, urls[0])) for mark in item.marks}
    return [item.opening for item in new_items(items_of(read(after, urls[1])), seen.__contains__)]


def headline(n):
    return f"What the harbour thinks of {TOPICS[n]}"


def front(numbers, address="/news/story-{n}-81234{n}.html", wording=headline, more=""):
    teasers = (f'<div class="teaser"><a href="{address.format(n=n)}">{wording(n)}</a></div>' for n in numbers)
    return page("".join(teasers) + more)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("/news/story-{n}-81234{n}.html", "/world/quite-other-words-81234{n}.html?via=top#comments"),
        ("/news/all-about-the-story-{n}", "https://www.site.example/news/all-about-the-story-{n}/?slot=3"),
        ("/item?id={n}&utm_source=mail", "item?from=home&id={n}"),
        ("/a/{n};jsessionid=1A2B", "/a/{n};jsessionid=3C4D"),
        ("https://site{n}.example/post", "https://site{n}.example/post"),
    ],
)
def test_a_story_is_old_however_it_is_moved_reworded_and_tracked(before, after):
    later = front([4, 9, 1, 3, 2], after, lambda n: f"Update: {headline(n)}")
    assert news(front(range(6), before), later) == [f"Update: {headline(9)}"]


def test_a_story_is_the_same_on_the_site_for_phones():
    urls = "https://www.site.example/", "https://m.site.example/"
    assert news(front(range(5)), front(range(6)), urls) == [headline(5)]


@pytest.mark.parametrize(
    "other",
    [
        '<a href="https://boats.example/sale">The best boats at the best prices</a>',
        '<a href="/news/boats-999999.html"><p>Sponsored</p><p>The best boats at the best prices</p></a>',
        '<a href="/topics/boats">Boats</a> <a href="/people/ann">Ann Lee</a>',
        '<a href="/?sort=comments">Stories with most comments first</a>',
    ],
)
def test_adverts_topics_and_sorting_are_not_news(other):
    assert news(front(range(6)), front(range(7), more=other)) == [headline(6)]


def test_orders_differ_by_their_numbers_alone():
    def orders(last):
        row = '<tr><td><a href="/orders/{0}/">{0}</a><td>£{1}.99<td>8 Jan 2027, 11:{1}'
        return page(f"<table>{''.join(row.format(100_000 + n, 10 + last) for n in range(last, 0, -1))}</table>")

    assert news(orders(5), orders(6)) == ["100006"]


def test_an_article_has_no_items():
    related = "".join(f'<p><a href="/story-{n}">{headline(n)}</a></p>' for n in range(4))
    assert items_of(read(article(after=related))) == []


def test_a_page_that_shares_nothing_with_last_time_has_no_news():
    assert len(items_of(read(hub(1)))) == 6 * len(TOPICS)
    assert news(hub(0), hub(1)) == []


def test_a_huge_list_keeps_both_of_its_ends():
    def rows(numbers):
        return front(numbers, "/story/{n}", "The story with number {}".format)

    assert len(items_of(read(rows(range(1, 900))))) == MOST_ITEMS
    assert news(rows(range(1, 900)), rows(range(901))) == ["The story with number 0", "The story with number 900"]


def comment(text, chance, replies=""):
    when = chance.choice(["2 minutes ago", "an hour ago", "Yesterday", "Jan 8, 2027", "08.01.2027 11:40"])
    return (
        f'<div class="comment"><div class="by">ann · {when}</div><p>{text}</p>'
        f"<div>{chance.randrange(9)} likes</div><div>Reply</div>{replies}</div>"
    )


def test_long_comments_differ_by_a_number_and_not_by_their_dates_or_counters():
    chance = random.Random(0)
    before, after = (page("".join(comment(f"Build {n}. {PROSE}", chance) for n in range(last))) for last in (6, 7))
    assert [opening[:8] for opening in news(before, after)] == ["Build 6."]
