"""Every control of the demo, in a laptop's browser that has no proxy set."""

import re
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP_SCREEN, open_tab
from tests.support.dashboard import sees, tap
from tests.support.proxy import COMMAND, environment

# What is left of 1280 x 800 under a system's menu bar and a browser's toolbars.
LAPTOP = {"width": 1280, "height": 640}
# Another control of the sheet has the word too.
DASHBOARD = re.compile("^Dashboard$")


class Demo:
    def __init__(self, tab):
        self.tab = tab
        self.before, self.after = tab.frame_locator("[title=Before]"), tab.frame_locator("[title=After]")
        self.dock = self.after.frame_locator("iframe")
        self.folds, self.handle = (self.after.locator(f"[data-proteus-{mark}]") for mark in ("fold", "ui=handle"))

    def shortcut(self, name):
        return self.dock.locator("#offers a[data-proteus-ui=shortcut]", has_text=name)

    def choose(self, *names):
        self.handle.click()
        expect(self.dock.get_by_role("link", name=DASHBOARD)).to_be_visible()
        # The browser sends a click to the frame that it last painted there.
        self.tab.screenshot()
        for name in names:
            tap(self.dock, name)
            if name != names[-1]:
                expect(self.dock.locator("[aria-busy]")).to_have_count(0)

    def front_page(self):
        with self.tab.expect_event("framenavigated", lambda frame: frame.name == "after"):
            tap(self.tab, "Front page")
        self.tab.frame("after").wait_for_load_state()
        expect(self.after.locator("h1")).to_have_text("Port Alder today")

    def is_edited_again(self):
        self.front_page()
        expect(self.shortcut("North Quay ferry")).to_be_in_viewport()
        expect(self.folds.first).to_be_visible()

    def is_left_alone(self):
        expect(self.after.locator("h1")).to_have_text("Port Alder today")
        expect(self.after.locator("footer")).to_be_attached()
        expect(self.folds).to_have_count(0)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    home, scratch = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("scratch")
    options = {
        "env": environment(home) | {"TMPDIR": str(scratch)},
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
    }
    with subprocess.Popen([*COMMAND, "demo"], text=True, **options) as running:
        try:
            yield running.stdout.readline().removeprefix("The demo is at ").strip()
        finally:
            running.terminate()
        assert running.communicate()[1] == ""
    assert running.returncode == 0
    assert [*home.iterdir(), *scratch.iterdir()] == []


@pytest.fixture
def demo(browser, url):
    tab, hosts = open_tab(browser, None, DESKTOP_SCREEN, viewport=LAPTOP), set()
    with tab.context:
        tab.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        tab.goto(url)
        yield Demo(tab)
        assert (tab.url, tab.errors, hosts) == (url, [], {"127.0.0.1"})


def test_both_phones_and_the_dock_fit_the_window(demo):
    expect(demo.shortcut("North Quay ferry")).to_be_in_viewport(ratio=1)
    expect(demo.after.locator("h2", has_text="Tides")).to_be_in_viewport()
    expect(demo.before.locator("h2", has_text="Tides")).not_to_be_in_viewport()
    assert demo.tab.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [*LAPTOP.values()]
    assert len({urlsplit(frame.url).port for frame in demo.tab.frames}) == 3
    demo.shortcut("North Quay ferry").click()
    expect(demo.after.locator("h1")).to_have_text("North Quay ferry")


def test_the_routed_part_has_a_shortcut_to_its_habit(demo):
    tap(demo.after, "Events")
    expect(demo.after.locator("h1")).to_have_text("Events")
    expect(demo.shortcut("Friday")).to_be_visible()
    # Each route gets a dock of its own.
    with demo.tab.expect_response(lambda response: "/dock?" in response.url and response.url.endswith("film")):
        tap(demo.after, "Film")
    demo.shortcut("Friday").click()
    expect(demo.after.locator("h1")).to_have_text("Customs house on Friday")


def test_original_pin_and_refusals(demo):
    demo.choose("Original")
    demo.is_left_alone()
    expect(demo.after.locator("iframe")).to_be_hidden()
    demo.choose("Original")
    expect(demo.shortcut("North Quay ferry")).to_be_visible()
    demo.choose("Pin", "Remove: North Quay ferry")
    expect(demo.dock.get_by_role("button", name="Undo: North Quay ferry")).to_be_visible()
    tap(demo.dock, "Choose a part")
    demo.after.locator("h2", has_text="Tides").click()
    for tile in ("Keep open", "Fold"):
        tap(demo.dock, tile)
        expect(demo.dock.locator("[aria-busy]")).to_have_count(0)
    expect(demo.dock.get_by_role("button", name="Fold", pressed=True)).to_be_visible()
    tap(demo.tab, "Dashboard")
    tap(demo.after, "Sites", "Your choices")
    expect(demo.after.locator(".list small")).to_contain_text(["Always folded", "Never a shortcut", "Pinned page"])
    mine = demo.after.locator(".list li").filter(has_not_text="portal")
    for left in reversed(range(mine.count())):
        tap(mine, "Undo")
        expect(mine).to_have_count(left)
    demo.is_edited_again()


def test_switching_off_and_hiding_the_handle(demo):
    demo.choose("Hide the handle", "Switch off")
    demo.is_left_alone()
    tap(demo.dock, DASHBOARD)
    tap(demo.after, "Privacy", "Show the handle", "Sites", "127.0.0.1", "Switch on")
    sees(demo.after, "Proteus is on")
    demo.is_edited_again()


@pytest.mark.parametrize(
    ("control", "confirmation", "undo"),
    [("Pause for an hour", "Pause", "Resume"), ("Tunnel this site", "Tunnel this site", "Stop tunnelling")],
)
def test_pausing_and_tunnelling(demo, control, confirmation, undo):
    demo.choose(control)
    tap(demo.after, confirmation)
    demo.is_left_alone()
    tap(demo.tab, "Dashboard")
    tap(demo.after, "Privacy", undo)
    expect(demo.after.get_by_role("status")).to_be_visible()
    demo.is_edited_again()


def test_the_dashboard_has_the_history(demo):
    demo.choose(DASHBOARD)
    sees(demo.after, "taps saved")
    tap(demo.after, "Portal")
    sees(demo.after, "High water today")
    tap(demo.after, "Reading")
    sees(demo.after, "The week ahead")
    tap(demo.after, "Sites", "127.0.0.1", "Before and after")
    expect(demo.after.locator(".stack .folded").first).to_be_visible()


def test_a_buyer_gets_a_page_without_promotions(demo):
    tap(demo.after, re.compile("^Shop$"), "Coffee", "Lighthouse", "Add to cart", "Go on shopping", "Smokehouse", "Oak")
    expect(demo.after.locator("[data-proteus-fold^='Special offers']")).to_be_visible()


def test_forgetting_and_starting_again(demo):
    demo.shortcut("North Quay ferry").click()
    expect(demo.after.locator("h1")).to_have_text("North Quay ferry")
    demo.choose("Forget this page")
    tap(demo.after, "Forget this page", "Go to")
    expect(demo.dock.locator("#offers a").first).to_be_visible()
    expect(demo.shortcut("North Quay ferry")).to_have_count(0)
    with demo.tab.expect_navigation(timeout=90_000):
        demo.tab.get_by_role("button", name="Start again").click(timeout=90_000)
    demo.is_edited_again()
    # The page that was left sends its last report to a gateway that has gone.
    demo.tab.errors[:] = [error for error in demo.tab.errors if "ERR_CONNECTION_REFUSED" not in error]


def test_another_site_can_neither_read_nor_restart_it(url):
    assert httpx.get(url, headers={"host": "site.example"}, trust_env=False).status_code == 421
    assert httpx.post(url, headers={"origin": "https://site.example"}, trust_env=False).status_code == 403


def test_the_newest_what_is_new_continuing_and_reflow(demo):
    demo.front_page()
    demo.choose("Latest crossword")
    expect(demo.after.locator("h1")).to_have_text("Crossword 415")
    for link, role, text in (("what is new", "new", "found the boot"), ("continue", "continue", "In 1903")):
        demo.tab.get_by_role("link", name=link).click()
        expect(offer := demo.dock.locator(f"#offers a[data-proteus-ui={role}]")).to_be_visible()
        demo.tab.screenshot()
        offer.click()
        expect(demo.after.get_by_text(text)).to_be_in_viewport()
    expect(offer).to_have_count(0)
    tap(demo.tab, "a page made for desktops")
    expect(demo.after.locator("body[data-proteus-reflow]")).to_be_visible()
    assert demo.tab.frame("after").evaluate("document.documentElement.scrollWidth <= innerWidth")
