"""The dashboard's jobs for a worker: all that parses a page. Workers import this module, so it is apart from Flask."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from personalizer.core.addresses import site_of
from personalizer.core.errors import ProteusError
from personalizer.core.plan import Plan
from personalizer.portal.picks import Pick
from proxy_addons.workers.jobs import Engine, Job

if TYPE_CHECKING:
    from personalizer.core.fetching import Fetched
    from personalizer.dashboard_data.before_and_after import Comparison


@dataclass(frozen=True)
class Compare(Job["Comparison"]):
    """A page that is to be shown before and after. It is no visit."""

    visitor: str
    url: str
    body: bytes
    charset: str | None

    def run(self, engine: Engine) -> Comparison:
        return engine.browsing.compare(self.visitor, self.url, self.body, self.charset)


@dataclass(frozen=True)
class Replan(Job[dict[str, Plan]]):
    """What a phone would get on reloading pages of one site, for those that the worker has at hand."""

    visitor: str
    urls: list[str]

    def run(self, engine: Engine) -> dict[str, Plan]:
        from personalizer.learning.recorder import without_labels
        from personalizer.personalize import personalize

        browsing, plans = engine.browsing, {}
        profile = browsing.profiles.get(self.visitor, site_of(self.urls[0]))
        for url in self.urls:
            if shown := browsing.recorder.walks.recent.on_a_phone(self.visitor, url):
                plan = personalize(shown.outline, profile, browsing.settings).plan
                # Refusing an edit stores its label.
                plans[url] = without_labels(plan) if shown.keeps_no_words else plan
        return plans


@dataclass(frozen=True)
class Clip(Job[None]):
    """Keeps the portal's clippings of one page."""

    visitor: str
    blocks: list[Pick]
    # The page, or why it could not be fetched.
    fetched: Fetched | str
    now: float

    def run(self, engine: Engine) -> None:
        from personalizer.portal.refreshing import refresh

        refresh(engine.store, self.visitor, self.blocks, self._fetch, self.now)

    def _fetch(self, _: str) -> Fetched:
        if isinstance(self.fetched, str):
            raise ProteusError(self.fetched)
        return self.fetched


@dataclass(frozen=True)
class Sanitize(Job[dict[str, str]]):
    markups: list[str]

    def run(self, engine: Engine) -> dict[str, str]:
        from personalizer.portal.refreshing import sanitized

        return {markup: sanitized(markup) for markup in self.markups}
