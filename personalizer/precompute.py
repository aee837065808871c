"""Searching ahead of time, and writing pages to a folder."""

import re
import ssl
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from personalizer.core.address_looks import storable_url
from personalizer.core.addresses import page_key, site_of
from personalizer.core.errors import UneditableError
from personalizer.core.fetching import Fetched, Fetcher, FetchError
from personalizer.core.plan import Plan
from personalizer.core.settings import Settings
from personalizer.history.records import KeptPlan
from personalizer.history.store import Store
from personalizer.page.cut import render_cut, render_original
from personalizer.page.offline import for_folder
from personalizer.page.verify import lost_content
from personalizer.personalize import open_page, personalize
from personalizer.profile.cache import Profiles
from personalizer.profile.conduct import known_to_act
from personalizer.profile.profile import Profile

BUDGET_MS = 5000


class Searched(NamedTuple):
    url: str
    # The page and its plan, or else why it was skipped.
    outcome: tuple[Fetched, Plan] | str


class Rendered(NamedTuple):
    title: str
    # By name, the page itself first.
    files: dict[str, bytes]


@dataclass(frozen=True, slots=True)
class Precomputer:
    """It travels to a cluster's workers, each of which has its own way to the store."""

    settings: Settings
    visitor: str
    # The authorities that are trusted for sites, in PEM form.
    authorities: str

    def search(self, store: Store, urls: Sequence[str]) -> Iterator[Searched]:
        """One fetcher takes all of a site's pages, so the site is asked no faster from a cluster."""
        profiles = Profiles(store)
        with closing(Fetcher(ssl.create_default_context(cadata=self.authorities))) as fetcher:
            for url in urls:
                if known_to_act(store, self.visitor, url):
                    yield Searched(url, "opening it might act, or its URL is private")
                    continue
                try:
                    fetched = fetcher.fetch(url)
                    yield Searched(url, (fetched, self._keep_plan(store, profiles, fetched)))
                except (FetchError, UneditableError) as error:
                    yield Searched(url, str(error))

    def _keep_plan(self, store: Store, profiles: Profiles, fetched: Fetched) -> Plan:
        """The proxy starts its own search from the plan that is stored here."""
        url, began = storable_url(fetched.url) or "", time.time()
        profile = profiles.get(self.visitor, site_of(url))
        page = open_page(fetched.body, fetched.charset, url, profile)
        plan = personalize(page.outline, profile, self.settings, budget_ms=BUDGET_MS).plan
        kept = KeptPlan(self.visitor, site_of(url), began, page_key(url), url, plan.to_json())
        store.add([kept], as_of=lambda _: began)
        return plan

    def render(self, store: Store, pages: Sequence[Fetched], neighbours: Mapping[str, str]) -> Iterator[Rendered]:
        """Each cut page and its original. `neighbours` are the file names of the folder's pages, by page key."""
        profiles = Profiles(store)
        for fetched in pages:
            yield self._render(fetched, profiles.get(self.visitor, site_of(fetched.url)), neighbours)

    def _render(self, fetched: Fetched, profile: Profile, neighbours: Mapping[str, str]) -> Rendered:
        name = file_name(fetched.url)
        original_name = name.replace(".html", ".original.html")
        page = open_page(fetched.body, fetched.charset, fetched.url, profile, cut=True)
        plan = personalize(page.outline, profile, self.settings, cut=True, budget_ms=BUDGET_MS).plan
        cut = render_cut(page, plan, lambda _: original_name)
        original = render_original(page, [fold.block for fold in plan.of("fold")])
        encoding = page.source.document.encoding
        if lost_content(fetched.body, cut, original, encoding):
            # Without cuts and moves, nothing can be lost that the second parser would not lose anyway.
            cut = render_cut(page, Plan(tuple(plan.of("shortcut", "reflow"))), lambda _: original_name)
            if lost_content(fetched.body, cut, original, encoding):
                cut = fetched.body
        files = {name: cut, original_name: original}
        return Rendered(
            page.outline.title or fetched.url,
            {file: for_folder(markup, encoding, page.outline.base, neighbours) for file, markup in files.items()},
        )


def by_site[Item](items: Iterable[Item], url_of: Callable[[Item], str]) -> list[list[Item]]:
    shares: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        shares[site_of(url_of(item))].append(item)
    return list(shares.values())


def file_name(url: str) -> str:
    key = page_key(url)
    return f"{re.sub(r'[^a-z0-9]+', '-', key.lower()).strip('-')[:80]}-{crc32(key.encode()):08x}.html"


def write_folder(folder: Path, pages: Iterable[Rendered]) -> Path:
    """Returns the index."""
    folder.mkdir(parents=True, exist_ok=True)
    items = ""
    for title, files in pages:
        items += f'<li><a href="{next(iter(files))}">{escape(title)}</a></li>\n'
        for name, content in files.items():
            (folder / name).touch(0o600)
            (folder / name).write_bytes(content)
    index = folder / "index.html"
    index.touch(0o600)
    index.write_text(
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Your pages</title>\n'
        "<style>body{font:17px/1.4 system-ui,sans-serif;margin:1.5rem}a{display:block;padding:.7rem 0}</style>\n"
        f"<h1>Your pages</h1>\n<ul>\n{items}</ul></html>\n",
        "utf-8",
    )
    return index
