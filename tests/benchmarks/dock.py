"""How long after a page's first paint the dock's row shows, in Chromium over HTTPS, with the shipped settings.

The row has shown in the first frame that is drawn after the page lets it be seen. Pages with no offer are counted for
their frames, of which there should be none. Chromium caches nothing from a certificate that it does not trust, so the
frame is fetched each time, as for a first row on a site.
"""

import argparse
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import trustme
from playwright.sync_api import sync_playwright

from tests.support.browser import PHONE_SCREEN, launch, open_tab
from tests.support.edits import HANDLE, earn_shortcut
from tests.support.origin import Origin
from tests.support.pages import article
from tests.support.proxy import Proxy

WATCH = """top === self && (self.rowShown = new Promise(done => requestAnimationFrame(function look() {
    const frame = document.querySelector("proteus-dock")?.shadowRoot.querySelector("iframe");
    if (frame && getComputedStyle(frame).visibility === "visible") requestAnimationFrame(() => done(performance.now()));
    else requestAnimationFrame(look);
})))"""
DELAY = """async () => await rowShown - await new Promise(done => new PerformanceObserver(
    list => done(list.getEntries()[0].startTime)).observe({type: "paint", buffered: true}))"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loads", type=int, default=30)
    loads, authority = parser.parse_args().loads, trustme.CA()
    with TemporaryDirectory() as folder, closing(Origin(authority)) as site, closing(Origin(authority)) as unknown:
        authority.cert_pem.write_to_path(trusted := Path(folder, "sites.pem"))
        site.pages["/"] = unknown.pages["/"] = article()
        with Proxy(Path(folder, "home"), "--upstream-ca", trusted) as proxy, sync_playwright() as playwright:
            earn_shortcut(proxy, site)
            tab = open_tab(launch(playwright), proxy.url, PHONE_SCREEN)
            tab.add_init_script(WATCH)
            delays, frames = [], 0
            for _ in range(loads):
                if "data-proteus-ui" in tab.goto(site.url()).text():
                    delays.append(tab.evaluate(DELAY))
                if "data-proteus-ui" in tab.goto(unknown.url()).text():
                    tab.locator(HANDLE).wait_for()
                    frames += len(tab.frames) - 1
    print(f"The row, after first paint: median {median(delays):.0f} ms, ", end="")
    print(f"90th percentile {quantiles(delays, n=10)[-1]:.0f} ms, on {len(delays)} of {loads} loads")
    print(f"Frames on pages with no offer: {frames}")


if __name__ == "__main__":
    main()
