"""The Cut rendering, the paper's form: plain links, for pages on which no script will run."""

from collections.abc import Callable

from personalizer.core.plan import Edit, Plan
from personalizer.page.fold import anchor_attributes
from personalizer.page.links import LinkFinder
from personalizer.page.reader import Page
from personalizer.page.segments import Segment
from personalizer.page.source import Splice, ascii_html, is_written
from personalizer.page.viewport import FITTING_TAGS

_LINK_STYLE = (
    "display:block;box-sizing:border-box;min-height:44px;margin:2px 0;padding:11px 14px;border-radius:10px;"
    "font:500 15px/22px system-ui,sans-serif;text-decoration:none;"
)
_LOOKS = {
    "elided": "background:#e8ecf4;color:#1c2740",
    "original": "color:inherit;text-decoration:underline",
    "shortcut": "background:#2450c8;color:#fff",
    "jump": "background:#2450c8;color:#fff",
}


def render_cut(page: Page, plan: Plan, original: Callable[[str], str], styled: bool = True) -> bytes:
    """`original` gives the URL of the unedited page, for the key of a cut block or for no key.

    Without `styled`, nothing is added that a policy against inline styles would report.
    """
    source = page.source
    by_key = page.by_key()

    def link(kind: str, href: str, text: str) -> bytes:
        style = f' style="{_LINK_STYLE}{_LOOKS[kind]}"' if styled else ""
        element = b'<a data-proteus-ui="%s" href="%s"%s>%s</a>'
        return element % (kind.encode(), ascii_html(href), style.encode(), ascii_html(text)) + (b"" if styled else b" ")

    splices = source.add_attributes(anchor_attributes([by_key[jump.block] for jump in plan.of("jump")]))
    for fold in plan.of("fold"):
        target = by_key[fold.block].fold_target
        assert target
        span = source.span(target)
        assert span
        splices.append(
            (*span, link("elided", f"{original(fold.block)}#{by_key[fold.block].anchor}", f"▸ {fold.label}"))
        )
    top = [link("jump", f"#{by_key[jump.block].anchor}", f"↓ {jump.label}") for jump in plan.of("jump")]
    for shortcut in plan.of("shortcut"):
        element = link("shortcut", shortcut.url, f"→ {shortcut.label}")
        if at := _beside(page, shortcut, splices):
            splices.append((at, at, element))
        else:
            top.append(element)
    top.append(link("original", original(""), "Show the original page"))
    at = _body_position(page)
    splices.append((at, at, b'<nav data-proteus-ui="bar" aria-label="Proteus">%s</nav>' % b"".join(top)))
    if plan.of("reflow") and styled:
        at = source.head_position()
        splices.insert(0, (at, at, FITTING_TAGS))
    for move in plan.of("move"):
        splices = _moved(page, by_key[move.block], by_key[move.before], splices)
    return source.spliced(splices)


def render_original(page: Page, keys: list[str]) -> bytes:
    """The page as the site sent it, but for the anchors that the links of a cut page lead to."""
    parts = [part for part in page.segments if part.block.key in keys and is_written(part.nodes[0])]
    return page.source.spliced(page.source.add_attributes(anchor_attributes(parts)))


def _body_position(page: Page) -> int:
    body = page.source.body
    if is_written(body):
        return page.source.after_start_tag(body)
    first = next(filter(is_written, body.iter_elements()), None)
    return page.source.starts([first])[0] if first else len(page.source.data)


def _beside(page: Page, shortcut: Edit, splices: list[Splice]) -> int | None:
    """The byte after the link that the shortcut shortens, unless that link is being cut."""
    if not shortcut.beside:
        return None
    links = [link for part in page.segments for link in part.links]
    finder = LinkFinder(page.outline.base, [link.attr("href") or "" for link in links])
    for position in finder.find((*shortcut.skips, shortcut.url)[0]):
        span = page.source.span(links[position])
        if span and not any(start <= span[0] < end for start, end, _ in splices):
            return span[1]
    return None


def _moved(page: Page, block: Segment, before: Segment, splices: list[Splice]) -> list[Splice]:
    """Moves a block's markup, with the edits inside it. Our bar may share a position with it, and stays."""
    source = page.source
    last = source.span(block.nodes[-1])
    assert last
    start, target = source.starts([block.nodes[0], before.nodes[0]])
    inside = [(a, b, text) for a, b, text in splices if start <= a and b <= last[1] and b > start]
    markup = source.spliced([(0, start, b""), *inside, (last[1], len(source.data), b"")])
    outside = [splice for splice in splices if splice not in inside]
    return [*outside, (target, target, markup), (start, last[1], b"")]
