"""Page views, cut into trails and browsing sessions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

TRAIL_PAUSE = 10 * 60.0
SESSION_GAP = 20 * 60.0
LONGEST_TRAIL = 200


@dataclass(slots=True, eq=False)
class Trail:
    """One visitor's consecutive page views on one site. It grows until something ends it."""

    pages: list[str]
    time: float
    # Tells apart the people in a crowd.
    walker: int = 0


class TrailBuilder:
    """Cuts one device's page views on one site into trails, as they arrive.

    A pause of ten minutes ends a trail, and so does a return to an earlier page. The way to that
    page is kept as the start of the next trail, so `/ a b`, Back, `c` gives `/ a b` and `/ a c`.
    """

    def __init__(self, walker: int = 0) -> None:
        self._walker = walker
        self._trail: Trail | None = None
        self._way: list[str] = []  # From the trail's first page to the page on show.
        self._time = 0.0

    @property
    def way(self) -> Sequence[str]:
        return self._way

    @property
    def time(self) -> float:
        """When the page on show was reached."""
        return self._time

    def start(self, page: str, time: float) -> Trail:
        """Opens a trail, whatever came before."""
        self._way, self._time = [page], time
        self._trail = Trail([page], time, self._walker)
        return self._trail

    def extend(self, page: str, time: float) -> Trail:
        """Adds a page to the way that led to the page on show."""
        if len(self._way) >= LONGEST_TRAIL:
            self.start(self._way[-1], time)
        if self._trail is None or len(self._trail.pages) != len(self._way):
            self._trail = Trail(self._way.copy(), time, self._walker)
        self._way.append(page)
        self._trail.pages.append(page)
        self._trail.time = self._time = time
        return self._trail

    def view(self, page: str, time: float, source: str | None = None, skipped: Sequence[str] = ()) -> Trail:
        """Takes a page view, and returns the trail that it belongs to.

        `source` is the page whose link was followed: browsers go Back without a request, and this
        is how that shows. `skipped` are the pages that a shortcut leapt over. They join the trail,
        or else a shortcut in use would seem to save nothing.
        """
        if self._trail is None or abs(time - self._time) > TRAIL_PAUSE:
            if source is None or source == page:
                return self.start(page, time)
            self.start(source, time)
        elif page in self._way:
            del self._way[self._way.index(page) + 1 :]
            self._time = time
            return self._trail
        elif source in self._way:
            del self._way[self._way.index(source) + 1 :]
        elif source is not None:
            self.start(source, time)
        for step in skipped:
            if step not in self._way:
                self.extend(step, time)
        return self.extend(page, time)


def session_numbers(times: Iterable[float]) -> list[int]:
    """The browsing session of each visit, counted from 0. The times must be in order."""
    times = list(times)
    numbers = [0] if times else []
    for earlier, later in pairwise(times):
        numbers.append(numbers[-1] + (later - earlier > SESSION_GAP))
    return numbers
