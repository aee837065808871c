"""Chooses a page's way: edited in its bytes by a worker, streamed with the script in its head, or passed on."""

import asyncio
import logging
import time
from dataclasses import replace

from cachetools import TTLCache
from mitmproxy import connection, http

from personalizer.core import codings
from personalizer.core.addresses import site_of
from personalizer.core.errors import FORBIDS_CHANGES, SWITCHED_OFF
from personalizer.core.headers import Reached, is_navigation, read_answer
from personalizer.core.page_view import Client, Opening, PageView
from proxy_addons.addons import page_headers
from proxy_addons.addons.held_page import A_BUG, LONGEST_HOLD, HeldPage, note_passed
from proxy_addons.addons.notes import Preparing, is_ours, notes
from proxy_addons.mitm.relaying import hold
from proxy_addons.web.services import Services
from proxy_addons.workers.jobs import Count, Declined, Prepare, Rewrite, Rewritten
from proxy_addons.workers.pool import HUNG_SECONDS, Worker

logger = logging.getLogger(__name__)

_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_REDIRECTS = (301, 302, 303, 307, 308)
_FRAME_SECONDS = 60
_MOST_FRAMES = 1000
_NOT_OFFERED = ("if-none-match", "if-modified-since", "available-dictionary", "dictionary-id")


class Rewriting:
    def __init__(self, services: Services) -> None:
        self._services, self._pool, self._health = services, services.pool, services.health
        self._deadline = services.settings.deadline_ms / 1000
        # Over plain HTTP, a frame is known only by the page that names it. Each is awaited once.
        self._awaited_frames: TTLCache[tuple[Client, str], bool] = TTLCache(_MOST_FRAMES, _FRAME_SECONDS)
        # The pages that have begun and not ended.
        self._pages: dict[http.HTTPFlow, HeldPage] = {}

    def requestheaders(self, flow: http.HTTPFlow) -> None:
        """Asks for the whole page, in a coding that we can read. A 304 would keep a stale plan in use."""
        noted, headers = notes(flow), flow.request.headers
        if self._pages and is_ours(flow):
            self._read_before_snapshot(flow.request.query.get("ticket", ""))
        if not (view := noted.view):
            return
        if view.maybe_frame and self._awaited_frames.pop((view.client, view.url), False):
            noted.view = None
            return
        for name in _NOT_OFFERED:
            headers.pop(name, None)
        if "accept-encoding" in headers:
            headers["accept-encoding"] = ", ".join(codings.offered(headers["accept-encoding"])) or "identity"
        self._leave_for(view)
        noted.preparing = asyncio.create_task(self._worker(view).ask(Prepare(view), HUNG_SECONDS))

    def _leave_for(self, view: PageView) -> None:
        """A page is judged by the one that led to it, which the browser goes on loading until this one has come."""
        for page in self._pages.values() if view.counts and view.referrer else ():
            is_left = page.view.client == view.client and site_of(page.view.url) == site_of(view.url)
            if is_left and not (view.maybe_frame and page.has_frames()):
                page.hand_over()

    def _read_before_snapshot(self, ticket: str) -> None:
        """The script asks for a plan before the end of a page that takes long. Its visit must be known by then."""
        for page in self._pages.values():
            if page.ticket == ticket:
                page.hand_over()

    async def responseheaders(self, flow: http.HTTPFlow) -> None:
        noted, request, response = notes(flow), flow.request, flow.response
        assert response
        view, location = noted.view, response.headers.get("location", "") if response.status_code in _REDIRECTS else ""
        if location and noted.client and request.method == "POST" and is_navigation(request.headers):
            referrer = request.headers.get("referer")
            view = PageView(noted.client, request.pretty_url, time.time(), 0, referrer, reached=Reached.FORM)
        if not view:
            return
        answer = read_answer(request.headers, response.headers, response.headers.get_all("set-cookie"), location)
        if location:
            self._worker(view).tell(Count(replace(view, answer=answer)))
        is_download = response.headers.get("content-disposition", "").lower().startswith("attachment")
        is_page = response.status_code == 200 and page_headers.media_type(response)[0] in _PAGE_TYPES
        if is_download or not is_page or not noted.preparing:
            return
        noted.view = view = replace(view, answer=answer)
        if page_headers.forbids_changes(response):
            # Only the worker knows whether the visitor has overruled the site.
            await asyncio.wait([noted.preparing], timeout=self._deadline * LONGEST_HOLD)
        if reason := _reason_to_pass(response, noted.preparing):
            self._pass(view, Declined(reason))
        else:
            page = HeldPage(flow, view, noted.preparing, self._worker(view), self._services)
            hold(flow, self._pages.setdefault(flow, page))

    async def response(self, flow: http.HTTPFlow) -> None:
        page, response = self._pages.pop(flow, None), flow.response
        if not (page and response and response.raw_content is not None):
            return
        try:
            await self._rewrite(page.view, flow.request, response)
        except Exception:
            logger.exception("A page was passed on unchanged because of a bug in Proteus.")
            self._pass(page.view, A_BUG)
        page.note_sent()

    async def _rewrite(self, view: PageView, request: http.Request, response: http.Response) -> None:
        job = Rewrite(
            view,
            response.raw_content or b"",
            page_headers.coding(response),
            page_headers.reply_coding(request, response),
            page_headers.media_type(response)[1],
            *page_headers.policies(response),
        )
        match await self._worker(view).ask(job, self._deadline):
            case Rewritten() as page:
                # Both at once, so that a failure leaves the original whole.
                response.headers, response.raw_content = _headers(response, page, job.reply_coding), page.body
                for url in page.frames:
                    self._awaited_frames[view.client, url] = True
                self._health.personalized += page.personalized
                self._health.observed += not page.personalized
            case Declined() as declined:
                note_passed(view, declined, self._worker(view), self._health)

    def error(self, flow: http.HTTPFlow) -> None:
        """The visitor may leave a page before the last of it has come. It was a visit all the same."""
        if page := self._pages.pop(flow, None):
            page.hand_over()

    def client_disconnected(self, client: connection.Client) -> None:
        """A stream that is waiting for this client never reaches the `error` hook."""
        for flow in [flow for flow in self._pages if flow.client_conn is client]:
            self.error(flow)

    def _pass(self, view: PageView, declined: Declined) -> None:
        self._worker(view).tell(Count(view))
        note_passed(view, declined, self._worker(view), self._health)

    def _worker(self, view: PageView) -> Worker:
        return self._pool.worker_for(view.client.visitor, view.url)


def _reason_to_pass(response: http.Response, preparing: Preparing) -> str | None:
    answer = preparing.result() if preparing.done() else None
    opening = answer if isinstance(answer, Opening) else None
    length = response.headers.get("content-length", "")
    if opening and opening.is_switched_off:
        return SWITCHED_OFF
    if page_headers.media_type(response)[0] != "text/html":
        return "it is XHTML"
    if page_headers.forbids_changes(response) and not (opening and opening.edits_anyway):
        return FORBIDS_CHANGES
    if page_headers.coding(response) not in codings.READABLE:
        return "its compression is unknown"
    if length.isdecimal() and int(length) > codings.LARGEST_PAGE:
        return codings.TOO_LARGE
    return None


def _headers(original: http.Response, page: Rewritten, coding: str) -> http.Headers:
    headers = page_headers.edited(original, page.policies, page.trial_policies, coding)
    for name, value in page.headers:
        headers.add(name, value)
    if "transfer-encoding" not in headers:
        headers["content-length"] = str(len(page.body))
    return headers
