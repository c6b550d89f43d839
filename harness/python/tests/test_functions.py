"""Python functions as metrics."""

import functools
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wavemill
from wavemill import _versions

SMALL = {"size": 6, "jobs": 60}


def edges(level) -> int:
    """Changes of tile along the rows."""
    return np.count_nonzero(np.diff(level.tiles))


def has_green_corner(level):
    return level.names[level.tiles[0, 0]] == "grass"


def test_functions_filter_rank_and_are_in_the_report():
    run = wavemill.batch("terrain", require=has_green_corner, rank=edges, top=3, plot=[edges, "regions"], **SMALL)
    levels = [wavemill.generate("terrain", size=6, seed=seed) for seed in range(60)]
    green = [level for level in levels if has_green_corner(level)]
    assert list(run.jobs.edges) == list(map(edges, levels)) and run.jobs.edges.dtype == int
    assert 3 < len(green) < 60 and list(run.seeds) == [level.seed for level in green]
    assert [level.metrics["edges"] for level in run.best] == sorted(map(edges, green), reverse=True)[:3]
    assert "Changes of tile along the rows." in (run.folder / "report.html").read_text("utf-8")


def test_a_function_in_metrics_is_known_by_its_name_and_keeps_the_default_set(command):
    metrics = {"twice": lambda level: 2 * level.metrics["regions"], "busy": edges}
    run = wavemill.batch("terrain", metrics=metrics, require="busy>9", rank="busy:lowest", out="run", top=1, **SMALL)
    assert list(run.jobs.twice) == list(2 * run.jobs.regions)
    assert edges(run.best[0]) == run.jobs.busy[run.jobs.busy > 9].min()
    command("export run --rank busy --top 1 --out levels --format csv")
    assert [path.name for path in Path("levels").glob("*.csv")] == [f"{run.jobs.busy.idxmax()}.csv"]


def test_generate_and_a_generator_measure_by_functions():
    level = wavemill.generate("terrain", size=6, metrics=[edges, "loops", lambda _: 1, lambda _: 2])
    assert level.metrics == {"loops": level.metrics["loops"], "edges": edges(level), "score": 1, "score_2": 2}
    generator = pickle.loads(pickle.dumps(wavemill.Generator("terrain", size=6, metrics=edges)))
    assert generator(0).metrics["edges"] == edges(level)
    [(seeds, _)] = generator.stream(60, jobs=60, require=["edges>9", has_green_corner])
    expected = [level.seed for level in map(generator, range(60)) if edges(level) > 9 and has_green_corner(level)]
    assert expected and list(seeds) == expected


def test_a_function_is_a_goal_wherever_a_map_is_made():
    options = {"size": 6, "improve": edges, "improve_steps": 200}
    run = wavemill.batch("terrain", jobs=3, out="run", **options)
    assert run.jobs.edges.min() > wavemill.batch("terrain", metrics=edges, **SMALL).jobs.edges.max()
    generator = pickle.loads(pickle.dumps(wavemill.Generator("terrain", **options)))
    [(_, maps)] = generator.stream(3, jobs=3, require="edges>0")
    assert np.array_equal(maps, run.maps) and np.array_equal(generator(2), run[2])
    level = wavemill.generate("terrain", seed=1, **options)
    for copy in pickle.loads(pickle.dumps([level, wavemill.open("run")[1]])):
        assert str(copy) == str(level) and copy.metrics["edges"] == edges(level)


def test_a_goal_may_be_a_value_a_range_or_arithmetic():
    def run(improve):
        return wavemill.batch("terrain", size=6, jobs=6, metrics=edges, improve=improve, improve_steps=200)

    assert set(run({edges: 20}).jobs.edges) == {20}
    drawn = set(run({edges: (18, 24)}).jobs.edges)
    assert len(drawn) > 1 and drawn <= set(range(18, 25))
    assert set(run("2*edges=40").jobs.edges) == {20}


def test_winners_are_spread_over_functions():
    run = wavemill.batch("terrain", spread=[edges], top=3, **SMALL)
    low, middle, high = map(edges, run.best)
    assert low < middle < high


def test_an_improved_run_resumes_with_its_function_and_no_other(results):
    options = {"size": 5, "improve": "busy", "improve_steps": 50, "resume": True}
    wavemill.batch("terrain", metrics={"busy": edges}, jobs=3, out="run", **options)
    with pytest.raises(wavemill.InputError, match="holds a different run"):
        wavemill.batch("terrain", metrics={"busy": lambda level: -edges(level)}, jobs=5, out="run", **options)
    for folder in "run", "whole":
        wavemill.batch("terrain", metrics={"busy": edges}, jobs=5, out=folder, **options)
    assert results("run") == results("whole")


class Unlucky(Exception):
    pass


def edges_but_for(level, seed):
    if level.seed == seed:
        raise Unlucky(seed)
    return edges(level)


@pytest.mark.parametrize(
    "call",
    [
        lambda metric: wavemill.generate("terrain", seed=5, metrics=metric),
        lambda metric: list(map(wavemill.Generator("terrain", size=4, metrics=metric), range(9))),
        lambda metric: next(wavemill.Generator("terrain").stream(9, require=lambda level: metric(level) > 0)),
        lambda metric: wavemill.batch("terrain", rank=metric),
        lambda metric: wavemill.generate("terrain", size=4, seed=5, improve=metric),
        lambda metric: wavemill.batch("terrain", size=4, improve=metric, improve_steps=9),
    ],
)
def test_an_exception_reaches_the_caller_as_it_was_raised(call, capfd):
    with pytest.raises(Unlucky) as caught:
        call(functools.partial(edges_but_for, seed=5))
    assert caught.traceback[-1].name == "edges_but_for" and capfd.readouterr().err == ""


def test_a_run_that_a_function_stopped_resumes_once_the_function_is_mended(results):
    def run(metric, **options):
        return wavemill.batch("terrain", metrics={"busy": metric}, rank="busy", **SMALL, **options)

    with pytest.raises(Unlucky):
        run(functools.partial(edges_but_for, seed=40), out="run")
    stopped = wavemill.open("run")
    assert stopped.summary["end"] == "interrupted" and 0 < len(stopped.jobs) <= 40
    mended = functools.partial(edges_but_for, seed=None)
    run(mended, out="run", resume=True)
    run(mended, out="whole")
    assert results("run") == results("whole")


@pytest.mark.parametrize("more", [{}, {"resume": True, "jobs": 90}])
def test_a_run_is_refused_with_another_function_or_with_none(command, results, more):
    Path("bonus.txt").write_text("0")

    def score(level):
        return edges(level) + int(Path("bonus.txt").read_text()) * (level.seed == 33)

    options = {**SMALL, "out": "run"}
    wavemill.batch("terrain", rank=score, **options)
    before = results("run")
    Path("bonus.txt").write_text("1")
    with pytest.raises(wavemill.InputError, match="`score` was .* for seed 33"):
        wavemill.batch("terrain", rank=score, **options | more)
    with pytest.raises(wavemill.InputError, match="differs in metrics"):
        wavemill.batch("terrain", **options | more)
    assert "`score` is a function of the program" in command("batch run --resume --jobs 90", 2)
    assert results("run") == before


def test_a_changed_function_warns_where_not_every_job_is_checked():
    options = {"size": 3, "out": "run", "resume": True}
    wavemill.batch("terrain", rank=functools.partial(edges_but_for, seed=-1), jobs=300, **options)
    wavemill.batch("terrain", rank=functools.partial(edges_but_for, seed=-1), jobs=400, **options)
    with pytest.warns(wavemill.WavemillWarning, match="`edges_but_for` has changed .* 100 of 400 maps"):
        wavemill.batch("terrain", rank=functools.partial(edges_but_for, seed=-2), jobs=500, **options)


def test_shards_of_different_functions_merge_only_once_they_are_checked(command):
    def shard(seed, unlucky):
        rank = functools.partial(edges_but_for, seed=unlucky)
        wavemill.batch("terrain", size=5, seed=seed, jobs=20, rank=rank, out=f"from{seed}", resume=True)

    shard(0, -1)
    shard(20, -2)
    assert "different versions of `edges_but_for`" in command("merge from0 from20 --out whole", 2)
    shard(20, -1)
    command("merge from0 from20 --out whole")
    assert list(wavemill.open("whole").jobs.edges_but_for) == list(map(edges, wavemill.open("whole")))


def test_a_functions_version_follows_what_it_uses_and_not_its_process():
    def version(limit, helper, hash_seed):
        code = f"LIMITS = {{'a': {limit}}}\ndef helper(x): return x {helper} 1\n"
        code += "def score(level): return [helper(LIMITS[key]) for key in LIMITS if key in {'a', 'b', 'c'}]\n"
        code += "from wavemill import _versions\nprint(_versions.of(score))"
        return subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": hash_seed})

    first = version(1, "+", "1")
    assert version(1, "+", "2") == first and first not in [version(2, "+", "1"), version(1, "-", "1")]
    closures = list(map(lambda limit: lambda level: limit, [1, 2]))
    assert _versions.of(closures[0]) != _versions.of(closures[1])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rank": lambda _: None}, "`score` returned None for seed"),
        ({"rank": lambda _: float("nan")}, "`score` returned nan"),
        ({"rank": lambda _: "3"}, "`score` returned '3'"),
        ({"rank": lambda level: level.tiles}, "return a finite number"),
        ({"require": lambda _: 0.5}, "return a bool"),
        ({"metrics": {"regions": edges}}, "`regions` is the name of one of wavemill's own"),
        ({"metrics": {"seed": edges}}, "`seed` is the name"),
        ({"metrics": {"a>b": edges}}, "cannot name a function"),
        ({"metrics": {"busy": 3}}, "`busy` is no function"),
        ({"metrics": edges, "rank": "edge"}, "did you mean `edges`"),
    ],
)
def test_a_bad_function_says_what_to_mend(options, words):
    with pytest.raises(wavemill.InputError, match=words):
        wavemill.batch("terrain", **SMALL, **options)
