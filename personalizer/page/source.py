"""A page's bytes, its parse, and edits made in place.

Edits are ASCII, spliced into the original bytes, so whatever they don't touch keeps its encoding and its
meaning, bad bytes included.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from operator import itemgetter

import numpy as np
import turbohtml
from turbohtml import Document, Element

from personalizer.core.codings import LARGEST_PAGE
from personalizer.core.errors import UneditableError
from personalizer.page.positions import Positions

MOST_TAGS = 200_000
DEEPEST_NESTING = 200

_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*[^{\[\"\s][^<]{0,1024}(?:(?<=<)|<)[!?a-zA-Z]")
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_NOT_ASCII_BASED = {"UTF-16BE", "UTF-16LE", "ISO-2022-JP", "REPLACEMENT"}
# Every level has a first child, and the others need not be followed up.
_TOO_DEEP = "*>" * DEEPEST_NESTING + ":first-child"
_CLOSED = re.compile(rb"</(?:body|html)", re.IGNORECASE)
_LAST_LINE = re.compile(rb"</\w+>\s*\n\s*\Z")
_AT_ONCE = re.compile(r"\s*0+[\s;,]+\S")
_END_TAG_OPTIONAL = {"html", "body", "p", "li", "dt", "dd", "tr", "td", "th", "tbody", "option"}
_COPIED_WHEN_MISNESTED = frozenset("a b big code em font i nobr s small strike strong tt u".split())
_VOID = {"br", "hr", "img", "input", "link", "meta", "wbr", "source", "embed", "area"}
_SECRET_FIELDS = (
    "input:is([type=password i], [autocomplete*=password i], [autocomplete*=cc- i], [autocomplete=one-time-code i], "
    "[name*=cardnum i], [name*=card_num i], [name*=card-num i], [name*=ccnum i], [name*=cc_num i], [name*=cc-num i], "
    "[name*=creditcard i], [name*=credit_card i], [name=card i], [name*=cvv i], [name*=cvc i])"
)
_PUT_AWAY = (
    "[hidden], [aria-hidden=true], [style*=none], [type=hidden i], dialog:not([open]), details:not([open]), [popover], "
    "[role=dialog], [class*=modal], [class*=hid], [class*=collapse]"
)


class NotAPageError(UneditableError):
    """Nothing that a visitor looks at, so not a visit either."""


# The text to put in place of the bytes from a start to an end.
type Splice = tuple[int, int, bytes]


def ascii_html(text: str) -> bytes:
    """Text for an element or a quoted attribute that stays text, in any encoding."""
    return escape(text).encode("ascii", "xmlcharrefreplace")


class Source:
    """A parsed page. Raises `UneditableError` for one that is not safe to edit.

    `charset` is the response header's, and empty if that names none. It is None for a file, which may be UTF-8 unsaid.
    """

    def __init__(self, data: bytes, charset: str | None = None) -> None:
        self.data = data
        _check(data)
        self.document = _parse(data, charset or None)
        encoding = (self.document.encoding or "").upper()
        if encoding in _NOT_ASCII_BASED:
            raise UneditableError("its encoding is not based on ASCII")
        is_plain = (encoding == "WINDOWS-1252" and data.isascii()) or (encoding == "UTF-8" and charset is None)
        if self.document.encoding_confidence != "certain" and not is_plain:
            # The browser guesses from the first bytes, which an edit would change.
            raise UneditableError("it does not declare its encoding")
        head = self.document.select_one("head")
        assert head
        self.head = head
        self._charset_tag = self._find_charset_tag(charset)
        if self.document.select_one(_TOO_DEEP):
            raise UneditableError(f"it is nested more than {DEEPEST_NESTING} deep")
        body = self.document.select_one("body")
        if body is None:
            raise UneditableError("it is a frameset")
        self.body = body
        if self._only_forwards():
            raise NotAPageError("it only forwards to another page")
        if self._is_truncated():
            raise UneditableError("it is cut short")
        self._positions = Positions(data, encoding)

    def secret_fields(self) -> list[Element]:
        return self.document.select(_SECRET_FIELDS)

    def asks_for_secrets(self) -> bool:
        """Whether a password or card field surely shows. Where a style sheet may hide one, the script judges."""
        return any(map(_surely_shows, self.secret_fields()))

    def _find_charset_tag(self, charset: str | None) -> Element | None:
        """The tag that our script has to stay behind. Browsers look for one only in the head and the first bytes."""
        tags = self.head.select("head > meta:is([charset], [http-equiv=content-type i])")
        is_labelled = self.data.startswith(BOM_UTF8) or (charset and _is_known(charset))
        if is_labelled or self.document.encoding_confidence != "certain":
            return next(iter(tags), None)
        for tag in tags:
            declared = turbohtml.parse(tag.serialize().encode())
            if (declared.encoding, declared.encoding_confidence) == (self.document.encoding, "certain"):
                return tag
        raise UneditableError("it declares its encoding outside its head")

    def _only_forwards(self) -> bool:
        tag = self.head.select_one("head > meta[http-equiv=refresh i]")
        return bool(tag and _AT_ONCE.match(tag.attr("content") or ""))

    def _is_truncated(self) -> bool:
        """End tags may be left out on purpose. A page is cut short if it lacks one that is required."""
        data = self.data
        if _CLOSED.search(data, max(len(data) - 512, 0)) or _CLOSED.search(data):
            return False
        if data.rfind(b"<") > data.rfind(b">"):
            return True
        unclosed: list[str] = []
        element: Element | None = self.body
        while element and not ((where := element.source_location) and where.end_tag):
            unclosed.append(element.tag)
            element = next((c for c in reversed(element.children) if isinstance(c, Element)), None)
        stops_in_text = not data.rstrip().endswith(b">") and b"</head>" in data
        # Authors forget to close a wrapper. But they end on an end tag and a new line, which a cut seldom does.
        if _LAST_LINE.search(data, max(len(data) - 64, 0)):
            unclosed = [tag for tag in unclosed if tag != "div"]
        return stops_in_text or bool(set(unclosed) - _END_TAG_OPTIONAL - _VOID)

    def starts(self, elements: Sequence[Element]) -> list[int]:
        """Where each element's start tag begins. The elements must have one: see `is_written`."""
        names = [element.tag for element in elements]
        starts = self._positions.of([place for element in elements if (place := element.position)])
        found = [self.data[start + 1 : start + 1 + len(name)] for start, name in zip(starts, names, strict=True)]
        if b" ".join(found).lower() != " ".join(names).encode():
            raise UneditableError("its tags could not be located")
        return starts

    def span(self, element: Element) -> tuple[int, int] | None:
        """The bytes of a whole element, if the source closes it."""
        where = element.source_location
        if where is None or where.end_tag is None:
            return None
        start, closing = self._positions.of(
            [(tag.start_line, tag.start_col) for tag in (where.start_tag, where.end_tag)]
        )
        return start, self.data.index(b">", closing) + 1

    def after_start_tag(self, element: Element) -> int:
        """The byte just past an element's start tag, whose attributes may hold a `>` of their own."""
        assert element.source_location
        tag = element.source_location.start_tag
        (last,) = self._positions.of([(tag.end_line, tag.end_col - 1)], ">")
        if not self.data.startswith(b">", last):
            raise UneditableError("its tags could not be located")
        return last + 1

    def head_position(self) -> int:
        """The earliest place for an element of ours: after the doctype, and behind the `<meta>` charset."""
        for element in (self._charset_tag, self.head):
            if element and is_written(element):
                return self.after_start_tag(element)
        first = next((e for e in self.document.iter_elements() if e.tag != "html" and is_written(e)), None)
        if first is None:
            raise UneditableError("it has no elements")
        return self.starts([first])[0]

    def add_attributes(self, additions: Sequence[tuple[Element, bytes]]) -> list[Splice]:
        """Splices that write these attributes straight after each element's tag name."""
        starts = self.starts([element for element, _ in additions]) if additions else []
        return [
            (at := start + 1 + len(element.tag), at, b" " + attribute)
            for start, (element, attribute) in zip(starts, additions, strict=True)
        ]

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        """The page with these edits. One that lies inside a replaced stretch is dropped with it."""
        parts: list[bytes | memoryview] = []
        data, position = memoryview(self.data), 0
        for start, end, text in sorted(splices, key=itemgetter(0, 1)):
            if start >= position:
                parts += (data[position:start], text)
                position = end
        parts.append(data[position:])
        return b"".join(parts)


def is_written(element: Element) -> bool:
    """Whether the source has a start tag for the element, which the parser may also have implied."""
    if (tag := element.tag) in _COPIED_WHEN_MISNESTED:
        return element.source_location is not None
    return element.source_line is not None and tag.isascii()


def _surely_shows(field: Element) -> bool:
    if field.closest(_PUT_AWAY):
        return False
    return bool(field.closest("main, [role=main]")) or not field.closest(
        "body :is([class], [id], [style], header, nav)"
    )


def _check(data: bytes) -> None:
    if len(data) > LARGEST_PAGE:
        raise UneditableError(f"it is larger than {LARGEST_PAGE >> 20} MiB")
    if not data or data.isspace():
        raise UneditableError("it is empty")
    if _BINARY.search(data, 0, 512) or not _MARKUP.match(data):
        raise NotAPageError("it is not HTML")
    if len(data) > MOST_TAGS and np.count_nonzero(np.frombuffer(data, np.uint8) == ord("<")) > MOST_TAGS:
        raise UneditableError(f"it has more than {MOST_TAGS:,} tags")


@lru_cache(maxsize=64)
def _is_known(charset: str) -> bool:
    return _parse(b"", charset).encoding_confidence == "certain"


def _parse(data: bytes, charset: str | None) -> Document:
    try:
        return turbohtml.parse(
            data, encoding=charset, source_locations=True, scripting=True, allow_declarative_shadow_roots=False
        )
    except LookupError:
        # Browsers ignore a label that the Encoding Standard does not list.
        return _parse(data, None)
