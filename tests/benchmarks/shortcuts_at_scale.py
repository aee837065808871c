"""What a crowd costs: the Wikispeedia trails once, and ten times over under new names and times.

Times are processor time, but for the waits of pages, which are by the clock.
"""

import json
import os
import subprocess
import time
import tracemalloc
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from personalizer.core.addresses import page_key, site_of
from personalizer.history.store import Store
from personalizer.planning.extrinsic_utility import forecast
from personalizer.profile.cache import Profiles
from personalizer.shortcuts import Adviser
from tests.benchmarks.data import arguments
from tests.benchmarks.trail_sets import read_set
from tests.support.histories import add_trail, trail_line
from tests.support.proxy import COMMAND, environment
from visitor_models.fading import DAY
from visitor_models.navigation.models import DEFAULT


def run(home, *words, given=""):
    """A command's processor seconds and its peak memory in MiB."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, *map(str, words)], env=environment(home), text=True, **pipes) as process:
        process.stdin.write(given)
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    # Linux counts KiB.
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def timed(work, *given, clock=time.thread_time):
    started = clock()
    work(*given)
    return 1000 * (clock() - started)


def in_a_worker(store, site, ways):
    profiles = Profiles(store, hurried=True)
    profiles.get("me", "warm.example")
    first = timed(profiles.get, "me", site)
    stand_in, waits = profiles.get("me", site).crowd, []
    while profiles.get("me", site).crowd is stand_in:
        time.sleep(0.2)
        waits.append(timed(profiles.get, "me", site, clock=time.perf_counter))
    print(f"  first profile {first:.0f} ms; then a median of {median(waits):.1f} ms while the rest is read")
    profile = profiles.get("me", site)
    print(f"  forecast from the crowd: median {median(timed(forecast, profile, way) for way in ways):.3f} ms")
    adviser = Adviser(Profiles(store), DEFAULT, 3, 8)
    lines = [json.dumps({"pages": [f"https://{page}" for page in way]}).encode() for way in ways]
    print(f"  a whole answer of `shortcuts`: median {median(timed(adviser.answer, line) for line in lines):.3f} ms")
    catching_up = []
    for number in range(200):
        add_trail(store, ["/", f"/{number % 5}", f"/{number % 20}/end"], base="https://own.example")
        catching_up.append(timed(profiles.get, "me", "own.example"))
    # The model is asked directly, since a profile would recall its first answer.
    own = profiles.get("me", "own.example").navigation.habits
    print(f"  forecast from 200 own trails: {median(timed(own.forecast, ['own.example/']) for _ in ways):.3f} ms")
    print(f"  catching up with a visit: {median(catching_up):.2f} ms")
    tracemalloc.start()
    profile = Profiles(store).get("me", site)
    print(
        "  the crowd's profile: {:.0f} MiB, and {:.0f} at most".format(
            *(n / 2**20 for n in tracemalloc.get_traced_memory())
        )
    )
    tracemalloc.stop()


def main():
    options = arguments(__doc__, times="1,10")
    trails = read_set(options.data, "wikispeedia", "train")
    ways = [[*map(page_key, urls[: 1 + n % 3])] for n, (_, _, urls) in enumerate(trails[::20])]
    for times in map(int, options.times.split(",")):
        with TemporaryDirectory() as home:
            with Path(home, "trails").open("w") as file:
                for copy in range(times):
                    file.writelines(trail_line(urls, at + copy * 25 * DAY, f"{who}-{copy}") for who, at, urls in trails)
            print(f"{times * len(trails):,} trails")
            question = json.dumps({"pages": trails[0][2][:1]})
            steps = {"import": ("--shared", file.name), "train": (), "shortcuts": ()}
            for command, words in steps.items():
                seconds, memory = run(home, command, *words, given=question * (command == "shortcuts"))
                print(f"  {command}: {seconds:.1f} s, {memory:.0f} MiB", flush=True)
            in_a_worker(Store(Path(home)), site_of(trails[0][2][0]), ways)


if __name__ == "__main__":
    main()
