"""What one page's row offered shapes the next page's, in Chromium."""

from playwright.sync_api import expect

from tests.support.edits import row_shortcuts
from tests.support.origin import eventually
from tests.support.pages import article


def test_the_next_page_offers_other_goals_than_those_that_were_walked_past(proxy, site, phone):
    lists = [f"/list-{number}" for number in range(6)]
    site.pages |= {"/": article("Home", ["/a"]), "/a": article("Lists", lists)}
    for number, path in enumerate(lists):
        site.pages |= {path: article(f"List {number}", [f"{path}-end"]), f"{path}-end": article(f"Goal {number}")}
    for path in lists * 4:
        proxy.teach([site.url(), site.url("/a"), site.url(path), site.url(f"{path}-end")])

    def offered():
        expect(row_shortcuts(phone)).to_have_count(3)
        return {shortcut.get_attribute("href") for shortcut in row_shortcuts(phone).all()}

    phone.goto(site.url())
    first = offered()
    eventually(lambda: proxy.query("SELECT 1 FROM plans WHERE url = ?", site.url()))
    phone.get_by_text("Go to /a").click()
    expect(phone).to_have_url(site.url("/a"))
    assert first.isdisjoint(offered())
