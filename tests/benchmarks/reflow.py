"""Pages made only for desktops, on a phone in Chromium: can they be read, and is any page left worse?

Each page is opened without the proxy and through it, with no history. It is readable if it does not scroll sideways
and 99% of its characters are 14 px or more on the screen. It is worse if text or a link that a tap reached is lost
once its folds are opened, if its text is smaller, or if it newly scrolls sideways. `--pictures` saves, for each page
that is reflowed, the original beside three screens of the result. The browser can reach only loopback.

The pages are `pages/styled`, MediaWiki in its default skin, and a seeded sample of each manual below that is installed.
"""

import random
import re
from collections import Counter, defaultdict
from contextlib import ExitStack, closing, contextmanager
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, gettempdir

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.benchmarks.data import archive, arguments
from tests.benchmarks.homepages import patient_proxy
from tests.benchmarks.real_pages import Folder, guarded_tabs, opened, unpacked
from tests.benchmarks.week.apps.mediawiki import MediaWiki
from tests.benchmarks.week.hosting import client_for, free_port
from tests.support.browser import PHONE_SCREEN, launch
from tests.support.origin import Origin, Reply
from tests.support.proxy import PHONE

# By Debian's package, under /usr/share/doc.
MANUALS = {
    "python3.11-doc": "python3.11/html",
    "postgresql-doc-15": "postgresql-doc-15/html",
    "sqlite3-doc": "sqlite3",
    "apache2-doc": "apache2-doc/manual",
    "python-django-doc": "python-django-doc/html",
    "git-doc": "git-doc",
    "libxslt1-dev": "libxslt1-dev/html",
    "valgrind": "valgrind/html",
    "postfix-doc": "postfix/html",
    "libcppunit-doc": "libcppunit-doc/html",
}
REDIRECT = re.compile(rb"http-equiv=.?refresh", re.IGNORECASE)
MADE_FOR_PHONES = re.compile(r"<meta[^>]*device-width")
WIKI_PAGES = [
    *(f"/wiki/{title}" for title in ("Main_Page", "Compound_statements", "Lambdas", "Index_of_articles")),
    *(f"/wiki/Special:{title}" for title in ("RecentChanges", "SpecialPages", "Version")),
    "/index.php?title=Lambdas&action=history",
    "/index.php?search=statement",
]
# Counts the frames that showed text before it was reflowed.
WATCH = """
self.unfitFrames = 0;
const look = () => {
    const {body, documentElement: root} = document;
    const shows = body && getComputedStyle(body).opacity !== "0" && body.textContent.trim();
    if (shows && !document.querySelector("[data-proteus-reflow]")) unfitFrames++;
};
// An observer is called after all of a frame's callbacks, and just before its paint.
const last = new ResizeObserver(look);
(function frame() {
    last.disconnect();
    if (document.documentElement) last.observe(document.documentElement);
    if (performance.now() < 20000) requestAnimationFrame(frame);
})();
"""
READING = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = document.createRange();
    const root = document.scrollingElement, sizes = [];
    while (texts.nextNode()) {
        const node = texts.currentNode, owner = node.parentElement, chars = node.data.trim().length;
        range.selectNodeContents(node);
        const {width, right, bottom} = range.getBoundingClientRect();
        const shows = owner.checkVisibility({visibilityProperty: true, opacityProperty: true});
        if (chars && width > 2 && right + scrollX > 0 && bottom + scrollY > 0 && shows) {
            sizes.push([parseFloat(getComputedStyle(owner).fontSize) * visualViewport.scale, chars]);
        }
    }
    const sum = list => list.reduce((total, [, chars]) => total + chars, 0), chars = sum(sizes);
    return {
        chars,
        large: sum(sizes.filter(([size]) => size > 13.9)) / (chars || 1),
        size: sizes.reduce((total, [size, chars]) => total + size * chars, 0) / (chars || 1),
        sideways: root.scrollWidth > root.clientWidth + 2,
        reflowed: !!document.querySelector("[data-proteus-reflow]"),
        paint: performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
        desktopOnly: root.clientWidth > 600,
    };
}"""
# Of up to 120 links and controls spread over the page, the places of those that a tap reaches once scrolled to.
REACHABLE = """() => {
    const controls = [...document.querySelectorAll("a[href],button,input,select")];
    const step = Math.ceil(controls.length / 120);
    return controls.flatMap((control, place) => place % step === 0 && ["center", "start"].some(block => {
        control.scrollIntoView({block, inline: "nearest", behavior: "instant"});
        return [...control.getClientRects()].some(({x, y, width, height}) => [0.5, 0.1].some(across =>
            control.contains(document.elementFromPoint(x + width * across, y + height / 2))));
    }) ? [place] : []);
}"""
OPEN_FOLDS = "document.querySelectorAll('[data-proteus-fold]').forEach(fold => fold.click())"


class DefaultSkin(MediaWiki):
    def _use(self, state):
        super()._use(state)
        if state != self.folder / "state":
            with (state / "LocalSettings.php").open("a") as settings:
                settings.write('$wgDefaultSkin = "vector"; $wgRenderHashAppend = "!vector";')


class Relayed(dict):
    """An origin's pages, fetched from an application when they are asked for."""

    def __init__(self, client):
        self.client = client

    def get(self, path, default=None):
        answer = self.client.get(path)
        return Reply(answer.content, status=answer.status_code, content_type=answer.headers.get("content-type"))


@contextmanager
def wiki_pages(cache, scratch):
    wiki, port = DefaultSkin(cache), free_port()
    wiki.install_once(None)
    with wiki.serving(scratch, port), client_for(port) as client:
        wiki.begin(0)
        yield Relayed(client)


def manual_pages(seed, count):
    for name, folder in MANUALS.items():
        root = Path("/usr/share/doc", folder)
        # Apache's manual has each page in many languages.
        files = sorted(file for file in (root / "en" if (root / "en").is_dir() else root).rglob("*.html"))
        files = [file for file in files if not REDIRECT.search(file.read_bytes())]
        if not files:
            print(f"{name} is not installed.")
        for file in random.Random(seed).sample(files, min(count, len(files))):
            yield name, Folder(root), f"/{file.relative_to(root)}"


def save_picture(plain, tab, path):
    shots = [plain.screenshot()]
    for top in ("0", "document.documentElement.scrollHeight / 2", "1e7"):
        tab.evaluate(f"scrollTo({{top: {top}, behavior: 'instant'}})")
        shots.append(tab.screenshot())
    width, height = PHONE_SCREEN["viewport"].values()
    sheet = Image.new("RGB", ((width + 8) * len(shots), height), "magenta")
    for place, shot in enumerate(shots):
        sheet.paste(Image.open(BytesIO(shot)), (place * (width + 8), 0))
    sheet.save(path)


def examine(plain, tab, origin, path, picture):
    before = opened(plain, f"http://127.0.0.1:{origin.port}{path}").evaluate(READING)
    after = opened(tab, origin.url(path)).evaluate(READING)
    if not after["reflowed"]:
        return before, after, ["not left as it came"] * (abs(before["size"] - after["size"]) > 0.05 * before["size"])
    after["flashed"] = tab.evaluate("unfitFrames") > 0
    if picture:
        save_picture(plain, tab, picture)
    tab.evaluate(OPEN_FOLDS)
    unfolded, lost = tab.evaluate(READING), {*plain.evaluate(REACHABLE)} - {*tab.evaluate(REACHABLE)}
    harms = {
        f"{len(lost)} controls lost": lost,
        f"{before['chars'] - unfolded['chars']} characters lost": unfolded["chars"] < 0.99 * before["chars"],
        "scrolls sideways": unfolded["sideways"] and not before["sideways"],
        "smaller text": after["size"] < before["size"],
    }
    return before, after, [harm for harm, is_found in harms.items() if is_found]


def main():
    options = arguments(__doc__, pictures="", only="", seed=0, pages=4, cache=Path(gettempdir(), "proteus-apps"))
    styled = archive(options.data, "styled").items()
    cases = [("styled", unpacked(body), f"/?{Path(name).stem}") for name, body in styled]
    cases += manual_pages(options.seed, options.pages)
    counts, sizes = defaultdict(Counter), defaultdict(list)
    paints = []
    with ExitStack() as running:
        folder = Path(running.enter_context(TemporaryDirectory()))
        if paths := [path for path in WIKI_PAGES if re.search(options.only, f"mediawiki{path}")]:
            wiki = running.enter_context(wiki_pages(options.cache, folder))
            cases += [("mediawiki", wiki, path) for path in paths]
        proxy = running.enter_context(patient_proxy(folder))
        browser = launch(running.enter_context(sync_playwright()))
        plain, tab = guarded_tabs(browser, proxy, PHONE_SCREEN, 90)
        tab.add_init_script(WATCH)
        phone = running.enter_context(proxy.client(PHONE))
        for group, pages, path in (case for case in cases if re.search(options.only, case[0] + case[2])):
            name = re.sub(r"[^\w.]+", "-", group + path)
            with closing(Origin()) as origin:
                origin.pages = pages
                sent = phone.get(origin.url(path)).text
                if MADE_FOR_PHONES.search(sent) and "data-proteus-reflow" not in sent:
                    counts[group]["made for phones and sent no reflow"] += 1
                    continue
                picture = options.pictures and f"{options.pictures}/{name}.png"
                before, after, harms = examine(plain, tab, origin, path, picture)
            found = {
                "desktop-only": before["desktopOnly"],
                "reflowed": after["reflowed"],
                "readable": before["desktopOnly"] and after["large"] >= 0.99 and not after["sideways"],
                "painted unreflowed first": after.get("flashed", False),
                "worse": bool(harms),
            }
            counts[group].update({word: int(is_so) for word, is_so in found.items()})
            sizes[group] += [(before["size"], after["size"])] * before["desktopOnly"]
            if after["reflowed"] and before["paint"] and after["paint"]:
                paints.append((before["paint"], after["paint"]))
            told = ", ".join([*(word for word, is_so in found.items() if is_so), *harms])
            print(f"{name:<60} {before['size']:4.1f} -> {after['size']:4.1f} px  {told}", flush=True)
        print(proxy.health()["passed"], proxy.new_log())
    for group, counted in counts.items():
        middle = " -> ".join(f"{median(side):.1f}" for side in zip(*sizes[group], strict=True))
        print(f"{group:<20}", ", ".join(f"{n} {word}" for word, n in counted.items()), middle and f"({middle} px)")
    if paints:
        plain_ms, reflowed_ms = map(median, zip(*paints, strict=True))
        print(f"First paint, at the median: {plain_ms:.0f} ms without the proxy, {reflowed_ms:.0f} ms reflowed")


if __name__ == "__main__":
    main()
