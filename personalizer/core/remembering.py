"""Which addresses are remembered. The proxy and the importers keep the same rules:

- An address reached by a link on a page of its site that is not personal is kept, whatever its ids look like.
- One that comes from a form or a search is never kept, and neither is a later one that carries the typed words on.
- Any other is kept if it is plain. Otherwise only a keyed hash is, until it has been opened on three different days.
- A link that repeats a secret of the page that it is on counts as no link.
- One with a parameter that is always a secret is never kept.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple
from urllib.parse import unquote_plus

from personalizer.core.acting import words_in
from personalizer.core.address_looks import is_plain, likely_search_terms, odd_parts, search_terms, storable_url
from personalizer.core.addresses import path_and_query
from personalizer.core.headers import Reached, read_answer

# How many typed phrases and possible secrets are followed from link to link.
_MOST_WITHHELD = 16
_PAGE_NUMBER = re.compile(r"/?(?:[a-z]{1,6}[/_-]?)?\d{1,2}/?")

type Phrase = frozenset[str]


class Verdict(NamedTuple):
    """What may be stored of one page view. It stays in memory, to judge the links that are followed from the page."""

    # The address to store, if any.
    url: str | None
    personal: bool = False
    # The words of each thing that was typed on the way here.
    typed: tuple[Phrase, ...] = ()
    # The parts of unkept addresses on the way here that could be secrets.
    secrets: tuple[str, ...] = ()
    # The path of the page, if it shows the results of a search.
    search_path: str | None = None


class Approach(NamedTuple):
    """What is known of a page view."""

    url: str
    reached: Reached
    # The verdict on the page before, on the same site.
    source: Verdict | None = None
    personal: bool = False
    # What the visitor is known to have typed to get here.
    typed: tuple[str, ...] = ()
    title: str = ""


def is_personal(
    request: Mapping[str, str], response: Mapping[str, str], *, noindex: bool = False, canonical: bool = False
) -> bool:
    return read_answer(request, response).is_personal(noindex, canonical)


def judge(approach: Approach, is_known: Callable[[str], bool], has_returned: Callable[[str], bool]) -> Verdict:
    """`is_known` says whether an address is in the history. `has_returned` notes its hash, and counts the days."""
    source, url = approach.source or Verdict(None), storable_url(approach.url)
    spelled = unquote_plus(approach.url).casefold()
    secrets = tuple(secret for secret in source.secrets if secret in spelled)
    reached = approach.reached
    if reached in (Reached.SEEN_LINK, Reached.LINK) and (source.personal or secrets):
        reached = Reached.OTHER
    known = url is not None and is_known(url)

    terms = [*approach.typed, *search_terms(approach.url)]
    if not (known or terms):
        terms = _doubtful_terms(approach.url, approach.reached)
    typed = _latest(*source.typed, *filter(None, map(_phrase, terms)))
    if terms or (not known and (reached is Reached.FORM or _continues_search(approach, source))):
        # What a search's address holds besides its terms is no secret: a language, a category, an order.
        return Verdict(None, approach.personal, typed, secrets, path_and_query(approach.url)[0])
    has_typed_words = not known and _carries(spelled.partition("//")[2].partition("/")[2], typed)
    if url and not has_typed_words and (known or reached is not Reached.OTHER or is_plain(url) or has_returned(url)):
        return Verdict(url, approach.personal, typed)
    return Verdict(None, approach.personal, typed, _latest(*secrets, *odd_parts(approach.url)))


def _doubtful_terms(url: str, reached: Reached) -> list[str]:
    """What may have been typed, given how little is known of the way here."""
    if reached is Reached.FORM:
        return likely_search_terms(url) or [value for _, value in path_and_query(url)[1] if len(value) > 3]
    if reached is Reached.LINK:
        return likely_search_terms(url, phrases=False)
    return likely_search_terms(url) if reached is Reached.OTHER else []


def _continues_search(approach: Approach, source: Verdict) -> bool:
    """The next page of results may name the search by a number alone."""
    path, query = path_and_query(approach.url)
    if source.search_path is None or not path.startswith(source.search_path):
        return False
    if _PAGE_NUMBER.fullmatch(rest := path.removeprefix(source.search_path)):
        return True
    # One address may serve a whole site, as `/` and `/index.php` do.
    serves_all = source.search_path == "/" or "." in source.search_path
    return bool(query) and not rest and (not serves_all or _carries(approach.title, source.typed))


def _phrase(text: str) -> Phrase:
    """Short words, such as articles, are in every other address."""
    return frozenset(word for word in words_in(text) if len(word) > 2 or not word.isascii())


def _carries(text: str, typed: Iterable[Phrase]) -> bool:
    """Whether a text has most of the words of something that was typed."""
    words = words_in(text) if typed else []
    unspaced = "".join(words)

    def has(word: str) -> bool:
        return word in words or ((len(word) > 5 or not word.isascii()) and word in unspaced)

    return any(2 * sum(map(has, phrase)) > len(phrase) for phrase in typed)


def _latest[T](*items: T) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))[-_MOST_WITHHELD:]
