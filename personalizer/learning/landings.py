"""The landings that taps have asked for. The rules that this file keeps:

- Only a tap in the dock's frame or on the dashboard issues a ticket, and the ticket never leaves the proxy. So nothing
  in an address, and no script of a site, can cause a landing.
- A ticket is good for one showing of one page on one device, within a few seconds.
- A link is followed only if it stands where it used to and does not act, and never from a personal page.
"""

from cachetools import TTLCache

from personalizer.core.acting import Effect, effect_of
from personalizer.core.address_looks import storable_url
from personalizer.core.addresses import page_key
from personalizer.core.landing import AtItems, AtParagraph, AtPlace, AtUsualStart, Landing
from personalizer.core.page_view import Client
from personalizer.learning.recent import Shown
from personalizer.page.links import resolved
from personalizer.page.places import lead_of, link_at
from personalizer.profile.profile import Profile

TICKET_SECONDS = 20
_MOST_TICKETS = 256
# A page with less text is an application's shell, whose content is still to be drawn.
_LEAST_CHARS = 1000

# proxy_addons/browser/types.d.ts describes this as `Landing`.
type ForScript = dict[str, object]


class Landings:
    def __init__(self) -> None:
        self._tickets: TTLCache[tuple[Client, str], Landing] = TTLCache(_MOST_TICKETS, TICKET_SECONDS)

    def issue(self, client: Client, url: str, landing: Landing) -> None:
        self._tickets[client, page_key(url)] = landing

    def redeem(self, client: Client, shown: Shown, profile: Profile, is_personal: bool) -> ForScript | None:
        """A ticket stays if its place is not on the page: a snapshot may yet have it."""
        key = client, page_key(shown.outline.url)
        if (landing := self._tickets.get(key)) and (found := located(landing, shown, profile, is_personal)):
            del self._tickets[key]
            return found
        return None


def located(landing: Landing, shown: Shown, profile: Profile, is_personal: bool) -> ForScript | None:
    outline = shown.outline
    match landing:
        case AtItems(items):
            return {"items": items}
        case AtParagraph(mark, nth, share) if len(outline.blocks[0].text) >= _LEAST_CHARS:
            return {"paragraph": {"mark": mark, "nth": nth, "share": share}}
        case AtUsualStart() if starts := [edit.block for edit in shown.plan.edits if edit.is_usual_start]:
            return {"key": starts[0]}
        case AtPlace() if found := link_at(outline, landing):
            block, link = found
            url = resolved(outline.base, link.href)
            effect = max(profile.conduct.effect(url), effect_of(url, link.name or link.text))
            is_displaced = lead_of(outline, block, link, landing.rank) > landing.lead
            if is_personal or is_displaced or effect > Effect.SHOWS or storable_url(url) is None:
                return {"items": [(block.key, link.href, "")]}
            return {"follow": url}
    return None
