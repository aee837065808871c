"""The row comes with its page, and the proxy still has the last word."""

import re

from playwright.sync_api import expect

from tests.support.edits import FRAME, ROW, earn_shortcut, row_shortcuts
from tests.support.origin import eventually
from tests.support.pages import article, dock_of


def test_the_row_does_not_wait_for_the_proxy_and_leaves_if_the_site_was_switched_off_meanwhile(proxy, site, phone):
    site.pages["/"], held = article(), []
    earn_shortcut(proxy, site)
    phone.context.route(re.compile(r"/dock\?"), lambda route: held.append(route))
    phone.goto(site.url())
    expect(phone.locator(FRAME)).to_be_visible()
    expect(row_shortcuts(phone)).to_have_text(["Goal"])

    view = dock_of(proxy.get(site.url()).text)
    form = {name: view[name] for name in ("ticket", "url", "token")} | {"do": "off", "on": "1"}
    with proxy.client() as client:
        client.post("https://proteus.internal/dock", data=form).raise_for_status()
    eventually(lambda: phone.evaluate("true") and held)[0].continue_()
    expect(phone.locator(ROW)).to_be_hidden()
