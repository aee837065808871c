"""What the proxy asks of a worker, and how it travels: pickled, each message behind its length.

A job is a subclass of `Job` in any module, which both processes import. So that module imports neither mitmproxy nor
Flask, the engine's heavy parts only inside `run`, and the answer is plain data.
No class here has slots, with which pickle would call back into Python.
"""

import json
import pickle
import struct
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from personalizer.core import codings
from personalizer.core.errors import UneditableError
from personalizer.core.page_view import Client, Opening, PageView, Snapshot
from personalizer.history.fence import forgot_at
from personalizer.history.store import Store
from proxy_addons.browser.speculation import rules_header

if TYPE_CHECKING:
    from personalizer.serve import Browsing
    from personalizer.snapshots import Snapshots

LENGTH = struct.Struct("!I")


def framed(message: Any) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


class Engine(NamedTuple):
    """What a worker has for its jobs."""

    store: Store
    browsing: Browsing
    snapshots: Snapshots


class Job[A](ABC):
    # Whether a page waits for the answer. Such a job is declined at once while the worker is behind.
    is_urgent: ClassVar[bool] = False

    @abstractmethod
    def run(self, engine: Engine) -> A:
        """Called in the worker. If it raises, the answer is `Declined`."""

    def trace(self) -> tuple[str, Job[None]] | None:
        """The visitor, and a job that records what this one would. It must be safe to run twice."""
        return None


@dataclass(frozen=True)
class Declined:
    """The job was not done. `is_fault` tells a fault of ours from a page or a report that is unfit."""

    reason: str
    is_fault: bool = False
    # If the fault is the sender's, the HTTP status that says so.
    status: int = 0


@dataclass(frozen=True)
class Prepare(Job[Opening]):
    """A page is on its way: do what can be done while the site answers."""

    view: PageView

    def run(self, engine: Engine) -> Opening:
        return engine.browsing.prepare(self.view)


@dataclass(frozen=True)
class Count(Job[None]):
    """A visit to a page that is passed on unread."""

    view: PageView

    def run(self, engine: Engine) -> None:
        engine.browsing.count(self.view)

    def trace(self) -> tuple[str, Job[None]]:
        return self.view.client.visitor, self


@dataclass(frozen=True)
class NotePassed(Job[None]):
    """Why a page was passed on, for the dashboard. It follows the job that counts the visit."""

    view: PageView
    reason: str

    def run(self, engine: Engine) -> None:
        engine.browsing.recorder.record_passing(self.view, self.reason)


@dataclass(frozen=True)
class Rewritten:
    body: bytes
    policies: list[str]
    trial_policies: list[str]
    personalized: bool
    # Headers to add to those of the site.
    headers: tuple[tuple[str, str], ...] = ()
    # The URLs of the page's frames, whose requests will look like those of pages.
    frames: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rewrite(Job[Rewritten]):
    is_urgent = True

    view: PageView
    body: bytes
    coding: str
    reply_coding: str
    charset: str | None
    # The values of the `Content-Security-Policy` headers, and of their report-only twins.
    policies: list[str]
    trial_policies: list[str]

    def run(self, engine: Engine) -> Rewritten:
        try:
            body = codings.decode(self.body, self.coding, codings.LARGEST_PAGE)
        except UneditableError:
            engine.browsing.count(self.view)
            raise
        served = engine.browsing.serve(self.view, body, self.charset, self.policies)
        return Rewritten(
            codings.encode(served.body, self.reply_coding),
            [*map(served.allow, self.policies)],
            [*map(served.allow, self.trial_policies)],
            served.personalized,
            (rules_header(self.view, engine.browsing.scripts.origin(self.view.url)),) if served.prefetch else (),
            served.frames,
        )

    def trace(self) -> tuple[str, Job[None]]:
        return Count(self.view).trace()


@dataclass(frozen=True)
class ReadStreamed(Job[None]):
    """A visit to a page that has streamed, with as much of it as was kept, unpacked."""

    # A worker that is behind only counts the visit.
    is_urgent = True

    view: PageView
    body: bytes
    charset: str

    def run(self, engine: Engine) -> None:
        engine.browsing.read_streamed(self.view, self.body, self.charset)

    def trace(self) -> tuple[str, Job[None]]:
        return Count(self.view).trace()


@dataclass(frozen=True)
class PlanSnapshot(Job[tuple[bytes, bool]]):
    """The answer is the JSON for the script, and whether the plan has any edit."""

    client: Client
    snapshot: Snapshot

    def run(self, engine: Engine) -> tuple[bytes, bool]:
        data, personalized = engine.snapshots.plan(self.client, self.snapshot)
        return json.dumps(data).encode(), personalized


@dataclass(frozen=True)
class TakeReport(Job[None]):
    client: Client
    body: bytes
    received: float = field(default_factory=time.time)

    def run(self, engine: Engine) -> None:
        engine.browsing.inbox.take(self.client, self.body, self.received)

    def trace(self) -> tuple[str, Job[None]]:
        return self.client.visitor, self


@dataclass(frozen=True)
class Retold(Job[None]):
    """A job that a dead worker may not have finished. It is void if the visitor has had anything forgotten since."""

    job: Job[None]
    visitor: str
    # The mark of their last forgetting, as it was known when the job was first told.
    mark: float

    def run(self, engine: Engine) -> None:
        if self.mark == forgot_at(engine.store, self.visitor):
            self.job.run(engine)
