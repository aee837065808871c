"""Small pages, and ways to read what Proteus made of them."""

import json
from urllib.parse import urlencode

from bs4 import BeautifulSoup

from personalizer.personalize import open_page
from personalizer.profile.profile import Profile
from tests.support.proxy import GOT_BY

VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">'
PROSE = (
    "The tide comes in twice a day, and twice a day the harbour fills, lifts its boats, and empties again. "
    "Those who live beside it set their clocks by the water more than by the sun. "
)
TOPICS = ("Politics Business Science Travel Music Cinema Health Motoring Gardening Chess Cooking Weather").split()


def menu(count=12, attributes=""):
    items = "".join(f'<li><a href="/menu/{n}">Menu entry {n}</a></li>' for n in range(count))
    return f'<nav id="menu" {attributes}><ul>{items}</ul></nav>'


def document(body, title="A page", head=VIEWPORT):
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>{head}</head>'
        f"<body>{body}</body></html>"
    )


def article(title="Tides", links=(), before=None, head=VIEWPORT, after=""):
    """A tall menu over some prose and some links."""
    anchors = "".join(f'<p><a href="{href}">Go to {href}</a></p>' for href in links)
    main = f"<main><h1>{title}</h1>{anchors}{f'<p>{PROSE * 2}</p>' * 5}</main>"
    return document((menu() if before is None else before) + main + after, f"{title} | The Site", head)


def section(topic, edition=0, wrapper='<section class="topic">{}</section>'):
    teasers = "".join(
        f'<li><a href="/{topic.lower()}/{edition}-{n}">A headline about {topic.lower()}, {"abcdefghij"[edition]}{n}</a>'
        "<br>With a line or so that says what the story is about.</li>"
        for n in range(6)
    )
    return wrapper.format(f"<h2>{topic}</h2><ul>{teasers}</ul>")


def hub(edition=0, topics=TOPICS, **options):
    """A long front page. Each edition has other headlines."""
    return document(
        f"{menu()}<main><h1>Front page</h1>{''.join(section(t, edition, **options) for t in topics)}</main>"
    )


def trail_site(origin, paths=("/", "/a", "/b", "/c"), **options):
    """Pages that link one to the next. Returns their URLs."""
    for position, path in enumerate(paths):
        origin.pages[path] = article(f"Page {path.strip('/') or 'home'}", paths[position + 1 : position + 2], **options)
    return [origin.url(path) for path in paths]


def parsed(html, url="https://site.example/", profile=None, cut=False):
    return open_page(html.encode() if isinstance(html, str) else html, None, url, profile or Profile(), cut)


def read(html, url="https://site.example/", profile=None):
    return parsed(html, url, profile).outline


def soup(html):
    return BeautifulSoup(html, "html5lib")


def script_data(html):
    """What the injected script was told. Empty if there is no script."""
    script = soup(html).select_one("script[data-proteus-ui]")
    return json.loads(script["data-plan"]) if script else {}


def shortcuts_in(html):
    """The addresses in the dock's row, for a page from `Proxy.get` or from `proteus personalize`."""
    return [offer["href"] for offer in offers_in(html)]


def offers_in(html):
    data = script_data(html)
    return dock_of(html)["offers"] if data.get("offers") and "ticket" in data else data.get("shortcuts", [])


def dock_of(html):
    """What the dock's frame is told, when it asks as the page's visitor."""
    data = script_data(html)
    named = {name: data[name] for name in ("ticket", "url")}
    return named | GOT_BY[data["ticket"]](f"{data['to']}/dock?{urlencode(named)}").raise_for_status().json()


def puzzles(day, path="/puzzles/{}", newest_first=True):
    """A list of the last eight days' puzzles, under a line that counts something else each day."""
    days = sorted(range(day + 93, day + 101), reverse=newest_first)
    rows = "".join(
        f'<li><a href="{path.format(n)}">Crossword {n} by the harbour</a> <small>{day * 3 + n % 7} solvers</small></li>'
        for n in days
    )
    return document(f"{menu()}<main><h1>Puzzles</h1><p>{PROSE}</p><ul>{rows}</ul></main>", "Puzzles | The Site")


def long_read(paragraphs=40):
    """Each paragraph starts in its own way, but for two that are alike. Every tenth has a heading."""
    texts = [f"<p id='p{n}'>Number {17 if n == 3 else n}. {PROSE * 3}</p>" for n in range(paragraphs)]
    texts[::10] = [f"<h2>Chapter {topic}</h2>{text}" for topic, text in zip(TOPICS, texts[::10], strict=False)]
    return document(f"<main><h1>A long read</h1>{''.join(texts)}</main>", "A long read | The Site")
