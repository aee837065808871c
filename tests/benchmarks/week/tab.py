"""A browser tab as a person has it: what is on the screen, a pointer, a wheel and Back."""

import time
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error

from tests.benchmarks.week.goals import address_of

_SIGHT = Path(__file__).with_name("sight.js").read_text()
_HARMS = Path(__file__).with_name("harms.js").read_text()
_PARAGRAPHS = """among => [...document.querySelectorAll(among)].map(node => ({
    text: node.textContent.replace(/[\\s\\u200b]+/g, " ").trim(),
    depth: (node.getBoundingClientRect().top + scrollY) / innerHeight,
}))"""
_GLANCE_MS = 60
# The sensor looks at a page every 100 ms, and would miss a screen that passed sooner.
_SCREEN_MS = 110
_PATIENCE_SECONDS, _REQUEST_SECONDS = 20, 5
_MOST_LOOKS = 20


class Tab:
    def __init__(self, context, quiet_seconds):
        """A page has settled once it has loaded all it asked for, and has not changed for `quiet_seconds`."""
        self.page, self._quiet_seconds = context.new_page(), quiet_seconds
        self._loading, self._endless = {}, set()
        self.page.on("request", self._note)
        for end in ("requestfinished", "requestfailed"):
            self.page.on(end, lambda request: self._loading.pop(request, None))
        # The end of a request that outlives its page is never announced.
        self.page.on("framenavigated", lambda frame: frame.parent_frame or self._loading.clear())

    def _note(self, request):
        if request.resource_type in ("document", "script", "fetch", "xhr") and request.url not in self._endless:
            self._loading[request] = time.monotonic()

    def _is_loading(self):
        for request, started in list(self._loading.items()):
            if time.monotonic() - started > _REQUEST_SECONDS:
                del self._loading[request]
                # The end of a shared worker's script is never announced, on any page.
                if request.resource_type == "script":
                    self._endless.add(request.url)
        return bool(self._loading)

    def look(self, among=None, text="", is_passage=False):
        """What sight.js sees, with the offers of every frame, and `target` if one is named."""
        question = {"among": among, "text": text, "isPassage": is_passage}
        for _ in range(_MOST_LOOKS):
            # A page or a frame that is being replaced cannot be asked.
            with suppress(Error):
                return self._see(question)
            self.wait(_GLANCE_MS)
        return self._see(question)

    def _see(self, question):
        sight = self.page.evaluate(_SIGHT, question)
        for frame in self.page.main_frame.child_frames:
            if frame.url.startswith("http") and not frame.is_detached():
                inside = frame.evaluate(_SIGHT, {})
                sight["offers"] += self._place(frame, inside["width"], inside["offers"])
                sight["isBusy"] |= inside["isBusy"]
                sight["isSheetOpen"] |= inside["isSheetOpen"]
                if inside["sheet"]:
                    sight["sheet"] = next(iter(self._place(frame, inside["width"], [inside["sheet"]])), None)
        return sight

    def _place(self, frame, width, things):
        """Those of a frame's things that show, with their points in the window."""
        if not things:
            return []
        placing = {"node": frame.frame_element(), "width": width, "points": [thing["point"] for thing in things]}
        points = self.page.evaluate(_SIGHT, {"frame": placing})
        return [thing | {"point": point} for thing, point in zip(things, points, strict=True) if point]

    def paragraphs(self, among):
        """The text of each, and how many screens down the page it starts."""
        return self.page.evaluate(_PARAGRAPHS, among)

    def harms(self, app):
        with suppress(Error):
            return self.page.evaluate(_HARMS, {"items": app.items, "controls": app.controls, "subject": app.subject})
        return []

    def settle(self, *target):
        started = time.monotonic()
        # Looking takes the page's own processor time, and tells nothing while it loads.
        while self._is_loading() and time.monotonic() - started < _PATIENCE_SECONDS:
            self.wait(_GLANCE_MS)
        # The quiet starts after the first look, which on a busy machine may itself take longer than the quiet.
        sight, since = self.look(*target), time.monotonic()
        while time.monotonic() - since < self._quiet_seconds and time.monotonic() - started < _PATIENCE_SECONDS:
            self.wait(self._quiet_seconds * 500)
            before, sight = sight, self.look(*target)
            if self._is_loading() or not sight["isStill"] or sight["isBusy"] or sight != before:
                since = time.monotonic()
        return sight

    def until(self, condition, *target, seconds=_PATIENCE_SECONDS):
        """The first sight that meets a condition, or None."""
        deadline = time.monotonic() + seconds
        while not condition(sight := self.look(*target)):
            if time.monotonic() > deadline:
                return None
            self.wait(_GLANCE_MS)
        return sight

    def leaves(self, address, seconds=_PATIENCE_SECONDS):
        """Whether the tab comes to be at another address."""
        deadline = time.monotonic() + seconds
        while address_of(self.page.url) == address:
            if time.monotonic() > deadline:
                return False
            self.wait(_GLANCE_MS)
        return True

    def tap(self, point):
        """With the mouse, since Chromium now and then never answers a simulated touch."""
        self.page.mouse.click(*point)

    def scroll(self, grip, pixels):
        self.page.mouse.move(*grip)
        self.page.mouse.wheel(0, pixels)
        self.wait(_SCREEN_MS)

    def wait(self, milliseconds):
        self.page.wait_for_timeout(milliseconds)

    def picture(self):
        return self.page.screenshot(type="jpeg", quality=80, caret="initial")
