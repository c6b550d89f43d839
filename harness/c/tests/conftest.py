"""Compiles C and C# programs against the dev-profile library. Each test runs in an empty folder.

They need `cargo build -p wavemill-c`, a C and a C++ compiler, Mono's `mcs`, and the Python package.
"""

import os
import subprocess
from pathlib import Path

import pytest

CRATE = Path(__file__).parents[1]
LIBRARY = Path(os.environ.get("CARGO_TARGET_DIR", CRATE.parents[1] / "target")).resolve() / "debug"
COMPILERS = {"c": ["cc", "-std=c99"], "c++": ["c++", "-std=c++11", "-x", "c++"]}
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def library():
    """The folder that holds the library."""
    return LIBRARY


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Compiles a file once, and gives a function that runs it."""
    programs = {}
    environment = {**os.environ, "LD_LIBRARY_PATH": str(LIBRARY), "LC_ALL": "C.UTF-8"}

    def build(source, language):
        program = tmp_path_factory.mktemp("program") / "program.exe"
        if language == "c#":
            wrapper = CRATE / "csharp/Wavemill.cs"
            subprocess.run(["mcs", "-warnaserror", "-langversion:7", f"-out:{program}", wrapper, source], check=True)
            return ["mono", program]
        flags = [f"-I{CRATE / 'include'}", f"-L{LIBRARY}", "-lwavemill", "-pthread"]
        subprocess.run([*COMPILERS[language], *STRICT, source, *flags, "-o", program], check=True)
        return [program]

    def runner(name, language):
        if (name, language) not in programs:
            programs[name, language] = build(CRATE / name, language)
        start = programs[name, language]
        return lambda *words: subprocess.run(
            [*start, *map(str, words)], capture_output=True, encoding="utf-8", env=environment, timeout=60
        )

    return runner
