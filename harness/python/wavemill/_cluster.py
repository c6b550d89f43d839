"""Running a batch or an experiment on Dask.

Dask schedules and retries, and the extension cuts the seeds and merges the pieces. This module keeps
a bounded window of tasks in flight, sizes them, and hands their results over in order.
"""

import functools
import itertools
import pickle
import time
import uuid
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _functions, _native
from ._errors import ClusterError, InputError

if TYPE_CHECKING:
    from distributed import Client, Future

_TASKS_PER_THREAD = 4
_MIN_TASK_SECONDS = 0.5
# Tasks lengthen on a large cluster, so that the scheduler sees no more than this many a second.
_MAX_TASKS_PER_SECOND = 50
_MAX_PIECE_BYTES = 4 << 20
_MAX_PIECES_AT_ONCE = 8
# A few quick jobs say little about the next thousand.
_MAX_GROWTH = 16
_SECONDS_BETWEEN_COUNTS = 2

Work = _native.Writer | _native.Study


class Result(NamedTuple):
    piece: bytes
    seconds: float
    """How long its jobs took."""
    setup: float
    """What the task spent besides, as each one of its row will."""


class Flight(NamedTuple):
    row: int
    jobs: int
    future: "Future[tuple[str, Result]]"


Runner = Callable[[bytes, Any, bytes], Result]
"""Takes what a row's tasks share, one task, and the pickled functions that are metrics."""


@functools.lru_cache(maxsize=2)
def _prepared(shared: bytes, functions: bytes) -> _native.Prepared:
    return _native.Prepared(shared, _functions.measurers(pickle.loads(functions)))


def run_seeds(shared: bytes, seeds: tuple[int, int], functions: bytes) -> Result:
    prepared = _prepared(shared, functions)
    began = time.perf_counter()
    return Result(prepared.run(*seeds), time.perf_counter() - began, 0)


def run_row(shared: bytes, task: bytes, _: bytes) -> Result:
    began = time.perf_counter()
    piece, seconds = _native.run_row(shared, task)
    return Result(piece, seconds, time.perf_counter() - began - seconds)


def _version() -> str:
    return f"wavemill {_native.VERSION} with generator version {_native.GENERATOR_VERSION}"


def _remote_call() -> Callable[..., tuple[str, Any]]:
    """A function for workers that gives their version, and if that is `wanted`, the result of a runner.

    It is local, so that Dask sends its code and not its name: a worker without wavemill can then still answer.
    """

    def call(wanted: str | None, runner: str, *arguments: object) -> tuple[str, object]:
        import importlib

        try:
            cluster = importlib.import_module("wavemill._cluster")
        except ImportError as error:
            return f"no wavemill that it can import ({error})", None
        version = cluster._version()
        return version, getattr(cluster, runner)(*arguments) if version == wanted else None

    return call


def _check(worker: str, version: str) -> None:
    if version != _version():
        raise InputError(
            f"{worker} has {version}, and the driver has {_version()}\n"
            "help: install the same version of wavemill on every machine"
        )


def _pickled(functions: Sequence[_functions.Function]) -> bytes:
    import cloudpickle

    try:
        pickled: bytes = cloudpickle.dumps(functions)
    except (TypeError, pickle.PicklingError) as error:
        names = ", ".join(f"`{function.name}`" for function in functions)
        raise InputError(
            f"{names} cannot be sent to the workers: {error}\nhelp: open files and connections inside the function"
        ) from error
    return pickled


def drive(
    client: "Client",
    begin: Callable[[], Work],
    run: Runner,
    progress: Callable[[int, int], object] | None,
    functions: Sequence[_functions.Function] = (),
) -> tuple[str, str | None]:
    """Runs the work that `begin` gives. Whatever stops it, what was done is kept."""
    for address, (version, _) in client.run(_remote_call(), None, "", on_error="ignore").items():
        _check(f"the worker {address}", version)
    pickled = _pickled(functions)
    work = begin()
    window = _Window(client, work, run, pickled)
    try:
        while not work.is_over() and window.fill():
            window.take()
            if progress:
                progress(*work.progress())
    except BaseException:
        work.abandon()
        raise
    finally:
        window.release()
    return work.finish()


class _Window:
    """The tasks in flight, oldest first. A finished task's piece waits on its worker for its turn."""

    def __init__(self, client: "Client", work: Work, run: Runner, functions: bytes) -> None:
        self.client, self.work, self.run = client, work, run
        self.name = uuid.uuid4().hex
        self.functions = client.submit(bytes, functions, key=f"functions-{self.name}")
        self.flights: deque[Flight] = deque()
        self.shared: dict[int, Future[bytes]] = {}
        self.sizes: list[int] = []
        self.sent = 0
        self.threads, self.next_count = 1, 0.0

    def fill(self) -> bool:
        """Submits tasks until the window is full, and says whether any is in flight."""
        if time.monotonic() >= self.next_count:
            self.threads = max(1, sum(self.client.nthreads().values()))
            self.next_count = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        room = max(0, _TASKS_PER_THREAD * self.threads - len(self.flights))
        tasks = list(itertools.islice(iter(lambda: self.work.next_task(self.sizes), None), room))
        for row, group in itertools.groupby(tasks, key=lambda task: task[0]):
            self.submit(row, [(jobs, task) for _, jobs, task in group])
        return bool(self.flights)

    def submit(self, row: int, tasks: list[tuple[int, Any]]) -> None:
        if row not in self.shared:
            # A task and not scattered data, which Dask could not make again if its workers died.
            self.shared[row] = self.client.submit(bytes, self.work.shared(row), key=f"recipe-{self.name}-{row}")
            self.sizes += [1] * (row + 1 - len(self.sizes))
        futures = self.client.map(
            functools.partial(_remote_call(), _version(), self.run.__name__),
            [self.shared[row]] * len(tasks),
            [task for _, task in tasks],
            [self.functions] * len(tasks),
            key=[(f"wavemill-{self.name}{row}", self.sent + at) for at in range(len(tasks))],
            fifo_timeout="0 ms",
        )
        self.sent += len(tasks)
        self.flights.extend(Flight(row, jobs, future) for (jobs, _), future in zip(tasks, futures, strict=True))

    def take(self) -> None:
        """Waits for the oldest task, and hands over its piece with those that are ready behind it."""
        ready = [self.flights.popleft()]
        while self.flights and len(ready) < _MAX_PIECES_AT_ONCE and self.flights[0].future.done():
            ready.append(self.flights.popleft())
        for flight, (version, result) in zip(ready, self.gather(ready), strict=True):
            # A worker may join after the driver has looked.
            _check("a worker", version)
            self.work.take(result.piece)
            seconds = max(_MIN_TASK_SECONDS, self.threads / _MAX_TASKS_PER_SECOND, 10 * result.setup)
            growth = min(_MAX_GROWTH, seconds / max(result.seconds, 1e-9), _MAX_PIECE_BYTES / len(result.piece))
            self.sizes[flight.row] = max(1, round(flight.jobs * growth))

    def gather(self, flights: list[Flight]) -> list[tuple[str, Result]]:
        from distributed import KilledWorker

        try:
            return list(self.client.gather([flight.future for flight in flights]))
        except KilledWorker as error:
            raise ClusterError(
                f"a task was given up after {error.allowed_failures + 1} of its workers died, "
                f"the last at {error.last_worker.address}\n"
                "help: their logs say why; if memory ran out, give each worker more of it, or fewer threads. "
                "A batch with `out` keeps what was done, and `resume=True` finishes it"
            ) from error

    def release(self) -> None:
        for flight in self.flights:
            flight.future.release()
        for future in [*self.shared.values(), self.functions]:
            future.release()
