"""Batches and experiments on a real Dask cluster of two processes, on loopback."""

import os
import signal
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import wavemill

CHOOSING = {"size": 16, "jobs": 6000, "require": "regions<=3", "rank": "share.sand", "top": 5, "min_distance": 0.2}


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2, timeout=120)
        yield client


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("beach", CHOOSING),
        ("beach", {"seed": 7, "size": 12, "require": "connected", "accept": 40}),
        ("garden", {"jobs": 9, "size": 8, "top": 2}),
    ],
)
def test_a_run_equals_the_one_machine_run(client, results, source, options):
    alone, spread = wavemill.batch(source, **options), wavemill.batch(source, client=client, **options)
    assert len(results(alone.folder)) > 3 and results(alone.folder) == results(spread.folder)


def test_a_run_is_the_same_when_a_worker_is_killed_midway(client, results):
    workers, killed_at = client.run(os.getpid), []

    def kill_one(done, total):
        if done > 100 and not killed_at:
            os.kill(next(iter(workers.values())), getattr(signal, "SIGKILL", signal.SIGTERM))
            killed_at.append(done)

    options = {**CHOOSING, "jobs": 40000}
    wavemill.batch("beach", client=client, out="spread", progress=kill_one, **options)
    wavemill.batch("beach", out="alone", **options)
    assert killed_at[0] < 20000 and set(workers) - set(client.nthreads())
    assert results("spread") == results("alone")


def test_a_stopped_run_resumes_on_the_cluster(client, results):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wavemill.batch("beach", client=client, out="spread", progress=stop, **CHOOSING)
    assert 0 < wavemill.open("spread").summary["jobs"] < CHOOSING["jobs"]
    wavemill.batch("beach", client=client, out="spread", resume=True, **CHOOSING)
    wavemill.batch("beach", out="alone", **CHOOSING)
    assert results("spread") == results("alone")


def test_workers_need_no_file_of_the_source(client):
    wavemill.generate("island").save("sample.txt")
    options = {"size": 10, "jobs": 50, "quiet": True}
    alone = wavemill.batch("sample.txt", **options)
    spread = wavemill.batch("sample.txt", client=client, **options)
    assert not any(client.run(os.path.exists, "sample.txt").values())
    assert (alone.maps == spread.maps).all()


def test_arrays_travel_as_source_mask_and_paint(client, results):
    sample = wavemill.generate("island").tiles.astype(np.int8) * 10 - 5
    paint, mask = np.ma.masked_all((9, 12), int), np.ones((9, 12), bool)
    paint[4, 5], mask[0, :3] = sample[0, 0], False
    options = {"paint": paint, "mask": mask, "pattern_size": 2, "jobs": 40}
    alone, spread = wavemill.batch(sample, **options), wavemill.batch(sample, client=client, **options)
    assert results(alone.folder) == results(spread.folder) and len(spread) == 40
    assert (spread.maps[:, 4, 5] == sample[0, 0]).all() and (spread.maps[:, 0, :3] == "void").all()
    rows = [wavemill.compare(sample, size=8, jobs=30, client=each).steps[0] for each in (None, client)]
    assert rows[0] == rows[1]


def test_functions_are_metrics_on_the_workers(client, results):
    corner = 2
    options = {"size": 8, "jobs": 200, "top": 3}
    options |= {"require": lambda level: level.tiles[0, 0] == corner, "rank": lambda level: level.tiles.sum()}
    alone, spread = wavemill.batch("terrain", **options), wavemill.batch("terrain", client=client, **options)
    assert 3 < len(spread) < 200 and results(alone.folder) == results(spread.folder)
    pids = wavemill.batch("terrain", size=2, jobs=9, metrics={"pid": lambda _: os.getpid()}, client=client).jobs.pid
    assert set(pids) <= set(client.run(os.getpid).values())


def test_a_function_is_a_goal_on_the_workers(client, results):
    options = {"size": 6, "jobs": 8, "improve": lambda level: -level.tiles.mean(), "improve_steps": 100}
    alone, spread = wavemill.batch("terrain", **options), wavemill.batch("terrain", client=client, **options)
    assert results(alone.folder) == results(spread.folder)
    plain = wavemill.batch("terrain", size=6, jobs=8)
    assert (spread.maps.mean(axis=(1, 2)) < plain.maps.mean(axis=(1, 2))).all()


def test_a_functions_exception_on_a_worker_reaches_the_driver_and_the_run_resumes(client, results):
    options = {"size": 6, "jobs": 90, "top": 2}
    with pytest.raises(ZeroDivisionError):
        wavemill.batch("terrain", rank=lambda level: 1 // (level.seed != 50), out="spread", client=client, **options)
    assert 0 < wavemill.open("spread").summary["jobs"] <= 50
    with pytest.raises(wavemill.InputError, match="`score` was 1 for seed 0, and is now 2"):
        wavemill.batch("terrain", rank=lambda _: 2, out="spread", resume=True, client=client, **options)
    options |= {"rank": lambda _: 1, "quiet": True}
    wavemill.batch("terrain", out="spread", resume=True, client=client, **options)
    wavemill.batch("terrain", out="alone", **options)
    assert results("spread") == results("alone")


def test_a_function_that_cannot_travel_is_refused_before_the_run_begins(client):
    lock = threading.Lock()
    with pytest.raises(wavemill.InputError, match="`score` cannot be sent"):
        wavemill.batch("terrain", rank=lambda _: lock.locked(), out="run", client=client)
    assert not Path("run").exists()


@pytest.mark.parametrize("effort", [{"jobs": 700}, {"margin": "2%"}])
def test_an_experiment_has_the_one_machine_rows_but_for_times(client, effort):
    grid = {"size": [8, 20], "heuristic": ["mrv", "random"], **effort}
    alone, spread = wavemill.compare("beach", **grid), wavemill.compare("beach", client=client, out="study", **grid)
    settled = [column for column in alone if "second" not in column]
    pd.testing.assert_frame_equal(alone[settled], spread[settled], check_exact=True)
    assert Path("study/summary.csv").exists()


def test_a_worker_of_another_generator_version_is_refused(client, monkeypatch):
    def pretend(version):
        import wavemill

        wavemill._native.GENERATOR_VERSION = version

    odd = list(client.nthreads())[:1]
    client.run(pretend, 999, workers=odd)
    try:
        for call in [wavemill.batch, wavemill.compare]:
            with pytest.raises(wavemill.InputError, match=f"{odd[0]} has .* generator version 999"):
                call("beach", client=client, out="run")
        assert not Path("run").exists()

        # As if the workers had joined after the driver looked.
        client.run(pretend, 999)
        with monkeypatch.context() as patch, pytest.raises(wavemill.InputError, match="a worker has .* 999"):
            patch.setattr(client, "run", lambda *_, **__: {})
            wavemill.batch("beach", client=client)
    finally:
        client.run(pretend, wavemill.GENERATOR_VERSION)


def test_a_worker_without_wavemill_is_refused(client, monkeypatch):
    def hide():
        import sys

        sys.hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if name.startswith("wavemill")}
        sys.modules["wavemill"] = None

    def restore():
        import sys

        del sys.modules["wavemill"]
        sys.modules.update(sys.hidden)

    client.run(hide)
    try:
        with pytest.raises(wavemill.InputError, match="the worker .* has no wavemill"):
            wavemill.batch("beach", client=client, out="run")
        assert not Path("run").exists()

        # As if the workers had joined after the driver looked.
        with monkeypatch.context() as patch, pytest.raises(wavemill.InputError, match="a worker has no wavemill"):
            patch.setattr(client, "run", lambda *_, **__: {})
            wavemill.batch("beach", client=client, out="run", jobs=20)
    finally:
        client.run(restore)
    assert wavemill.batch("beach", client=client, out="run", resume=True).summary["jobs"] == 20


def test_a_task_that_kills_its_workers_is_our_error_and_the_run_resumes(monkeypatch, results):
    from wavemill import _cluster

    call = _cluster._remote_call()

    def die_on_seed_30(wanted, runner, *arguments):
        if arguments and 30 in range(*arguments[1]):
            os._exit(1)
        return call(wanted, runner, *arguments)

    monkeypatch.setattr(_cluster, "_remote_call", lambda: die_on_seed_30)
    options = {"size": 8, "jobs": 60}
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"allowed_failures": 0}}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
        pytest.raises(wavemill.ClusterError, match="resume=True"),
    ):
        wavemill.batch("beach", client=client, out="spread", **options)
    assert wavemill.open("spread").summary["jobs"] <= 30
    wavemill.batch("beach", out="spread", resume=True, **options)
    wavemill.batch("beach", out="alone", **options)
    assert results("spread") == results("alone")


def test_threads_are_refused_with_a_client(client):
    for call in [wavemill.batch, wavemill.compare]:
        with pytest.raises(wavemill.InputError, match="--threads"):
            call("beach", client=client, threads=2)
