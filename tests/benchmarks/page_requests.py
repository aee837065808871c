"""What the script's own requests take through the real proxy: the dock's frame, its sheet, and a snapshot.

Each is asked for after a small and a large page, with no history and with a huge one, in which the site is the busiest.
Processor time is that of the proxy and its worker together, so it holds on a busy machine too.
"""

import argparse
import time
from contextlib import closing
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from tests.benchmarks.added_time import page_of, simulated_home
from tests.support.launchers import training_every
from tests.support.origin import Origin, Reply
from tests.support.pages import script_data
from tests.support.proxy import PHONE, Proxy

REPEATS = 20
SIZES = (5_000, 500_000)


def requests_of(client, site, page):
    """By name, functions that each make one request for this page."""
    site.pages["/"] = Reply(page)
    data = script_data(client.get(site.url()).text)
    named, dock = {name: data[name] for name in ("ticket", "url")}, f"{data['to']}/dock"
    numbers = named | {"page": data["url"], "load": 1, "visit": 0}
    yield "frame", lambda: client.get(dock, params=named)
    token = client.get(dock, params=named).json()["token"]
    yield "sheet", lambda: client.post(dock, data=named | {"token": token})
    origin = {"origin": site.base}
    yield "snapshot", lambda: client.post(f"{data['to']}/snapshot", params=numbers, content=page, headers=origin)


def timed(proxy, ask, repeats):
    """In milliseconds: the median wait, and the mean processor time."""
    processes = [psutil.Process(proxy.process.pid), *proxy.workers()]
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    answers = [ask() for _ in range(repeats)]
    spent = sum(sum(process.cpu_times()[:2]) for process in processes) - before
    assert {answer.status_code for answer in answers} == {200}, answers[-1].text
    return 1000 * median(answer.elapsed.total_seconds() for answer in answers), 1000 * spent / repeats


def measure(home, title):
    with Proxy(home, prefix=training_every(3600)) as proxy, closing(Origin(host="site0.example")) as site:
        site.pages["/"] = Reply(page_of(SIZES[0]))
        proxy.get(site.url())
        # A long history is read in the background, once.
        time.sleep(5)
        with proxy.client(PHONE) as client:
            for size in SIZES:
                for name, ask in requests_of(client, site, page_of(size)):
                    (_, first), (wait, cpu) = timed(proxy, ask, 1), timed(proxy, ask, REPEATS)
                    print(f"| {name} | {title} | {size // 1000} | {wait:.1f} | {cpu:.1f} | {first:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=500_000)
    print("| Request | Visits | Page, KB | Wait, ms | CPU, ms | CPU the first time, ms |\n|---|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        for visits in dict.fromkeys((0, parser.parse_args().visits)):
            measure(simulated_home(folder, visits), f"{visits:,}")


if __name__ == "__main__":
    main()
