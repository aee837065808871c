"""What a view knows of its request, besides Flask's `request`: who asks, and how to reach the rest of the proxy."""

import time
from contextlib import closing
from typing import TYPE_CHECKING, cast

from flask import request
from werkzeug.local import LocalProxy

from personalizer.core.errors import ProteusError
from personalizer.core.page_view import Client
from personalizer.profile.conduct import known_to_act
from proxy_addons.workers.jobs import Declined, Job

if TYPE_CHECKING:
    from personalizer.core.fetching import Fetched
    from proxy_addons.access.callers import Caller
    from proxy_addons.web.services import Services

ENVIRON_KEY = "proteus.call"


class Call:
    def __init__(self, services: Services, caller: Caller, client: Client | None) -> None:
        self.services, self.store, self.settings = services, services.store, services.settings
        self.caller, self._client = caller, client
        self.device = caller.entry.device if caller.entry else None
        self.now = time.time()
        # A view sets this to have its change to devices or tunnels in force before the browser gets the answer.
        self.changes_roster = False

    @property
    def client(self) -> Client:
        assert self._client, "At the door, nobody has been let in."
        return self._client

    @property
    def visitor(self) -> str:
        return self.client.visitor

    def ask[A](self, job: Job[A], url: str, seconds: float) -> A:
        """Asks the worker that has the visitor's profile for the site of `url`. Raises `DeclinedError`."""
        answer = self.services.pool.ask_from_thread(self.visitor, url, job, seconds)
        if isinstance(answer, Declined):
            raise DeclinedError(answer.reason)
        return answer

    def fetch(self, url: str) -> Fetched:
        """Without cookies, and only from where this client could go itself."""
        if known_to_act(self.store, self.visitor, url):
            raise ProteusError("opening it might act")
        with closing(self.services.fetcher(self.caller.remote)) as fetcher:
            return fetcher.fetch(url)


class DeclinedError(ProteusError):
    """A worker did not do a job. The message is a short reason."""


call = cast(Call, LocalProxy(lambda: request.environ[ENVIRON_KEY]))


def fields(name: str) -> list[str]:
    """From the form of a POST, and otherwise from the query. NULs are dropped, since PostgreSQL cannot hold one."""
    given = request.form if request.method == "POST" else request.args
    return [value.replace("\0", "").strip() for value in given.getlist(name)]


def field(name: str) -> str:
    """Empty if it is missing."""
    return next(iter(fields(name)), "")
