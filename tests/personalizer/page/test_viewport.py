import pytest

from personalizer.core.plan import Plan
from personalizer.page.source import Source
from personalizer.page.viewport import may_need_reflow, needs_reflow
from tests.support.pages import PROSE, document


@pytest.mark.parametrize(
    ("contents", "is_needed"),
    [
        ([], True),
        (["width=1000"], True),
        (["initial-scale=1; WIDTH = 980"], True),
        (["user-scalable=yes"], True),
        (["initial-scale=0.4"], True),
        (["width=device-width", "width=1024"], True),
        (["width=1024", "width=device-width"], False),
        (["width=320"], False),
        (["initial-scale=1.0"], False),
    ],
)
def test_the_last_viewport_tag_decides_for_whole_and_streamed_pages(contents, is_needed):
    head = "".join(f'<META content="{content}" name=viewport>' for content in contents)
    page = document(f"<p>{PROSE}</p>", head=head).encode()
    assert needs_reflow(Source(page, "utf-8"), cut=False) == may_need_reflow(page) == is_needed


@pytest.mark.parametrize(("style", "is_needed"), [("", True), ("width: 960px", False)])
def test_a_cut_page_must_look_fluid(style, is_needed):
    page = document(f'<div style="{style}">{PROSE}</div>', head="").encode()
    assert needs_reflow(Source(page, "utf-8"), cut=True) == is_needed


def test_a_stored_plan_with_a_fit_edit_opens_as_reflow():
    first_release = {"rises": [], "folds": [], "shortcuts": [], "fit": True, "note": ""}
    for stored in (first_release, {"edits": [{"kind": "fit", "label": "the page"}], "note": ""}):
        assert [edit.kind for edit in Plan.from_json(stored).edits] == ["reflow"]
