"""Help that no bookmark gives: the newest item, going on from another device, what is new, and a page's sections."""

import re

from playwright.sync_api import expect

from tests.support.apps import routed_site
from tests.support.edits import ROW, dock, open_sheet, row_shortcuts, tap
from tests.support.origin import Reply, eventually
from tests.support.pages import article, long_read, offers_in, puzzles, script_data
from tests.support.proxy import DESKTOP, PHONE, proteus

MARKED = "document.getAnimations().map(({effect}) => effect.target.textContent.slice(0, 13))"


def solve_puzzles(proxy, site, days=6, headers=DESKTOP, page=puzzles):
    site.pages["/"] = article("Home", ["/puzzles"])
    for day in range(days + 1):
        site.pages["/puzzles"] = page(day)
        site.pages[f"/puzzles/{day + 100}"] = article(f"Crossword {day + 100}")
        if day < days:
            proxy.teach([site.url(), site.url("/puzzles"), site.url(f"/puzzles/{day + 100}")], headers=headers)


def offer(tab, role):
    return dock(tab).locator(f"#offers a[data-proteus-ui={role}]")


def rows(proxy, site, table):
    return proxy.query(f"SELECT * FROM {table} WHERE url LIKE ?", f"{site.base}/%")


def test_a_tap_ends_on_todays_puzzle_and_back_returns_to_where_it_was_made(proxy, site, phone):
    solve_puzzles(proxy, site)
    phone.goto(site.url())
    expect(row_shortcuts(phone).filter(has_text="Crossword 10")).to_have_count(0)
    tap(row_shortcuts(phone).filter(has_text="Latest crossword"))
    expect(phone.locator("h1")).to_have_text("Crossword 106")
    phone.go_back()
    expect(phone).to_have_url(site.url())
    # The ticket has been used.
    assert "landing" not in script_data(phone.goto(site.url("/puzzles")).text())
    assert phone.errors == []


def test_on_a_personal_list_the_tap_stops_at_the_link(proxy, site, phone):
    def personal(day):
        return Reply(
            puzzles(day).replace('<ul><li><a href="/puz', '<p style=height:2000px></p><ul><li><a href="/puz'),
            {"Cache-Control": "no-store"},
        )

    solve_puzzles(proxy, site, headers=DESKTOP | {"cookie": "id=1"}, page=personal)
    phone.context.add_cookies([{"name": "id", "value": "1", "url": site.base}])
    phone.goto(site.url())
    tap(open_sheet(phone).get_by_role("link", name="Latest"))
    expect(phone.get_by_text("Crossword 106")).to_be_in_viewport()
    expect(phone).to_have_url(site.url("/puzzles"))
    assert "Crossword" not in str(rows(proxy, site, "links_taken"))


def test_what_is_new_is_told_in_the_dock_and_marked_only_after_a_tap(proxy, site, phone):
    site.pages["/"] = puzzles(0)
    proxy.teach([site.url()])
    eventually(lambda: rows(proxy, site, "editions"))
    site.pages["/"] = puzzles(2, newest_first=False).replace(
        '<ul><li><a href="/puz', '<p style=height:2000px></p><ul><li><a href="/puz'
    )
    assert "2 new" not in phone.goto(site.url()).text()
    expect(offer(phone, "new")).to_have_text("2 new")
    assert phone.evaluate(MARKED) == []
    tap(offer(phone, "new"))
    expect(phone.get_by_text("Crossword 101")).to_be_in_viewport()
    assert phone.evaluate(MARKED) == ["Crossword 101", "Crossword 102"]
    assert not re.search("Crossword|/puzzles", str(rows(proxy, site, "editions")))
    eventually(lambda: offers_in(proxy.get(site.url()).text) == [])


def read_up_to(tab, url, paragraph, line=1 / 6):
    tab.goto(url)
    tab.mouse.move(300, 300)
    tab.wait_for_timeout(2100)
    tab.locator(paragraph).evaluate(f"node => scrollBy(0, node.getBoundingClientRect().top - innerHeight * {line})")
    tab.wait_for_timeout(100)
    tab.goto("about:blank")


def test_reading_goes_on_at_the_same_paragraph_on_the_other_device(proxy, site, phone, desktop):
    site.pages |= {"/": article("Home", ["/read"]), "/read": long_read()}
    read_up_to(desktop, site.url("/read"), "#p17")
    eventually(lambda: rows(proxy, site, "stops"))
    phone.goto(site.url("/read"))
    tap(offer(phone, "continue").filter(has_text="Continue"))
    expect(phone.locator("#p17")).to_be_in_viewport()

    # The phone's stop has taken the place of the desktop's, and the dashboard leads back to it.
    phone.wait_for_timeout(2100)
    phone.locator("#p25").evaluate("node => node.scrollIntoView()")
    phone.wait_for_timeout(100)
    phone.goto(site.url())
    eventually(lambda: proxy.query("SELECT 1 FROM stops WHERE url = ? AND phone", site.url("/read")))
    desktop.goto(proteus(proxy.home, "dashboard").stdout.split()[-1])
    desktop.locator(f"a[href*='{site.port}']", has_text="read on a phone").click()
    expect(desktop.locator("#p25")).to_be_in_viewport()

    desktop.keyboard.press("End")
    expect(desktop.locator("#p39")).to_be_in_viewport()
    desktop.goto("about:blank")
    eventually(lambda: proxy.query("SELECT 1 FROM stops WHERE url = ? AND paragraph IS NULL", site.url("/read")))


def test_a_routed_page_is_continued_from_the_rest_of_its_site(proxy, site, phone, desktop):
    urls = routed_site(site, by_hash=True)
    desktop.set_viewport_size({"width": 900, "height": 300})
    read_up_to(desktop, urls[2], "#more p >> nth=2")
    eventually(lambda: rows(proxy, site, "stops"))
    phone.goto(urls[0])
    tap(offer(phone, "continue").filter(has_text="Continue: Ferries"))
    expect(phone).to_have_url(urls[2])
    expect(phone.locator("#more p >> nth=2")).to_be_in_viewport()


def test_the_sheet_lists_a_long_pages_sections_and_a_shortcut_learns_where_reading_starts(proxy, site, phone):
    site.pages |= {"/": article("Home", ["/way"]), "/way": article("Way", ["/read"]), "/read": long_read()}
    urls = [site.url(path) for path in ("/", "/way", "/read")]
    phone.goto(urls[0])
    phone.goto(urls[2])
    section = open_sheet(phone).get_by_role("link", name="Chapter Science")
    key = section.get_attribute("data-key")
    tap(section)
    expect(phone.locator("#p20")).to_be_in_viewport()
    phone.goto(urls[0])
    proxy.teach(urls, passes=5)
    for _ in range(3):
        served = script_data(proxy.get(urls[2]).text)
        report = {"ticket": served["ticket"], "url": urls[2], "load": 1, "sequence": 1}
        with proxy.client(PHONE) as client:
            client.post(f"{served['to']}/report", json=report | {"events": [{"type": "opened", "key": key}]})
        proxy.get(urls[0])
    eventually(lambda: proxy.get(urls[2]) and "is_usual_start" in str(rows(proxy, site, "plans")))
    phone.goto(urls[0])
    tap(row_shortcuts(phone).filter(has_text="A long read"))
    expect(phone.locator("#p20")).to_be_in_viewport()


def test_a_search_that_is_pinned_is_a_shortcut_and_still_no_visit(proxy, site, phone):
    form = '<form action="/find"><input name="q"></form>'
    site.pages |= {"/": article("Home", after=form), "/find": article("Results for night ferries")}
    phone.goto(site.url())
    phone.locator("input").fill("night ferries")
    phone.keyboard.press("Enter")
    phone.wait_for_url("**/find?q=night+ferries")
    sheet = open_sheet(phone)
    tap(sheet.get_by_role("button", name="Pin"))
    expect(sheet.get_by_role("button", name="Pin", pressed=True)).to_be_visible()
    phone.goto(site.url())
    tap(row_shortcuts(phone).filter(has_text="night ferries"))
    expect(phone).to_have_url(site.url("/find?q=night+ferries"))
    site.pages["/last"] = article()
    proxy.teach([site.url("/last")])
    assert set(proxy.visits(site)) == {"/", "/last"}


def test_reading_goes_on_past_a_long_block_that_is_all_but_read_and_only_once(proxy, site, phone, desktop):
    page = long_read().replace("<p id='p16'>", "<p id='p16' style='height:1500px'>")
    site.pages |= {"/": article("Home", ["/read"]), "/read": page}
    read_up_to(desktop, site.url("/read"), "#p17", line=0.3)
    eventually(lambda: rows(proxy, site, "stops"))
    phone.goto(site.url())
    with phone.expect_response(lambda answer: "/dock?" in answer.url and answer.url.endswith("read")):
        tap(offer(phone, "continue"))
    expect(phone.locator("#p17")).to_be_in_viewport()
    assert not phone.locator(ROW).is_visible()
