"""A checkout's Proteus, driven only through its commands and `/health`, on a clock that the benchmark sets."""

import mmap
import os
import re
import struct
import subprocess
import sys
import time
import tomllib
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import httpx

from tests.benchmarks.week.hosting import running, until

EDITED, UNEDITED, UNSEEN = "edited", "planned, with nothing to change", "the proxy made no plan for it"
_TRAINING_TRIES = 4


def fates(health):
    """How many pages met each fate, by `/health`. Any but the first two is a reason for having no plan."""
    counts = Counter({EDITED: health["personalized"], UNEDITED: health["observed"], **health["passed"]})
    for fate, count in health.get("snapshots", {}).items():
        counts[{"personalized": EDITED, "observed": UNEDITED}.get(fate, fate)] += count
    return counts


class Proteus:
    def __init__(self, tree, folder, host, site_port):
        self._log = folder / "proteus/serve.log"
        self._log.parent.mkdir()
        clock = folder / "clock"
        clock.write_bytes(struct.pack("d", 0))
        with clock.open("r+b") as file:
            self._shift = mmap.mmap(file.fileno(), 0)
        scripts = tomllib.loads((tree / "pyproject.toml").read_text())["project"]["scripts"]
        module, function = scripts["proteus"].split(":")
        self._command = [sys.executable, "-P", "-c", f"from {module} import {function}; exit({function}())"]
        self._environment = os.environ | {
            "PROTEUS_HOME": str(folder / "proteus/home"),
            "PYTHONPATH": str(Path(__file__).parent / "startup"),
            "WEEK_TREE": str(tree),
            "WEEK_CLOCK": str(clock),
            "WEEK_SITE": f"{host}:{site_port}",
        }

    def set_clock(self, moment):
        """From this moment the clock runs on, in processes that are running too."""
        self._shift[:] = struct.pack("d", moment.timestamp() - time.time())

    def run(self, *arguments):
        done = subprocess.run([*self._command, *arguments], env=self._environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"`proteus {' '.join(arguments)}` failed:\n{done.stderr}")

    def train(self):
        """The proxy's own training has the lowest priority, so on a busy machine it can hold the store for long."""
        for _ in range(_TRAINING_TRIES - 1):
            try:
                return self.run("train")
            except RuntimeError as error:
                print(f"Trying again, since {error}", file=sys.stderr)
        return self.run("train")

    @contextmanager
    def serving(self, authority):
        log = self._log
        command = [*self._command, "serve", "--listen", "127.0.0.1", "--port", "0", "--upstream-ca", authority]
        with running(command, log, env=self._environment) as process:
            self.port = int(until(lambda: re.search(r"port (\d+)", log.read_text()), process, log)[1])
            url = f"http://127.0.0.1:{self.port}"
            client = httpx.Client(base_url="http://proteus.internal", proxy=url, trust_env=False, timeout=60)
            with closing(client) as self._client:
                until(lambda: client.get("/health").is_success, process, log)
                yield self

    def certificate(self):
        return self._client.get("/ca.pem").raise_for_status().content

    def fates(self):
        return fates(self._client.get("/health").json())
