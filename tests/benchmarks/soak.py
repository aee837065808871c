"""Mixed requests from simulated visitors over loopback, while training goes on and a worker is killed.

Each visitor has a password, a desktop or a phone, and habitual trails through real pages on six sites, half of
them HTTPS. A page brings scripts, pictures, a POST and the sensor's report. Some pages stream and some are routes, and
both post a snapshot. Phones load the dock's frame, and now and then its sheet. Each visitor also starts with a
history of shopping, so that training fits every kind of model.

With `--proxies 2`, the proxies share a throwaway PostgreSQL, behind a balancer that sends each connection to the next.
"""

import random
import ssl
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import psutil
import sqlalchemy as sa
import trustme

from personalizer.core.shop_addresses import Stage
from personalizer.history.store import Store
from personalizer.history.visitors import add_visitor
from tests.benchmarks.data import arguments, described_pages
from tests.support.balancer import Balancer
from tests.support.histories import add_trail
from tests.support.launchers import training_every, with_sites_on_loopback
from tests.support.postgres import cluster, use_database
from tests.support.proxy import Proxy
from tests.support.shops import SHOP, add_visit
from tests.support.soak_visitor import Visitor, open_sites

KILL_AT = 0.3
DAY = 86_400


def add_shopping(store, name):
    add_trail(store, ["/"], time=time.time() - DAY, visitor=name, base=SHOP)
    chance = random.Random(name)
    for day in range(1, 61):
        steps = [f"item-{chance.randrange(50)}" for _ in range(chance.randint(1, 6))]
        steps += [Stage.CART, Stage.CHECKOUT, Stage.CONFIRMATION] if chance.random() < 0.4 else []
        add_visit(store, steps, time.time() - day * DAY, name)


class Cleanups(ExitStack):
    """Stands in for pytest's configuration, which stops the tests' PostgreSQL."""

    add_cleanup = ExitStack.callback


def homes_in(folder, stack, proxies):
    if proxies == 1:
        (folder / "home").mkdir()
        return [folder / "home"]
    url = cluster(stack).new_database()
    return [use_database(folder / f"home{number}", url) for number in range(proxies)]


def launcher(options):
    *python, code = training_every(options.training_pause)
    # The last line of each launcher starts the proxy.
    opening = with_sites_on_loopback()[-1].rpartition("\n")[0] if options.proxies > 1 else ""
    return *python, f"{opening}\n{code}"


class Sample(NamedTuple):
    """In MiB. The resident sum counts a shared library once for each process, and the proportional sum once."""

    progress: float
    resident: float
    proportional: float
    proxy: float
    workers: float
    training: float


def sample(proxy, progress, trainings):
    main, sizes = psutil.Process(proxy.process.pid), []
    for process in [main, *main.children(recursive=True)]:
        with suppress(psutil.Error):
            command, memory = process.cmdline(), process.memory_full_info()
            # Until a child has begun its own program, it shows its parent's memory.
            if process != main and command == main.cmdline():
                continue
            if is_training := "proxy_addons.workers.trainer" in command:
                trainings.add(process.pid)
            roles = (process == main, process != main and not is_training, is_training)
            sizes.append((memory.rss, getattr(memory, "pss", memory.rss), *(memory.rss * role for role in roles)))
    return Sample(progress, *(sum(column) / 2**20 for column in zip(*sizes, strict=True)))


def soak(proxies, door, visitors, passwords, options):
    """Returns each proxy's samples, and how many trainings began. `door` is the address that visitors use."""
    samples, trainings, killed = [[] for _ in proxies], set(), False
    each, pause = options.requests // len(visitors), len(visitors) / options.rate

    def browse(visitor):
        proxy = httpx.Proxy(door, auth=(visitor.name, passwords[visitor.name]))
        trust = ssl.create_default_context(cafile=proxies[0].home / "authority/mitmproxy-ca-cert.pem")
        with httpx.Client(proxy=proxy, verify=trust, trust_env=False, timeout=20) as client:
            visitor.browse(client, each, pause)

    with ThreadPoolExecutor(len(visitors)) as threads:
        browsing = [threads.submit(browse, visitor) for visitor in visitors]
        while wait(browsing, 0.5).not_done:
            progress = sum(visitor.sent.total() for visitor in visitors) / options.requests
            for proxy, its_samples in zip(proxies, samples, strict=True):
                its_samples.append(sample(proxy, progress, trainings))
            if progress > KILL_AT and not killed:
                proxies[0].workers()[0].kill()
                killed = True
    for finished in browsing:
        finished.result()
    return samples, len(trainings)


def report_requests(visitors, stored):
    sent, spared, failures, made = (
        sum((getattr(visitor, name) for visitor in visitors), Counter())
        for name in ("sent", "spared", "failures", "visits")
    )
    print(f"Requests: {sent.total():,} {dict(sent)}, failed: {failures.total()} {dict(failures) or ''}")
    print(f"Not sent, to keep within a quota: {spared.total()} {dict(spared) or ''}")
    print(f"Visits: {made.total():,}, lost: {(made - stored).total()}, stored twice: {(stored - made).total()}")


def report_memory(samples):
    late = [taken for taken in samples if taken.progress >= 0.5]
    resident, proportional = max(taken.resident for taken in late), max(taken.proportional for taken in late)
    print(f"Second half, all processes, peak: {resident:.0f} MiB resident, {proportional:.0f} MiB proportional")
    fifths = [late[len(late) * n // 5 : len(late) * (n + 1) // 5] for n in range(5)]
    for role, summary in (("proxy", median), ("workers", median), ("training", max)):
        sizes = (f"{summary(getattr(taken, role) for taken in fifth):.0f}" for fifth in fifths if fifth)
        print(f"Second half, {role}, {summary.__name__} resident MiB by fifths: {', '.join(sizes)}")


def main():
    options = arguments(__doc__, requests=100_000, visitors=20, rate=200, training_pause=10, proxies=1)
    authority = trustme.CA()
    with Cleanups() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        authority.cert_pem.write_to_path(folder / "sites.pem")
        sites = open_sites(stack, [body for _, body, _ in described_pages(options.data, "labelled")], authority)
        visitors = [Visitor(f"visitor{number}", sites) for number in range(options.visitors)]
        homes = homes_in(folder, stack, options.proxies)
        with closing(Store(homes[0])) as store:
            passwords = {visitor.name: add_visitor(store, visitor.name) for visitor in visitors}
            for name in passwords:
                add_shopping(store, name)
        with ExitStack() as serving:
            trust, prefix = ("--upstream-ca", folder / "sites.pem"), launcher(options)
            proxies = [serving.enter_context(Proxy(home, *trust, prefix=prefix)) for home in homes]
            door = serving.enter_context(Balancer([one.port for one in proxies])) if proxies[1:] else proxies[0]
            samples, trainings = soak(proxies, door.url, visitors, passwords, options)
            for proxy, its_samples in zip(proxies, samples, strict=True):
                health = proxy.get("http://proteus.internal/health", {}, next(iter(passwords.items())))
                print(f"The proxy on port {proxy.port}:", health.json(), proxy.new_log(), sep="\n")
                report_memory(its_samples)
        with closing(Store(homes[0])) as store, store.reading() as connection:
            models = connection.execute(sa.text("SELECT name, count(*) FROM models GROUP BY 1")).all()
            visits = connection.execute(sa.text("SELECT visitor, url FROM visits WHERE url LIKE '%/page/%'")).all()
        print(f"Training processes begun: {trainings}. Models:", dict(models))
        report_requests(visitors, Counter(map(tuple, visits)))


if __name__ == "__main__":
    main()
