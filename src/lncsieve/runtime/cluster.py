"""A Dask cluster as an executor. Dask is optional, so only `open_workers` imports this."""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import uuid4

import distributed

from lncsieve.errors import LncsieveError, UsageError
from lncsieve.version import __version__

log = logging.getLogger(__name__)

_dask: Any = distributed  # Most of it has no type annotations.


@contextmanager
def connect(address: str) -> Iterator[tuple[int, Executor]]:
    """Yield the cluster's present number of threads, and an executor that runs on it."""
    try:
        client = _dask.Client(address, name="lncsieve", set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    try:
        with client, _ClusterExecutor(client) as executor:
            if threads := sum(client.nthreads().values()):
                log.info("Worker threads at %s: %d.", address, threads)
            else:
                log.warning("The cluster at %s has no workers yet; waiting for one.", address)
            yield threads, executor
    except distributed.KilledWorker as error:
        raise LncsieveError(
            f"several workers at {address} died on the same batch; they may need more memory"
        ) from error
    except CancelledError as error:
        raise LncsieveError(f"the cluster at {address} stopped or dropped the work") from error


class _ClusterExecutor(Executor):
    """Sends each function, with the models in it, once; then only the batches.

    Functions travel as worker plugins, which the scheduler also gives to workers that start
    later. Scattered data would die with its worker, and draw every task to that worker.
    """

    def __init__(self, client: Any) -> None:
        self._client = client
        self._tasks = client.get_executor(pure=False)
        self._names: dict[Callable[..., Any], str] = {}

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if function not in self._names:
            self._names[function] = name = f"lncsieve-{uuid4()}"
            self._client.register_plugin(_SentFunction(_pack(function), __version__), name)
        return self._tasks.submit(_run_batch, self._names[function], _pack((args, kwargs)))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self._client.status == "running":
            self._tasks.shutdown(wait=False)
            for name in self._names.values():
                with suppress(OSError):  # Whoever cannot be reached has lost the function anyway.
                    self._client.unregister_worker_plugin(name)


@dataclass
class _SentFunction(distributed.WorkerPlugin):
    packed: bytes
    version: str

    @cached_property
    def function(self) -> Callable[..., Any]:
        if self.version != __version__:
            raise UsageError(f"a worker has lncsieve {__version__}, but this is {self.version}")
        return pickle.loads(self.packed)


def _run_batch(name: str, packed: bytes) -> Any:
    args, kwargs = pickle.loads(packed)
    return _dask.get_worker().plugins[name].function(*args, **kwargs)


def _pack(value: object) -> bytes:
    """Opaque to Dask, which would otherwise search every list of ids for tasks."""
    return pickle.dumps(value, protocol=5)
