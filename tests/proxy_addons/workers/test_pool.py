import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from proxy_addons.workers.health import Health
from proxy_addons.workers.jobs import Declined
from proxy_addons.workers.pool import NO_WORKER, Pool
from tests.support.jobs import Die, Locate


@pytest.fixture
def answers(home, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))

    async def ask(*jobs):
        pool = Pool(home, Health())
        pool.start()
        try:
            assert await pool.ready(60)
            return [await asyncio.to_thread(pool.ask_from_thread, "me", "", job, 60) for job in jobs]
        finally:
            await pool.stop()

    # Playwright may have a loop running in this thread.
    with ThreadPoolExecutor() as threads:
        yield lambda *jobs: threads.submit(asyncio.run, ask(*jobs)).result()


def test_a_job_from_any_module_runs_in_the_worker(home, answers):
    refused, (process, folder) = answers(Locate("it is unfit"), Locate())
    assert (refused, folder) == (Declined("it is unfit"), home)
    assert process != os.getpid()


def test_a_job_outlives_one_worker_but_does_not_go_on_killing_them(answers):
    assert answers(Die(1), Die(2)) == [2, NO_WORKER]
