"""A seed gives the same level, files and errors from C and C# as from the command and Python."""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import wavemill

GARDEN = Path(__file__).parents[3] / "datasets/files/garden"
CAVE = "████████\n█··██··█\n█······█\n█··██··█\n██·██·██\n█······█\n█··██··█\n████████\n"
IO, BAD_INPUT, NO_MAP, IMPOSSIBLE = 1, 2, 3, 4
GRIDS = [None, "odd-rows", "even-rows", "odd-columns", "even-columns"]
MARKED = {"size": "30x18", "connect": True, "start-goal": True, "marker": ["chest=3", "épée=1"]}
CASES = {
    "rules": ("terrain", {"size": "17x9"}, 3),
    "sockets": ("roads", {"size": "9x7"}, 1),
    "text sample": ("höhle.txt", {"size": "15x11"}, 2),
    "refined Tiled map": ("maps/garden.tmx", {"size": "16x12"}, 4),
    "3D": ("buildings", {"size": "7x6x5"}, 5),
    "hexagons": ("terrain", {"size": "9x8", "grid": "hex"}, 6),
    "pins": ("island", {"size": "20x12", "pin": ["3,4=forest", "15,2=water"]}, 7),
    "markers": ("dungeon", MARKED, 8),
    "a seed above 2^53": ("terrain", {"size": "12x12"}, 2**64 - 3),
    "world": ("terrain", {"size": "20x10", "origin": "-7,40"}, 9),
    "stages": ("town", {"size": "30x25"}, 10),
}
MADE_IN_ONE_STEP = ["world", "stages"]


@pytest.fixture(autouse=True)
def samples(in_empty_folder):
    Path("höhle.txt").write_text(CAVE, "utf-8")
    shutil.copytree(GARDEN, "maps")


@pytest.fixture(params=["c", "c#"])
def probe(request, compiled):
    """Runs probe.c or Probe.cs. Gives the level, or with a `status`, the message."""
    program = compiled({"c": "tests/probe.c", "c#": "tests/Probe.cs"}[request.param], request.param)

    def run(source, options, seed, *words, status=0):
        toml = "\n".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in options.items())
        done = program(source, toml, seed, *words)
        assert done.returncode == status, done.stderr
        return done.stderr if status else json.loads(done.stdout)

    return run


def command(source, options, seed, *words):
    flags = [f"--seed={seed}", *words]
    for key, value in options.items():
        for item in value if isinstance(value, list) else [value]:
            flags.append(f"--{key}" if item is True else f"--{key}={item}")
    start = [sys.executable, "-m", "wavemill", "generate", source]
    return subprocess.run([*start, *flags], capture_output=True, encoding="utf-8")


@cache
def printed(case):
    done = command(*CASES[case], "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def keywords(options):
    return {key.replace("-", "_"): value for key, value in options.items()}


def assert_same(level, from_python):
    assert level["tiles"] == from_python.indices.ravel().tolist()
    markers = [(marker["name"], tuple(marker["position"][: from_python.indices.ndim])) for marker in level["markers"]]
    assert markers == from_python.markers


@pytest.mark.parametrize("case", CASES)
def test_a_seed_gives_the_level_of_the_command_and_of_python(probe, case):
    source, options, seed = CASES[case]
    level, expected = probe(source, options, seed), printed(case)
    assert level["tiles"] == np.ravel(expected["tiles"]).tolist()
    assert len(set(level["tiles"])) > 1
    assert level["size"] == [*expected["size"], 1][:3]
    assert dict(level["metrics"]) == expected["metrics"]
    assert GRIDS[level["grid"]] == expected.get("stagger")
    for key in ["seed", "markers", "names", "tags", "walkable"]:
        assert level[key] == expected[key], key
    assert level["gids"] == expected.get("gids", [[]] * len(level["names"]))
    assert (level["layers"], level["tilesets"]) == (expected.get("layers", []), expected.get("tilesets", []))
    assert level["version"] == wavemill.__version__
    assert_same(level, wavemill.generate(source, seed=seed, quiet=True, **keywords(options)))


def test_the_cases_have_what_they_are_named_for():
    assert len(printed("markers")["markers"]) == 6
    assert len(printed("refined Tiled map")["layers"]) == 2
    unrefined = command("maps/garden.tmx", {"size": "16x12", "resemble": "false"}, 4, "--json")
    assert json.loads(unrefined.stdout)["tiles"] != printed("refined Tiled map")["tiles"]


@pytest.mark.parametrize("case", CASES)
def test_steps_give_the_level_of_one_call(probe, case):
    level = probe(*CASES[case], "step", 3)
    assert (level["steps"] == 1) == (case in MADE_IN_ONE_STEP)
    assert level["tiles"] == np.ravel(printed(case)["tiles"]).tolist()
    assert level["markers"] == printed(case)["markers"]


@pytest.mark.parametrize("step", [0, 5])
@pytest.mark.parametrize(
    ("case", "cell", "tile"), [("markers", (9, 4), "door"), ("text sample", (7, 5), "·"), ("3D", (3, 2, 1), "well")]
)
def test_the_pins_of_one_call_give_pythons_level(probe, case, cell, tile, step):
    source, options, seed = CASES[case]
    x, y, z = [*cell, 0][:3]
    level = probe(source, options, seed, "pin", x, y, z, tile, "step", step)
    width, height, _ = level["size"]
    assert level["names"][level["tiles"][(z * height + y) * width + x]] == tile
    assert_same(level, wavemill.Generator(source, quiet=True, **keywords(options))(seed, pin={cell: tile}))


def test_files_in_memory_give_the_level_of_those_on_disk_and_hide_the_disk(probe):
    _, options, seed = CASES["refined Tiled map"]
    # The tileset's image is not needed.
    files = [word for name in ["garden.tmx", "garden.tsx"] for word in ["file", f"res://levels/{name}", GARDEN / name]]
    level = probe("res://levels/garden.tmx", options, seed, *files)
    assert level["tiles"] == np.ravel(printed("refined Tiled map")["tiles"]).tolist()
    assert "no such file" in probe("maps/garden.tmx", options, seed, *files, status=BAD_INPUT)


@pytest.mark.parametrize("added", ["art/garden.tsx", "maps\\garden.tsx", "maps/Garden.tsx", "maps/garden.tsx.bytes"])
def test_a_file_that_was_added_under_another_path_is_pointed_out(probe, added):
    files = ["file", "maps/garden.tmx", GARDEN / "garden.tmx", "file", added, GARDEN / "garden.tsx"]
    message = probe("maps/garden.tmx", {}, 0, *files, status=BAD_INPUT)
    assert "maps/garden.tsx: no such file" in message
    assert f"added as `{added}`" in message


def test_a_file_that_is_only_on_the_disk_is_asked_for(probe):
    message = probe("maps/garden.tmx", {}, 0, "file", "maps/garden.tmx", GARDEN / "garden.tmx", status=BAD_INPUT)
    assert "maps/garden.tsx: no such file\nhelp: add it to the files in memory" in message


def test_an_engines_path_is_not_taken_for_one_on_the_disk(probe):
    assert "let your engine write" in probe("terrain", {}, 0, "save", "user://a.csv", status=BAD_INPUT)
    assert not Path("user:").exists()
    for source in ["res://maps/garden.tmx", "jar:file:///game.apk!/assets/garden.tmx"]:
        assert "pass them in memory" in probe(source, {}, 0, status=BAD_INPUT)
    for path in ["C://a.csv", "./user://a.csv"]:
        probe("terrain", {}, 0, "save", path)
        assert Path(path).is_file()


def test_a_file_in_memory_has_the_size_limit_of_one_on_disk(probe):
    Path("large.toml").write_text("#" * (9 << 20))
    message = probe("large.toml", {}, 0, "file", "large.toml", "large.toml", status=BAD_INPUT)
    assert f"error: {message}" == command("large.toml", {}, 0).stderr


def files_in(folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file() and not path.name.startswith(".")]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("case", "name", "count"),
    [
        ("refined Tiled map", "a.tmx", 3),
        ("markers", "a.TMJ", 2),
        ("markers", "a.txt", 2),
        ("rules", "a.png", 1),
        ("rules", "a.gif", 1),
        ("3D", "a.vox", 1),
    ],
)
def test_a_level_is_encoded_and_saved_as_the_commands_files(probe, case, name, count):
    command(*CASES[case], "-o", f"command/{name}")
    expected = files_in("command")
    files = probe(*CASES[case], "encode", f"user://{name}", "save", f"saved/{name}")["files"]
    assert (files[0][0], len(files)) == (f"user://{name}", count)
    assert {path.removeprefix("user://"): bytes(content) for path, content in files} == expected
    assert files_in("saved") == expected


def test_tiles_have_their_glyphs_and_colours(probe):
    level = probe(*CASES["pins"])
    sand = level["names"].index("sand")
    assert (level["glyphs"][sand], level["colours"][sand]) == ("s", [0xE6, 0xD4, 0x9A, 0xFF])


def test_warnings_are_the_commands(probe):
    job = ("terrain", {"size": "5x5", "filler": "watre"}, 0)
    [warning] = probe(*job)["warnings"]
    assert f"warning: {warning}\n" == command(*job).stderr


@pytest.mark.parametrize(
    ("source", "options", "status"),
    [
        ("islnd", {}, BAD_INPUT),
        ("fehlt-größe.tmx", {}, BAD_INPUT),
        ("broken.toml", {}, BAD_INPUT),
        ("terrain", {"pin": "1,1=watr"}, BAD_INPUT),
        ("terrain", {"metrics": "beauty"}, BAD_INPUT),
        ("terrain", {"pin": ["1,1=water", "2,1=forest"]}, IMPOSSIBLE),
        ("dungeon", {"size": "8x8", "marker": "orc=64"}, NO_MAP),
    ],
)
def test_an_error_has_the_commands_message(probe, source, options, status):
    Path("broken.toml").write_text("size = 5\nsymetry = 8\n")
    expected = command(source, options, 0, "--quiet").stderr
    assert f"error: {probe(source, options, 0, status=status)}" == expected
    assert f"error: {probe(source, options, 0, 'step', 2, status=status)}" == expected


def test_a_failure_to_write_has_its_own_status(probe):
    assert "level.png" in probe("terrain", {}, 0, "save", "höhle.txt/level.png", status=IO)
    assert "did you mean `tmx`?" in probe("terrain", {}, 0, "encode", "level.tmxx", status=BAD_INPUT)
