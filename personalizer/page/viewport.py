"""Telling a page that was made only for desktops. The script reflows such a page; a cut one can only be fitted."""

import re
from typing import TYPE_CHECKING

import turbohtml
from turbohtml import Element

# The proxy's own process needs `may_need_reflow`, and none of what reading a page takes.
if TYPE_CHECKING:
    from personalizer.page.source import Source

# For the head of a cut page.
FITTING_TAGS = (
    b'<meta data-proteus-ui="viewport" name="viewport" content="width=device-width, initial-scale=1">'
    b'<style data-proteus-ui="fit">img,video,iframe,object,input,textarea,select{max-width:100%}img,video{height:auto}'
    b"pre,table{max-width:100%;overflow-x:auto}table{display:block}body{overflow-wrap:break-word}</style>"
)

_VIEWPORT = "meta[name=viewport i]"
_VIEWPORT_TAG = re.compile(rb"<meta\s[^<>]{0,200}viewport[^<>]{0,400}>", re.IGNORECASE)
_LONGEST_HEAD = 256 * 1024
_WIDTH = re.compile(r"(?:^|[\s,;])width\s*=\s*(?=[\w-])(\d{0,9})", re.IGNORECASE | re.ASCII)
_FULL_SCALE = re.compile(r"initial-scale\s*=\s*[1-9]", re.IGNORECASE)
_NARROWEST_DESKTOP = 600
_LAYOUT_TABLE = "table table, td h1, td > :is(nav, form)"
_FIXED_WIDTH = re.compile(r"(?<![\w-])(?:min-)?width\s*:\s*(?:[6-9]\d\d|\d{4})px")
_WRAPPER_RULE = re.compile(r"(?:body|wrap\w*|container|page|main|content)\s*\{([^{}]{0,400})")


def needs_reflow(source: Source, cut: bool) -> bool:
    """No script checks a cut page, so it must have no viewport tag at all and look fluid."""
    tags = source.document.select(_VIEWPORT)
    return (not tags and _looks_fluid(source)) if cut else not _suit_phones(tags)


def may_need_reflow(start: bytes) -> bool:
    """For a page of which only the start has come. The script looks again when the head is whole."""
    tags = b"".join(_VIEWPORT_TAG.findall(start, 0, _LONGEST_HEAD)[-4:])
    return not _suit_phones(turbohtml.parse(tags).select(_VIEWPORT))


def _suit_phones(tags: list[Element]) -> bool:
    """The last tag counts. proxy_addons/browser/reflow_viewport.js tells this in the same way."""
    content = (tags[-1].attr("content") or "") if tags else ""
    if width := _WIDTH.search(content):
        return int(width[1] or 0) < _NARROWEST_DESKTOP
    return bool(_FULL_SCALE.search(content))


def _looks_fluid(source: Source) -> bool:
    body = source.body
    if body.select_one(_LAYOUT_TABLE):
        return False
    for wrapper in [body, *body.select("body > *, body > * > *")[:20]]:
        width = wrapper.attr("width") or ""
        is_wide = wrapper.tag == "table" and width.isdecimal() and len(width) < 6 and int(width) >= _NARROWEST_DESKTOP
        if is_wide or _FIXED_WIDTH.search(wrapper.attr("style") or ""):
            return False
    rules = (rule for style in source.head.select("style") for rule in _WRAPPER_RULE.findall(style.text))
    return not any(map(_FIXED_WIDTH.search, rules))
