import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from personalizer.core.labels import GLANCE, LONGEST_LABEL, label, told_apart
from personalizer.core.plan import Edit
from tests.support.pages import document, read

PROSE = "<p>" + "The tide comes in twice a day, and the boats go out with it. " * 6 + "</p>"


def page_with(*parts):
    """The outline, and the block of each part."""
    boxes = "".join(f'<div id="part-{"abcdef"[n]}" data-proteus="fold">{part}</div>' for n, part in enumerate(parts))
    outline = read(document(f"<main><h1>Harbour</h1>{PROSE * 6}{boxes}{PROSE * 6}</main>"))
    return outline, [block for block in outline.blocks if "part-" in block.shape]


def label_of(part):
    outline, (block,) = page_with(part)
    return label(outline, block)


@pytest.mark.parametrize(
    "heading",
    [
        '<span>Night buses</span><span><a href="/w?action=edit">Edit</a></span>',
        'Night buses <span>[<a href="/e/1">modifier</a> | <a href="/e/2">code</a>]</span>',
        'Night buses <a href="#night">\u200b</a>',
        'Night buses<a href="#night">\uf0c1</a>',
        '<a href="#night">Permalink</a>Night buses',
        '<a href="#night">Night buses</a> <button>Copy link</button>',
        "4.2. Night buses¶",
        "#20 - Night buses",
        "nb.timetable — Night buses",
        "<span>Night</span> buses",
        'Night <a href="/buses">buses</a>',
        '<img src="x.png" alt="Night buses">',
    ],
)
def test_a_heading_is_named_by_its_own_words(heading):
    assert label_of(f"<h2>{heading}</h2>{PROSE}") == "Night buses"


@pytest.mark.parametrize("heading", ["10 Downing Street", "2027 in review", "Version 2.6", "Order #100006", "iPhone"])
def test_a_number_that_belongs_to_a_name_stays(heading):
    assert label_of(f"<h2>{heading}</h2>{PROSE}") == heading


@pytest.mark.parametrize(
    ("part", "start"),
    [
        (f"<h2>€</h2><h3>Day ticket</h3>{PROSE}", "Day ticket"),
        (f"<p>€</p><p>12.50</p>{PROSE}", "Price: €"),
        ("<table><tr><th>UPC<td>9780553380958<tr><th>Type<td>Book<tr><th>Tax<td>0</table>", "Details: UPC, Type, Tax"),
        ("<table><tr><th>Day<th>High tide" + "<tr><td>1<td>06:10" * 4 + "</table>", "Table: Day, High tide"),
        ("<dl><dt>Length<dd>12 m<dt>Draught<dd>2 m</dl>", "Details: Length, Draught"),
        (f"<div><span>Ferries</span><span>Fares</span></div>{PROSE}", "Ferries, Fares"),
        (f"<p>2027-01-04</p>{PROSE}", "The tide comes in"),
        ('<img src="a.jpg" alt="The quay"><img src="b.jpg" alt="b.jpg">', "Pictures: The quay"),
        ("<footer><a href=/a>Terms</a> <a href=/b>Jobs</a></footer>", "Footer: Terms, Jobs"),
    ],
)
def test_a_block_without_a_heading_says_what_it_holds(part, start):
    assert label_of(part).startswith(start)


def test_an_icon_names_its_link_and_leaves_its_size_alone():
    icons = (
        '<a href="/1" aria-label="Sign out">×</a><a href="/2"><img src="i.png" alt="Basket"></a>'
        '<a href="/3"><svg><title>Alerts</title></svg></a>'
    )
    outline = read(document(f"<nav>{icons}</nav><h1>Harbour</h1>{PROSE}"))
    menu = next(block for block in outline.blocks if block.clutter)
    assert [(link.text, link.name) for link in menu.links] == [("×", "Sign out"), ("", "Basket"), ("", "Alerts")]
    assert label(outline, menu) == "Menu: Sign out, Basket, Alerts"


def labels(outline, blocks, kind, *shortcuts):
    edits = [Edit(kind, label(outline, block), block=block.key) for block in blocks]
    return [edit.label for edit in told_apart(outline, [*edits, *(Edit("shortcut", text) for text in shortcuts)])]


def test_namesakes_are_told_apart_by_what_they_hold():
    outline, blocks = page_with(*(f"<h2>Times</h2><p>{day}</p>{PROSE}" for day in ("Weekdays", "Sundays", "", "")))
    assert labels(outline, blocks, "fold") == ["Times · Weekdays", "Times · Sundays", "Times", "Times (2)"]
    assert labels(outline, blocks[:1], "jump", "Times") == ["Times · Weekdays", "Times"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Wrong totals with large files", "Wrong totals with large files, opened today"],
        ["Ann commented at 19:59", "Ann commented at 20:01"],
    ],
)
def test_a_label_is_not_turned_round_for_a_time_or_for_its_own_start(texts):
    assert labels(page_with()[0], [], "jump", *texts) == texts


def test_the_dock_has_the_difference_first():
    outline, blocks = page_with(*(f"<h2>Questions about {what}</h2>{PROSE}" for what in ("bins", "dogs")))
    found = labels(outline, blocks, "jump", "Ferries")
    assert [text[:GLANCE] for text in found] == ["bins · Questio", "dogs · Questio", "Ferries"]


pieces = st.sampled_from(
    [*"<h2> </h2> <a\thref=#x> </a> <b> </b> <table><tr><td> <dl><dt> <img> Aa 1. € [ | ¶".split(), " "]
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.lists(pieces | st.text(max_size=20), max_size=12).map("".join), min_size=1, max_size=3))
def test_labels_are_short_distinct_and_never_empty(parts):
    outline, _ = page_with(*parts)
    found = labels(outline, outline.blocks[1:], "jump")
    assert len({text.casefold() for text in found}) == len(found)
    assert all(0 < len(text) <= LONGEST_LABEL for text in found)


def test_a_complete_outline_lets_go_of_the_parsed_page():
    outline, _ = page_with('<h2>Tides</h2><a href="/a"><img alt="Chart"></a>', PROSE)
    outline.complete()
    # Whatever is left for later is a function of that package.
    assert b"personalizer.page" not in pickle.dumps(outline)
    assert [link.name for link in outline.links(outline.blocks[0])] == ["Chart"]
