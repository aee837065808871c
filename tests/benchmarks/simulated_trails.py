"""Simulated histories for fitting the default navigation model: the kinds that the public sets have few of."""

from itertools import accumulate

from visitor_models.fading import DAY
from visitor_models.navigation.trails import Trail


def visitor(chance):
    """Has a few ways from a home page, keeps to them more or less, walks some in part, and may give one up."""
    nesting = chance.choice([0, 0.5, 1])

    def way(stem):
        pages = stem.copy()
        for _ in range(chance.choice([1, 2, 2, 3, 3, 4, 5, 7])):
            pages.append(f"{pages[-1].rstrip('/') if pages and chance.random() < nesting else ''}/{chance.random()}")
        return pages

    ways = [way(["/"])]
    for _ in range(chance.choice([0, 0, 1, 2, 4, 7])):
        ways.append(way(ways[0][: chance.randint(1, 2)]))
    liking, strays = [chance.random() for _ in ways], chance.choice([0, 0, 0.05, 0.2, 0.5, 0.9, 1])
    pause = chance.choice([60, DAY, 7 * DAY])
    # On a site of stories the ways stay, and what lies at their ends is nearly always new.
    news = chance.choice([0, 0, 0, 0.9, 1])
    for number in range(chance.choice([4, 6, 8, 12, 30, 70])):
        if chance.random() < 0.03:
            ways[0] = way(ways[0][:2])
        pages = chance.choices(ways, liking)[0]
        if chance.random() < strays:
            pages = way(pages[: chance.randint(0, len(pages))])[: len(pages)]
        if chance.random() < news:
            pages = way(pages[:-1])[: len(pages)]
        if chance.random() < strays / 4:
            pages = pages[: chance.randint(1, len(pages))]
        if chance.random() < 0.12:
            pages = pages[chance.randrange(len(pages)) :]
        # The public sets have no trail of one page, so only here is a goal opened directly and then left.
        if chance.random() < 0.08:
            pages = pages[-1:]
        yield Trail(pages, number * pause)


class Site:
    """A tree of pages with menus and cross links. Pages are numbers, the home page being 0."""

    def __init__(self, chance):
        self._chance = chance
        is_flat, deepest = chance.random() < 0.2, chance.choice([3, 4, 6])
        # By page: its address, the way down to it from the home page, and the pages just under it.
        self.paths, self.ways, self.children, folders = ["/"], [[0]], [[]], [0]
        for page in range(1, chance.choice([60, 200, 600, 1500])):
            parent = folders[int(len(folders) * chance.random() ** 1.5)]
            is_folder = len(self.ways[parent]) < deepest and chance.random() < (0.6 if page < 10 else 0.2)
            self.paths.append(f"/{page}" if is_flat else f"{self.paths[parent]}{page}{'/' * is_folder}")
            self.ways.append([*self.ways[parent], page])
            self.children.append([])
            self.children[parent].append(page)
            folders += [page] * is_folder
        skew = chance.uniform(0.8, 1.8)
        appeal = [chance.lognormvariate(0, skew) * (1 + len(under)) ** 0.5 for under in self.children]
        self._fame = [*accumulate(one / len(way) ** 2 for one, way in zip(appeal, self.ways, strict=True))]
        menu, across = self.famous(chance.choice([0, 2, 5])), chance.choice([0, 1, 3, 8])
        up, beside = chance.uniform(0.01, 0.5), chance.choice([0.01, 0.3, 1])
        self.links = []
        for page, way in enumerate(self.ways):
            parent = way[-2] if page else 0
            links = dict.fromkeys(menu, 0.2) | dict.fromkeys(self.famous(across), 0.5) | {parent: up}
            links |= {other: beside for other in self.children[parent] if other > page and chance.random() < 0.3}
            links |= dict.fromkeys(self.children[page], 2)
            self.links.append(
                {to: draw * appeal[to] ** 0.7 * chance.lognormvariate(0, 1) for to, draw in links.items()}
            )

    def famous(self, count=1):
        return self._chance.choices(range(len(self.paths)), cum_weights=self._fame, k=count)

    def step(self, trail, back):
        """The next page as a list, which is empty at a dead end. A log shows no Back, only the link taken after it."""
        chance, page = self._chance, trail[-1]
        if len(trail) > 1 and chance.random() < back * (1 if self.children[page] else 1.6):
            page = trail[-2] if chance.random() < 0.7 else chance.choice(trail)
        links = {to: draw for to, draw in self.links[page].items() if to not in trail}
        return chance.choices([*links], [*links.values()]) if links else []


def crowd(chance):
    """One site's traffic. Some wander along its links, and some head for a goal, which may go with their start."""
    site, pause = Site(chance), chance.choice([20, 600, 2000])
    from_home, stops, strays = chance.uniform(0, 0.7), chance.uniform(0.15, 0.45), chance.uniform(0.1, 0.7)
    back, seeks, tied = (chance.choice(shares) for shares in ([0, 0.2, 0.5], [0, 0.2, 0.5, 0.9], [0, 0.3, 0.9]))
    errands = [(start, chance.choice(site.ways)) for start in site.famous(chance.choice([10, 40, 150]))]
    for number in range(chance.choice([150, 400, 1000, 2500])):
        trail = [0] if chance.random() < from_home else site.famous()
        if chance.random() < seeks:
            start, way = errands[int(len(errands) * chance.random() ** 2)]
            trail = [start] if chance.random() < tied else trail
            while chance.random() < strays:
                trail += site.step(trail, back)
            fork = sum(page in site.ways[trail[-1]] for page in way) - 1
            trail += [page for page in way[fork:] if page not in trail]
        else:
            trail += site.step(trail, back)
            while chance.random() > stops:
                trail += site.step(trail, back)
        if len(trail) > 1:
            yield Trail([site.paths[page] for page in trail], number * pause)
