"""What to call a shortcut: the words that say most about its page, and least about every other."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from personalizer.core.addresses import host_of
from personalizer.core.labels import has_words, numbered, shorten, visible, without_code
from personalizer.profile.page_names import KnownPage, SharedWords, says_something, words_of
from personalizer.profile.profile import Profile

LONGEST_LABEL = 32
# How far each source of a name is trusted.
_HEADING, _TITLE, _LINK, _REST_OF_TITLE, _ADDRESS = 1.0, 0.95, 0.85, 0.65, 0.4
_AGREED = 1.1
# A word is the site's own if this share of its pages have it, once there are enough pages to tell.
_EVERYWHERE, _ENOUGH_PAGES = 0.8, 4
# A name is not cut at its front unless that keeps this many times the information.
_START_BONUS = 1.5
# Nor is a word with this much information dropped there.
_OWN_WORD = 0.9
_FILE_TYPE = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|cfm|cgi|do|md|txt)$", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?=.*\d.*\d)[0-9a-z]{10,}|\d{7,}", re.IGNORECASE)
# A shop or a forum adds its record's number to a name: `hacking_7`, `48213-night-buses`.
_RECORD_NUMBER = re.compile(r"(?<=[a-z])_\d+$|^(?!(?:19|20)\d\d\b)\d{3,}[_-](?=[^\W\d]{3})|(?<=[a-z])[.-]\d{5,}$")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
# An address has no capitals. A few letters without a vowel are an abbreviation, and so are these.
_ABBREVIATION = re.compile(
    r"\b(?!(?:mrs?|ms|dr|st|nd|rd|th|vs)\b)(?:[b-df-hj-np-tv-xz]{2,5}|ai|api|eu|faq|id|io|ip|json|seo|uk|ui|url|usa)\b"
)
# A folder is named for all its records. One of them is an "Issue 14", but not a "New 14" or a "Statu 14".
_PLURAL = re.compile(r"(?<!new)(?<!serie)(?<!specie)(?<![siu])s$", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:(?:(?:learn|read|find out) (?:more )?about|(?:go|back|return) to(?= (?-i:[A-Z]))|(?:previous|next) page:?) )",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_LANGUAGE = re.compile(r"[a-z]{2}[_-][a-z]{2}|en", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"[/?&]page[=/]([2-9]|[1-9]\d{1,2})(?:[/&]|$)")


def _known(profile: Profile, page: str) -> Iterator[tuple[KnownPage, SharedWords]]:
    for history in (profile, profile.crowd):
        if history and page in history.navigation.pages:
            yield history.navigation.pages[page], history.navigation.shared_words


def url_of(profile: Profile, page: str) -> str | None:
    """A page key's URL as it was recorded, in the visitor's own history or else in the crowd's."""
    return next((known.url for known, _ in _known(profile, page)), None)


def shortcut_labels(profile: Profile, pages: Sequence[str]) -> list[str]:
    """A short name for each page, no two alike."""
    names = [_names(profile, page) for page in pages]
    texts = [_first_choice(page, own[0], shared) for page, (own, shared) in zip(pages, names, strict=True)]
    counts = Counter(text.casefold() for text in texts)
    alike = [place for place, text in enumerate(texts) if counts[text.casefold()] > 1]
    holders = Counter(word for place in alike for word in set(words_of(" ".join(names[place][0]))))
    for place in alike:
        texts[place] = _told_apart(names[place][0], lambda word: holders[word] == 1) or texts[place]
    return numbered(texts, LONGEST_LABEL)


def _first_choice(page: str, name: str, shared: SharedWords) -> str:
    """The later pages of a list mostly have the title of its first."""
    text = _fitted(name, shared.information)
    if (found := _PAGE_NUMBER.search(page)) and found[1] not in words_of(text):
        ending = f", page {found[1]}"
        return _fitted(name, shared.information, LONGEST_LABEL - len(ending)) + ending
    return text


def _names(profile: Profile, page: str) -> tuple[list[str], SharedWords]:
    """All that the page could be called, best first."""
    named = [entry for entry in _known(profile, page) if entry[0].title or entry[0].heading or entry[0].anchors]
    address, *folders = _address_names(page)
    if not named:
        return [address, *folders], profile.navigation.shared_words
    known, shared = named[0]
    host = "".join(words_of(host_of(page)))
    parts = [part for part in known.title_parts if has_words(part) and not _is_sites_name(part, host, shared)]
    parts = parts or known.title_parts
    title = _from_its_own_name(parts[0], page, host)
    anchors = [_without_lead_in(anchor) for anchor in known.anchors]
    heading = title if _is_badged(known.heading, title, anchors) else _from_its_own_name(known.heading, page, host)
    offered = [(heading, _HEADING), (title, _TITLE), *((anchor, _LINK) for anchor in anchors)]
    # What was left out may yet tell the page from a namesake.
    whole = [name for name in (known.heading, parts[0]) if name not in (heading, title)]
    offered += [*((part, _REST_OF_TITLE) for part in parts[1:]), (address, _ADDRESS)]
    said = [(text, trust, set(words_of(text))) for raw, trust in offered if (text := _trimmed(raw, shared))]
    sources = Counter(word for _, _, words in said for word in words)

    def merit(name: tuple[str, float, set[str]]) -> float:
        """Its most telling word counts, and a little more if another source has that word too."""
        text, trust, words = name
        if not says_something(text):
            return 0.0
        telling = max((shared.information(word) * (1 + 0.2 * (sources[word] > 1)) for word in words), default=0)
        # What both heading and title say is the page's name, however many views of the page share it.
        telling = max(telling, _AGREED) if text == heading == title else telling
        # A link in the middle of a sentence was not written as a name.
        is_poor = _is_sites_name(text, host, shared) or (trust == _LINK and text[0].islower() and " " in text)
        return trust * (telling + 0.01) * (0.45 if is_poor else 1) * (0.9 if len(text) > LONGEST_LABEL else 1)

    return [text for text, _, _ in sorted(said, key=merit, reverse=True)] + [*map(visible, whole), *folders], shared


def _from_its_own_name(text: str, page: str, host: str) -> str:
    """Little of a label shows, so it does not start with its site's name, or with the folders that it lies in."""
    first = text.partition(" ")[0]
    *folders, name = first.removesuffix(":").split("/")
    steps = unquote(page).partition("?")[0].rstrip("/").split("/")
    if folders and first[0].islower() and name == steps[-1] and set(folders) <= set(steps) and has_words(name):
        return name
    start, _, rest = text.partition(": ")
    is_site = len(joined := "".join(words_of(start))) > 3 and host.startswith(joined)
    return rest if is_site and says_something(rest) else text


def _without_lead_in(anchor: str) -> str:
    found = _LEAD_IN.match(anchor)
    rest = anchor[found.end() :] if found else ""
    return rest[0].upper() + rest[1:] if says_something(rest) else anchor


def _is_badged(heading: str, title: str, anchors: list[str]) -> bool:
    """Whether a heading is the title with a word or two after it, such as "beta", that are no part of the name."""
    extra = heading.removeprefix(f"{title} ").split() if heading.startswith(f"{title} ") else []
    if not 0 < len(extra) <= 2 or not says_something(title):
        return False
    return title in anchors or (extra[0].islower() and len(title.split()) > 1 and title.split()[-1][0].isupper())


def _is_sites_name(text: str, host: str, shared: SharedWords) -> bool:
    words = words_of(text)
    is_common = shared.pages >= _ENOUGH_PAGES and all(shared.share(word) >= _EVERYWHERE for word in words)
    return is_common or (len(joined := "".join(words)) > 3 and host.startswith(joined))


def _trimmed(text: str, shared: SharedWords) -> str:
    """Without the words at either end that all the site's pages have. A lone one stays: it may be a noun."""
    tokens = without_code(visible(text)).split()
    if shared.pages >= _ENOUGH_PAGES:
        own = [n for n, token in enumerate(tokens) if any(shared.share(w) < _EVERYWHERE for w in words_of(token))]
        if own:
            start = own[0] if own[0] > 1 or tokens[0].endswith(":") else 0
            kept = tokens[start : own[-1] + 1 if own[-1] < len(tokens) - 2 else None]
            tokens = kept if says_something(" ".join(kept)) else tokens
    return shorten(" ".join(tokens), 10 * LONGEST_LABEL)


def _fitted(text: str, information: Callable[[str], float], room: int = LONGEST_LABEL) -> str:
    """The run of words that holds most information in the room, with … where it was cut."""
    if len(text) <= room:
        return text
    tokens = text.split()
    worths = [sum(map(information, words_of(token))) for token in tokens]

    def held(start: int) -> float:
        total, length = 0.0, int(start > 0)
        for token, worth in zip(tokens[start:], worths[start:], strict=True):
            if (length := length + len(token) + 1) > room:
                break
            total += worth
        return total if start else total * _START_BONUS

    latest = next((n for n, worth in enumerate(worths) if worth >= _OWN_WORD), len(tokens) - 1)
    start = max(range(latest + 1), key=held)
    return "…" + shorten(" ".join(tokens[start:]), room - 1) if start else shorten(text, room)


def _told_apart(names: list[str], is_own: Callable[[str], bool]) -> str | None:
    """The best name, with words from the first name that says something which its rivals' don't."""
    best, telling = names[0], next((name for name in names if any(map(is_own, words_of(name)))), None)
    if telling is None:
        return None
    if set(words_of(best)) <= set(words_of(telling)):
        return _fitted(telling, is_own)
    detail = _fitted(telling, is_own, max(LONGEST_LABEL // 2, LONGEST_LABEL - len(best) - 3))
    return f"{shorten(best, LONGEST_LABEL - len(detail) - 3)} · {detail}"


@lru_cache(maxsize=4096)
def _address_names(page: str) -> tuple[str, ...]:
    """The end of the address in words, then each folder above it, then the host."""
    address, _, query = _PAGE_NUMBER.sub(lambda found: found[0][0], page).partition("?")
    host, *steps = re.split("[/#!]", address)
    steps = [step for step in steps if step and not _LANGUAGE.fullmatch(step)]
    names = [name for step in reversed(steps) if (name := _in_words(_FILE_TYPE.sub("", step)))]
    # A number, a letter or "view" means little without its folder: "Item 42".
    while len(names) > 1 and not says_something(names[0]):
        names[:2] = [
            f"{_singular(names[1]) if names[0].isdigit() and not _YEAR.fullmatch(names[0]) else names[1]} {names[0]}"
        ]
    values = [_in_words(value) for _, value in parse_qsl(query)]
    first = " ".join(filter(None, [*names[:1], *values])) or ("Page" if steps else "Home")
    first = first if has_words(first) else f"Page {first}"
    return *(name[0].upper() + name[1:] for name in (first, *names[1:])), visible(host)


def _singular(folder: str) -> str:
    name = _PLURAL.sub("", folder)
    if name == folder:
        return folder
    return re.sub(r"(?<=[rlt])ie$", "y", re.sub(r"(?<=ss|ch|sh|.x)e$", "", name))


def _in_words(step: str) -> str:
    words = re.split(r"[\s_+-]+", _RECORD_NUMBER.sub("", _UUID.sub("", visible(unquote(step)))))
    name = _CAMEL.sub(" ", " ".join(word for word in words if word and not _IDENTIFIER.fullmatch(word)))
    if not words_of(name) or name.lower() in ("index", "default"):
        return ""
    # A file's name is spelled as it is.
    return name if "." in name else _ABBREVIATION.sub(lambda found: found[0].upper(), name)
