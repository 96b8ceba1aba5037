"""Running tasks on a Dask cluster. Dask is an optional extra, imported only when a scheduler is named."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from threadpoolctl import threadpool_limits

from surething.core.errors import InputError
from surething.core.progress import task
from surething.core.threads import serial
from surething.core.types import Floats
from surething.version import __version__

Runner: TypeAlias = Callable[[Iterable[int], Callable[[int, Floats], None]], None]
"""Runs the tasks with these numbers, and reports each number and result as it finishes."""

_CONNECT_SECONDS = 10


class ClusterError(InputError, ConnectionError):
    """The cluster failed during the work, which can be resumed."""


@dataclass(frozen=True)
class Cluster:
    """A connection to a scheduler."""

    client: Any

    def threads(self) -> int:
        """The tasks that the workers can run at once."""
        return max(1, int(sum(self.client.nthreads().values())))

    @contextmanager
    def shipped(self, work: Callable[[int], Floats]) -> Iterator[Runner]:
        """Send the work once, as a task of its own, which the scheduler repeats if the worker that holds it dies."""
        import cloudpickle
        from distributed import as_completed

        if not self.client.nthreads():
            with task("Waiting for a Dask worker", 1):
                self.client.wait_for_workers(1)
        unpacked = self.client.submit(_unpack, cloudpickle.dumps(work), __version__, pure=False)

        def run(numbers: Iterable[int], finish: Callable[[int, Floats], None]) -> None:
            pending = {self.client.submit(_run, unpacked, number, pure=False): number for number in numbers}
            for future in as_completed(pending, loop=self.client.loop):
                finish(pending.pop(future), future.result())

        try:
            yield run
        finally:
            unpacked.cancel()


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connect to a running scheduler."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it with: pip install 'surething[dask]'") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler: no Dask scheduler answers at {address!r} ({error}). "
            "Give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from None
    try:
        with client:
            yield Cluster(client)
    except (CancelledError, ConnectionError, CommClosedError, KilledWorker) as error:
        raise ClusterError(
            f"--scheduler: the cluster at {address!r} failed ({type(error).__name__}). Restart it and run this again."
        ) from error


def _unpack(payload: bytes, version: str) -> Any:
    import cloudpickle

    if version != __version__:
        raise InputError(f"A Dask worker has surething {__version__}, and this is {version}. Install one on both.")
    return cloudpickle.loads(payload)


def _run(work: Callable[[int], Floats], number: int) -> Floats:
    """A worker already runs a task on each of its threads, so a task starts no more."""
    with serial(), threadpool_limits(limits=1, user_api="blas"):
        return work(number)
