"""What the dock asks of the worker that served its page."""

from dataclasses import dataclass

from personalizer.core.dock_sheet import BlockEdits, Deed, Link, Sheet
from personalizer.core.landing import Landing
from personalizer.core.page_view import Client
from proxy_addons.workers.jobs import Engine, Job


@dataclass(frozen=True)
class ListOffers(Job[list[Link]]):
    client: Client
    ticket: str
    url: str

    def run(self, engine: Engine) -> list[Link]:
        from personalizer.dock import Dock

        return Dock(engine.browsing, self.client, self.ticket, self.url).offers()


@dataclass(frozen=True)
class TakeOffer(Job[dict[str, object] | None]):
    client: Client
    ticket: str
    url: str
    label: str
    href: str

    def run(self, engine: Engine) -> dict[str, object] | None:
        from personalizer.dock import Dock

        return Dock(engine.browsing, self.client, self.ticket, self.url).take(self.label, self.href)


@dataclass(frozen=True)
class IssueLanding(Job[None]):
    """For a link of the dashboard."""

    client: Client
    url: str
    landing: Landing

    def run(self, engine: Engine) -> None:
        engine.browsing.landings.issue(self.client, self.url, self.landing)


@dataclass(frozen=True)
class FillSheet(Job[tuple[Sheet, BlockEdits | None]]):
    """After making a choice, if there is a deed."""

    client: Client
    ticket: str
    url: str
    edited: list[str]
    pointed: list[str]
    deed: Deed | None
    subject: str
    is_on: bool

    def run(self, engine: Engine) -> tuple[Sheet, BlockEdits | None]:
        from personalizer.dock import Dock

        dock = Dock(engine.browsing, self.client, self.ticket, self.url)
        block = dock.choose(self.deed, self.subject, self.is_on) if self.deed else None
        # The page is about to make the edit that has just been allowed again.
        return dock.sheet([*self.edited, *([block.key] if block else [])], self.pointed), block


@dataclass(frozen=True)
class ListPrefetches(Job[list[str]]):
    visitor: str
    view: int

    def run(self, engine: Engine) -> list[str]:
        from personalizer.dock import prefetched

        return prefetched(engine.browsing, self.visitor, self.view)
