"""Goals that no bookmark could name: a list's newest item, the place where reading stopped, and what is new here.

Each is a goal of the same search as any page, under a key that no page has.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from personalizer.core.addresses import page_key
from personalizer.core.items import Item
from personalizer.core.labels import has_words
from personalizer.core.landing import AtItems
from personalizer.core.outline import Outline
from personalizer.core.shop_addresses import Stage
from personalizer.planning.errand import stage_of
from personalizer.planning.extrinsic_utility import may_offer
from personalizer.profile.newest import Habit
from personalizer.profile.page_names import says_something
from personalizer.profile.profile import Profile
from personalizer.profile.shortcut_labels import shortcut_labels, url_of
from personalizer.profile.stops import Stop
from personalizer.search.operator import GivenGoal, goal_key
from visitor_models.fading import DAY
from visitor_models.navigation.routes import SOMEWHERE, Route

# The chance that a visitor wants to go on reading, on the page itself and elsewhere on its site. It halves each day.
GOES_ON_HERE, GOES_ON_ELSEWHERE = 0.7, 0.4
# The chance that one who returns to a list or a thread wants to see what is new.
WANTS_NEWS = 0.5
# On a personal page the shortcut stops at the link, which saves looking for it but not tapping it.
_TAPS_LEFT_AT_THE_LINK = 0.75
_NAMED_AFTER = 4
# A step on a route that is a place on this page. No page's key starts like a fragment.
_FIRST_NEW_ITEM = "#new"

type Goals = dict[str, GivenGoal]


def newest_goals(profile: Profile, routes: Sequence[Route], here: str) -> tuple[list[Route], Goals]:
    """The routes without those to yesterday's items, and a goal for each list whose newest item is a habit."""
    reaching: defaultdict[str, list[Route]] = defaultdict(list)
    for route in routes:
        for page in filter(profile.newest.habits_on, route.pages):
            reaching[page].append(route)
    goals, past, refused = {}, set(), profile.choices.refused_pages()
    # The forecast cannot name an item that is still to come, so it has such trails end at the list.
    most_ending: dict[str, float] = {}
    for page, through in reaching.items():
        pages = max(through, key=lambda route: (SOMEWHERE not in route.pages, route.probability)).pages
        for habit in profile.newest.habits_on(page) if may_offer(profile, page) and page not in refused else ():
            past.update(habit.targets)
            reach = sum(route.probability for route in through)
            most_ending[page] = reach * _share_ending_at(profile, page)
            goal = GivenGoal(
                url_of(profile, page) or "",
                _latest(profile, page, habit),
                (reach - most_ending[page]) * habit.times / habit.out_of,
                f"you opened the link at that place on {habit.times} of your last {habit.out_of} trips from its list",
                way=pages[: pages.index(page) + 1],
                taps_left=_TAPS_LEFT_AT_THE_LINK * habit.is_personal,
                landing=habit.place,
            )
            goals[goal_key(goal.url, goal.role, goal.landing)] = goal
    past.update(target for habit in profile.newest.habits_on(here) for target in habit.targets)
    kept = (route for route in routes if past.isdisjoint(route.pages))
    return [Route(pages, min(chance, most_ending.get(pages[-1], chance))) for pages, chance in kept], goals


def _share_ending_at(profile: Profile, page: str) -> float:
    habits = profile.navigation.habits
    number = habits.numbers.get(page)
    return 0.0 if number is None or not habits.seen[number] else min(habits.ended[number] / habits.seen[number], 1)


def _latest(profile: Profile, page: str, habit: Habit) -> str:
    """After the words that its items' names begin with, as in "Latest crossword", or else after its list."""
    known = [target for target in habit.targets[:_NAMED_AFTER] if url_of(profile, target)]
    names = [shortcut_labels(profile, [target])[0].split() for target in known]
    shared = takewhile(lambda words: len(set(words)) == 1 and has_words(words[0]), zip(*names, strict=False))
    noun = " ".join(words[0] for words in shared).rstrip(":,").removesuffix(" No").removesuffix(" No.")
    if len(names) > 1 and says_something(noun):
        return f"Latest {noun.lower() if noun.istitle() else noun}"
    return f"Latest: {habit.heading or shortcut_labels(profile, [page])[0]}"


def continue_goals(outline: Outline, profile: Profile, now: float) -> Goals:
    """This page if it was left unfinished on a desktop, and otherwise the latest such page of the site."""
    here = page_key(outline.url)
    # Whoever always starts a page at one section has looked that up, and has not stopped there.
    stops = [s for s in profile.stops.current(now) if not (s.phone or profile.usual_start(page_key(s.url)))]
    stop = next((stop for stop in stops if page_key(stop.url) == here), None)
    if stop:
        depth = stop.paragraph.share * outline.blocks[0].height / outline.viewport.height
        goal = _going_on(stop, "Continue", GOES_ON_HERE, now)._replace(depth=depth)
    elif stop := next((stop for stop in stops if may_offer(profile, page_key(stop.url))), None):
        page = page_key(stop.url)
        # A page that is opened again and again is looked things up in, rather than read through.
        chance = GOES_ON_ELSEWHERE / max(profile.navigation.habits.visits(page), 1) ** 2
        goal = _going_on(stop, f"Continue: {shortcut_labels(profile, [page])[0]}", chance, now)
        goal = goal._replace(way=(SOMEWHERE, SOMEWHERE))
    else:
        return {}
    return {goal_key(goal.url, goal.role, goal.landing): goal}


def _going_on(stop: Stop, text: str, chance: float, now: float) -> GivenGoal:
    reason = f"you read {stop.paragraph.share:.0%} of it on a desktop"
    chance *= 0.5 ** max((now - stop.time) / DAY, 0)
    return GivenGoal(stop.url, text, chance, reason, role="continue", landing=stop.paragraph)


def news_goals(outline: Outline, new: Sequence[Item]) -> Goals:
    """Telling the new from the old is taken to cost a tap, even where the first of them is in view."""
    # The links of a product's page are recommendations, which change by themselves.
    if not new or (new[0].href and stage_of(outline.url, outline) is Stage.PRODUCT):
        return {}
    landing = AtItems(tuple((outline.blocks[item.block].key, item.href, item.opening) for item in new))
    reason = f"{'one item was' if len(new) == 1 else f'{len(new)} items were'} not here on your last visit"
    block = outline.blocks[new[0].block]
    within = block.height * max(block.text.find(new[0].opening), 0) / max(len(block.text), 1)
    depth = sum(outline.own_heights()[: block.index]) + within / outline.viewport.height
    goal = GivenGoal(outline.url, f"{len(new)} new", WANTS_NEWS, reason, role="new", landing=landing)
    goal = goal._replace(way=(_FIRST_NEW_ITEM,), depth=depth)
    return {goal_key(goal.url, goal.role, goal.landing): goal}
