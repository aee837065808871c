"""A job of which the worker's own code knows nothing."""

import os
from dataclasses import dataclass

from personalizer.core.errors import ProteusError
from proxy_addons.workers.jobs import Job


@dataclass(frozen=True)
class Locate(Job):
    refusal: str = ""

    def run(self, engine):
        if self.refusal:
            raise ProteusError(self.refusal)
        return os.getpid(), engine.store.home


@dataclass(frozen=True)
class Die(Job):
    """Ends the first so many workers that try it, and counts the tries."""

    times: int

    def run(self, engine):
        with (engine.store.home / f"tries-{self.times}").open("a") as tries:
            tries.write("x")
            count = tries.tell()
        if count <= self.times:
            os._exit(1)
        return count
