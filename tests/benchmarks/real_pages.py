"""Real pages in Chromium, upright and in landscape: does every fold and shortcut take a tap, and is any control lost?

Each page is opened without the proxy and through it, after a simulated history has earned it shortcuts. A control
is lost if a tap reached it before, and none does after its fold is opened and it is scrolled to. A fixed or sticky
control must not lie under the dock at the page's top, middle or end. The pixels saved are what the page grows by when
its folds are opened. The browser can reach nothing but the loopback server that holds the pages.
"""

import email
import mimetypes
import re
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from playwright.sync_api import Error, sync_playwright

from tests.benchmarks.data import archive, arguments
from tests.benchmarks.homepages import patient_proxy
from tests.support.browser import PHONE_SCREEN, launch, open_tab
from tests.support.edits import FRAME, row_shortcuts, settled_dock
from tests.support.origin import Origin, Reply, eventually
from tests.support.pages import article
from tests.support.scaled_dock import touch

DOCUMENTATION = {
    "python": ("/usr/share/doc/python3.11/html", ["index.html", "library/index.html", "library/json.html"]),
    "sqlite": ("/usr/share/doc/sqlite3", ["index.html", "docs.html", "lang_select.html"]),
    "apache": ("/usr/share/doc/apache2-doc/manual", ["en/index.html", "en/mod/index.html", "en/mod/mod_rewrite.html"]),
}
SCREENS = {"upright": PHONE_SCREEN, "landscape": PHONE_SCREEN | {"viewport": {"width": 740, "height": 340}}}
GOALS = ("/habit/timetable", "/habit/opening-hours")
OUTSIDE = re.compile(r"^(?!http://(www\.site\d+\.example:\d+|127\.0\.0\.1:\d+|proteus\.internal)/)")
# The fixed and sticky controls that a tap would reach but for the dock.
COVERED = """async share => {
    scrollTo({top: share * document.documentElement.scrollHeight, behavior: "instant"});
    await new Promise(done => setTimeout(() => requestAnimationFrame(done), 400));
    const floats = node => {
        const {position, top, bottom} = getComputedStyle(node);
        const sticks = bottom !== "auto" || node.getBoundingClientRect().top < parseFloat(top) + 2;
        if (position === "fixed" || position === "sticky" && sticks) return true;
        return node.parentElement && floats(node.parentElement);
    };
    return [...document.querySelectorAll("a[href],button,input,select,summary,[role=button]")].filter(control => {
        const {x, y, width, height} = control.getBoundingClientRect();
        return y + height > 0 && y < innerHeight && [0.1, 0.5, 0.9].some(across => [0.1, 0.5, 0.9].some(down => {
            const [above, below] = document.elementsFromPoint(x + width * across, y + height * down);
            return above?.localName === "proteus-dock" && control.contains(below) && floats(control);
        }));
    }).map(control => control.innerText || control.outerHTML.slice(0, 60));
}"""
SETTLED = "new Promise(done => setTimeout(() => requestAnimationFrame(() => done(true)), 400))"
WIDTH, HEIGHT = "document.documentElement.clientWidth", "document.documentElement.scrollHeight"
# A visitor would first answer a consent banner that lies over the fold. Without the site's scripts, it is moved.
UNCOVER = """fold => {
    fold.scrollIntoView({block: "center", behavior: "instant"});
    const {x, y, width, height} = fold.getBoundingClientRect();
    for (let cover of document.elementsFromPoint(x + width / 2, y + height / 2)) {
        while (cover && getComputedStyle(cover).position !== "fixed") cover = cover.parentElement;
        if (cover && !cover.contains(fold)) cover.animate({translate: ["0 200vh", "0 200vh"]}, 1e6).id = "aside";
    }
}"""
# The controls on the first screen that a tap would reach, by their place among all controls.
REACHABLE = """() => [...document.querySelectorAll("a[href],button,input,select,label[for],summary,[role=button]")]
    .flatMap((control, place) => {
        const {x, y, width, height} = control.getClientRects()[0] || {};
        return width && control.contains(document.elementFromPoint(x + width / 2, y + height / 2)) ? [place] : [];
    })"""
STILL_REACHABLE = """places => places.filter(place => {
    const control = document.querySelectorAll("a[href],button,input,select,label[for],summary,[role=button]")[place];
    return ["nearest", "center", "start"].some(block => {
        control.scrollIntoView({block, inline: "nearest", behavior: "instant"});
        const {x, y, width, height} = control.getClientRects()[0] || {};
        return width && control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
})"""


class Folder(dict):
    """An origin's pages, read from a folder when they are asked for."""

    def __init__(self, root):
        self.root = Path(root)

    def get(self, path, default=None):
        file = self.root / (path.strip("/") + ("/index.html" if path.endswith("/") else "")).lstrip("/")
        if path not in self and file.is_file():
            return Reply(file.read_bytes(), content_type=mimetypes.guess_type(file)[0])
        return super().get(path, default)


def unpacked(mhtml):
    """The parts of an MHTML file as pages of one origin. The page itself is `/`."""
    parts = [part for part in email.message_from_bytes(mhtml).walk() if not part.is_multipart()]
    paths = {part["content-location"]: f"/part/{n}" for n, part in enumerate(parts) if n and part["content-location"]}
    spelled = {url.replace("&", "&amp;").encode(): path for url, path in paths.items()}
    spelled |= {url.encode(): path for url, path in paths.items()}
    # A frame is named by its part's id. Chromium would hand such an address to another program, and take no more taps.
    spelled |= {f"cid:{part['content-id'][1:-1]}".encode(): "about:blank" for part in parts if part["content-id"]}
    named = re.compile(rb"(?:https?://|cid:)[^\s\"'()<>]+")
    pages = {}
    for number, part in enumerate(parts):
        body, kind = part.get_payload(decode=True), part.get_content_type()
        if kind.startswith("text/"):
            body, kind = (
                named.sub(lambda url: spelled.get(url[0], "").encode() or url[0], body),
                f"{kind}; charset=utf-8",
            )
        pages[paths.get(part["content-location"]) if number else "/"] = Reply(
            re.sub(rb"<base [^>]*>", b"", body), content_type=kind
        )
    return pages


def opened(tab, url):
    tab.goto(url)
    tab.wait_for_function(SETTLED)
    return tab


def guarded_tabs(browser, proxy, screen, seconds):
    """One tab without the proxy and one through it, which can reach only the benchmark's own servers."""
    tabs = [open_tab(browser, through, screen) for through in (None, proxy.url)]
    for tab in tabs:
        tab.context.set_default_timeout(seconds * 1000)
        tab.context.route(OUTSIDE, lambda route: route.abort())
    return tabs


def follows_shortcut(link):
    """The goal answers with no content, so the page stays for the next tap."""
    goal = link.get_attribute("href")
    with suppress(Error, AssertionError):
        with link.page.expect_response(lambda answer: answer.url == goal and answer.request.is_navigation_request()):
            touch(link)
        return True
    return False


def opens_fold(fold):
    fold.evaluate(UNCOVER)
    with suppress(Error):
        fold.tap()
    fold.evaluate("() => document.getAnimations().forEach(each => each.id === 'aside' && each.cancel())")
    return fold.get_attribute("data-proteus-fold") is None


def earn_shortcuts(proxy, origin, path, seconds):
    """The page is reached by a link, since an address that is only typed may not be remembered."""
    origin.pages |= {"/habit/start": article("Start", [path]), "/habit/way": article("On the way")}
    for goal in GOALS:
        origin.pages[goal] = article(goal.rpartition("/")[2].replace("-", " ").capitalize())
        proxy.walk([origin.url(step) for step in ("/habit/start", path, "/habit/way", goal)], passes=4)
        origin.pages[goal] = Reply(status=204)
    eventually(lambda: proxy.visits(origin).count(GOALS[-1]) == 4, seconds)


def examine(plain, tab, origin, path, picture):
    controls = opened(plain, f"http://127.0.0.1:{origin.port}{path}").evaluate(REACHABLE)
    opened(tab, origin.url(path))
    if picture:
        plain.screenshot(path=f"{picture}-before.png")
        tab.screenshot(path=f"{picture}-after.png")
    links = row_shortcuts(tab).all() if settled_dock(tab) and tab.locator(FRAME).count() else []
    faults = ["a shortcut took no tap" for link in links if not follows_shortcut(link)]
    reflowed = tab.evaluate(WIDTH) < plain.evaluate(WIDTH)
    covered = {control for share in (0.5, 1, 0) for control in tab.evaluate(COVERED, share)}
    faults += [f"{control!r} is covered" for control in covered]
    folds, height = tab.locator("[data-proteus-fold]").element_handles(), tab.evaluate(HEIGHT)
    faults += ["a fold took no tap" for fold in folds if not opens_fold(fold)]
    saved = tab.evaluate(HEIGHT) - height
    if folds:
        # The dock may have taken the place of a banner that was moved aside. It looks again after a scroll.
        tab.evaluate(COVERED, 0.5)
        tab.evaluate(COVERED, 0)
    if lost := len(controls) - len(tab.evaluate(STILL_REACHABLE, controls)):
        faults.append(f"{lost} controls lost")
    return len(links), len(folds), saved, reflowed, faults


def main():
    options = arguments(__doc__, pictures="", only="", patience=30)
    cases = [(Path(name).stem, partial(unpacked, body), "/") for name, body in archive(options.data, "styled").items()]
    for name, (root, paths) in DOCUMENTATION.items():
        cases += [(f"{name}-{path.replace('/', '-')}", partial(Folder, root), f"/{path}") for path in paths]
    results = []
    with TemporaryDirectory() as folder, patient_proxy(folder) as proxy, sync_playwright() as playwright:
        browser = launch(playwright)
        tabs = {way: guarded_tabs(browser, proxy, screen, options.patience) for way, screen in SCREENS.items()}
        for name, pages, path in (case for case in cases if re.search(options.only, case[0])):
            with closing(Origin()) as origin:
                origin.pages = pages()
                earn_shortcuts(proxy, origin, path, options.patience)
                for way, pair in tabs.items():
                    picture = options.pictures and f"{options.pictures}/{name}-{way}"
                    results.append(examine(*pair, origin, path, picture))
                    offered, folds, saved, reflowed, faults = results[-1]
                    told = f"{name + '-' + way:<52} {offered} shortcuts, {folds} folds, {saved:5.0f} px"
                    print(told, "reflowed" * reflowed, *faults, flush=True)
                    for tab in pair:
                        tab.goto("about:blank")
        print(proxy.health()["passed"], proxy.new_log())
    offered, folds, saved, reflowed, faults = zip(*results, strict=True)
    helped = [pixels for pixels in saved if pixels]
    print(f"{len(results)} views: {sum(offered)} shortcuts, {sum(folds)} folds, {sum(reflowed)} reflowed")
    print(f"Faults: {sum(map(len, faults))}. Saved: mean {mean(saved):.0f} px; ", end="")
    print(f"on the {len(helped)} pages with a fold, median {median(helped or [0]):.0f} px")


if __name__ == "__main__":
    main()
