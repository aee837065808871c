"""A simulated visitor on a phone, who knows the way to their goal and takes the cheapest step on each page."""

from playwright.sync_api import Error

from tests.benchmarks.week.goals import is_latest
from tests.support.browser import PHONE_SCREEN, open_tab
from tests.support.edits import FRAME, JUMP, SHORTCUT, settled_dock
from tests.support.scaled_dock import place_of

# The cheapest way to a link on the page itself: its effort, the jump link to take first, and the link.
CHEAPEST_LINK = """([url, jumps]) => {
    const {height} = visualViewport;
    // A shortcut may have landed on a section, from which the link may lie upwards.
    const screens = (top, from = scrollY) => Math.max(top + 22 - from - height, from && from - top - 44, 0) / height;
    const topOf = node => node.getBoundingClientRect().top + scrollY;
    const ways = [];
    for (const link of document.querySelectorAll("a[href]")) {
        const rect = [...link.getClientRects()].find(({width, height}) => width && height);
        const isThere = rect?.width && rect.right > 0 && link.checkVisibility({visibilityProperty: true});
        if (link.href.split?.("#")[0] !== url || !isThere) continue;
        const fold = link.closest("[data-proteus-fold]");
        const top = rect.top + scrollY - (fold ? 44 : 0);
        const taps = fold ? 2 : 1;
        ways.push({effort: taps + screens(top), link, fold});
        for (const [jump, hash] of jumps.entries()) {
            const from = topOf(document.getElementById(decodeURIComponent(hash.slice(1))));
            if (from <= top + 44) ways.push({effort: 1 + taps + screens(top, from), link, fold, jump});
        }
    }
    return ways.sort((one, other) => one.effort - other.effort);
}"""
# Scrolls to an element, and says where in the visible window a tap reaches it, if one does.
AIM = """async node => {
    const root = node.getRootNode();
    for (const block of ["center", "start"]) {
        if (root === document) node.scrollIntoView({block, inline: "start", behavior: "instant"});
        // The dock makes way once the page has been told of the scrolling.
        await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
        for (const {x, y, width, height} of node.getClientRects()) {
            // Another link may lie over part of a teaser.
            for (const share of [0.5, 0.1, 0.9]) {
                const [across, down] = [x + Math.min(width * share, 150), y + height * share];
                if (node.contains(root.elementFromPoint(across, down)))
                    return [across - visualViewport.offsetLeft, down - visualViewport.offsetTop];
            }
        }
    }
}"""


class Seeker:
    def __init__(self, browser, origin, proxy, is_live):
        """The pages of a live site ask for much from other hosts."""
        self._origin, self._proxy = origin, proxy
        self._base = origin.base if proxy else f"http://127.0.0.1:{origin.port}"
        self._tab = open_tab(browser, proxy and proxy.url, PHONE_SCREEN)
        self._tab.context.set_default_timeout(60_000)
        own = (self._base, "http://proteus.internal")
        if is_live:
            self._tab.context.route(lambda url: not url.startswith(own), lambda route: route.abort())

    def close(self):
        self._tab.context.close()

    def seek(self, route):
        """The effort of each step to a route's last page, or None if that was not reached."""
        place, steps = 0, []
        self._tab.goto(self._base + route[0])
        while place < len(route) - 1:
            shortcuts = self._shortcuts()
            if ahead := [later for later in range(place + 1, len(route)) if route[later] in shortcuts]:
                place = ahead[-1]
                steps.append(1 if self._follow(shortcuts[route[place]], route[place]) else None)
            else:
                place += 1
                steps.append(self._take_link(route[place]))
            if steps[-1] is None:
                return None
        return steps

    def _shortcuts(self):
        """By path. One to a list's newest item does not stop at its address, and no goal here is such an item."""
        links = (link for link in self._offers(SHORTCUT) if not is_latest(link.text_content()))
        return {link.get_attribute("href").removeprefix(self._base).partition("#")[0]: link for link in links}

    def _offers(self, selector):
        """Those of a row that has made way for the site are not at hand."""
        if not (self._proxy and settled_dock(self._tab)):
            return []
        frame = self._tab.query_selector(FRAME)
        return (frame.content_frame() if frame else self._tab).query_selector_all(selector)

    def _take_link(self, path):
        jumps = self._offers(JUMP)
        hashes = [jump.evaluate("link => link.hash") for jump in jumps]
        ways = self._tab.evaluate_handle(CHEAPEST_LINK, [self._base + path, hashes])
        for way in list(ways.get_properties().values())[:6]:
            link, fold = (way.get_property(name).as_element() for name in ("link", "fold"))
            effort, place = (way.get_property(name).json_value() for name in ("effort", "jump"))
            jump = None if place is None else jumps[place]
            if (not jump or self._jump(jump)) and (not fold or self._tap(fold)) and self._follow(link, path):
                return effort
        return None

    def _jump(self, link):
        """A jump holds its place for a moment unless a finger moves the page, and this visitor scrolls by script."""
        is_tapped = self._tap(link)
        self._tab.wait_for_timeout(1500)
        return is_tapped

    def _tap(self, element):
        """With the mouse, since Chromium now and then never answers a simulated touch."""
        # Playwright's own click misses on a page that is wider than the window.
        if point := place_of(self._tab, element) if element.owner_frame().parent_frame else element.evaluate(AIM):
            self._tab.mouse.click(*point)
        return bool(point)

    def _follow(self, link, path):
        link.evaluate("link => link.removeAttribute('target')")
        if not self._tap(link):
            return False
        try:
            self._tab.wait_for_url(
                lambda url: url.partition("#")[0] == self._base + path, timeout=15_000, wait_until="commit"
            )
        except Error:
            return False
        self._tab.wait_for_load_state()
        return True
