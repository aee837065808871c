"""What one addon notes on a flow for the next."""

import asyncio
from dataclasses import dataclass

from mitmproxy import http

from personalizer.core.page_view import Client, Opening, PageView
from proxy_addons import OWN_HOST
from proxy_addons.workers.jobs import Declined

type Preparing = asyncio.Future[Opening | Declined]


@dataclass(slots=True)
class Notes:
    # Set once the request has been let in, unless its host is to be left unread.
    client: Client | None = None
    # Set if the request is for the proxy's own address, where the setup page is.
    at_door: bool = False
    # Set if the request is for a page.
    view: PageView | None = None
    # The worker's answer about that page, which is asked for while the site is answering.
    preparing: Preparing | None = None


def notes(flow: http.HTTPFlow) -> Notes:
    found: Notes = flow.metadata.get("proteus") or flow.metadata.setdefault("proteus", Notes())
    return found


def is_ours(flow: http.HTTPFlow) -> bool:
    """Whether the proxy answers this request itself."""
    return flow.request.host.lower().rstrip(".") == OWN_HOST
