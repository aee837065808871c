"""Which of a page's links are its stories, and what stays the same in a story's address.

A story here is whatever a list offers by a link: an article, an issue, a product, an order. A fixed link that is taken
for one does no harm, since it is never new. So the rules are strict only with what comes and goes: topics, authors,
counters and adverts.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urljoin

from personalizer.core.address_looks import storable_url
from personalizer.core.addresses import host_of, origin_of, page_key, parts_of, route_of
from personalizer.core.labels import has_words
from personalizer.core.outline import Block, Outline
from personalizer.core.stamps import COUNTER, has_stamp

_HEADLINE_CHARS, _HEADLINE_WORDS = 20, 3
# In scripts that leave no spaces, a few characters say as much.
_DENSE_HEADLINE = re.compile(r"[\u0e00-\u0eff\u3040-\ud7a3]{4}.{4}")
_MENU_ENTRY_CHARS = 30
_LEAST_FAMILY = 4
# Beside a paper's numbered articles, a kind of address with less than this share leads to a shop or a service.
_MINOR_SHARE = 0.1
_ADVERT_WORDS = (
    "ads?|advert(?:isement|orial)?|sponsored(?: content| post)?|promoted|paid (?:post|content)|anzeige|werbung|"
    "publicité|sponsorisé|publicidad|patrocinado|pubblicità|advertentie|reklama|реклама|広告|广告"
)
_ADVERT_LABEL = re.compile(rf"[\s*(\[-]*(?:{_ADVERT_WORDS}) *(?:[\n:|)\]·–]|$)", re.IGNORECASE)
_ADVERT_FOLDERS = frozenset("advert advertorial advertorials sponsored paid-post anzeige gampad pagead aclk".split())
_UUID = re.compile(r"-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}")
# A record's number is too long for a year, and is no date.
_RECORD = re.compile(r"(?<![0-9])(?!20[0-3][0-9][01][0-9](?:[0-3][0-9])?(?![0-9]))[0-9]{5,}(?![0-9a-z])")
_DIGIT = re.compile(r"[0-9]")
_NAMES_A_RECORD = re.compile(r"(?:\w*id|[a-z]|item|topic|thread|story|order|no|nr)=", re.IGNORECASE)
_SLUG_WORDS = 4


class Story(NamedTuple):
    block: int
    href: str
    title: str
    marks: tuple[str, ...]
    # Whether its link reads as a headline or a record's number. Otherwise it may be someone's name.
    is_titled: bool


@dataclass(slots=True)
class _Place:
    """An address, with the best of the links to it."""

    block: Block
    href: str
    title: str
    host: str
    path: str
    query: str
    record: str
    is_titled: bool

    @property
    def family(self) -> tuple[object, ...]:
        """What the addresses of one kind of page share. Numbered stories lie in any folder."""
        if self.record:
            return self.host, self.path.endswith("html"), "-" in self.path
        return self.host, self.path.rpartition("/")[0], self.query.partition("=")[0]


def stories_of(outline: Outline) -> list[Story]:
    """In page order, and each once."""
    here = page_key(outline.url)
    places = _places(outline, here)
    # A front page's few links to other hosts are adverts and services. An aggregator's stories are all elsewhere.
    hosts = Counter([place.host for place in places.values() if place.is_titled])
    if 2 * hosts[host := host_of(here)] >= hosts.total():
        places = {key: place for key, place in places.items() if place.host == host}
    families = {key: place.family for key, place in places.items()}
    sizes = Counter(families.values())
    titled = Counter([families[key] for key, place in places.items() if place.is_titled])
    # A short title counts among long ones, or in a main list that has no others.
    listed = Counter([families[key] for key, place in places.items() if place.block.listed and _is_title(place.title)])
    kinds = {family for family, count in titled.items() if count > 1 and 2 * count >= sizes[family]}
    kinds.update(family for family, count in listed.most_common(1) if count >= max(_LEAST_FAMILY, 2 * titled.total()))
    minor: set[tuple[object, ...]] = set()
    if any(place.record and 2 * titled[families[key]] > titled.total() for key, place in places.items()):
        minor = {family for family in sizes if titled[family] < _MINOR_SHARE * titled.total()}

    # A number in many addresses is their section's.
    records = Counter([place.record for place in places.values()])
    stories: dict[str, Story] = {}
    for key, place in places.items():
        if families[key] not in minor and (place.is_titled or (families[key] in kinds and _is_title(place.title))):
            is_own = place.record and records[place.record] <= 2
            marks = (key, f"{place.host} {place.record}") if is_own else (key,)
            stories.setdefault(marks[-1], Story(place.block.index, place.href, place.title, marks, place.is_titled))
    return sorted(stories.values(), key=lambda story: story.block)


def _places(outline: Outline, here: str) -> dict[str, _Place]:
    own_host, root = host_of(page_key(outline.base)), origin_of(outline.base) + "/"
    own_address = "".join(_address(outline.base, own_host, outline.url)[:2])
    places: dict[str, _Place] = {}
    last_number = ""
    for block, href, title in _links(outline):
        host, path, query = _address(outline.base, own_host, href[len(root) - 1 :] if href.startswith(root) else href)
        if not host or not _ADVERT_FOLDERS.isdisjoint(steps := path.split("/")):
            continue
        known = places.get(f"{host}{path}")
        record = known.record if known else _record_in(path)
        query = _needed(query, steps[-1]) if query and not record else ""
        if host + path == own_address and (query in here or not _NAMES_A_RECORD.match(query)):
            # It sorts or filters this page.
            continue
        known = places.get(key := f"{host}{path}?{query}" if query else host + path)
        if known and known.is_titled:
            continue
        is_titled = _is_headline(title)
        # A release's row links to its notes, its tag and its files, all by one number.
        if not is_titled and (number := query.rpartition("=")[2] or steps[-1]) != last_number:
            is_titled = _is_called_by(number, title)
            last_number = number if is_titled else last_number
        if not known or is_titled or not known.title:
            places[key] = _Place(block, href, title, host, path, query, record, is_titled)
    return places


def _links(outline: Outline) -> Iterator[tuple[Block, str, str]]:
    """The links that are in no menu, advert or sentence, each with what it is called."""
    skipped = 0
    for block in outline.blocks:
        if block.index < skipped:
            continue
        if block.height < 2 * outline.viewport.height and _ADVERT_LABEL.match(block.text):
            skipped = block.end
            continue
        # A box of headlines above the main heading passes for a menu, but its entries are longer.
        if block.clutter and block.link_chars < _MENU_ENTRY_CHARS * len(block.links):
            continue
        place = 0
        for link in block.links:
            href, text = link.href, link.text
            title = (text if len(text) >= _HEADLINE_CHARS else link.name or text).strip()
            if block.running and text:
                found = block.text.find(text[:20], place, place + 2000)
                place = max(place, found)
                if found > 1 and block.text[found - 1] == " " and block.text[found - 2] not in " *\n":
                    continue
            if not _ADVERT_LABEL.match(title):
                yield block, href, title


def _address(base: str, own_host: str, href: str) -> tuple[str, str, str]:
    """The host, path and query, spelled as in a page's key. Resolving every link in full would take too long."""
    if href.startswith("/") and not href.startswith("//") and "%" not in href and "#" not in href:
        host, (path, _, query) = own_host, href.partition("?")
    elif href.startswith("#") and not route_of(href):
        return "", "", ""
    else:
        try:
            url = href if href.startswith(("https://", "http://")) else urljoin(base, href.strip())
        except ValueError:
            return "", "", ""
        if not parts_of(url).authority:
            return "", "", ""
        address, _, query = page_key(url).partition("?")
        host = host_of(address)
        path = address[len(host) :]
    if "=" in path:
        # Sessions and trackers also ride in paths: `;jsessionid=…`, `/ref=top`.
        path = re.sub(r";[^/]*|/ref=[^/]*", "", path)
    return host, path.removesuffix("/index.html").removesuffix("/index.php").rstrip("/"), query


def _record_in(path: str) -> str:
    """The number by which a site finds a story, whatever its headline has become."""
    if found := _UUID.search(path):
        return found[0]
    numbers = _RECORD.findall(path, path.rfind("/", 0, max(path.rfind("/"), 0)) + 1)
    return numbers[-1] if numbers else ""


def _needed(query: str, name: str) -> str:
    """The parameters that say which page it is. Beside a record's number or a headline, the rest are trackers."""
    pairs = parts_of(storable_url(f"http://host.example/?{query}") or f"http://host.example/?{query}").query.split("&")
    records = [pair for pair in pairs if _NAMES_A_RECORD.match(pair)]
    if name.count("-") >= _SLUG_WORDS - 1 or name.isdigit():
        return "&".join(pair for pair in records if pair.startswith("id="))
    return "&".join(sorted(records or pairs))


def _is_headline(title: str) -> bool:
    if len(title) >= _HEADLINE_CHARS and title.count(" ") >= _HEADLINE_WORDS - 1:
        # Dates, prices and counters can be as long.
        return len(title) > 2 * _HEADLINE_CHARS or not _DIGIT.search(title) or _has_few_figures(title)
    return not title.isascii() and _DENSE_HEADLINE.search(title) is not None


def _is_title(text: str) -> bool:
    """Whether a link says more than a date or a count."""
    return has_words(text) and not (_DIGIT.search(text) and (COUNTER.fullmatch(text) or has_stamp(text)))


def _has_few_figures(title: str) -> bool:
    return 5 * len(_DIGIT.findall(title)) < len(title) and not has_stamp(title)


def _is_called_by(number: str, title: str) -> bool:
    """As in "Order 100006", "#7" and "Version 1.3". A bare "2" is a list's next page."""
    number = number.removeprefix("v")
    if not number[:1].isdigit() or not title.endswith(number):
        return False
    return len(number) > 2 or title.endswith(f"#{number}")
