"""Doing shares of a job: here, one after another, or side by side on a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from personalizer.core.errors import ProteusError
from personalizer.core.settings import data_folder
from personalizer.history.databases import VARIABLE
from personalizer.history.store import Store
from personalizer.history.visitors import installation_secret

if TYPE_CHECKING:
    from distributed import Client

WAIT_SECONDS = 10

type Work[Share, Result] = Callable[[Store, Share], Iterable[Result]]


class Here:
    def __init__(self, store: Store) -> None:
        self.store = store

    def run[Share, Result](self, work: Work[Share, Result], shares: Sequence[Share]) -> Iterator[Result]:
        """The results of all the shares, in order."""
        for share in shares:
            yield from work(self.store, share)


class OnCluster(Here):
    """Workers open the store for themselves, so that no password crosses the cluster."""

    def __init__(self, store: Store, client: Client) -> None:
        super().__init__(store)
        self._client, self._place = client, (store.home, _identity(store))

    def run[Share, Result](self, work: Work[Share, Result], shares: Sequence[Share]) -> Iterator[Result]:
        from distributed import KilledWorker

        # Dask would look inside a share for tasks of its own, so each is wrapped in a function.
        futures = [self._client.submit(_task(work, share, *self._place), pure=False) for share in shares]
        try:
            for future in futures:
                yield from future.result()
        except KilledWorker as error:
            raise ProteusError("Dask's workers kept dying. Give them more memory, and run this again.") from error


def _task[Share, Result](
    work: Work[Share, Result], share: Share, home: Path, identity: bytes
) -> Callable[[], list[Result]]:
    def proteus() -> list[Result]:
        return list(work(_workers_store(home, identity), share))

    return proteus


@cache
def _workers_store(home: Path, identity: bytes) -> Store:
    """The store that the worker's environment names, or else that of the caller's folder, if it is on this machine."""
    is_told = os.environ.get(VARIABLE) or os.environ.get("PROTEUS_HOME")
    store = Store(data_folder() if is_told or not home.is_dir() else home)
    if _identity(store) != identity:
        store.close()
        raise ProteusError(f"A Dask worker has another store, {store.location}. Start it with {VARIABLE} set to yours.")
    return store


def _identity(store: Store) -> bytes:
    return installation_secret(store, "identity")


@contextmanager
def spread(store: Store, address: str | None) -> Iterator[Here]:
    """`address` is a Dask scheduler's, if there is one."""
    if address is None:
        yield Here(store)
        return
    with _connect(address) as client:
        try:
            client.wait_for_workers(1, WAIT_SECONDS)
        except TimeoutError as error:
            raise ProteusError(f"The cluster has no workers. Start one with `dask worker {address}`.") from error
        yield OnCluster(store, client)


def _connect(address: str) -> Client:
    try:
        from distributed import Client
        from distributed.comm.addressing import resolve_address
    except ImportError as error:
        raise ProteusError("--dask needs Dask. Install Proteus with its `dask` extra.") from error
    try:
        # A client that is given a malformed address hangs while it closes.
        resolve_address(address)
        return Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ProteusError(f"No Dask scheduler answers at {address}. An address looks like tcp://HOST:8786.") from error
