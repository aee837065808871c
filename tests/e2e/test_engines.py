"""Folds, moves, reports and private windows, in Chromium, WebKit and Firefox."""

import json

import pytest
from PIL import Image

from tests.support.edits import FOLD, FRAME, ROW_SHOWS, SHORTCUT, earn_shortcut
from tests.support.engines import found
from tests.support.origin import eventually
from tests.support.pages import article, document

MENU_HEIGHT = "document.querySelector('#menu').offsetHeight"
STORAGE = "JSON.stringify([{...localStorage}, {...sessionStorage}])"


@pytest.fixture(params=["site", "plain_site"])
def either_site(request):
    return request.getfixturevalue(request.param)


def has_reading(proxy, url, measure):
    return any(measure in amounts for (amounts,) in proxy.query("SELECT amounts FROM readings WHERE url = ?", url))


def test_the_driver_reaches_into_frames_and_sees_errors(window, site, plain_site, tmp_path):
    site.pages["/"] = document("<button onclick='this.textContent = 2'>1</button>")
    red = "<div style='height:3000px;background:#f00'></div>"
    plain_site.pages["/"] = document(f"<iframe src='{site.url()}'></iframe>{red}<script>throw Error('oh')</script>")
    window.goto(plain_site.url())
    window.click("button", frame="iframe")
    assert window.wait_for("document.querySelector('button').textContent === '2'", frame="iframe")
    assert ["oh" in error for error in window.errors()] == [True]
    for total in (300, 600):
        window.scroll(300)
        window.wait_for(f"Math.abs(scrollY - {total}) < 60")
    window.screenshot(tmp_path / "window.png")
    picture = Image.open(tmp_path / "window.png").convert("RGB")
    assert (picture.size, picture.getpixel((200, 400))) == ((390, 750), (255, 0, 0))


def test_a_fold_opens_and_stays_open_on_back_and_a_shortcut_leads_on(window, proxy, either_site):
    site = either_site
    site.pages["/start"] = article()
    earlier = earn_shortcut(proxy, site, "/start")
    window.goto(site.url("/start"))
    window.wait_for(f"{MENU_HEIGHT} === 44")
    window.click("#menu")
    window.wait_for(f"{MENU_HEIGHT} > 150")
    window.wait_for(ROW_SHOWS)
    window.click(SHORTCUT, FRAME)
    window.wait_for("document.querySelector('h1').textContent === 'Goal' && document.readyState === 'complete'")
    eventually(lambda: proxy.visits(site)[earlier:] == ["/start", "/goal"])
    assert not any(word in window.evaluate(STORAGE) for word in ("start", "goal", site.host))
    window.back()
    eventually(lambda: proxy.visits(site)[earlier:] == ["/start", "/goal", "/start"])
    assert window.evaluate(MENU_HEIGHT) > 150
    eventually(lambda: window.evaluate("indexedDB.databases()") == [])
    assert window.errors() == []


def test_the_sensor_reports_as_a_page_is_left(windows, proxy, either_site):
    window, url = windows(phone=False), either_site.url()
    either_site.pages |= {"/": article(after="<p style='height:2000px'>"), "/next": article()}
    window.goto(url)
    window.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 300)))")
    window.click("h1")
    window.scroll(400)
    window.wait_for("scrollY > 300")
    window.goto(either_site.url("/next"))
    eventually(lambda: has_reading(proxy, url, "clicks") and has_reading(proxy, url, "scroll_pixels"))
    window.evaluate("history.pushState(null, '', '/route')")
    eventually(lambda: proxy.visits(either_site) == ["/", "/next", "/route"])


@pytest.mark.parametrize(("engine", "which"), [("webkit", "site"), ("webkit", "plain_site"), ("firefox", "site")])
def test_a_private_window_is_neither_recorded_nor_personalized(windows, proxy, request, which):
    site, window = request.getfixturevalue(which), windows(private=True)
    # The second page notes what it looks like before anything could have been tested.
    site.pages |= {"/": article(), "/second": article(after=f"<script>self.first = {MENU_HEIGHT}</script>")}
    earlier = earn_shortcut(proxy, site)
    window.goto(site.url())
    window.wait_for(f"!document.querySelector('{FOLD}') && !{found(FRAME)} && sessionStorage.length")
    window.click("h1")
    window.evaluate("history.pushState(null, '', '/route')")
    window.goto(site.url("/second"))
    assert window.evaluate("first") > 150
    assert window.evaluate(f"!document.querySelector('{FOLD}')")
    assert window.errors() == []
    site.pages["/last"] = article()
    proxy.get(site.url("/last"))
    eventually(lambda: proxy.visits(site)[earlier:] == ["/last"])
    assert proxy.query("SELECT 1 FROM readings WHERE url LIKE ?", f"{site.base}/%") == []


def test_what_the_last_release_left_in_a_sites_storage_is_cleared(window, site):
    site.pages["/"] = article()
    window.goto(site.url())
    window.evaluate("localStorage['proteus reports'] = localStorage.own = sessionStorage['proteus tap'] = '[]'")
    window.evaluate("sessionStorage['proteus /clinic'] = '[]'")
    window.goto(site.url("/?again"))
    eventually(lambda: json.loads(window.evaluate(STORAGE)) == [{"own": "[]"}, {}])
