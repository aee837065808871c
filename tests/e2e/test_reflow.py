"""Pages that were made only for desktops, on a phone."""

import threading

from playwright.sync_api import expect

from tests.support.browser import top_of
from tests.support.edits import FOLD, open_sheet, tap
from tests.support.origin import Reply, eventually
from tests.support.pages import PROSE, document
from tests.support.proxy import PHONE
from tests.support.scaled_dock import touch

REFLOWED = "body[data-proteus-reflow]"
MENU = "".join(f'<a href="/part/{n}">Part {n}</a><br>' for n in range(12))
TEXT = "<h1>Manual</h1>" + "".join(f'<p id="p{n}">{n}. {PROSE}</p>' for n in range(30))
STYLE = "<style>body { font: 11px/12px serif }</style>"
GRID = f"<table id='grid'><tr>{'<th>Heading</th>' * 12}<tr>{'<td>1234567</td>' * 12}</table>"
TABLES = document(
    f"""<table width="960"><tr><td id="menu" width="160" valign="top">{MENU}</td>
    <td id="text">{TEXT}<pre>{"wide " * 60}</pre>{GRID}</td></tr></table>""",
    head=STYLE,
)
FIELDS = document(f"<h1>Order</h1><form style='width: 900px'>{'<p>Amount <input>' * 20}</form>", head="")
# The width of the layout, the width that it scrolls over, and the size of a paragraph's text on the screen.
LOOKS = """() => {
    const {clientWidth, scrollWidth} = document.scrollingElement;
    const size = parseFloat(getComputedStyle(document.querySelector("p")).fontSize) * visualViewport.scale;
    return [clientWidth, scrollWidth, Math.round(size)];
}"""


def switch(tab):
    return open_sheet(tab).get_by_role("button", name="Reflow to fit the screen")


def expect_as_sent(tab):
    tab.wait_for_function("document.documentElement.clientWidth === 980 && visualViewport.scale < 0.41")
    expect(tab.locator(f"[data-proteus-reflow], {FOLD}")).to_have_count(0)


def test_a_layout_table_is_stacked_and_original_undoes_that(site, phone):
    site.pages["/"] = TABLES
    phone.goto(site.url("/#p20"))
    expect(phone.locator(REFLOWED)).to_be_visible()
    assert phone.evaluate(LOOKS) == [390, 390, 14]
    expect(phone.locator("#p20")).to_be_in_viewport()
    assert phone.locator("#grid").evaluate("grid => grid.scrollWidth > grid.clientWidth && grid.offsetHeight < 80")

    assert top_of(phone, "#text") - top_of(phone, f"#menu{FOLD}") == 44
    phone.locator("#menu").tap()
    assert phone.locator("#menu").bounding_box()["height"] > 150

    tap(open_sheet(phone).get_by_role("button", name="Original"))
    expect_as_sent(phone)
    assert phone.errors == []


def test_a_page_that_fails_the_check_is_left_as_it_came(site, phone):
    for flaw in (
        f'<p style="width: 900px !important; max-width: none !important">{PROSE}</p>',
        f'<div style="height: 60px !important; overflow: hidden">{PROSE * 2}</div>',
        f'<div style="height: 60px !important">{PROSE * 2}</div>',
        "<style>@media (max-width: 600px) { nav { display: none } }</style><nav><a href=/a>Away</a></nav>",
    ):
        site.pages["/"] = document(flaw + TEXT, head="")
        phone.goto(site.url())
        expect(phone.locator("body")).to_have_css("opacity", "1")
        expect_as_sent(phone)


def test_posts_keep_their_authors_a_dialog_stays_in_reach_and_back_finds_the_place(site, phone):
    author = "<td class=author width=150>Ann<br>" + "Member<br>" * 9
    posts = f"<table width=950><tr>{author}<td class=post><p>{PROSE * 2}</table>" * 8
    centred = "position: fixed; left: 50%; top: 40%; width: 600px; margin-left: -300px; background: white"
    site.pages["/"] = document(f"{posts}<div id=ask hidden style='{centred}'>{PROSE}</div>", head=STYLE)
    site.pages["/away"] = document(TEXT)
    phone.goto(site.url())
    expect(phone.locator(REFLOWED)).to_be_visible()
    assert top_of(phone, ".author") + 100 < top_of(phone, ".post")

    phone.evaluate("ask.hidden = false; scrollTo(0, 1800)")
    expect(phone.locator("#ask")).to_be_in_viewport(ratio=1)
    phone.goto(site.url("/away"))
    phone.go_back()
    expect(phone.locator(REFLOWED)).to_be_visible()
    phone.wait_for_function("Math.abs(scrollY - 1800) < 2")


def test_a_menu_that_drops_over_the_text_fails_no_check(site, phone):
    menu = f'<div style="position: absolute; top: 100%; width: 200px; background: white">{MENU}</div>'
    tab = f'<div style="position: relative; width: 80px">Parts{menu}</div>'
    site.pages["/"] = document(f'{tab}<div style="margin-left: 300px">{TEXT}</div>', head="")
    phone.goto(site.url())
    expect(phone.locator(REFLOWED)).to_be_visible()


def test_the_switch_is_remembered_for_the_site_either_way(proxy, site, phone):
    site.pages |= {"/": FIELDS, "/manual": TABLES}
    chosen = "SELECT value FROM choices WHERE kind = 'reflow' AND site = ?", site.host.removeprefix("www.")
    phone.goto(site.url())
    expect_as_sent(phone)
    touch(switch(phone))
    expect(phone.locator(REFLOWED)).to_have_count(1)
    (on,) = eventually(lambda: proxy.query(*chosen))

    phone.goto(site.url("/?again"))
    expect(phone.locator(REFLOWED)).to_have_count(1)
    touch(switch(phone))
    expect_as_sent(phone)
    eventually(lambda: proxy.query(*chosen) not in ([], [on]))
    phone.goto(site.url("/manual"))
    expect(switch(phone)).to_have_attribute("aria-pressed", "false")
    expect_as_sent(phone)


def test_a_streamed_page_and_its_routes_are_reflowed_without_shifting_the_text(site, phone):
    may_end = threading.Event()

    def chunks():
        head = f'<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=1000">{STYLE}'
        yield f'{head}<div id="text" style="margin-left: 200px; width: 780px">{TEXT}</div>'.encode()
        may_end.wait(60)
        yield f'<div id="menu" style="position: absolute; top: 0; width: 180px">{MENU}</div>'.encode()

    site.pages["/"] = lambda handler: handler.stream(chunks())
    phone.goto(site.url(), wait_until="commit")
    expect(phone.locator(REFLOWED)).to_be_visible()
    phone.evaluate("scrollTo(0, 900)")
    place = phone.locator("#p5").bounding_box()["y"]
    may_end.set()
    expect(phone.locator(f"#menu{FOLD}")).to_have_count(1)
    assert abs(phone.locator("#p5").bounding_box()["y"] - place) < 2

    route = "html => { history.pushState(0, '', '/next'); document.getElementById('text').innerHTML = html }"
    with phone.expect_response(lambda answer: "next" in answer.url and "/snapshot" in answer.url):
        phone.evaluate(route, f'<h1>Next</h1><p style="width: 760px; font-size: 10px">{PROSE * 9}</p>')
    phone.wait_for_function(f"`${{({LOOKS})()}}` === '390,390,14'")
    expect(phone.locator(f"#menu{FOLD}")).to_have_count(1)
    assert phone.errors == []


def test_only_a_page_that_needs_reflow_is_sent_its_code(proxy, site):
    site.pages |= {
        "/old": TABLES,
        "/new": document(TEXT),
        "/cut": Reply(TABLES, {"Content-Security-Policy": "sandbox"}),
    }
    with proxy.client(PHONE) as phone, proxy.client() as desktop:
        has_code = [
            "data-proteus-reflow" in client.get(site.url(path)).text
            for client, path in [(phone, "/old"), (phone, "/new"), (phone, "/cut"), (desktop, "/old")]
        ]
    assert has_code == [True, False, False, False]
