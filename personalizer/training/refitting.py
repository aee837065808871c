"""A training run: expire old history, then refit the models of each history that has changed."""

import json
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import batched, chain
from pathlib import Path
from typing import Any, NamedTuple

from personalizer.core.errors import ProteusError, StoreError
from personalizer.core.settings import Settings
from personalizer.dashboard_data.likely_pages import LIKELY_PAGES
from personalizer.history.schema import EVERYWHERE
from personalizer.history.store import History, Store
from personalizer.history.stored_models import keep_models, read_sources, stale
from personalizer.profile.navigation import RANKER
from personalizer.profile.trips import MODEL_NAME
from personalizer.training import interest_models
from personalizer.training.cluster import Here
from personalizer.training.intent_models import fit_intent_now
from personalizer.training.navigation_models import fit_likely_pages, fit_ranker
from personalizer.your_data.expiry import expire

# Each fits one model and returns it as JSON: to a visitor's history on one site, or to all of their history.
SITE_MODELS: dict[str, Callable[[Store, str, str], Any]] = {
    LIKELY_PAGES: fit_likely_pages,
    MODEL_NAME: fit_intent_now,
    RANKER: fit_ranker,
}
VISITOR_MODELS = interest_models.VISITOR_MODELS
# A site's histories are shared out, so that one which everyone visits does not leave all workers but one idle.
HISTORIES_A_SHARE = 50


class FailedFit(NamedTuple):
    model: str
    # Of a bug, only its place in the code: its message may quote a history.
    cause: str


def expire_and_train(
    store: Store,
    settings: Settings,
    place: Here | None = None,
    track: Callable[[Iterator[list[FailedFit]], int], Iterable[list[FailedFit]]] = lambda steps, _: steps,
    gives_way: bool = False,
) -> tuple[list[History], Counter[FailedFit]]:
    """Returns the histories that were stale, and what failed. `track` is told their number, for a progress bar.

    With `gives_way`, nothing is done while another process is training.
    """
    with store.claim("training") as is_alone:
        if gives_way and not is_alone:
            return [], Counter()
        expire(store, settings, time.time())
        histories = stale_histories(store)
        return histories, Counter(chain.from_iterable(track(train(store, histories, place), len(histories))))


def stale_histories(store: Store, visitor: str | None = None) -> list[History]:
    """The histories whose models are out of date, the ones under `EVERYWHERE` included."""
    return list(stale(store, SITE_MODELS, VISITOR_MODELS, visitor))


def train(store: Store, histories: Sequence[History], place: Here | None = None) -> Iterator[list[FailedFit]]:
    """Yields what failed, for each history. Sites come first, since a visitor's models may build on theirs."""
    by_site: defaultdict[str, list[History]] = defaultdict(list)
    for history in histories:
        by_site[history[1]].append(history)
    everywhere = by_site.pop(EVERYWHERE, [])
    for groups in (by_site.values(), [everywhere]):
        shares = [share for group in groups for share in batched(group, HISTORIES_A_SHARE)]
        yield from (place or Here(store)).run(_fit_share, shares)


def refit_interests(store: Store, visitor: str) -> None:
    """Fits only what the visitor's Reading page shows. The next training reports any failure."""
    _fit(store, visitor, EVERYWHERE, only=interest_models.VISITOR_MODELS)


def _fit_share(store: Store, histories: Sequence[History]) -> Iterator[list[FailedFit]]:
    return (_fit(store, *history) for history in histories)


def _fit(store: Store, visitor: str, site: str, only: Collection[str] = ()) -> list[FailedFit]:
    """A model that fails keeps its last fit, and is tried again next time. Only a broken store stops training."""
    sources = read_sources(store, visitor, site)
    names = VISITOR_MODELS.keys() if site == EVERYWHERE else SITE_MODELS.keys()
    models: dict[str, Any] = {}
    failures = []
    for name in only or names:
        try:
            if site == EVERYWHERE:
                model = VISITOR_MODELS[name](store, visitor)
            else:
                model = None if sources.newest_visit is None else SITE_MODELS[name](store, visitor, site)
            # What JSON cannot hold would fail the whole transaction, and the other models with it.
            json.dumps(model, allow_nan=False)
            models[name] = model
        except StoreError:
            raise
        except Exception as error:
            failures.append(FailedFit(name, str(error) if isinstance(error, ProteusError) else _place_of(error)))
    keep_models(store, sources, models, names)
    return failures


def _place_of(bug: Exception) -> str:
    frame = traceback.extract_tb(bug.__traceback__)[-1]
    return f"{type(bug).__name__} in {Path(frame.filename).name}, line {frame.lineno}."
