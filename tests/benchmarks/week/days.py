"""One application's week: the desktop in the morning, training, and the phone in the evening."""

import random
import time
from itertools import cycle

from tests.benchmarks.week.apps.prose import paragraph
from tests.benchmarks.week.goals import Goal, Passage
from tests.benchmarks.week.stage import staged

_MORNING, _EVENING = 9, 19
# Nothing outside the proxy tells when the last page's report has been stored.
_STORING_SECONDS = 1
_FIRST_COMMENTS = 10
_SHARES_READ = 0.3, 0.65


class UsualGoals:
    """Four habits, and four one-off goals."""

    def __init__(self, stage):
        self._stage, self._plain_trips = stage, {}

    def begin(self, day):
        self._habits, self._one_offs = self._stage.app.habits(day), self._stage.app.one_offs()
        return self._habits + self._one_offs

    def morning(self, day, known):
        stage = self._stage
        for place, goal in enumerate(self._habits):
            stage.next_trip()
            stage.insist(stage.desktop.seek(goal, known, strays=place == day % len(self._habits)), "on the desktop")

    def evening(self, day, known):
        stage, last = self._stage, self._stage.options.days
        if stage.options.timed and day == last:
            with stage.alone():
                yield from self._timed_habits(day, known)
        else:
            yield from (self._trip(day, goal, "habit", known, stage.films(day)) for goal in self._habits)
        # The one-off goals are spread over the scored days, with the last of them on the last day.
        scored = [one for one in range(last, 0, -1) if stage.is_scored(one)]
        for goal, its_day in zip(reversed(self._one_offs), cycle(scored), strict=False):
            if its_day == day:
                yield self._trip(day, goal, "one-off", known, films=True)
        if day == last:
            stage.next_trip()
            lengths = {"plain": stage.plain.front_length(), "proteus": stage.phone.front_length()}
            yield {"app": stage.app.name, "kind": "front page", **lengths}

    def _trip(self, day, goal, kind, known, films):
        stage = self._stage
        stage.next_trip()
        trip = stage.phone.seek(goal, known, films=films, is_habit=kind == "habit")
        # Before a timed day the plain site's browser fills its cache, as the other has.
        is_compared = films or stage.is_scored(day) or (stage.options.timed and day == stage.options.days - 1)
        if is_compared and (goal.changes or goal.name not in self._plain_trips):
            walked = stage.plain.seek(goal, known, reads=False, films=films or not goal.changes)
            self._plain_trips[goal.name] = stage.insist(walked, "without Proteus")
        return stage.record(day, goal, kind, trip, self._plain_trips[goal.name] if is_compared else None)

    def _timed_habits(self, day, known):
        stage = self._stage
        for visitor in (stage.phone, stage.plain):
            visitor.stopwatch.switch_on()
        for goal in self._habits:
            stage.next_trip()
            with stage.link.slowed():
                trip = stage.phone.seek(goal, known)
            with stage.link.slowed():
                without = stage.insist(stage.plain.seek(goal, known, reads=False), "without Proteus")
            yield stage.record(day, goal, "habit", trip, without, is_timed=True)


class FurtherGoals:
    """A public list's newest item, a thread's new comments, and long pages that were begun on the desktop."""

    def __init__(self, stage):
        self._stage, self._app, self._comments = stage, stage.app, 0
        self._app.extend()
        self._long_pages = [Goal(f"reading {way[-1].text}", way) for way in self._app.long_pages()]
        self._unread, self._random = cycle(self._long_pages), random.Random(self._app.name)
        for _ in range(_FIRST_COMMENTS if self._app.thread else 0):
            self._comment()

    def _comment(self):
        self._comments += 1
        self._app.comment(f"{self._opening(self._comments)} {paragraph(f'reply {self._comments}')}")

    @staticmethod
    def _opening(number):
        return f"About step {number}:"

    def begin(self, day):
        self._newest = [goal for goal in [self._app.publish(day)] if goal]
        return self._newest + self._long_pages

    def morning(self, day, known):
        stage, app, goals = self._stage, self._app, [*self._newest]
        if app.thread:
            goals.append(Goal("thread", (*app.thread, Passage(self._opening(self._comments), app.comments))))
        for goal in goals:
            stage.next_trip()
            stage.insist(stage.desktop.seek(goal, known), "on the desktop")
        self._begun = []
        for _ in range(2 if self._long_pages and stage.is_scored(day) else 0):
            stage.next_trip()
            goal = next(self._unread)
            trip, last = stage.desktop.read_part(goal, known, self._random.uniform(*_SHARES_READ))
            stage.insist(trip, "on the desktop")
            self._begun.append((*goal.steps, last))

    def evening(self, day, known):
        stage, app, films = self._stage, self._app, self._stage.films(day)
        for goal in self._newest:
            stage.next_trip()
            yield stage.record(day, goal, "newest", stage.phone.seek(goal, known, films=films))
        if app.thread:
            first = Passage(self._opening(self._comments + 1), app.comments, is_new=True)
            for _ in range(1 + day % 3):
                self._comment()
            goal = Goal("first new comment", (first,), start=app.thread[-1].address)
            stage.next_trip()
            yield stage.record(day, goal, "new comment", stage.phone.seek(goal, known, films=films))
        # The page that was read last is sought from the front page, and the other by its address.
        for steps, place in zip(reversed(self._begun), ("the front page", "the page itself"), strict=False):
            page = steps[-2].address
            goal = Goal(f"continue from {place}", steps, start=page if place == "the page itself" else "")
            stage.next_trip()
            yield stage.record(day, goal, "continue", stage.phone.resume(goal, known, films=True), page=page)


def live_week(app, parts, out, options):
    """A record of each trip on the phone. `parts` are the classes of the goals that the visitor has."""
    records = []
    with staged(app, out, options) as stage:
        parts = [part(stage) for part in parts]
        for day in range(1, options.days + 1):
            app.begin(day)
            known = [goal for part in parts for goal in part.begin(day)]
            dawn = stage.begin(day, _MORNING)
            for part in parts:
                part.morning(day, known)
            if stage.moment > dawn:
                time.sleep(_STORING_SECONDS)
                stage.proteus.train()
            stage.begin(day, _EVENING)
            records += [record for part in parts for record in part.evening(day, known)]
            print(f"{out.name}: day {day} of {options.days}", flush=True)
    return records
