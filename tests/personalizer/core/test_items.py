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


@pytest.mark.parametrize("seed", range(20))
def test_only_added_comments_are_new(seed):
    chance = random.Random(seed)
    texts = [f"Tried build {400 + n}{chance.choice(['', '.', f'. {PROSE}'])}" for n in range(chance.randrange(3, 60))]
    kept, order = chance.randrange(2, len(texts)), chance.choice([1, -1])
    before, after = (page("".join(comment(text, chance) for text in some[::order])) for some in (texts[:kept], texts))
    assert news(before, after) == [text[:60].strip() for text in texts[kept:]][::order]


def test_replies_quotations_and_repeated_words_are_comments_of_their_own():
    chance = random.Random(0)
    first, rest = "The ferry is late again, and nobody says why.", comment("+1", chance)
    reply = comment(f"<blockquote>{first}</blockquote>It is the fog.", chance)
    after = comment(first, chance, f"<div>{reply}</div>") + rest * 2
    assert news(page(comment(first, chance) + rest), page(after)) == ["It is the fog.", "+1"]


def test_a_comment_is_the_same_in_other_markup():
    texts = [f"What the whole harbour thinks of {topic}, and why." for topic in TOPICS]
    desktop = "".join(f"<tr><td><p>ann</p><p>Posts: 12</p><td><p>Jan 8, 2027</p><p>{text}</p>" for text in texts[:-1])
    phone = "".join(f"<li><time>8h</time><div>{text}</div>" for text in texts)
    assert news(page(f"<table>{desktop}</table>"), page(f"<ul>{phone}</ul>")) == texts[-1:]


def test_a_rewritten_comment_is_known_by_its_id():
    def thread(*texts):
        return page("".join(f'<article id="post-{7000 + n}"><p>{text}</p></article>' for n, text in enumerate(texts)))

    assert news(thread("Is it open?", "No, it is shut."), thread("Is it open today?", "It is now.", "Thanks!")) == [
        "Thanks!"
    ]


def test_a_changelog_has_versions_and_a_manual_has_only_sections():
    def versions(numbers, note=""):
        return page("".join(f"<h2>Version 2.{n}{note}</h2><p>{PROSE}</p>" for n in numbers))

    assert news(versions([10, 9, 8], " (beta)"), versions([11, 10, 9, 8])) == ["Version 2.11"]
    assert items_of(read(page("".join(f"<h2>2.{n} {TOPICS[n]}</h2><p>{PROSE}</p>" for n in range(4))))) == []


def test_a_link_around_several_blocks_is_kept():
    outline = read(page(f'<a href="/lead">{f"<div>{PROSE * 4}</div>" * 4}</a>'))
    assert [link.href for link in outline.links(outline.blocks[0])].count("/lead") == 1


def test_a_comment_may_be_signed_at_the_end_of_its_line():
    def talk(count):
        signature = '<a href="/user/ash">Ash</a> 09:15, 4 January 2027 (UTC)'
        return page(f"<ul>{''.join(f'<li>On {topic}: {PROSE}{signature}</li>' for topic in TOPICS[:count])}</ul>")

    assert [opening[:10] for opening in news(talk(3), talk(4))] == ["On Travel:"]
