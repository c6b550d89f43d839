"""The checks that are written in C and C#, and the examples."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

CRATE = Path(__file__).parents[1]


def names(pattern, path):
    found = re.findall(pattern, (CRATE / path).read_text("utf-8"))
    assert found
    return found


@pytest.mark.parametrize("check", names(r"static void (\w+)\(void\)", "tests/checks.c"))
def test_c(compiled, check):
    done = compiled("tests/checks.c", "c")(check)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("check", names(r"public static void (\w+)\(\)", "tests/Checks.cs"))
def test_csharp(compiled, check):
    done = compiled("tests/Checks.cs", "c#")(check)
    assert (done.returncode, done.stderr) == (0, "")


def test_cpp_links_every_function(compiled):
    done = compiled("tests/checks.c", "c++")("null_arguments_are_refused_by_name")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_examples_print_the_same_dungeon(compiled):
    printed = compiled("examples/level.c", "c")().stdout
    assert compiled("examples/Example.cs", "c#")().stdout == printed
    *rows, start, goal = printed.splitlines()
    assert [len(row) for row in rows] == [40] * 16
    assert rows[8][20] == "."
    assert start.startswith("start at ") and goal.startswith("goal at ")


@pytest.mark.parametrize(("language", "fence", "name"), [("c", "c", "page.c"), ("c#", "csharp", "Page.cs")])
def test_the_manuals_example_runs(compiled, language, fence, name):
    [block] = names(rf"(?s)```{fence}\n(.*?)```", "../../docs/c.md")
    Path(name).write_text(block, "utf-8")
    done = compiled(Path(name).resolve(), language)()
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout


def test_the_static_library_links(compiled, library):
    sources = [CRATE / "examples/level.c", library / "libwavemill.a"]
    subprocess.run(["cc", *sources, f"-I{CRATE / 'include'}", "-lm", "-o", "level"], check=True)
    assert subprocess.check_output(["./level"], text=True) == compiled("examples/level.c", "c")().stdout


def test_a_game_that_was_linked_by_path_finds_the_library_beside_it(compiled, library):
    for folder in ["build", "shipped"]:
        Path(folder).mkdir()
    shutil.copy(library / "libwavemill.so", "build")
    sources = [CRATE / "examples/level.c", "build/libwavemill.so"]
    subprocess.run(["cc", *sources, f"-I{CRATE / 'include'}", "-Wl,-rpath,$ORIGIN", "-o", "shipped/game"], check=True)
    shutil.move("build/libwavemill.so", "shipped")
    assert subprocess.check_output(["shipped/game"], text=True) == compiled("examples/level.c", "c")().stdout
