"""The dock's row: where it stands, what a site's scripts can learn from it, and how a tap navigates."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from personalizer.history.store import Store
from personalizer.history.visitors import add_visitor
from tests.support.edits import (
    FOLD,
    FRAME,
    HANDLE,
    ROW,
    ROW_SHOWS,
    SHORTCUT,
    earn_shortcut,
    row_shortcuts,
    take_shortcut,
    tap,
)
from tests.support.engines import found
from tests.support.origin import Origin, Reply, eventually
from tests.support.pages import VIEWPORT, article, dock_of, document, script_data, soup, trail_site
from tests.support.proxy import PHONE, Proxy, proteus

LONG = '<p style="height:2000px"></p>'
# Notes all that passes by from the start, and on `spy()` tries whatever else a script can.
SPY = """<script>
var loot = [];
const note = (...things) => loot.push(things.map(thing => thing?.outerHTML ?? JSON.stringify(thing)).join());
const attempt = async (action) => { try { note(await action()); } catch {} };
addEventListener("message", ({data}) => note(data), true);
new MutationObserver(records => records.forEach(({addedNodes}) => note(...addedNodes)))
    .observe(document, {subtree: true, childList: true});
for (const [owner, name] of [[JSON, "parse"], [Element.prototype, "setAttribute"], [self, "fetch"]]) {
    const own = owner[name];
    owner[name] = function (...given) { note(given); return own.apply(this, given); };
}
async function spy(served) {
    const root = document.querySelector("proteus-dock").shadowRoot, frame = root.querySelector("iframe");
    note(document.documentElement, root.innerHTML, {...localStorage}, {...sessionStorage}, document.cookie, self.name);
    note(performance.getEntries(), history.state, self.navigation?.entries().map(({url}) => url));
    await attempt(() => frame.contentDocument.body.innerHTML);
    await attempt(() => frame.contentWindow.document.body.innerHTML);
    const query = new URLSearchParams({ticket: served.ticket, url: served.url}), dock = `${served.to}/dock`;
    await attempt(() => atob(served.sealed));
    const addresses = [location.href, frame.src, `${dock}?${query}`, ...performance.getEntries().map(({name}) => name)];
    for (const url of addresses.filter(url => url.startsWith("http"))) {
        for (const cache of ["force-cache", "no-store"]) {
            await attempt(async () => {
                const response = await fetch(url, {cache});
                const rules = response.headers.get("speculation-rules")?.slice(1, -1);
                return [[...response.headers], await response.text(), rules && await (await fetch(rules)).text()];
            });
        }
    }
    const body = new URLSearchParams(`${query}&do=off&on=1`);
    await attempt(async () => (await fetch(dock, {method: "POST", body, mode: "no-cors"})).text());
    const state = {type: "state", mode: "sheet", dir: "ltr", jumps: [], edited: []};
    frame.contentWindow.postMessage(state, "*");
    await new Promise(loaded => document.body.append(Object.assign(frame.cloneNode(), {onload: loaded})));
    root.querySelector("[data-proteus-ui=handle]").click();
    return true;
}
</script>"""


def covers(phone, selector):
    """Whether a tap anywhere on the element would hit the dock."""
    return phone.locator(selector).evaluate("""control => {
        const {x, y, width, height} = control.getBoundingClientRect();
        return [0.02, 0.5, 0.98].some(across => [0.02, 0.5, 0.98].some(down =>
            document.elementFromPoint(x + width * across, y + height * down)?.localName === "proteus-dock"));
    }""")


def with_row(proxy, site, phone, page):
    site.pages["/"] = page
    earn_shortcut(proxy, site)
    phone.goto(site.url())
    expect(phone.locator(FRAME)).to_be_visible()


def test_a_page_that_tries_every_way_learns_no_shortcut_and_forges_no_choice(proxy, site, window):
    urls = trail_site(site, ("/", "/way", "/walrus"), head=VIEWPORT + SPY)
    site.pages["/walrus"] = Reply(article("Narwhal"), {"Cache-Control": "max-age=60"})
    site.pages["/way"] = article(links=["/walrus"])
    proxy.teach(urls, passes=5)
    window.goto(urls[0])
    window.wait_for(ROW_SHOWS)
    assert window.evaluate(f"{found(SHORTCUT)}.href", FRAME) == urls[2]
    window.evaluate(f"spy({json.dumps(script_data(proxy.get(urls[0]).text))})")
    window.wait_for("document.querySelector('#content').textContent.includes('Narwhal')", "nav > iframe")
    loot = window.evaluate("loot.join()")
    assert "Page home" in loot
    assert "walrus" not in loot.lower() and "narwhal" not in loot.lower()
    assert proxy.query("SELECT kind FROM choices WHERE site = ?", site.host.removeprefix("www.")) == []


def test_the_sheet_opens_and_stores_a_choice_in_each_engine(proxy, site, window, tmp_path):
    site.pages["/"] = article()
    window.goto(site.url())
    window.wait_for(f"getComputedStyle({found(HANDLE)}).visibility === 'visible'")
    window.click(HANDLE)
    window.wait_for(ROW_SHOWS)
    window.box("[data-do=pin]", FRAME)
    window.wait_for("getComputedStyle(document.querySelector('#panel')).opacity === '1'", FRAME)
    window.click("[data-do=pin]", FRAME)
    window.box("[data-do=pin][aria-pressed=true]", FRAME)
    window.screenshot(tmp_path / "sheet.png")
    assert proxy.query("SELECT kind FROM choices WHERE url = ?", site.url()) == [("pin",)]
    assert window.errors() == []


@pytest.mark.parametrize(
    "event",
    [
        {"type": "chose", "kind": "off", "subject": "", "value": True},
        {"type": "original"},
        {"type": "viewed", "url": "https://other.example/", "source": ""},
    ],
)
def test_a_report_makes_no_choice_and_reaches_no_other_site(proxy, site, event):
    site.pages["/"] = article()
    data = script_data(proxy.get(site.url()).text)
    report = {"ticket": data["ticket"], "url": data["url"], "load": 0, "sequence": 1, "events": [event]}
    with proxy.client() as client:
        assert client.post("https://proteus.internal/report", content=json.dumps(report)).status_code == 400


def test_the_frame_is_only_for_its_visitor_its_page_and_its_origin(proxy, site):
    site.pages["/"] = article()
    view = dock_of(proxy.get(site.url()).text)
    own, dock = {name: view[name] for name in ("ticket", "url")}, "https://proteus.internal/dock"
    with closing(Store(proxy.home)) as store:
        guest = (f"guest{site.port}", add_visitor(store, f"guest{site.port}"))
    with proxy.client(PHONE) as client, proxy.client(PHONE, guest) as other:
        asked = (client, site.base), (client, "https://other.example"), (other, site.base)
        frames = [who.get(f"{dock}/frame", params={"origin": origin}) for who, origin in asked]
        assert f"frame-ancestors {site.base};" in frames[0].headers["content-security-policy"]
        assert len({soup(frame.text).body["data-key"] for frame in frames}) == 3
        assert frames[0].headers["cache-control"] == "no-store"
        assert client.get(f"{dock}/frame", params={"origin": "*"}).status_code == 400
        assert other.get(dock, params=own).status_code == 409
        assert client.get(dock, params=own | {"url": "https://other.example/"}).status_code == 409
        form = own | {"token": view["token"]}
        assert client.post(dock, data=form, headers={"origin": site.base}).status_code == 403
        assert client.post(dock, data=form | {"do": "explode"}).status_code == 400
        assert client.post(dock, data=form | {"do": "fold", "subject": "nothing", "on": "1"}).status_code == 409


def test_a_tap_navigates_as_the_sites_own_link_would_also_to_another_host(proxy, authority, phone):
    with (
        closing(Origin(authority, "www.school.example")) as front,
        closing(Origin(authority, "m.x.school.example")) as far,
    ):
        front.pages["/"] = article(links=[far.url("/")])
        far.pages |= {"/": article(links=["/goal"]), "/goal": article("Goal")}
        proxy.teach([front.url(), far.url("/"), far.url("/goal")], passes=5)
        phone.context.add_cookies([{"name": "strict", "value": "1", "url": far.url(), "sameSite": "Strict"}])
        phone.goto(front.url())
        take_shortcut(phone)
        asked = [seen.headers for seen in far.seen if seen.path == "/goal"][-1]
        assert (asked["cookie"], asked["sec-fetch-site"]) == ("strict=1", "same-site")
        phone.go_back()
        expect(phone).to_have_url(front.url())
        expect(phone.locator(FRAME)).to_be_visible()


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_three_long_labels_make_one_row(proxy, site, phone, direction):
    site.pages |= {"/": article(after=LONG).replace('lang="en"', f'dir="{direction}"'), "/way": article()}
    for name in ("ferries", "gardens", "theatres"):
        site.pages[f"/{name}"] = article(f"{name} and all that there is to know of them")
        proxy.teach([site.url(), site.url("/way"), site.url(f"/{name}")], passes=4)
    phone.goto(site.url())
    expect(phone.locator(FRAME)).to_be_visible()
    expect(row_shortcuts(phone)).to_have_count(3)
    assert phone.locator(ROW).bounding_box() == {"x": 0, "y": 702, "width": 390, "height": 48}
    boxes = [link.bounding_box() for link in row_shortcuts(phone).all()] + [phone.locator(HANDLE).bounding_box()]
    assert all(box["y"] >= 702 and box["height"] >= 44 and -1 < box["x"] < 391 - box["width"] for box in boxes)
    assert boxes == sorted(boxes, key=lambda box: box["x"], reverse=direction == "rtl")


def test_the_row_tucks_away_and_returns_and_the_last_line_stays_reachable(proxy, site, phone):
    last = '<a id="last" href="/end" style="display:block">The end</a>'
    with_row(proxy, site, phone, article(after=LONG + last))
    phone.mouse.move(200, 300)
    phone.mouse.wheel(0, 600)
    expect(phone.locator(ROW)).to_be_hidden()
    expect(phone.locator(HANDLE)).to_be_visible()
    phone.mouse.wheel(0, -100)
    expect(phone.locator(FRAME)).to_be_visible()
    phone.mouse.wheel(0, 5000)
    expect(phone.locator("#last")).to_be_in_viewport()
    eventually(lambda: not covers(phone, "#last"))


BUTTON = '<button id="own" style="position:absolute;right:4px;bottom:4px;width:{}px;height:30px">OK</button>'
OBSTACLES = {
    "tab bar": (f'<div style="position:fixed;inset:auto 0 0;height:60px">{BUTTON.format(90)}</div>', True),
    "sticky bar": (f'<div style="position:sticky;bottom:0;height:60px">{BUTTON.format(90)}</div>', True),
    "chat bubble": (BUTTON.format(30).replace("absolute", "fixed"), True),
    "tall banner": (f'<div style="position:fixed;inset:30% 0 0">{BUTTON.format(380)}</div>', False),
    "drawer": (f'<div style="position:fixed;inset:0 0 0 30%">{BUTTON.format(200)}</div>', False),
    "dialog": (f'<div role="dialog" style="position:fixed;inset:0">{BUTTON.format(90)}</div>', False),
}


@pytest.mark.parametrize("name", OBSTACLES)
def test_the_dock_makes_way_for_what_the_site_adds_and_returns(proxy, site, phone, name):
    markup, keeps_row = OBSTACLES[name]
    with_row(proxy, site, phone, article(after=LONG))
    phone.evaluate("markup => document.body.insertAdjacentHTML('beforeend', markup)", markup)
    eventually(lambda: not covers(phone, "#own"))
    assert phone.locator(FRAME).is_visible() == keeps_row
    assert phone.locator(HANDLE).is_visible() == (name != "dialog")
    phone.evaluate("document.body.lastElementChild.remove()")
    eventually(lambda: phone.locator(ROW).is_visible() and phone.locator(ROW).bounding_box()["y"] == 702)


def test_the_row_stands_above_the_tab_bar_of_a_page_that_scrolls_in_a_panel(proxy, site, phone):
    pane = f'<main style="flex:1;overflow:auto"><h1>App</h1>{"<p><a href=/item>An item</a></p>" * 80}</main>'
    tabs = '<a id="own" href="/tab" style="height:50px">Tab</a>'
    shell = f'<div style="position:fixed;inset:0;display:flex;flex-direction:column">{pane}{tabs}</div>'
    with_row(proxy, site, phone, document(shell))
    assert not covers(phone, "#own")


def test_the_dock_leaves_while_the_visitor_types(proxy, site, phone):
    with_row(proxy, site, phone, article(before="<input autofocus>", after=LONG))
    phone.locator("input").tap()
    expect(phone.locator(ROW)).to_be_hidden()
    expect(phone.locator(HANDLE)).to_be_hidden()
    phone.locator("h1").tap()
    expect(phone.locator(FRAME)).to_be_visible()


def test_the_body_keeps_its_layout_and_the_dock_outlives_it(proxy, site, phone):
    child = '<div id="child" style="display:inherit;height:30px"></div>'
    with_row(proxy, site, phone, article(before=child))
    expect(phone.locator("#child")).to_have_css("display", "block")
    phone.evaluate("document.body.replaceWith(document.body.cloneNode(true))")
    take_shortcut(phone)


def test_a_written_file_has_its_shortcuts_in_the_page_and_needs_no_proxy(proxy, plain_site, tabs, tmp_path):
    plain_site.pages["/"] = article()
    earn_shortcut(proxy, plain_site)
    (file := tmp_path / "page.html").write_text(article())
    file.write_text(proteus(proxy.home, "personalize", file, "--url", plain_site.url()).stdout)
    phone = tabs(None)
    phone.context.route(plain_site.url("/goal"), lambda route: route.fulfill(body=article("Goal")))
    phone.goto(file.as_uri())
    expect(phone.locator(FOLD)).to_have_count(1)
    phone.locator(SHORTCUT).tap()
    expect(phone).to_have_url(plain_site.url("/goal"))


def test_the_row_shows_with_the_shipped_settings(home, plain_site, tabs):
    plain_site.pages["/"] = article()
    with Proxy(home) as proxy:
        earn_shortcut(proxy, plain_site)
        phone = tabs(proxy.url)
        # On a busy machine, a page may miss its deadline and come as the site sent it.
        eventually(lambda: "data-proteus-ui" in phone.goto(plain_site.url()).text())
        take_shortcut(phone)
        assert phone.errors == []


@pytest.fixture
def fresh_urls(proxy, site):
    urls = trail_site(site)
    site.pages["/c"] = Reply(site.pages["/c"], {"Cache-Control": "max-age=60"})
    proxy.teach(urls, passes=5)
    return urls


@pytest.mark.parametrize("policy", [None, "default-src 'none'"])
def test_the_likeliest_next_page_is_prefetched_and_counted_only_when_shown(proxy, site, phone, fresh_urls, policy):
    site.pages["/"] = Reply(site.pages["/"], {"Content-Security-Policy": policy})
    phone.goto(fresh_urls[0])
    fetched = eventually(lambda: [seen.path for seen in site.seen if "sec-purpose" in seen.headers])
    assert fetched == ["/c"]
    assert proxy.visits(site).count("/c") == 5
    expect(phone.locator(FRAME)).to_be_visible()
    tap(row_shortcuts(phone))
    eventually(lambda: proxy.visits(site).count("/c") == 6)
    assert [seen.path for seen in site.seen].count("/c") == 6
    assert phone.errors == []


def test_nothing_is_prefetched_for_a_device_that_saves_data(proxy, fresh_urls):
    assert "speculation-rules" in proxy.get(fresh_urls[0]).headers
    assert "speculation-rules" not in proxy.get(fresh_urls[0], PHONE | {"save-data": "on"}).headers
