"""What the addons share."""

import ssl
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from personalizer.core.settings import Settings, load_settings
from personalizer.history.store import Store
from personalizer.page.script import Scripts
from proxy_addons import OWN_HOST
from proxy_addons.access.authority import share_authority, trusted_authorities
from proxy_addons.access.gate import Gate
from proxy_addons.browser import scripts
from proxy_addons.workers.health import Health
from proxy_addons.workers.pool import Pool

if TYPE_CHECKING:
    from personalizer.core.fetching import Fetcher


@dataclass(frozen=True)
class Services:
    settings: Settings
    # Never to be used on the event loop: call it through `asyncio.to_thread`.
    store: Store
    health: Health
    pool: Pool
    gate: Gate
    # The file of the authorities that are trusted for sites.
    trusted: Path
    # For the pages that stream. Each worker has the same.
    scripts: Scripts

    @classmethod
    def open(cls, home: Path, upstream_ca: Path | None = None, workers: int = 1, own_host: str = OWN_HOST) -> Self:
        settings, store, health = load_settings(home), Store(home), Health()
        share_authority(store, home)
        trusted = trusted_authorities(home, upstream_ca)
        pool = Pool(home, health, workers, own_host)
        return cls(settings, store, health, pool, Gate(store), trusted, scripts(own_host))

    def fetcher(self, remote: bool) -> Fetcher:
        """Fetches on a client's behalf, under that client's destination rule. Make and use it in a thread."""
        # Most proxies never fetch, and start faster without this.
        from personalizer.core.fetching import Fetcher

        return Fetcher(self._fetching_context, rule=self.gate.rule(remote))

    @cached_property
    def _fetching_context(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=self.trusted)
