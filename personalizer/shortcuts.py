"""Shortcuts for a trail that is given as JSON, with no page to put them on."""

import json
import time
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from personalizer.core.address_looks import storable_url
from personalizer.core.addresses import page_key, site_of
from personalizer.core.errors import ProteusError
from personalizer.history.visitors import ME
from personalizer.planning.extrinsic_utility import forecast_by_trails, may_be_habit, may_offer
from personalizer.profile.cache import Profiles
from personalizer.profile.profile import Profile
from personalizer.profile.shortcut_labels import shortcut_labels, url_of
from visitor_models.navigation.choice import PLACES, choose, shown
from visitor_models.navigation.habits import Habits
from visitor_models.navigation.models import DEFAULT, Model, fit
from visitor_models.navigation.passed_over import discounted, passed_over
from visitor_models.navigation.routes import Offer
from visitor_models.navigation.trails import LONGEST_TRAIL

# The best shortcuts to the pages that a function allows.
type _Ranking = Callable[[Callable[[str], bool]], list[Offer]]

LONGEST_QUESTION = 2**20
_MODELS_KEPT = 256


class Adviser:
    """The default ranks as the proxy does where no link needs scrolling to. The paper's models are fitted on demand."""

    def __init__(self, profiles: Profiles, model: str, count: int, depth: int) -> None:
        self._profiles = profiles
        self._model, self._count, self._depth = model, count, depth
        self._fitted = lru_cache(_MODELS_KEPT)(self._fit)

    def answer(self, line: bytes) -> dict[str, Any]:
        """A line that is no question gets no shortcuts and an `error`."""
        try:
            visitor, urls = _question(line)
        except ProteusError as error:
            return {"shortcuts": [], "error": str(error)}
        if not urls:
            return {"shortcuts": []}
        site = site_of(urls[-1])
        profile = self._profiles.get(visitor, site)
        start = max((place + 1 for place, url in enumerate(urls) if site_of(url) != site), default=0)
        offers, row = self._offers(profile, [page_key(storable_url(url) or url) for url in urls[start:]])
        labels = shortcut_labels(profile, [offer.page for offer in offers])
        shortcuts = [
            {
                "url": url_of(profile, page),
                "label": label,
                "expected_savings": float(f"{savings:.4g}"),
                "shown": page in row,
            }
            for (page, savings), label in zip(offers, labels, strict=True)
        ]
        return {"shortcuts": shortcuts}

    def _offers(self, profile: Profile, way: Sequence[str]) -> tuple[list[Offer], list[str]]:
        """The best shortcuts, and those that a page would show. If it would show none, any page may be listed."""
        refused = profile.choices.refused_pages()
        caution = profile.receptions.caution(profile.choices, time.time()).row

        @cache
        def allows(page: str) -> bool:
            return page not in refused and may_offer(profile, page)

        def may_show(page: str) -> bool:
            return may_be_habit(profile, page) and allows(page)

        def row_on(way_there: Sequence[str], passed: frozenset[str]) -> list[str]:
            return shown(self._ranking(profile, way_there, passed)(may_show)[:PLACES], caution)

        # No page was served, so the earlier pages are taken to have shown what they would.
        rank = self._ranking(profile, way, passed_over(way, row_on) if self._model == DEFAULT else frozenset())
        offers = rank(may_show)
        row = shown(offers[:PLACES], caution)
        return (offers if row else rank(allows))[: self._count], row

    def _ranking(self, profile: Profile, way: Sequence[str], passed: frozenset[str]) -> _Ranking:
        count = max(self._count, PLACES)
        if self._model == DEFAULT:
            return partial(choose, discounted(forecast_by_trails(profile, way), passed), count, self._depth)
        histories = [history.navigation.habits for history in (profile.crowd, profile) if history]
        model = self._fitted(tuple((habits, len(habits.cells)) for habits in histories if habits.begins))
        return partial(model.shortcuts, way, count, self._depth)

    def _fit(self, histories: tuple[tuple[Habits, int], ...]) -> Model:
        """Each history comes with its length, so that one which has grown is fitted again."""
        return fit(self._model, [trail for habits, _ in histories for trail in habits.trails])


def _question(line: bytes) -> tuple[str, list[str]]:
    if len(line) > LONGEST_QUESTION:
        raise ProteusError("The line is longer than 1 MiB.")
    try:
        asked = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ProteusError("The line is not JSON.") from error
    asked = {key.strip().lower(): value for key, value in asked.items()} if isinstance(asked, dict) else {}
    if not isinstance(urls := asked.get("pages"), list):
        raise ProteusError('The line must be an object whose "pages" is a list of URLs.')
    urls = [url.strip() if isinstance(url, str) else "" for url in urls[-LONGEST_TRAIL:]]
    if not all(site and site.isprintable() for site in map(site_of, urls)):
        raise ProteusError('"pages" must hold only http:// and https:// URLs.')
    # Null is a stranger, who has only the crowd to go by.
    visitor = "" if (named := asked.get("visitor", ME)) is None else named
    if not isinstance(visitor, str) or not visitor.isprintable():
        raise ProteusError('"visitor" must be a name.')
    return visitor.strip(), urls
