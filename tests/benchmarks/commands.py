"""How long the commands take from start to end, with an empty history and with a huge one. The best of three runs."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.added_time import milliseconds, page_of, simulated_home
from tests.benchmarks.data import arguments
from tests.support.proxy import Proxy, proteus

URL = "https://site0.example/"


def until_ready(home):
    started = time.perf_counter()
    with Proxy(home):
        return time.perf_counter() - started


def seconds(home, words):
    question = f'{{"visitor": "me", "pages": ["{URL}"]}}\n'
    return min(milliseconds(lambda: proteus(home, *words, input=question)) for _ in range(3)) / 1000


def main():
    options = arguments(__doc__, visits=500_000)
    bare = min(milliseconds(subprocess.run, [sys.executable, "-c", ""]) for _ in range(3))
    print(
        f"Python alone: {bare / 1000:.2f} s\n| Command | No history, s | {options.visits:,} visits, s |\n|---|---|---|"
    )
    with TemporaryDirectory() as folder:
        homes = [simulated_home(folder, visits) for visits in (0, options.visits)]
        commands = {name: name.split() for name in ("--help", "shortcuts", "pause --resume", "errands")}
        for size in (5_000, 5_000_000):
            Path(folder, f"{size}.html").write_bytes(page_of(size))
            commands[f"personalize, {size // 1000:,} KB"] = ["personalize", Path(folder, f"{size}.html"), "--url", URL]
        for name, words in commands.items():
            print(f"| `{name}` |", *(f"{seconds(home, words):.2f} |" for home in homes), flush=True)
        print("| `serve`, until ready |", *(f"{min(map(until_ready, [home] * 3)):.2f} |" for home in homes))


if __name__ == "__main__":
    main()
