"""The proxy's side of its workers: starting them, asking them, and starting them again.

- Asking never raises, and never takes longer than it is given. Whatever goes wrong, the answer is `Declined`.
- A worker does its jobs one at a time, in the order in which they were sent.
- One visitor's jobs for one site go to the same worker, which has that profile at hand.
- No page waits behind a job that has missed its deadline. It passes through, and its visit is still counted.
- A worker that dies, or does not answer its pulse, is replaced. The next is told what it may not have written.
- What a person has asked for, in the dock or the dashboard, is put to the next worker if one dies.
- All of this is for the event loop, but for `Pool.ask_from_thread`.
"""

import asyncio
import contextlib
import itertools
import logging
import os
import pickle
import sys
import time
from pathlib import Path
from typing import Any, cast
from zlib import crc32

from personalizer.core.addresses import site_of
from proxy_addons import OWN_HOST
from proxy_addons.workers.health import Health
from proxy_addons.workers.jobs import LENGTH, Declined, Job, framed
from proxy_addons.workers.unconfirmed import Unconfirmed

logger = logging.getLogger(__name__)

# Jobs that a worker has not yet read. Beyond this, pages pass through.
LARGEST_BACKLOG = 16 * 2**20
PULSE_SECONDS = 1.0
HUNG_SECONDS = 20.0
# On a small machine that is still booting, starting alone can take that long.
START_SECONDS = 120.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 10.0
_PIPE_BYTES = 2**20
# One thread is all that our small arrays can use, and each further one costs memory.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
NO_WORKER = Declined("no worker is running", is_fault=True)
TOO_LATE = Declined("it missed the deadline")
_BUSY = Declined("the workers are busy")


class Worker:
    def __init__(self, home: Path, health: Health, name: str, own_host: str = OWN_HOST) -> None:
        self._home, self._health, self._name, self._own_host = home, health, name, own_host
        self._process: asyncio.subprocess.Process | None = None
        self._numbers = itertools.count()
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        # The last job that missed its deadline, until the worker has got past it.
        self._overdue: int | None = None
        self._unconfirmed = Unconfirmed()
        self._store_fault: str | None = None
        # Before the next start.
        self._pause = _FIRST_PAUSE
        self.ready = asyncio.Event()

    def tell(self, job: Job[None]) -> None:
        """Sends a job that needs no answer."""
        self._send(None, job)

    async def ask[A](self, job: Job[A] | None, seconds: float) -> A | Declined:
        """None is the pulse, which does nothing."""
        number = next(self._numbers)
        return self._send(number, job) or cast("A | Declined", await self._answer(number, seconds))

    async def insist[A](self, job: Job[A], seconds: float) -> A | Declined:
        """For a job that is safe to run twice. Only one more worker is asked, in case the job is what kills them."""
        deadline = time.monotonic() + seconds
        if (answer := await self.ask(job, seconds)) is not NO_WORKER:
            return answer
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.ready.wait(), deadline - time.monotonic())
            return await self.ask(job, deadline - time.monotonic())
        return NO_WORKER

    async def _answer(self, number: int, seconds: float) -> Any:
        answer: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._waiting[number] = answer
        try:
            async with asyncio.timeout(seconds):
                return await answer
        except TimeoutError:
            if answer.cancelled():
                self._overdue = number
            return TOO_LATE
        finally:
            del self._waiting[number]

    def _send(self, number: int | None, job: Job[Any] | None) -> Declined | None:
        declined = self._write(number, job)
        if job:
            self._unconfirmed.add(job)
        return declined

    def _write(self, number: int | None, job: Job[Any] | None) -> Declined | None:
        pipe = self._process.stdin if self._process else None
        if pipe is None or pipe.is_closing():
            return NO_WORKER
        is_full = pipe.transport.get_write_buffer_size() > LARGEST_BACKLOG
        # Behind a job that is overdue, a page would only wait out its own deadline too.
        if job and job.is_urgent and (is_full or self._overdue is not None):
            if trace := job.trace():
                pipe.write(framed((None, trace[1])))
            return _BUSY
        if job and number is not None and is_full:
            return _BUSY
        pipe.write(framed((number, job)))
        return None

    async def keep_running(self) -> None:
        """Until cancelled. One that cannot even start is tried less and less often."""
        while True:
            try:
                await self._run_once()
            except OSError as error:
                logger.error("A worker could not be started: %s.", error.strerror)
            self._health.set_fault(self._name, "A worker stopped, and is being started again.")
            await asyncio.sleep(self._pause)
            self._pause = min(self._pause * 2, _LONGEST_PAUSE)

    async def _run_once(self) -> None:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "proxy_addons.workers.worker", self._home, self._own_host),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | ONE_THREAD,
            limit=_PIPE_BYTES,
            pipesize=_PIPE_BYTES,
        )
        assert process.stdin and process.stdout
        self._process, self._overdue = process, None
        process.stdin.write(self._unconfirmed.retell())
        pulse = asyncio.create_task(self._take_pulse(process))
        try:
            await self._read_answers(process.stdout)
        finally:
            pulse.cancel()
            self._process = None
            self.ready.clear()
            for answer in self._waiting.values():
                if not answer.done():
                    answer.set_result(NO_WORKER)
            await _stop(process)

    async def _read_answers(self, answers: asyncio.StreamReader) -> None:
        with contextlib.suppress(asyncio.IncompleteReadError):
            while True:
                (length,) = LENGTH.unpack(await answers.readexactly(LENGTH.size))
                number, answer, self._store_fault, marks = pickle.loads(await answers.readexactly(length))
                if marks is not None:
                    self._unconfirmed.marks = marks
                self._health.set_fault(self._name, None)
                self._health.set_fault(f"the store of {self._name}", self._store_fault)
                if self._overdue is not None and number >= self._overdue:
                    self._overdue = None
                if (waiting := self._waiting.get(number)) and not waiting.done():
                    waiting.set_result(answer)

    async def _take_pulse(self, process: asyncio.subprocess.Process) -> None:
        """Also lets go of the visits that the worker has had time to write."""
        while True:
            asked = time.monotonic()
            if await self.ask(None, HUNG_SECONDS if self.ready.is_set() else START_SECONDS) is not None:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
                return
            self.ready.set()
            self._pause = _FIRST_PAUSE
            self._unconfirmed.note_pulse(asked, store_works=not self._store_fault)
            await asyncio.sleep(PULSE_SECONDS)


async def _stop(process: asyncio.subprocess.Process) -> None:
    """A worker whose input closes writes what it has and exits."""
    assert process.stdin and process.stdout
    process.stdin.close()
    try:
        async with asyncio.timeout(8):
            await process.stdout.read()
            await process.wait()
    except TimeoutError:
        process.kill()
        await process.wait()


class Pool:
    def __init__(self, home: Path, health: Health, size: int = 1, own_host: str = OWN_HOST) -> None:
        self._workers = [Worker(home, health, f"worker {number + 1}", own_host) for number in range(size)]
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        self._tasks = self._tasks or [asyncio.create_task(worker.keep_running()) for worker in self._workers]

    async def ready(self, seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                for worker in self._workers:
                    await worker.ready.wait()
                return True
        return False

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def ask_from_thread[A](self, visitor: str, url: str, job: Job[A], seconds: float) -> A | Declined:
        asking = self.worker_for(visitor, url).insist(job, seconds)
        return asyncio.run_coroutine_threadsafe(asking, self._tasks[0].get_loop()).result(seconds + 1)

    def worker_for(self, visitor: str, url: str) -> Worker:
        # Telling sites apart takes the list of public suffixes, which a proxy with one worker may never load.
        history = f"{visitor} {site_of(url)}" if len(self._workers) > 1 else ""
        return self._workers[crc32(history.encode(errors="replace")) % len(self._workers)]
