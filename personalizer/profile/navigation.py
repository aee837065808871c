"""The part of a profile that knows the visitor's trails."""

from collections.abc import Iterator, Mapping

from personalizer.core.addresses import page_key
from personalizer.history import schema
from personalizer.history.feeds import Feed, Rows, keep_latest
from personalizer.history.records import Step
from personalizer.history.visitors import imported_device
from personalizer.profile.page_names import KnownPage, SharedWords
from visitor_models.navigation.habits import Habits
from visitor_models.navigation.network import from_json
from visitor_models.navigation.trails import Trail, TrailBuilder

VISIT_COLUMNS = "url time device source anchor skipped step"
# The stored model that holds a crowd's own weights.
RANKER = "ranker"
MOST_VISITS = 500_000
MOST_TITLES = 20_000
# A page takes some 600 bytes and a visit only 20, so this is what bounds the memory.
MOST_PAGES = 40_000
# Devices that are followed at once. In a crowd, each person is one.
MOST_DEVICES = 1_000


def walker_of(visitor: str) -> int:
    """Marks the trails in a crowd that a shared file gave as this visitor's."""
    return _walker(imported_device(visitor))


def _walker(device: str) -> int:
    return hash(device.partition(":")[0])


class Navigation:
    """Pages are named by `page_key`."""

    def __init__(self) -> None:
        self.habits = Habits()
        # Whose they are, as a crowd would know them.
        self.walker: int | None = None
        self.pages: dict[str, KnownPage] = {}
        self.shared_words = SharedWords()
        self._builders: dict[str, TrailBuilder] = {}

    def feeds(self) -> list[Feed]:
        return [self.visits_feed, Feed(schema.pages, "page url title heading", MOST_TITLES, self.take_pages)]

    @property
    def visits_feed(self) -> Feed:
        """What its rows take up is in `size`."""
        return Feed(schema.visits, VISIT_COLUMNS, MOST_VISITS, self.take_visits, row_bytes=0)

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return 600 * len(self.pages) + 20 * len(self.habits.cells) + 1000 * len(self._builders)

    def latest_of(self, device: str) -> TrailBuilder:
        """Where a device was last seen. It is for reading only."""
        return self._builders.get(device) or TrailBuilder()

    def take_visits(self, rows: Rows) -> None:
        # Each trail once, in the order of its last visit, however the rows were split into calls.
        for trail in reversed(dict.fromkeys(reversed([*self.cut(rows)]))):
            self.habits.add(trail)
        while len(self.pages) > MOST_PAGES:
            self._forget_older_half()

    def cut(self, rows: Rows) -> Iterator[Trail]:
        """The trail that each visit began or lengthened. The rows have `VISIT_COLUMNS`."""
        for url, time, device, source, anchor, skipped, step in rows:
            builder, page = self._builders.get(device) or TrailBuilder(_walker(device)), self._know(url)
            keep_latest(self._builders, device, builder, MOST_DEVICES)
            if anchor:
                self.shared_words.name(self.pages[page], anchor=anchor)
            if step == Step.FIRST:
                yield builder.start(page, time)
            elif step == Step.NEXT:
                yield builder.extend(page, time)
            else:
                yield builder.view(page, time, source and self._know(source), [*map(self._know, skipped or ())])

    def take_pages(self, rows: Rows) -> None:
        for page, url, title, heading in rows:
            # Titles alone must not crowd out trails.
            if page in self.pages or len(self.pages) < MOST_PAGES / 2:
                self.shared_words.name(self.pages.setdefault(page, KnownPage(url)), title, heading)

    def take_models(self, models: Mapping[str, object]) -> None:
        self.habits.network = from_json(models.get(RANKER))

    def _know(self, url: str) -> str:
        key = page_key(url)
        if (known := self.pages.get(key)) is None:
            self.pages[key] = KnownPage(url)
        else:
            known.spell(url)
        return key

    def _forget_older_half(self) -> None:
        self.habits = Habits(self.habits.by_time(0.5), self.habits.network)
        self.pages = {page: self.pages[page] for page in self.habits.numbers}
        self.shared_words = SharedWords(self.pages.values())
        self._builders.clear()
