"""The soak's sites, and its simulated visitors, who send what a browser with Proteus's script would."""

import html
import json
import random
import re
import time
from collections import Counter, defaultdict, deque
from contextlib import closing
from functools import partial
from itertools import count

import httpx

from personalizer import snapshots
from personalizer.core.addresses import origin_of
from personalizer.learning import inbox
from proxy_addons.web.snapshotting import LARGEST_SNAPSHOT
from tests.support.origin import Origin, Reply
from tests.support.proxy import DESKTOP, NAVIGATION, PHONE
from visitor_models.interest.indicators import AMOUNTS

SITES = 6
FILES = {
    "/app.js": Reply(b";" * 20_000, content_type="text/javascript"),
    "/style.css": Reply(b" " * 5_000, content_type="text/css"),
    "/photo.jpg": Reply(bytes(200_000), content_type="image/jpeg"),
    "/api": Reply(b"{}", content_type="application/json"),
}
# The shares of pages that stream, of links that a script follows without a load, and of phone views with a sheet.
STREAMED, ROUTED, SHEETS = 0.1, 0.15, 0.1
_HEAD_BYTES, _STALL_SECONDS = 4096, 0.2
_QUOTAS = {
    "report": (inbox.REPORTS_AT_ONCE, inbox.REPORTS_AN_HOUR),
    "event": (inbox.EVENTS_AT_ONCE, inbox.EVENTS_AN_HOUR),
    "snapshot": (snapshots.AT_ONCE, snapshots.AN_HOUR),
}
_SNAPSHOT_SHARE_BYTES = 256 * 1024


def open_sites(stack, bodies, authority):
    chance = random.Random(0)
    sites = [stack.enter_context(closing(Origin(authority if number % 2 else None))) for number in range(SITES)]
    for number, site in enumerate(sites):
        pages = {f"/page/{n}": body for n, body in enumerate(bodies[number::SITES])}
        site.seen, site.snapshots = deque(maxlen=0), {path: _snapshot_of(body) for path, body in pages.items()}
        for path, body in pages.items():
            site.pages[path] = partial(_stream, body) if chance.random() < STREAMED else Reply(body)
        site.pages |= FILES
    return sites


def _stream(body, handler):
    def chunks():
        yield body[:_HEAD_BYTES]
        time.sleep(_STALL_SECONDS)
        yield body[_HEAD_BYTES:] or b" "

    handler.stream(chunks())


def _snapshot_of(body):
    """Roughly what the script posts: no code or drawings, and a number on each element."""
    numbers = count()
    pruned = re.sub(rb"(?is)<(script|style|noscript|template|svg)\b.*?</\1\s*>|<!--.*?-->", b"", body)
    numbered = re.sub(rb"<[a-zA-Z][\w-]*", lambda tag: b"%s data-n=%d" % (tag[0], next(numbers)), pruned)
    return numbered.decode(errors="replace").encode()[:LARGEST_SNAPSHOT]


def _plan_in(page):
    found = re.search(rb"""data-plan=(["'])(.*?)\1""", page)
    return json.loads(html.unescape(found[2].decode())) if found else {}


class Visitor:
    def __init__(self, name, sites):
        self.name, self._sites, self._chance = name, sites, random.Random(name)
        self._browser = self._chance.choice([DESKTOP, PHONE])
        self._headers = {name: value for name, value in self._browser.items() if name not in NAVIGATION}
        self._allowances = defaultdict(lambda: {kind: inbox.Allowance(*quota) for kind, quota in _QUOTAS.items()})
        # Requests are counted by kind. Those that are spared would have passed a site's quota.
        self.visits, self.failures, self.sent, self.spared = Counter(), Counter(), Counter(), Counter()

    def browse(self, client, requests, pause):
        """`pause` is the time from one request's start to the next's, which a visitor who is behind makes up for."""
        self._client, self._pause, self._due = client, pause, time.monotonic()
        for site, paths in self._trails():
            view = referrer = None
            for path in paths:
                if self.sent.total() >= requests:
                    return
                view = self._open(site, path, view, referrer)
                referrer = site.url(path)
                self.visits[self.name, referrer] += 1
                self._use(site, view, referrer)

    def _trails(self):
        def trail():
            site = self._chance.choice(self._sites)
            return site, self._chance.sample(list(site.snapshots), 4)

        habits, last = [trail() for _ in range(8)], {}
        while True:
            site, paths = self._chance.choice(habits) if self._chance.random() < 0.8 else trail()
            # The same page twice running is a reload, and no visit.
            if last.get(site) != paths[0]:
                last[site] = paths[-1]
                yield site, paths

    def _open(self, site, path, view, referrer):
        """Returns what the script knows of the page view, which is nothing if the page has no script."""
        url, load = site.url(path), self._chance.randrange(1, 10**9)
        if view and self._chance.random() < ROUTED and self._may(site, "event") and self._may(site, "report"):
            route = {"type": "viewed", "url": url, "source": referrer, "reached": "link", "age": 0}
            view["events"] += 1
            self._report(view, events=[route | {"number": view["events"]}])
            return view | self._snapshot(site, path, view, view["events"])
        page = self._send("page", "GET", url, self._browser | ({"referer": referrer} if referrer else {}))
        if "ticket" not in (view := _plan_in(page)):
            return None
        view |= {"load": load, "events": 0, "reports": count(1)}
        return view | (self._snapshot(site, path, view, 0) if view.get("needsSnapshot") else {})

    def _use(self, site, view, url):
        for path in self._chance.choices(list(FILES), [3, 3, 1, 1], k=5):
            method, content = ("POST", b"x" * 2000) if path == "/api" else ("GET", None)
            body = self._send("file", method, site.url(path), self._headers | {"referer": url}, content=content)
            if body and body != FILES[path].body:
                self.failures["another body"] += 1
        if view and self._browser is PHONE:
            self._dock(view, opens_sheet=self._chance.random() < SHEETS)
        if view and self._may(site, "report"):
            amounts = {name: round(self._chance.expovariate(0.05)) for name in AMOUNTS}
            measured = {"amounts": amounts, "blocks": {}, "screensSeen": 2, "screens": 5, "screensSpared": 0}
            self._report(view, events=[], measurements=measured)

    def _snapshot(self, site, path, view, visit):
        body = site.snapshots[path]
        if not self._may(site, "snapshot", len(body) // _SNAPSHOT_SHARE_BYTES + 1):
            return {}
        query = _credentials(view) | {"load": view["load"], "visit": visit, "page": site.url(path)}
        headers = self._headers | {"origin": origin_of(view["url"])}
        answer = self._send("snapshot", "POST", _ours(view, "snapshot"), headers, params=query, content=body)
        return json.loads(answer) if answer else {}

    def _dock(self, view, opens_sheet):
        if view.get("offers") or opens_sheet:
            frame = self._send("frame", "GET", _ours(view, "dock"), self._headers, params=_credentials(view))
            if frame and opens_sheet:
                form = _credentials(view) | {"token": json.loads(frame)["token"], "mode": "sheet"}
                self._send("sheet", "POST", _ours(view, "dock"), self._headers, data=form)

    def _report(self, view, **fields):
        report = _credentials(view) | {"load": view["load"], "sequence": next(view["reports"]), **fields}
        self._send("report", "POST", _ours(view, "report"), self._headers, content=json.dumps(report))

    def _may(self, site, kind, amount=1):
        """No person browses as fast as a soak, so the visitor keeps count of the site's quotas."""
        may = self._allowances[site][kind].spend(amount)
        self.spared[kind] += not may
        return may

    def _send(self, kind, method, url, headers, **options):
        self._due += self._pause
        time.sleep(max(self._due - time.monotonic(), 0))
        self.sent[kind] += 1
        try:
            return self._client.request(method, url, headers=headers, **options).raise_for_status().content
        except httpx.HTTPStatusError as error:
            self.failures[f"{kind}: {error.response.status_code} {error.response.text[:80]}"] += 1
        except httpx.HTTPError as error:
            self.failures[f"{kind}: {type(error).__name__}"] += 1
        return b""


def _credentials(view):
    return {"ticket": view["ticket"], "url": view["url"]}


def _ours(view, path):
    return f"{view['url'].partition(':')[0]}://proteus.internal/{path}"
