"""Playing on a Dask cluster, through joblib's backend."""

import asyncio
import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

from joblib import parallel_config

from evolution.core.errors import InputError

PATIENCE = 5  # seconds, for the scheduler and for a first worker
DAY = 86_400  # seconds, for a new worker once every one has died


@cache
def own_version() -> str:
    return version("evopoker")


def check_version(launcher: str, worker: str, name: str = "A worker") -> None:
    if worker != launcher:
        raise InputError(f"{name} has evopoker {worker}, and this command has {launcher}. Install the same on both.")


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Within this block, games are played by a Dask cluster's workers, with the same results as here.

    Args:
        address: The scheduler's, such as "tcp://10.0.0.1:8786".

    Raises:
        InputError: Dask is not installed, no scheduler answers, or it has no worker of this version.
        ConnectionError: The cluster was lost during the block.

    Example:
        >>> with cluster("tcp://127.0.0.1:8786"):  # doctest: +SKIP
        ...     run = evolve(preset="paper")
    """
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('A scheduler needs Dask. In the checkout, run: pip install ".[cluster]"') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its errors reach us as exceptions
    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs an event loop
            thread.submit(asyncio.run, asyncio.wait_for(_greet(address), PATIENCE)).result()
        client = Client(address, timeout=PATIENCE)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}: {str(error) or 'it timed out'}. Check the address, and that `dask scheduler` is running."
        ) from None
    with client:
        _check_workers(client, address)
        try:
            with parallel_config(backend="dask", wait_for_workers_timeout=DAY):
                yield
        except (KilledWorker, CancelledError) as error:
            lost = ConnectionError(f"The cluster at {address} could not finish a task ({type(error).__name__})")
            for note in getattr(error, "__notes__", []):
                lost.add_note(note)
            raise lost from error


async def _greet(address: str) -> None:
    """A client alone would wait for ever at a port that accepts and stays silent."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as scheduler:
        await scheduler.identity()


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise InputError(f"The scheduler at {address} has no workers. Start some with: dask worker {address}") from None
    for worker, found in client.run(version, "evopoker", on_error="return").items():
        check_version(own_version(), found if isinstance(found, str) else "missing", f"The worker at {worker}")
