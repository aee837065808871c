"""A simulated visitor, who knows the plain site's way to each goal and takes a better one if they see it.

- They tap only what is on the screen and uncovered, and choose among Proteus's offers by the legible label alone.
  An offer's address is read for the report, never for a choice.
- They remember the site: which menu holds a link, which way to scroll, and so which fold to open.
- They take "Latest" with a list's name for its newest item, a section's name for the page where they usually read
  it, and "3 new" for the first new comment. They take "Continue" unless it names some other page that they know.
- They look in the handle's sheet for a habit that cost over two taps last time. They also look there for a section
  that is far away, unless the site's table of contents is as near. If it is not there, they pay for opening the sheet
  and for closing it, with Escape, and leave it alone the next three times.
- Every tap costs one, Back and wrong ones too, and so does every screen's height that is scrolled, in the sheet too.
"""

import math
import random
from collections import Counter
from contextlib import contextmanager
from itertools import takewhile

from tests.benchmarks.week.goals import Link, Passage, address_of, continued_title, counts_new, is_latest, meaning
from tests.benchmarks.week.walker import LostError, Walker, screens_away, target_of

# The sensor takes 1.5 s off the first screen's time, and wants 1.5 s more before it calls a block read.
_READING_MS = 3500
_STROKES = 7
_FAR_SCREENS = 3
_SHEET_TAPS, _SHEET_REST_TRIPS = 2, 3
# How long a list is given to go on to its newest item, and the dock to answer a tap.
_GOING_ON_SECONDS, _ANSWER_SECONDS = 2, 3
# A long page is read a third of a screen at a time. To keep the week short, none counts as longer than so many screens.
_TURN_MS, _MOST_SCREENS = 1000, 14
# As much of a paragraph's start as tells it from the others.
_OPENING_CHARS = 60


class Visitor(Walker):
    """In each method, `known` is all the goals that the visitor has on the site, whose names they tell apart."""

    def __init__(self, context, app, is_phone, count_fates=None):
        super().__init__(context, app, count_fates)
        self._is_phone = is_phone
        self._last_effort, self._sheet_rest = {}, Counter()
        self._random = random.Random(app.name)

    def seek(self, goal, known, reads=True, strays=False, films=False, is_habit=True):
        with self._pursuing(goal, known, reads, films) as trip:
            self._walk(goal, is_habit)
            if strays:
                self._stray(goal)
        return trip

    def read_part(self, goal, known, share):
        """Reads down a share of the page that the goal's links lead to. Returns the trip and the last paragraph."""
        last = None
        with self._pursuing(goal, known, reads=True, films=False) as trip:
            self._walk(goal, is_habit=False)
            last = self._paragraph_at(share)
            self._dwell(200, 200)
            sight = self._look(last)
            turn = sight["height"] / 3
            for _ in range(math.floor(sight["target"]["distance"] / turn)):
                self._tab.scroll(sight["target"]["grip"], turn)
                self._tab.wait(_TURN_MS)
            self._dwell(*self._find(last)["corner"])
        return trip, last

    def resume(self, goal, known, films=False):
        """Takes an offer to continue at the goal's passage, and gives up if there is none where the trip starts."""
        *_, page, passage = goal.steps
        with self._pursuing(goal, known, reads=True, films=films) as trip:
            if offer := self._continuing(self._look(passage), page):
                if self._here == page.address:
                    self._take_within(offer, passage)
                elif self._take(offer, [page]):
                    self._await_landing(passage)
                self._film("landed")
                self._dwell(0, 0)
        return trip

    @contextmanager
    def _pursuing(self, goal, known, reads, films):
        self._reads, self._tried = reads, set()
        self._known = {step for one in (goal, *known) for step in one.steps}
        self._known |= {_section_of(step) for step in self._known if isinstance(step, Link) and step.under}
        with self._tripping(goal.start or self._app.front_page, films) as trip:
            yield trip

    def _walk(self, goal, is_habit):
        steps = list(goal.steps)
        while steps:
            links = list(takewhile(lambda step: isinstance(step, Link), steps))
            if links:
                usual = [step for step in steps[len(links) :][:1] if is_habit and step.is_section]
                self._travel(goal.name, links, usual)
            else:
                self._read(steps[0])
            del steps[: len(links) or 1]

    def _travel(self, name, links, usual):
        """Gets to the last of some links' pages. `usual` holds the section that they always read there, if any."""
        spent, ahead, has_used_sheet = self._trip.effort, links, False
        wants_sheet = self._last_effort.get(name, 0) > _SHEET_TAPS and self._sheet_rest[name] <= 0
        self._sheet_rest[name] -= 1
        while ahead:
            sight = self._look(ahead[0])
            is_at_hand = sight["target"] and sight["target"]["point"] and sight["target"]["fold"] is None
            if offer := self._fitting(sight, (ahead[1:] if is_at_hand else ahead) + usual, "shortcut"):
                self._take(offer, ahead)
            elif wants_sheet and sight["handle"]:
                offer = self._fitting(self._open_sheet(sight), ahead + usual, "shortcut")
                wants_sheet, has_used_sheet = False, bool(offer)
                self._sheet_rest[name] = 0 if offer else _SHEET_REST_TRIPS
                if offer:
                    self._take(offer, ahead)
                else:
                    self._close_sheet()
                    spent += _SHEET_TAPS
            else:
                self._follow(ahead[0])
            addresses = [link.address for link in ahead]
            ahead = ahead[addresses.index(self._here) + 1 :] if self._here in addresses else ahead
            wants_sheet &= len(ahead) == len(links)
        if not has_used_sheet:
            self._last_effort[name] = self._trip.effort - spent

    def _fitting(self, sight, steps, kind):
        """The offer whose label names the latest of some steps."""
        for step in reversed(steps):
            for offer in sight["offers"]:
                is_untried = offer["kind"] == kind and (self._here, offer["label"]) not in self._tried
                if is_untried and step in meaning(offer["label"], self._known, self._app.site_words):
                    return offer
        return None

    def _continuing(self, sight, page):
        for offer in sight["offers"]:
            if title := continued_title(offer["label"]):
                meant = meaning(title, self._known, self._app.site_words)
                if page in meant or not (meant or self._here == page.address):
                    return offer
            elif title == "" and self._here == page.address:
                return offer
        return None

    def _take(self, offer, ahead):
        """Taps an offer that should lead to the page of one of some links."""
        self._tried.add((self._here, offer["label"]))
        self._trip.offers_taken.append(offer["label"])
        addresses, what = [link.address for link in ahead], f"offer “{offer['label']}”"
        return self._go(offer["point"], what, addresses, is_dock=True, goes_on=is_latest(offer["label"]))

    def _take_within(self, offer, step):
        """Taps an offer that should lead to a step on this page."""
        before, start = screens_away(self._tab.look(*target_of(step))), self._here
        self._trip.offers_taken.append(offer["label"])
        self._tap(offer["point"], what := f"offer “{offer['label']}”", is_dock=True)
        sight = self._await_landing(step)
        if (led_to := address_of(sight["url"])) != start:
            self._trip.wrong_taps.append({"page": start, "tapped": what, "led_to": led_to})
            self._back()
        elif screens_away(sight) >= max(before, 1):
            self._trip.wrong_taps.append({"page": start, "tapped": what, "led_to": "no nearer"})

    def _await_landing(self, step):
        """The page scrolls only once the dock has asked the proxy where to."""
        self._tab.until(lambda sight: screens_away(sight) <= 1, *target_of(step), seconds=_ANSWER_SECONDS)
        sight = self._tab.settle(*target_of(step))
        if (target := sight["target"]) and target["fold"] is None:
            self._trip.landed = target["corner"][1] / sight["height"]
        return sight

    def _open_sheet(self, sight):
        self._tap(sight["handle"], "handle", is_dock=True)
        self._tab.until(lambda now: now["isSheetOpen"] or now["offers"] != sight["offers"], seconds=_ANSWER_SECONDS)
        # The visitor asked for the sheet, so it is no edit and covers nothing against their will.
        self._note_offers(opened := self._tab.settle())
        return opened

    def _close_sheet(self):
        self._film("close the sheet")
        self._pay_tap(is_dock=True)
        self._tab.page.keyboard.press("Escape")
        self._tab.settle()

    def _section_in_sheet(self, sight, section):
        """Opens the sheet and reads down its sections. It stays open only if one fits."""
        sight = self._open_sheet(sight)
        while not (offer := self._fitting(sight, [section], "jump")) and (sheet := sight["sheet"]) and sheet["hidden"]:
            self._trip.loading += self.stopwatch.stop(is_dock=True)
            self._tab.scroll(sheet["point"], min(sheet["hidden"], sight["height"] / 3))
            self._note_offers(sight := self._tab.settle())
            moved = sheet["hidden"] - (sight["sheet"] or sheet)["hidden"]
            if moved <= 0:
                break
            self._trip.screens += moved / sight["height"]
        if not offer:
            self._close_sheet()
        return offer

    def _follow(self, link):
        if link.under:
            self._jump(link, _section_of(link))
        if not self._go(self._find(link)["point"], f"link “{link.text}”", [link.address]):
            if (self._here, link) in self._tried:
                raise LostError(f"“{link.text}” does not lead to {link.address}")
            self._tried.add((self._here, link))

    def _go(self, point, what, addresses, is_dock=False, goes_on=False):
        """Taps something that should lead to one of some addresses. From anywhere else the visitor goes Back."""
        start = self._here
        self._tap(point, what, is_dock)
        if goes_on and self._tab.leaves(start):
            self._tab.settle()
            if (stop := address_of(self._tab.page.url)) != addresses[-1]:
                self._tab.leaves(stop, _GOING_ON_SECONDS)
        if self._tab.leaves(start):
            self._arrive()
            if self._here in addresses:
                return True
        self._trip.wrong_taps.append({"page": start, "tapped": what, "led_to": self._here})
        if self._here != start:
            self._back()
        return False

    def _jump(self, step, passage):
        """Takes an offer that names a passage, if the step is further than a tap is worth."""
        sight = self._look(step)
        if screens_away(sight) <= 1:
            return
        news = (offer for offer in sight["offers"] if passage.is_new and counts_new(offer["label"]))
        offer = next(news, None) or self._fitting(sight, [passage], "jump")
        is_far = passage.is_section and screens_away(sight) > _FAR_SCREENS
        if not offer and is_far and sight["handle"] and self._contents_effort(passage) > _SHEET_TAPS:
            self._sheet_rest[wish := (self._here, passage.text)] -= 1
            if self._sheet_rest[wish] < 0 and not (offer := self._section_in_sheet(sight, passage)):
                self._sheet_rest[wish] = _SHEET_REST_TRIPS
        if offer:
            self._take_within(offer, step)

    def _contents_effort(self, passage):
        """What the site's own table of contents would cost from here."""
        if not (entry := passage.entry):
            return math.inf
        if (sight := self._look(entry))["target"] or not entry.menus:
            return 1 + screens_away(sight)
        return 1 + len(entry.menus) + screens_away(self._look(Link("", "", entry.menus[0])))

    def _read(self, passage):
        self._tab.until(lambda sight: sight["target"], *target_of(passage))
        self._jump(passage, passage)
        if passage.entry and screens_away(self._look(passage)) > _FAR_SCREENS:
            self._tap(self._find(passage.entry)["point"], f"contents “{passage.text}”")
            self._tab.settle(*target_of(passage))
        corner = self._find(passage)["corner"]
        self._film(f"read “{passage.text}”")
        self._dwell(*corner)

    def _dwell(self, left, top):
        self._trip.loading += self.stopwatch.stop()
        for stroke in range(_STROKES if self._reads else 0):
            if not self._is_phone:
                self._tab.page.mouse.move(left + 40 + stroke % 2 * 400, top + 40 + stroke * 8, steps=2)
            self._tab.wait(_READING_MS / _STROKES)

    def _paragraph_at(self, share):
        """The paragraph nearest to a share of the way down, among those that start as no other does."""
        paragraphs = self._tab.paragraphs(self._app.paragraphs)
        depth = share * min(self._view["size"][0] / self._view["height"], _MOST_SCREENS)
        starts = Counter(one["text"][:_OPENING_CHARS] for one in paragraphs)
        fit = [one for one in paragraphs if one["text"][_OPENING_CHARS:] and starts[one["text"][:_OPENING_CHARS]] == 1]
        if not fit:
            raise LostError(f"no paragraph to read on {self._here}")
        nearest = min(fit, key=lambda one: abs(one["depth"] - depth))
        return Passage(nearest["text"][:_OPENING_CHARS], self._app.paragraphs)

    def _stray(self, goal):
        """Goes Back, and glances at a link beside the one that was taken. No goal lies there."""
        last = [step for step in goal.steps if isinstance(step, Link)][-1]
        self._back()
        if last.has_neighbours:
            taken = {step.address for step in self._known if isinstance(step, Link)} | {self._here}
            others = [link for link in self._tab.look(last.among)["links"] if address_of(link["url"]) not in taken]
            if others:
                other = self._random.choice(others)
                self._go(other["point"], "a stray link", [address_of(other["url"])])


def _section_of(link):
    return Passage(link.under, is_section=True)
