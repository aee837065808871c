"""How well new stories are told from old on news front pages a day apart.

The right answers come from the publishers, not from our rules. A story is a link outside menus and footers to an
article of the paper, which each site marks in its addresses in its own way (`_ARTICLES`). It is new if the earlier
edition had no link at all to that article. Proteus is right about a story if it calls any link to it new, once.
Adverts, job offers, shop pages and topic pages are no stories, so calling one new counts against precision.

The rules were chosen on three sites. The other three are scored apart.

With --pages labelled, each thread is compared with itself less its last post, which is found by the class names of
the forum's software (`_POSTS`). That post alone should be new. The rules were chosen on the odd-numbered pages.
"""

import re
import statistics
import time
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from itertools import combinations
from pathlib import Path
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from personalizer.core.errors import UneditableError
from personalizer.core.items import items_of, new_items
from personalizer.page.reader import read_page
from personalizer.page.source import Source
from tests.benchmarks.data import archive, arguments, described_pages

# The group is the publisher's own name for the article.
_ARTICLES = {
    "fr.de": r"//www\.fr\.de/(?!index-)[^?#]*-(\d{8})\.html",
    "heise.de": r"//www\.heise\.de/(?!preisvergleich|download)[^?#]*-(\d{6,8})\.html",
    "t-online.de": r"//www\.t-online\.de/[^?#]*/id_(\d+)/",
    "spiegel.de": r"//www\.spiegel\.de/[^?#]*-(?:a|fotostrecke)-([0-9a-f-]{36}|\d+(?=\.html))",
    "web.de": r"//web\.de/magazine/[^?#]*-(\d{8})\b",
    "zeit.de": r"//www\.zeit\.de/(?:[^?#]*/)?(\d{4}[-/]\d\d/(?:\d\d/)?(?!index)[^/?#]+)",
}
_POSTS = (
    "article.message, article[id^=elComment], .blockpost, li.postcontainer, table[id^=post], .windowbg[id^=msg], "
    "div.answer, .thing.comment, li.comment, li[component=post]"
)
_CHOSEN_ON = "fr.de", "heise.de", "t-online.de"


def front_page(site):
    return f"https://{site}/" if site == "web.de" else f"https://www.{site}/"


def article_of(site, href):
    found = re.search(_ARTICLES[site], urljoin(front_page(site), href.strip()))
    return found and found[1]


class Edition:
    def __init__(self, site, body):
        links = BeautifulSoup(body, "html.parser").select("body a[href]")
        self.linked = {article_of(site, link["href"]) for link in links} - {None}
        shown = (link for link in links if not link.css.closest("nav, footer:not(article *), noscript, template"))
        self.stories = {article_of(site, link["href"]) for link in shown} - {None}
        outline = read_page(Source(body, "utf-8"), front_page(site)).outline
        start = time.process_time()
        self.items = items_of(outline)
        self.seconds = time.process_time() - start


def score(site, earlier, later, verbose):
    missed, counts = later.stories - earlier.linked, Counter()
    seen = {mark for item in earlier.items for mark in item.marks}
    for item in new_items(later.items, seen.__contains__):
        article = article_of(site, item.href)
        verdict = "right" if article in missed else "old" if article else "no story"
        missed.discard(article)
        counts[verdict] += 1
        if verbose and verdict != "right":
            print(f"  {verdict}: {item.href[-110:]} {item.opening!r}")
    if verbose and missed:
        print("  missed:", *sorted(missed))
    return counts + Counter(missed=len(missed))


def report(name, counts):
    right, old, other, missed = (counts[key] for key in ("right", "old", "no story", "missed"))
    print(
        f"{name:<12} precision {right / max(right + old + other, 1):6.1%}, recall {right / max(right + missed, 1):6.1%}"
        f"  ({right} right, {old} old or counted twice, {other} no story, {missed} missed)"
    )


def items_in(html, url):
    return items_of(read_page(Source(html.encode(), "utf-8"), url).outline)


def last_post_is_new(body, url):
    """None for a page with fewer than three posts."""
    soup = BeautifulSoup(body, "html.parser")
    posts = [post for post in soup.select(_POSTS) if post.text.strip() and not post.css.closest("noscript, template")]
    if len(posts) < 3:
        return None
    later = items_in(str(soup), url)
    text = "".join(posts[-1].extract().text.split())
    seen = {mark for item in items_in(str(soup), url) for mark in item.marks}
    new = new_items(later, seen.__contains__)
    if not new:
        return "nothing new"
    return "right" if len(new) == 1 and "".join(new[0].opening.split()) in text else "wrong"


def labelled_pages(options):
    threads, lists = defaultdict(Counter), defaultdict(Counter)
    for name, body, about in described_pages(options.data, "labelled"):
        html = body.decode()
        try:
            outline = read_page(Source(body, "utf-8"), about["url"]).outline
        except UneditableError:
            continue
        # The rest are drawn by script, and come to Proteus only as snapshots.
        if len(outline.blocks[0].text) >= 400:
            lists[about["type"]][bool(items_of(outline))] += 1
            if verdict := last_post_is_new(html, about["url"]):
                threads["Chosen on" if int(name) % 2 else "Held out"][verdict] += 1
                if options.verbose and verdict != "right":
                    print(f"  {verdict}: {name} {about['url']}")
    for kind, counts in lists.items():
        print(f"{kind:<14} {counts[True]} of {counts.total()} pages have items")
    for name, counts in threads.items():
        print(f"{name:<14} {counts.total()} threads:", ", ".join(f"{n} {word}" for word, n in counts.most_common()))


def front_pages(options):
    sites, totals, seconds = defaultdict(dict), defaultdict(Counter), []
    for path, body in archive(options.data, "frontpages").items():
        sites[Path(path).parent.name][datetime.strptime(Path(path).stem, "%Y-%m-%dT%H%M")] = body
    for site in options.sites.split(","):
        times = combinations(sites[site], 2)
        pairs = [(then, now) for then, now in times if timedelta(hours=15) <= now - then <= timedelta(hours=48)]
        editions = {when: Edition(site, sites[site][when]) for when in {when for pair in pairs for when in pair}}
        seconds += [edition.seconds for edition in editions.values()]
        counts = sum((score(site, editions[then], editions[now], options.verbose) for then, now in pairs), Counter())
        report(site, counts)
        totals["Chosen on" if site in _CHOSEN_ON else "Held out"] += counts
    for name, counts in totals.items():
        report(name, counts)
    print(f"Finding a page's items takes {1000 * statistics.median(seconds):.1f} ms of processor time at the median.")


def main():
    options = arguments(__doc__, pages="frontpages", sites=",".join(_ARTICLES), verbose=0)
    (labelled_pages if options.pages == "labelled" else front_pages)(options)


if __name__ == "__main__":
    main()
