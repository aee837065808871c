"""The script's snapshots. A page waits for each answer, so it is given on the event loop, without Flask or a thread."""

from mitmproxy import http

from personalizer.core.addresses import origin_of
from personalizer.core.page_view import Client, Snapshot
from proxy_addons.web.refusals import text
from proxy_addons.web.services import Services
from proxy_addons.workers.jobs import Declined, PlanSnapshot

LARGEST_SNAPSHOT = 2 * 2**20
# The page is on the screen already, so a plan that is late costs nothing.
_LEAST_WAIT_SECONDS = 2.0


async def answer_snapshot(services: Services, client: Client, request: http.Request) -> http.Response:
    """Only the origin of the page that the ticket is for may send one, and read the answer."""
    origin = origin_of(request.query.get("url", ""))
    if not origin or request.headers.get("origin") != origin:
        return text(403, "A page may ask only about its own origin.")
    response = await _answer(services, client, request)
    response.headers.update({"access-control-allow-origin": origin, "cross-origin-resource-policy": "cross-origin"})
    return response


async def _answer(services: Services, client: Client, request: http.Request) -> http.Response:
    query, html, health = request.query, request.raw_content or b"", services.health
    if len(html) > LARGEST_SNAPSHOT:
        return text(413, f"A snapshot may have {LARGEST_SNAPSHOT >> 20} MiB.")
    try:
        snapshot = Snapshot(query["ticket"], query["url"], int(query["load"]), int(query["visit"]), query["page"], html)
    except KeyError, ValueError:
        return text(400, "The snapshot lacks its ticket, its page or its numbers.")
    seconds = max(services.settings.deadline_ms / 1000, _LEAST_WAIT_SECONDS)
    answer = await services.pool.worker_for(client.visitor, snapshot.ticket_url).ask(
        PlanSnapshot(client, snapshot), seconds
    )
    if not isinstance(answer, Declined):
        health.snapshots["personalized" if answer[1] else "observed"] += 1
        return http.Response.make(200, answer[0], {"content-type": "application/json"})
    health.snapshots[answer.reason] += 1
    health.passed_by_fault += answer.is_fault
    # Any error status would show in the site's console.
    return text(answer.status, f"Not planned: {answer.reason}.") if answer.status else http.Response.make(204)
