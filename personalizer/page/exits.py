"""The ways off a page, and what else in its markup bears on remembering it. It outlives the parsed page."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from personalizer.core.addresses import page_key, path_and_query
from personalizer.core.headers import says_noindex
from personalizer.page.links import LinkFinder, resolved
from personalizer.page.source import Source

_MOST_FORMS = 20
_MOST_FIELDS = _MOST_FRAMES = 50
_TEXT_FIELDS = (
    "input:not([type=hidden i], [type=submit i], [type=button i], [type=radio i], [type=checkbox i], [readonly]), "
    "textarea"
)


class Form(NamedTuple):
    """One that puts its values in an address."""

    # The key of the page that it leads to, without a query.
    action: str
    text_fields: frozenset[str]


@dataclass(frozen=True, slots=True)
class Exits:
    base: str
    # One to a line, which takes a fraction of a list's memory.
    hrefs: str
    forms: tuple[Form, ...]
    # What its text fields hold. A page of results repeats there what was asked for.
    filled: tuple[str, ...]
    title: str
    noindex: bool
    canonical: bool
    # The URLs of its frames. Over plain HTTP, only these tell a frame's request from a page's.
    frames: tuple[str, ...]

    @classmethod
    def of(cls, source: Source, url: str) -> Self:
        """Before the page is read, which takes hidden menus and forms out of the tree."""
        document = source.document
        base, title = document.base_url(url), source.head.select_one("title")
        forms = [
            Form(
                _without_query(resolved(base, form.attr("action")) if form.attr("action") else url),
                frozenset(field.attr("name") or "" for field in form.select(_TEXT_FIELDS)[:_MOST_FIELDS]),
            )
            for form in document.select("form:not([method=post i])")[:_MOST_FORMS]
        ]
        frames = [
            resolved(base, tag.attr("src")).partition("#")[0] for tag in document.select("iframe[src]")[:_MOST_FRAMES]
        ]
        return cls(
            base,
            "\n".join([link.attr("href") or "" for tag in ("a[href]", "area[href]") for link in document.select(tag)]),
            tuple(forms),
            tuple(filter(None, (field.attr("value") for field in document.select(_TEXT_FIELDS)[:_MOST_FIELDS]))),
            title.text if title else "",
            any(says_noindex(tag.attr("content") or "") for tag in source.head.select("meta[name=robots i]")),
            source.head.select_one("link[rel~=canonical i][href]") is not None,
            tuple(frame for frame in frames if frame != url),
        )

    def links_to(self, url: str) -> bool:
        return next(LinkFinder(self.base, self.hrefs.split("\n")).find(url), None) is not None

    def forms_to(self, url: str) -> list[Form]:
        return [form for form in self.forms if form.action == _without_query(url)] if "?" in url else []

    def typed_into(self, url: str) -> list[str]:
        """The values in an address that belong to text fields of this page."""
        names = {name for form in self.forms_to(url) for name in form.text_fields}
        return [value for name, value in path_and_query(url)[1] if name in names and len(value) > 2] if names else []


def _without_query(url: str) -> str:
    return page_key(url).partition("?")[0].rstrip("/")
