"""The injected script's reports, which carry the sensor's measurements and what happens on a page.

Every page sends several, so they are answered on the event loop, without Flask or a thread.
"""

import json
import time
from collections import Counter

from mitmproxy import http

from personalizer.core.page_view import Client
from proxy_addons.web.refusals import text
from proxy_addons.workers.jobs import Declined, TakeReport
from proxy_addons.workers.pool import NO_WORKER, TOO_LATE, Pool

LARGEST_REPORT = 64 * 1024
# From one visitor, in each period.
MOST_REPORTS, PERIOD_SECONDS = 600, 10
_WAIT_SECONDS = 2.0


class Reports:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._period = pool, 0.0
        self._sent: Counter[str] = Counter()

    async def take(self, client: Client, body: bytes) -> http.Response:
        response = await self._take(client, body)
        # Without this header, a page that isolates itself would log an error for each report.
        response.headers["cross-origin-resource-policy"] = "cross-origin"
        return response

    async def _take(self, client: Client, body: bytes) -> http.Response:
        if len(body) > LARGEST_REPORT:
            return text(413, "The report is too large.")
        if self._is_too_many(client.visitor):
            return text(429, "Too many reports.")
        try:
            url = json.loads(body)["url"]
        except ValueError, LookupError, TypeError, RecursionError:
            url = None
        if not isinstance(url, str):
            return text(400, "The report names no page.")
        answer = await self._pool.worker_for(client.visitor, url).ask(TakeReport(client, body), _WAIT_SECONDS)
        # A report that waits is not lost: this worker or the next will come to it.
        if not isinstance(answer, Declined) or answer in (NO_WORKER, TOO_LATE):
            return http.Response.make(204)
        return text(answer.status or 503, f"Not taken: {answer.reason}.")

    def _is_too_many(self, visitor: str) -> bool:
        if (period := time.monotonic() // PERIOD_SECONDS) != self._period:
            self._period, self._sent = period, Counter()
        self._sent[visitor] += 1
        return self._sent[visitor] > MOST_REPORTS
