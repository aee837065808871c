"""What a visitor wants, the way to it on the plain site, and which labels they take to mean it."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

_LEAST_LIKENESS = 0.6
_SMALL_WORDS = frozenset("a an and of the to".split())


@dataclass(frozen=True)
class Link:
    """A link that says `text`, among the elements of a selector."""

    text: str
    address: str
    among: str = "a"
    # The buttons that bring the link on screen where the site tucks it away, outermost first.
    menus: tuple[str, ...] = ()
    # What else the visitor would call the page, such as its heading.
    names: tuple[str, ...] = ()
    # Whether the other elements of `among` are links worth an idle look.
    has_neighbours: bool = False
    # The heading of the section that holds the link.
    under: str = ""
    # If it is the newest item of the list that the step before leads to: what that list and its items are called.
    newest_of: tuple[str, ...] = ()

    @property
    def known_as(self):
        """A link such as "next" names nothing, so given names replace its text."""
        return self.names or (self.text,)


@dataclass(frozen=True)
class Passage:
    """Something to read, which starts with `text`."""

    text: str
    among: str = "h1"
    # Its entry in the site's own table of contents.
    entry: Link | None = None
    # Whether `text` is the heading of a section, and whether it starts the first of the page's new items.
    is_section: bool = False
    is_new: bool = False

    @property
    def known_as(self):
        return (self.text,)


@dataclass(frozen=True)
class Goal:
    name: str
    steps: tuple[Link | Passage, ...]
    # Whether the day's content can change the effort on the plain site.
    changes: bool = False
    # The address at which the steps start, if it is not the site's front page.
    start: str = ""


def address_of(url):
    """A page's address within its site. A `#/` route counts, and a place within the page does not."""
    _, _, path, query, fragment = urlsplit(url)
    route = fragment.partition("?")[0] if fragment.startswith("/") else "/"
    return unquote(path + (f"?{query}" if query else "") + (f"#{route}" if route != "/" else ""))


def meaning(label, steps, site_words):
    """Those of the steps that a label is most like, if it is like any. Words that name the site say nothing."""
    if is_latest(label):
        lists = {step: [f"Latest {name}" for name in step.newest_of] for step in steps if isinstance(step, Link)}
        return _most_like(label, lists, site_words)
    return _most_like(label, {step: step.known_as for step in steps}, site_words)


def is_latest(label):
    return bool(re.match(r"Latest\b", label))


def counts_new(label):
    return bool(re.match(r"\d+\+? new\b", label))


def continued_title(label):
    """The title in "Continue: TITLE". It is empty for a bare "Continue", and None for any other label."""
    return found[1] if (found := re.fullmatch(r"Continue\b:? ?(.*)", label)) else None


def _most_like(label, names, site_words):
    scores = {step: max((_likeness(label, name, site_words) for name in names[step]), default=0) for step in names}
    best = max([_LEAST_LIKENESS, *scores.values()])
    return [step for step, score in scores.items() if score == best]


def _likeness(label, name, site_words):
    """Dice's coefficient of the words. A label that is cut short is compared with as much of the name."""
    said, meant = _words(label, site_words), _words(name, site_words)
    if label.endswith("…") and len(said) > 1 and " ".join(meant).startswith(" ".join(said)):
        return 0.9
    said, meant = set(said), set(meant)
    numbers = [set(filter(str.isdecimal, words)) for words in (said, meant)]
    if said == numbers[0] or (all(numbers) and numbers[0].isdisjoint(numbers[1])):
        return 0
    return 2 * len(said & meant) / (len(said) + len(meant))


def _words(text, site_words):
    """A reader parts words that are run together where a capital begins the second."""
    words = re.findall(r"\w+(?:-\w+)*", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return [word for word in words if word not in _SMALL_WORDS and word not in site_words]
