"""Planning a page from a snapshot: a copy of the live page that its script posts.

Streamed pages, pages drawn by script and routes come this way, through the same reader and search as any other.
A site's own scripts can post one too. So a page may ask only about its own origin, at a limited rate, and the answer
names nothing but the page's own nodes.
"""

import math
import time
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache

from personalizer.core.address_looks import storable_url
from personalizer.core.addresses import origin_of, page_key, site_of
from personalizer.core.errors import UneditableError
from personalizer.core.page_view import Client, PageView, Snapshot
from personalizer.core.plan import Plan
from personalizer.learning.inbox import Allowance, route_uid
from personalizer.learning.recent import Shown
from personalizer.learning.reports import BadReportError, QuotaError
from personalizer.page.exits import Exits
from personalizer.page.fold import numbered_plan
from personalizer.page.source import Source
from personalizer.personalize import open_source
from personalizer.serve import Browsing

# For each visitor on each site. A snapshot counts once for each 256 KiB.
AT_ONCE, AN_HOUR = 120, 1800
_BYTES_A_SHARE = 256 * 1024
# A highlight would tell a script which links have been visited, whichever it chose to ask about. The others need the
# page's headers or its head.
_NOT_LATE = ("highlight", "prefetch", "reflow")
_MOST_SITES = 4096
# A page that came with less text than this, or than this share of what it came to show, was an empty shell.
_SHELL_CHARS, _SHELL_SHARE = 200, 1 / 3


class Planned(NamedTuple):
    # What the script gets: the view's ticket, and its plan by the numbers of the snapshot's nodes.
    data: dict[str, object]
    personalized: bool


class Snapshots:
    def __init__(self, browsing: Browsing) -> None:
        self._browsing = browsing
        self._allowances: LRUCache[tuple[str, str], Allowance] = LRUCache(_MOST_SITES)

    def plan(self, client: Client, snapshot: Snapshot) -> Planned:
        """Raises `BadReportError` for a request that is forged or past its quota, and `UneditableError`."""
        browsing, site = self._browsing, site_of(snapshot.ticket_url)
        ticket = browsing.tickets.check(snapshot.ticket, client.visitor, snapshot.ticket_url)
        if ticket is None or (snapshot.visit and origin_of(snapshot.url) != origin_of(snapshot.ticket_url)):
            raise BadReportError("the ticket is not this page's")
        allowance = self._allowances.setdefault((client.visitor, site), Allowance(AT_ONCE, AN_HOUR))
        if not allowance.spend(math.ceil(len(snapshot.html) / _BYTES_A_SHARE)):
            raise QuotaError("the site has sent more snapshots than its quota")
        profile, now = browsing.profiles.get(client.visitor, site), time.time()
        if profile.is_switched_off(now):
            raise UneditableError("Proteus is paused, or off for the site")

        # Without a visit of its own, it is the ticket's page, even if the site has tidied its address since.
        uid = route_uid(ticket, snapshot.load, snapshot.visit) if snapshot.visit else ticket.view
        url = snapshot.url if snapshot.visit else snapshot.ticket_url
        view = PageView(replace(client, phone=ticket.phone), storable_url(url) or url, now, uid)
        source = Source(snapshot.html, "utf-8")
        exits, arrival = Exits.of(source, url), browsing.recorder.present(view)
        page = open_source(source, view.url, profile, is_checked=True)
        shown = browsing.show(page, arrival, profile)
        shown.plan = Plan(tuple(edit for edit in shown.plan.edits if edit.kind not in _NOT_LATE), shown.plan.note)
        before = browsing.recorder.walks.recent.of_view(client.visitor, ticket.view)
        # The script posts no snapshot while a password or card field shows.
        shown.is_snapshot, shown.may_ask_for_secrets = True, False
        shown.is_personal = before is None or before.is_personal or _was_shell(before, shown)
        landing = browsing.landing(arrival, shown, profile)
        browsing.recorder.later(browsing.recorder.record_snapshot, arrival, profile, shown, exits)

        data = browsing.script_data(view, view.url, shown.plan, page.outline.blocks[0].running, arrival.url is not None)
        return Planned(data | landing | numbered_plan(page, shown.plan), bool(shown.plan))


def _was_shell(before: Shown, shown: Shown) -> bool:
    """The proxy never saw such a page's text arrive, so no header can have said whether that is personal."""
    chars, is_same_page = (
        len(before.outline.blocks[0].text),
        page_key(before.outline.url) == page_key(shown.outline.url),
    )
    least = max(_SHELL_CHARS, _SHELL_SHARE * len(shown.outline.blocks[0].text) * is_same_page)
    return not before.is_snapshot and chars < least
