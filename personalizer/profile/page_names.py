"""What a site's pages have been called, and which of those words tell them apart."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from personalizer.core.labels import has_words, is_name, without_code

MOST_ANCHORS = 3
LONGEST_NAME = 200
# A spelling that has been seen this many times in a row takes the place of any other.
_SURE_SPELLING = 5
_WORD = re.compile(r"\w+")
_TITLE_SEPARATOR = re.compile(r"\s+(?:[|·•—–»«›‹>/-]|::)\s+|[|｜]")
# Words that say nothing of where a link leads, on any site.
_EMPTY_WORDS = frozenset(
    "a an and at back by click continue details for from go here in index info is learn link logo more next of on or "
    "previous read reading see the this to untitled view welcome with".split()
)


@dataclass(slots=True)
class KnownPage:
    url: str
    title: str = ""
    heading: str = ""
    # The texts of the latest links that led here.
    anchors: tuple[str, ...] = ()
    _votes: int = 1

    def spell(self, url: str) -> None:
        """`url` stays the usual spelling of late: one stray `index.html` doesn't change it, a move to HTTPS does."""
        self._votes = min(self._votes + 1, _SURE_SPELLING) if url == self.url else self._votes - 1
        if not self._votes:
            self.url, self._votes = url, 1

    @property
    def title_parts(self) -> list[str]:
        return _TITLE_SEPARATOR.split(without_code(self.title))

    def words(self) -> set[str]:
        return set(words_of(" ".join([self.title, self.heading, *self.anchors])))


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def says_something(text: str) -> bool:
    """Whether a name is more than a number, a code or "click here"."""
    words = [word for word in words_of(text) if word not in _EMPTY_WORDS]
    return is_name(text) and any(has_words(word) and sum(map(str.isdigit, word)) <= len(word) // 3 for word in words)


class SharedWords:
    """How many of a site's pages have each word in their names."""

    def __init__(self, pages: Iterable[KnownPage] = ()) -> None:
        self.pages = 0
        self._counts: Counter[str] = Counter()
        for page in pages:
            self._count(page, 1)

    def name(self, page: KnownPage, title: str = "", heading: str = "", anchor: str = "") -> None:
        """Gives a page either its title and heading, or one more link's text."""
        title, heading, anchor = title[:LONGEST_NAME], heading[:LONGEST_NAME], anchor[:LONGEST_NAME]
        if anchor in page.anchors if anchor else (title, heading) == (page.title, page.heading):
            return
        self._count(page, -1)
        if anchor:
            page.anchors = (anchor, *page.anchors)[:MOST_ANCHORS]
        else:
            page.title, page.heading = title, heading
        self._count(page, 1)

    def _count(self, page: KnownPage, sign: int) -> None:
        words = page.words()
        self.pages += sign * bool(words)
        for word in words:
            self._counts[word] += sign
            if not self._counts[word]:
                del self._counts[word]

    def share(self, word: str) -> float:
        """Of the named pages, those that have this word."""
        return self._counts[word] / max(self.pages, 1)

    def information(self, word: str) -> float:
        """The word's surprisal among the site's pages, from 1 if one page has it to near 0 if all do."""
        if word in _EMPTY_WORDS:
            return 0.0
        return 1 - math.log(self._counts[word] or 1) / math.log(self.pages + 2)
