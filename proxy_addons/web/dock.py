"""The dock's frame, which holds all that names another page, and takes the visitor's choices.

A site's scripts know the frame's address and the page view's ticket. What keeps them out is that they can read no
answer from here. So only the frame has the key to the page's sealed offers, and the token that a choice needs.
"""

import re
from base64 import b64encode

from flask import Blueprint, Response, abort, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from personalizer.core.addresses import ascii_host, origin_of, parts_of
from personalizer.core.dock_sheet import BlockEdits, Deed
from personalizer.learning.seals import Seals
from proxy_addons.browser import frame_script, speculation
from proxy_addons.web.calls import DeclinedError, call, field
from proxy_addons.web.dashboard.guard import form_token, require_our_form
from proxy_addons.web.rendering import allow, render
from proxy_addons.workers.dock_jobs import FillSheet, ListOffers, ListPrefetches, TakeOffer

blueprint = Blueprint("dock", __name__)

LARGEST_FORM = 64 * 1024
# Long enough for a worker to be started again on a busy machine.
_ROW_SECONDS, _SHEET_SECONDS = 6.0, 10.0
_FRAME_SECONDS = 30 * 86_400
# A policy's grammar has no room for any other host, such as an IPv6 address.
_NAMEABLE_HOST = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*\.?(?::\d+)?", re.IGNORECASE)


@blueprint.errorhandler(DeclinedError)
def _explain(error: DeclinedError) -> ResponseReturnValue:
    reason = str(error).rstrip(".")
    return f"{reason[:1].upper()}{reason[1:]}.", 409


@blueprint.get("/dock/frame")
def frame() -> Response:
    """It holds no offer, and its address names the script, so a browser may keep it."""
    origin, script = origin_of(field("origin")) or abort(400), frame_script()
    key = b64encode(Seals(call.store).key(call.visitor, origin)).decode()
    page = render("dock.html", origin=origin, key=key, script=Markup(script.code.decode()))
    if field("hash") == script.hash:
        page.headers["cache-control"] = f"private, max-age={_FRAME_SECONDS}, immutable"
    # A page that isolates itself takes only frames that agree to that.
    page.headers["cross-origin-resource-policy"] = "cross-origin"
    page.headers["cross-origin-embedder-policy"] = "require-corp"
    scheme, host = parts_of(origin).scheme, ascii_host(parts_of(origin).authority)
    ancestor = f"{scheme}://{host}" if _NAMEABLE_HOST.fullmatch(host) else f"{scheme}:"
    return allow(page, script_src=f"'{script.hash}'", connect_src="'self'", frame_ancestors=ancestor)


@blueprint.get("/dock")
def row() -> Response:
    ticket, url = field("ticket"), field("url")
    offers = call.ask(ListOffers(call.client, ticket, url), url, _ROW_SECONDS)
    return jsonify(token=form_token("dock", ticket), offers=[offer._asdict() for offer in offers])


@blueprint.post("/dock")
def sheet() -> Response:
    request.max_content_length = LARGEST_FORM
    ticket, url = field("ticket"), field("url")
    require_our_form("dock", ticket)
    if field("do") and field("do") not in Deed:
        abort(400)
    choice = Deed(field("do")) if field("do") else None, field("subject"), bool(field("on"))
    job = FillSheet(call.client, ticket, url, field("edited").split(), field("pointed").split(), *choice)
    filled, block = call.ask(job, url, _SHEET_SECONDS)
    template = "dock_part.html" if field("mode") == "pointing" else "dock_sheet.html"
    state = {"is_original": bool(field("original")), "asks_for_secret": bool(field("secret"))}
    is_reflowed = {"true": True, "false": False}.get(field("reflowed"))
    return jsonify(
        html=render_template(template, sheet=filled, url=url, is_reflowed=is_reflowed, **state),
        offers=[offer._asdict() for offer in filled.offers],
        hasHandle=filled.has_handle,
        backsOff=filled.backs_off,
        block=block and _for_script(block),
        pointed=filled.part.key if filled.part else "",
    )


@blueprint.post("/dock/take")
def take() -> Response:
    request.max_content_length = LARGEST_FORM
    ticket, url = field("ticket"), field("url")
    require_our_form("dock", ticket)
    return jsonify(call.ask(TakeOffer(call.client, ticket, url, field("label"), field("href")), url, _ROW_SECONDS))


def _for_script(block: BlockEdits) -> dict[str, object]:
    """proxy_addons/browser/dock_types.d.ts describes this as `BlockEdits`."""
    named = {"key": block.key, "label": block.label}
    rise = named | {"before": block.before, "anchor": f"proteus-{block.key}"}
    return {"key": block.key, "fold": named if block.is_folded else None, "rise": rise if block.rises else None}


@blueprint.get(speculation.PATH)
def speculation_rules() -> ResponseReturnValue:
    """The browser needs leave to read these as a script would, so it is known by a header that no script can set."""
    view, origin = request.args.get("view", 0, int), field("origin")
    is_browser = request.headers.get("sec-fetch-dest") == "speculationrules"
    urls = call.ask(ListPrefetches(call.visitor, view), origin, _ROW_SECONDS) if is_browser else []
    headers = {"content-type": "application/speculationrules+json", "access-control-allow-origin": "*"}
    return jsonify(speculation.rules(urls)), headers
