"""Pages that a script draws or routes: each is one visit, and gets its plan from a snapshot."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.apps import PAGES, TRAIL, content, routed_site
from tests.support.origin import eventually
from tests.support.pages import PROSE, article, document, menu, script_data

FOLDED = "!!document.querySelector('#app [data-proteus-fold]')"
WITHOUT_NAVIGATION_API = "Object.defineProperty(self, 'navigation', {value: undefined})"
SLOW_PRIVACY_TEST = """
Object.defineProperty(navigator, "vendor", {value: "Apple"});
navigator.storage.getDirectory = () => new Promise((allow, refuse) => {
    self.finishTest = isPrivate => isPrivate ? refuse({name: "SecurityError"}) : allow();
});"""
SNAPSHOT = "**/snapshot?*"


def shows(title):
    return f"document.querySelector('h1')?.textContent === '{title}' && {FOLDED}"


def follow(tab, path):
    with tab.expect_response(SNAPSHOT):
        tab.get_by_text(f"On to {PAGES[path][0]}").click()


@pytest.mark.parametrize("by_hash", [False, True])
def test_each_route_and_each_return_is_one_visit_with_a_plan_of_its_own(proxy, site, window, by_hash):
    urls = routed_site(site, by_hash)
    window.goto(urls[0])
    window.wait_for(shows("Harbour"))
    for title in ("Boats", "Ferries"):
        window.click("#app p a")
        window.wait_for(shows(title))
    window.back()
    window.wait_for(shows("Boats"))
    paths = [url.removeprefix(site.base) for url in (*urls[:3], urls[1])]
    eventually(lambda: len(proxy.visits(site)) >= 4)
    assert proxy.visits(site) == paths
    assert window.errors() == []


@pytest.mark.parametrize("is_private", [False, True])
def test_a_route_that_is_followed_while_the_window_is_being_tested_awaits_the_result(proxy, site, phone, is_private):
    phone.add_init_script(SLOW_PRIVACY_TEST)
    phone.goto(routed_site(site)[0])
    eventually(lambda: proxy.visits(site) == ["/"])
    sent = []
    phone.on("request", lambda request: sent.append(f"{request.url} {request.post_data_buffer}"))
    phone.get_by_text("On to Boats").click()
    phone.wait_for_function("performance.now() > self.drawn + 300")
    assert not sent
    phone.evaluate("isPrivate => finishTest(isPrivate)", is_private)
    eventually(lambda: phone.evaluate("true") and proxy.visits(site) == ([] if is_private else ["/", "/boats"]))
    assert any("boats" in request for request in sent) != is_private


def test_a_document_that_is_loaded_at_a_route_is_one_visit_to_that_route(proxy, site, phone):
    phone.goto(routed_site(site, by_hash=True)[2])
    phone.wait_for_function(shows("Ferries"))
    eventually(lambda: proxy.visits(site) == ["/#/boats/ferries"])


@pytest.mark.parametrize("script", ["", WITHOUT_NAVIGATION_API])
def test_tidying_the_address_or_noting_a_place_changes_nothing(proxy, site, phone, script):
    phone.add_init_script(script)
    phone.goto(routed_site(site)[0])
    asked = []
    phone.on("request", lambda request: "/snapshot" in request.url and asked.append(request.url))
    for address in ("/home", "/home?y=120", "/home?y=480#more"):
        phone.evaluate("address => history.replaceState(null, '', address)", address)
        phone.evaluate("document.querySelector('h1').after(document.createElement('hr'))")
        assert phone.evaluate(FOLDED)
    follow(phone, "/boats")
    eventually(lambda: proxy.visits(site) == ["/", "/boats"])
    assert len(asked) == 1


def test_a_body_that_is_replaced_at_the_same_address_is_planned_again(proxy, site, phone):
    phone.goto(routed_site(site)[0])
    with phone.expect_response(SNAPSHOT):
        phone.evaluate(
            "html => document.body.replaceWith(Object.assign(document.createElement('body'), {innerHTML: html}))",
            f"<div id='app'>{content('/boats')}</div>",
        )
    phone.wait_for_function(shows("Boats"))
    site.pages["/last"] = article()
    proxy.teach([site.url("/last")])
    assert (proxy.visits(site), phone.errors) == (["/", "/last"], [])


def test_a_menu_that_outlasts_a_route_never_springs_open(site, phone):
    phone.goto(routed_site(site, head_menu=menu().replace('id="menu"', 'id="top"'))[0])
    expect(phone.locator("#top")).to_have_css("height", "44px")
    phone.evaluate("""self.tallest = 0; (function look() {
        tallest = Math.max(tallest, document.querySelector("#top").offsetHeight); requestAnimationFrame(look) })()""")
    follow(phone, "/boats")
    phone.wait_for_function(shows("Boats"))
    assert phone.evaluate("tallest") == 44
    phone.locator("#top").tap()
    expect(phone.locator("#top[data-proteus-fold]")).to_have_count(0)


def test_a_block_has_the_same_key_on_the_loaded_page_and_on_the_routed_one(site, desktop):
    keys = "[...document.querySelectorAll('[data-proteus-block]')].map(node => node.dataset.proteusBlock)"
    urls = routed_site(site)
    desktop.goto(urls[1])
    loaded = desktop.evaluate(keys)
    desktop.goto(urls[0])
    follow(desktop, "/boats")
    assert len(loaded) > 2
    eventually(lambda: desktop.evaluate(keys) == loaded)


def test_a_snapshot_holds_no_value_of_a_form_and_an_empty_shell_leaves_no_words(proxy, site, phone):
    fields = """<input value="canary1"><input type="hidden" value="canary2"><textarea>canary3</textarea>
        <select><option>canary4</select><div contenteditable>canary5</div><div aria-valuetext="canary6">"""
    mail = f"<h1>Biopsy results</h1><p>Zanzibar {PROSE * 4}</p><form>{fields}</form>"
    site.pages["/"] = document("<div id='app'></div>", "Mail")
    phone.goto(site.url())
    with phone.expect_response(SNAPSHOT) as answered:
        phone.evaluate("html => { app.innerHTML = html; document.title = 'Biopsy' }", mail)
    posted = answered.value.request.post_data
    assert "Zanzibar" in posted and "canary" not in posted
    site.pages["/last"] = article()
    proxy.teach([site.url("/last")])
    stored = b"".join(path.read_bytes() for path in proxy.home.glob("history.db*")).lower()
    assert b"biopsy" not in stored and b"zanzibar" not in stored


def test_a_page_may_ask_only_about_its_own_origin_within_limits(proxy, site, plain_site):
    site.pages["/"] = article()
    served = script_data(proxy.get(site.url()).text)
    own = {"ticket": served["ticket"], "url": served["url"], "load": 1, "visit": 1, "page": site.url("/a")}
    with proxy.client() as client:

        def status(origin=site.base, html=document("<p>A page</p>"), **changes):  # noqa: B008
            address = f"https://proteus.internal/snapshot?{urlencode(own | changes)}"
            return client.post(address, content=html, headers={"origin": origin}).status_code

        assert status() == 200
        assert status(origin=plain_site.base) == 403
        assert status(page=plain_site.url()) == status(ticket="00") == status(visit="x") == 400
        assert status(html=" " * 3 * 2**20) == 413
        assert any(status() == 429 for _ in range(200))


@pytest.mark.parametrize("hidden", ["hidden", 'class="closed"'])
def test_a_hidden_sign_in_form_stops_no_edit_until_it_shows(proxy, site, phone, hidden):
    form = f'<style>.closed {{display: none}}</style><form {hidden}><input name="u"><input type="password"></form>'
    site.pages["/"] = article("Quayside", before=f"<header>{form}</header>{menu()}")
    phone.goto(site.url())
    expect(phone.locator("#menu")).to_have_css("height", "44px")
    eventually(
        lambda: (
            phone.mouse.click(5, 700)
            or proxy.query("SELECT 1 FROM pages WHERE url = ? AND title LIKE 'Quayside%'", site.url())
        )
    )
    phone.evaluate("Object.assign(document.forms[0], {hidden: false, className: ''})")
    expect(phone.locator("[data-proteus-fold]")).to_have_count(0)


def test_a_routed_trail_is_learned_whole(proxy, site, desktop):
    urls = routed_site(site)
    desktop.goto(urls[0])
    for path in TRAIL[1:]:
        follow(desktop, path)
    query = "SELECT source, anchor FROM visits WHERE url = ?"
    assert eventually(lambda: proxy.query(query, urls[-1])) == [(urls[-2], "On to Sailing times")]
    eventually(lambda: proxy.query("SELECT title FROM pages WHERE url = ?", urls[-1]) == [("Sailing times",)])
