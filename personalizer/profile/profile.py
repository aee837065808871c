"""All that is known of one visitor on one site."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, cast

from cachetools import FIFOCache

from personalizer.core.addresses import page_key
from personalizer.core.landing import AtUsualStart
from personalizer.core.plan import Plan
from personalizer.history import schema
from personalizer.history.feeds import Feed, Rows, keep_latest
from personalizer.page.identity import Signature
from personalizer.profile.choices import Choices, Kind
from personalizer.profile.conduct import Conduct
from personalizer.profile.editions import Editions
from personalizer.profile.geometry import Geometry
from personalizer.profile.navigation import Navigation
from personalizer.profile.newest import Newest
from personalizer.profile.receptions import Receptions
from personalizer.profile.sightings import Sightings
from personalizer.profile.stops import Stops
from personalizer.profile.tastes import Tastes
from personalizer.profile.trips import Trips
from visitor_models.interest.block_use import BlockUse

MOST_OBSERVATIONS = 1_000
MOST_PLANS = 500
MOST_ANSWERS = 8
MOST_MODELS = 100
MOST_SIGNATURES = 40
_OBSERVED = "wanted signatures time view evidence url template"


class Profile:
    """A history, read into models. `Profiles` fills it from the store and keeps it current."""

    def __init__(self) -> None:
        self.navigation = Navigation()
        self.conduct = Conduct()
        self.sightings = Sightings()
        self.tastes = Tastes()
        self.trips = Trips()
        self.choices = Choices()
        self.receptions = Receptions()
        self.geometry = Geometry()
        self.newest = Newest()
        self.editions = Editions()
        self.stops = Stops()
        self.block_use = BlockUse()
        # Of the blocks that the visitor has wanted, latest last.
        self.signatures: dict[str, Signature] = {}
        # By page key.
        self.plans: FIFOCache[str, Plan] = FIFOCache(MOST_PLANS)
        # What training has fitted, by name.
        self.models: dict[str, Any] = {}
        # The site's public traffic, and what holds for this visitor on every site. Most have neither.
        self.crowd: Profile | None = None
        self.everywhere: Profile | None = None
        self._stamp: object = None
        self._answers: dict[Hashable, Any] = {}

    def join(self, crowd: Profile | None, everywhere: Profile | None, versions: object) -> None:
        """`versions` says which versions of the three histories these now hold."""
        self.crowd, self.everywhere = crowd, everywhere
        self.tastes.visitors_models = everywhere.models if everywhere else {}
        if versions != self._stamp:
            self._stamp, self._answers = versions, {}

    def recall[T](self, question: Hashable, answer: Callable[[], T]) -> T:
        """What does not depend on a page's content is worked out while the site is still answering, and kept here."""
        if self._stamp is None:
            return answer()
        if question not in self._answers:
            keep_latest(self._answers, question, answer(), MOST_ANSWERS)
        return cast(T, self._answers[question])

    def feeds(self) -> list[Feed]:
        return [
            Feed(schema.models, "name data", MOST_MODELS, self._take_models, row_bytes=30_000),
            *self.navigation.feeds(),
            *self.conduct.feeds(),
            *self.sightings.feeds(),
            *self.tastes.feeds(),
            *self.trips.feeds(),
            *self.choices.feeds(),
            *self.receptions.feeds(),
            *self.geometry.feeds(),
            *self.newest.feeds(),
            *self.editions.feeds(),
            *self.stops.feeds(),
            Feed(schema.observations, _OBSERVED, MOST_OBSERVATIONS, self._take_observations, row_bytes=3_000),
            Feed(schema.plans, "page plan", MOST_PLANS, self._take_plans, row_bytes=1_200),
        ]

    def block_keys(self) -> Iterator[str]:
        """The blocks that the visitor has been seen at, or has made a choice about."""
        yield from self.block_use.keys()
        for kind in (Kind.FOLD, Kind.RAISE, Kind.NO_MOVE, Kind.NO_JUMP, Kind.PORTAL):
            yield from (subject.partition(" ")[0] for subject in self.choices.of[kind])

    def usual_start(self, page: str) -> AtUsualStart | None:
        """The landing of a shortcut to a page, as its last plan has it."""
        return AtUsualStart() if any(edit.is_usual_start for edit in self.plans.get(page, Plan()).edits) else None

    def is_switched_off(self, now: float) -> bool:
        """Whether the visitor wants nothing changed and nothing recorded."""
        return any(profile and profile.choices.stops_everything(now) for profile in (self, self.everywhere))

    @property
    def has_handle(self) -> bool:
        return not (self.everywhere and self.everywhere.choices.of[Kind.NO_HANDLE])

    def _take_models(self, rows: Rows) -> None:
        self.models.update((name, data) for name, data in rows)
        self.navigation.take_models(self.models)

    def _take_observations(self, rows: Rows) -> None:
        for wanted, signatures, time, view, evidence, url, template in rows:
            self.block_use.observe(wanted, time, view, evidence, page_key(url), template)
            for key, signature in signatures.items():
                keep_latest(self.signatures, key, Signature(*signature), MOST_SIGNATURES)

    def _take_plans(self, rows: Rows) -> None:
        for page, plan in rows:
            self.plans[page] = Plan.from_json(plan)
