"""The whole product in Chromium: train on the desktop, then use the phone."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import top_of
from tests.support.edits import FOLD, FRAME, jump_links, open_sheet, row_shortcuts, tap
from tests.support.origin import Reply, eventually
from tests.support.pages import PROSE, VIEWPORT, article, hub, menu, trail_site

SHIFTS = """() => new Promise(done => {
    let sum = 0;
    new PerformanceObserver(list => list.getEntries().forEach(entry => sum += entry.value))
        .observe({type: "layout-shift", buffered: true});
    requestAnimationFrame(() => requestAnimationFrame(() => done(sum)));
})"""


def test_desktop_habit_becomes_a_shortcut_and_a_fold_opens(proxy, site, desktop, phone):
    urls = trail_site(site)
    for _ in range(5):
        desktop.goto(urls[0])
        assert desktop.locator(f"{FOLD}, [data-proteus-ui]").count() == 0
        for path in ("/a", "/b", "/c"):
            desktop.get_by_text(f"Go to {path}").click()
    eventually(lambda: len(proxy.visits(site)) == 20)

    phone.goto(urls[0])
    expect(phone.locator(FRAME)).to_be_visible()
    shortcut = row_shortcuts(phone).first
    expect(shortcut).to_have_text("Page c")
    assert shortcut.get_attribute("href") == urls[3]
    assert shortcut.bounding_box()["height"] >= 44
    assert phone.evaluate(SHIFTS) == 0
    tap(shortcut)
    expect(phone).to_have_url(urls[3])

    assert phone.locator("#menu").bounding_box()["height"] == 44
    phone.locator(FOLD).tap()
    expect(phone.locator(FOLD)).to_have_count(0)
    expect(phone).to_have_url(urls[3])
    assert phone.locator("#menu").bounding_box()["height"] > 200
    assert desktop.errors == phone.errors == []


def test_a_fold_that_keeps_being_opened_stops_being_made(proxy, site, phone):
    site.pages["/"] = article()
    for opened in range(1, 4):
        phone.goto(site.url())
        if not phone.locator(FOLD).count():
            break
        phone.locator(FOLD).tap()
        eventually(lambda: len(proxy.query("SELECT 1 FROM observations WHERE url = ?", site.url())) == opened)  # noqa: B023
    assert opened > 1
    assert "data-proteus-fold=" not in proxy.get(site.url()).text


def use_low_section(proxy, site, **options):
    for edition in range(5):
        site.pages["/"] = hub(edition, **options)
        site.pages[f"/cooking/{edition}-1"] = article("A recipe")
        proxy.walk([site.url(), site.url(f"/cooking/{edition}-1")])
    eventually(lambda: len(proxy.query("SELECT 1 FROM observations WHERE url = ?", site.url())) == 5)
    site.pages["/"] = hub(6, **options)


@pytest.mark.parametrize("wrapper", ["<section>{}</section>", '<div class="css-x8k2"><div>{}</div></div>', "{}"])
def test_a_low_section_rises(proxy, site, phone, wrapper):
    use_low_section(proxy, site, wrapper=wrapper)
    # On a busy machine a frame may be painted in mid-parse, and then the move rightly becomes a jump link.
    eventually(lambda: phone.goto(site.url()) and top_of(phone, "h2:text('Cooking')") < 750)
    assert top_of(phone, "h1") < top_of(phone, "h2:text('Cooking')") < top_of(phone, "h2:text('Politics')")
    assert phone.evaluate(SHIFTS) == 0

    tap(open_sheet(phone).get_by_role("button", name="Original"))
    expect(phone.locator(FOLD)).to_have_count(0)
    assert top_of(phone, "h2:text('Cooking')") > 3000


def test_putting_a_section_back_is_reported(proxy, site, phone):
    use_low_section(proxy, site)
    phone.route("**/report", lambda route: route.fulfill(status=204))
    eventually(lambda: phone.goto(site.url()) and top_of(phone, "h2:text('Cooking')") < 750)
    moved = phone.locator("[data-proteus-moved]")
    key, box = moved.get_attribute("data-proteus-block").split()[0], moved.bounding_box()
    with phone.expect_request(lambda request: "putBack" in (request.post_data or "")) as sent:
        phone.touchscreen.tap(box["x"] + box["width"] - 20, box["y"] + 5)
    assert sent.value.post_data_json["events"][-1]["key"] == key
    assert top_of(phone, "h2:text('Cooking')") > top_of(phone, "h2:text('Chess')")


def test_a_section_in_a_grid_gets_a_jump_link(proxy, site, phone):
    use_low_section(proxy, site)
    # The rows keep their height, so that folding the other sections does not bring this one into view.
    grid = '<main style="display:grid;grid-template-columns:1fr 1fr;grid-auto-rows:minmax(400px,auto)">'
    site.pages["/"] = site.pages["/"].replace("<main>", grid)
    phone.goto(site.url())
    tap(jump_links(phone).filter(has_text="Cooking"))
    expect(phone.locator("h2:text('Cooking')")).to_be_in_viewport()


@pytest.mark.parametrize(
    "before",
    [
        menu(attributes='style="display:none"').replace('style="display:none"', 'class="gone"'),
        menu(attributes='style="position:fixed;top:0"'),
        menu(attributes='style="height:60px;overflow:auto"'),
        menu(attributes='style="position:absolute;left:-999px"'),
        menu().replace("<ul>", "<button>☰</button><ul>"),
    ],
    ids=["hidden", "fixed", "short", "off screen", "menu button"],
)
def test_the_script_undoes_a_fold_that_the_real_layout_rules_out(proxy, site, phone, before):
    site.pages["/"] = article(before=before, head=VIEWPORT + "<style>.gone{display:none}</style>")
    assert "data-proteus-fold=" in phone.goto(site.url()).text()
    assert phone.locator(FOLD).count() == 0


def test_the_row_shows_on_a_page_that_opens_at_a_fragment(proxy, site, phone):
    urls = trail_site(site, after=f'<p id="low">{PROSE * 9}</p>')
    proxy.teach(urls, passes=5)
    phone.goto(urls[0] + "#low")
    expect(phone.locator(FRAME)).to_be_visible()
    tap(row_shortcuts(phone).first)
    expect(phone).to_have_url(urls[3])


def test_without_scripts_nothing_is_hidden(proxy, site, tabs):
    site.pages["/"] = article()
    tab = tabs(proxy.url, java_script_enabled=False)
    tab.goto(site.url())
    assert tab.locator(FOLD).bounding_box()["height"] > 200


def test_a_sandboxed_page_is_cut_and_its_links_lead_to_the_original(proxy, site, phone):
    site.pages["/"] = Reply(article(), {"Content-Security-Policy": "sandbox"})
    phone.goto(site.url())
    assert phone.locator("#menu").count() == 0
    phone.locator("a[data-proteus-ui=elided]").tap()
    expect(phone.locator("#menu")).to_be_in_viewport()
    assert phone.locator("[data-proteus-ui]").count() == 0
    assert {seen.path for seen in site.seen} <= {"/", "/favicon.ico"}
