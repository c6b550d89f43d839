"""Batches and experiments on one machine, and Ctrl-C."""

import json
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wavemill

CHOOSING = {"size": 12, "jobs": 300, "require": "connected", "rank": "share.sand", "top": 3}


def test_a_batch_is_the_commands_run(command, results):
    run = wavemill.batch("beach", out=Path("ours"), **CHOOSING)
    flags = " ".join(f"--{key} {value}" for key, value in CHOOSING.items())
    told = json.loads(command(f"batch beach {flags} --out theirs --json"))
    assert results("ours") == results("theirs")
    assert [key for key in told if told[key] != run.summary[key]] == ["seconds", "jobs_per_second"]
    pd.testing.assert_frame_equal(wavemill.open("theirs").jobs, run.jobs)


def test_the_table_the_maps_and_the_winners_agree_with_no_folder_named():
    run = wavemill.batch("beach", **CHOOSING)
    accepted = run.jobs[run.jobs.connected == 1]
    assert list(run.jobs.columns[:3]) == ["seed", "status", "contradictions"] and len(run.jobs) == 300
    assert 3 < len(accepted) < 300 and list(run.seeds) == list(accepted.seed) == [level.seed for level in run]
    assert list((run.maps == run.names.index("sand")).mean(axis=(1, 2))) == list(accepted["share.sand"])
    assert [level.metrics["share.sand"] for level in run.best] == list(accepted["share.sand"].nlargest(3))
    assert np.array_equal(run.best[0].tiles, wavemill.generate("beach", size=12, seed=run.best[0].seed).tiles)
    seeds, maps = zip(*run.pieces(2), strict=True)
    assert np.array_equal(np.concatenate(maps), run.maps) and list(seeds[0]) == list(run.seeds[:2])
    assert not list(Path().iterdir())


def test_a_run_has_a_length_and_gives_any_map_by_its_place():
    run = wavemill.batch("terrain", size=5, jobs=300, require="share.water<0.2", out="run")
    seeds = list(run.seeds)
    assert 70 < len(run) == len(seeds) < 300
    assert [run[place].seed for place in range(len(run))] == seeds
    assert np.array_equal(run[np.int64(-1)], run.maps[-1])
    assert [level.seed for level in run[70:3:-9]] == seeds[70:3:-9]
    for place in [len(run), -len(run) - 1, 2**70]:
        with pytest.raises(IndexError):
            run[place]
    longer = wavemill.batch("terrain", size=5, jobs=400, require="share.water<0.2", out="run", resume=True)
    assert len(run) == longer.summary["accepted"] > len(seeds)


def test_a_pickled_run_reads_the_same_folder_and_leaves_it():
    run = wavemill.batch("terrain", size=5, jobs=4)
    with pickle.loads(pickle.dumps(run)) as copy:
        assert np.array_equal(copy[3], run.maps[3])
    assert len(run) == 4


def test_a_map_of_a_stored_run_pickles_whichever_version_made_it():
    manifests = sorted(Path(__file__).parents[2].glob("tests/fixtures/**/manifest.json"))
    assert manifests
    for manifest in manifests:
        for level in wavemill.open(manifest.parent)[:1]:
            copy = pickle.loads(pickle.dumps(level))
            assert (str(copy), copy.names, copy.metrics) == (str(level), level.names, level.metrics)
            assert copy._repr_png_() == level._repr_png_()


def test_a_temporary_folder_goes_with_its_run(temporary):
    with wavemill.batch("terrain", jobs=3, top=1) as run:
        run.save("kept")
        [winner] = run.best
        assert list(temporary.iterdir()) == [run.folder]
    winner.save("winner.png")
    with pytest.raises(wavemill.InputError, match="closed"):
        _ = run.maps
    assert len(wavemill.batch("terrain", jobs=3).jobs) == 3
    with pytest.raises(wavemill.InputError, match="did you mean `min_distance`"):
        wavemill.batch("terrain", min_dist=0.1)
    assert not list(temporary.iterdir())
    wavemill.open("kept").close()
    assert len(wavemill.open("kept").maps) == 3


def test_a_run_that_falls_short_says_so_and_is_not_lost():
    with pytest.raises(wavemill.NoMapError, match="cap of 5 jobs") as caught:
        wavemill.batch("terrain", accept=6, jobs=5)
    assert len(caught.value.run.maps) == 5
    with pytest.warns(wavemill.WavemillWarning, match="none of 5 maps"):
        assert wavemill.batch("terrain", jobs=5, require="share.sand>1").maps.shape == (0, 20, 40)


def test_a_changed_table_is_refused():
    wavemill.batch("terrain", jobs=3, out="run")
    Path("run/jobs.csv").write_text("seed\n")
    with pytest.raises(wavemill.InputError, match="damaged"):
        _ = wavemill.open("run").jobs


def test_other_threads_run_during_a_batch_and_progress_can_stop_it():
    began, stop = threading.Event(), threading.Event()

    def progress(done, total):
        began.set()
        if stop.is_set():
            raise LookupError(total)

    threading.Thread(target=lambda: began.wait() and stop.set()).start()
    with pytest.raises(LookupError, match="1000000000"):
        wavemill.batch("terrain", jobs=1e9, progress=progress)


def test_compare_gives_the_commands_rows(command):
    sizes, heuristics = [6, (9, 5)], ("mrv", "scanline")
    frame = wavemill.compare("beach", "terrain", size=sizes, heuristic=heuristics, jobs=50, out="ours")
    command("compare beach terrain --size 6,9x5 --heuristic mrv,scanline --jobs 50 --out theirs")
    theirs = pd.read_csv("theirs/summary.csv")
    settled = ["source", "size", "heuristic", "recover", "jobs", "solved", "contradicted"]
    assert list(frame.columns) == list(theirs.columns) and len(frame) == 8
    pd.testing.assert_frame_equal(frame[settled], theirs[settled])
    assert frame.attrs["findings"] and Path("ours/report.html").exists()
    jobs = [pd.read_csv(f"{folder}/jobs.csv").drop(columns="seconds") for folder in ("ours", "theirs")]
    pd.testing.assert_frame_equal(*jobs)
    assert np.allclose(jobs[0].groupby("row")["steps"].mean(), frame["steps"])
    assert len(pd.read_csv("ours/differences.csv")) == frame.attrs["tests"]
    assert Path("ours/plots/contradicted.svg").read_text() == Path("theirs/plots/contradicted.svg").read_text()


def test_compare_varies_any_option_over_arrays_and_dicts():
    sample = wavemill.generate("terrain", size=12).tiles
    sources = [sample, {"source": "island"}]
    frame = wavemill.compare(sources, size=(8, 6), pattern_size=range(2, 4), vary={"symmetry": [1, 8]}, jobs=4)
    assert list(frame["size"]) == ["8x6"] * 8 and len(frame.groupby(["source", "pattern-size", "symmetry"])) == 8
    with pytest.warns(wavemill.WavemillWarning, match="1 of 2 rows could not run"):
        assert list(wavemill.compare("terrain", "dungeon", border="water", jobs=2).jobs) == [2, 0]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("through", ["command", "python"])
def test_ctrl_c_leaves_a_run_that_can_be_resumed(program, through):
    script = "import wavemill\ntry: wavemill.batch('terrain', jobs=1e9, out='run')\nexcept KeyboardInterrupt: exit(130)"
    words = [program, "batch", "terrain", "--jobs", "1000000000", "--out", "run"]
    process = subprocess.Popen(
        words if through == "command" else [sys.executable, "-c", script],
        # A test that runs in the background inherits a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while process.poll() is None and not (
            Path("run/jobs.csv").exists() and Path("run/jobs.csv").stat().st_size > 999
        ):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()
    stopped = wavemill.open("run").summary
    assert stopped["end"] == "interrupted"
    jobs = stopped["jobs"] + 5
    assert list(wavemill.batch("terrain", jobs=jobs, out="run", resume=True).jobs.seed) == list(range(jobs))
