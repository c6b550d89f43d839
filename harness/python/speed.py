"""Measures the figures in docs/python.md and docs/clusters.md: `python -P speed.py command|call|stream|cluster|driver`.

It wants a release build of the package, and for `command` a release `wavemill` first on the PATH.
"""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

import numpy as np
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


def call() -> None:
    cases: list[tuple[str, dict[str, Any], int]] = [
        ("terrain", {"size": 10}, 5000),
        ("beach", {"size": (40, 20)}, 1000),
        ("island", {"size": (40, 20)}, 200),
        ("dungeon", {"size": (40, 24)}, 100),
        ("terrain", {"size": (40, 20), "origin": (0, 0)}, 20),
        ("town", {}, 20),
    ]
    for source, options, jobs in cases:
        generator = wavemill.Generator(source, **options)
        ways: dict[str, Callable[[], object]] = {
            "batch job": partial(wavemill.batch, source, jobs=jobs, threads=1, **options),
            "call": partial(loop, generator, jobs),
            "stream": partial(drain, generator, jobs),
        }
        if "size" in options and "origin" not in options:
            cells = np.array(generator.names)[generator().tiles]
            ways["with a pin"] = partial(loop, generator, jobs, pin={(5, 5): str(cells[5, 5])})
            cells[:, cells.shape[1] // 2 :] = "?"
            ways["with paint"] = partial(loop, generator, jobs, paint=cells)
        times = {way: statistics.median(timed(work)[1] for _ in range(3)) / jobs for way, work in ways.items()}
        times["generate"] = timed(partial(loop, partial(generate, source, options), 20))[1] / 20
        print(source, options, ", ".join(f"{way} {1e6 * seconds:.1f} µs" for way, seconds in times.items()))


def generate(source: str, options: dict[str, Any], seed: int) -> wavemill.Map:
    return wavemill.generate(source, seed=seed, **options)


def loop(make: Callable[..., wavemill.Map], jobs: int, **keywords: Any) -> None:
    for seed in range(jobs):
        _ = make(seed, **keywords).tiles


def drain(generator: wavemill.Generator, jobs: int) -> None:
    for _ in generator.stream(64, jobs=jobs):
        pass


def stream() -> None:
    for seeds, _ in wavemill.Generator("terrain", size=4).stream(1000, jobs=10_000_000):
        if (maps := int(seeds[-1]) + 1) % 1_000_000 == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{maps:,} maps: {time.process_time():.1f} s of CPU, a peak of {peak:.1f} MB")


def cluster(client: Client) -> None:
    batch = partial(wavemill.batch, "beach", jobs=1_300_000)
    threads, (workers, cpu) = timed(partial(batch, threads=2))[0], timed(partial(batch, client=client))
    print(f"two threads {threads:.1f} s, two workers {workers:.1f} s with {cpu:.2f} s of the driver's CPU")


def driver(client: Client) -> None:
    with mock.patch("wavemill._cluster._MAX_GROWTH", 1):
        wall, cpu = timed(partial(wavemill.batch, "terrain", size=2, jobs=1000, client=client))
    print(f"a task of one job: {wall:.2f} ms, with {cpu:.2f} ms of the driver's CPU")
    wall, cpu = timed(partial(wavemill.batch, "terrain", size=10, jobs=2_000_000, client=client))
    print(f"2,000,000 tiny jobs: {wall:.1f} s, with {cpu:.2f} s of the driver's CPU")


if __name__ == "__main__":
    if local_work := {"command": command, "call": call, "stream": stream}.get(sys.argv[1]):
        local_work()
    else:
        local = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        with local, Client(local) as client:
            {"cluster": cluster, "driver": driver}[sys.argv[1]](client)
