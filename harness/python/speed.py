"""Measures the figures in docs/python.md and docs/clusters.md: `python speed.py command|cluster|driver`.

It wants a release build of the package, and for `command` a release `wavemill` first on the PATH.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from unittest import mock

from distributed import Client, LocalCluster

import wavemill


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """The wall time, and the CPU time of this process, which holds the driver and the scheduler."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def command() -> None:
    for source, size, jobs in [("beach", "40x20", 30_000), ("terrain", "10x10", 200_000)]:
        words = ["wavemill", "batch", source, "--size", size, "--jobs", str(jobs)]
        shell = partial(subprocess.run, words, capture_output=True, check=True)
        python = partial(wavemill.batch, source, size=size, jobs=jobs)
        times = zip(*[(timed(shell)[0], timed(python)[0]) for _ in range(5)], strict=True)
        print(*words, "command {:.3f} s, Python {:.3f} s".format(*map(statistics.median, times)))


def cluster(client: Client) -> None:
    batch = partial(wavemill.batch, "beach", jobs=1_300_000)
    threads, (workers, cpu) = timed(partial(batch, threads=2))[0], timed(partial(batch, client=client))
    print(f"two threads {threads:.1f} s, two workers {workers:.1f} s with {cpu:.2f} s of the driver's CPU")


def driver(client: Client) -> None:
    with mock.patch("wavemill._cluster._MOST_GROWTH", 1):
        wall, cpu = timed(partial(wavemill.batch, "terrain", size=2, jobs=1000, client=client))
    print(f"a task of one job: {wall:.2f} ms, with {cpu:.2f} ms of the driver's CPU")
    wall, cpu = timed(partial(wavemill.batch, "terrain", size=10, jobs=2_000_000, client=client))
    print(f"2,000,000 tiny jobs: {wall:.1f} s, with {cpu:.2f} s of the driver's CPU")


if __name__ == "__main__":
    if sys.argv[1] == "command":
        command()
    else:
        local = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        with local, Client(local) as client:
            {"cluster": cluster, "driver": driver}[sys.argv[1]](client)
