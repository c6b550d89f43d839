"""Each test runs in an empty folder, with temporary files in a folder of their own."""

import subprocess
import sysconfig
import tempfile
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def temporary(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def program():
    """The installed `wavemill` command."""
    return Path(sysconfig.get_path("scripts"), "wavemill")


@pytest.fixture
def command(program):
    def run(words, code=0):
        done = subprocess.run([program, *words.split()], capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout

    return run


@pytest.fixture
def results():
    """The files of a run that depend on nothing but the run."""

    def read(folder):
        paths = [Path(folder, "jobs.csv"), Path(folder, "maps.bin"), *Path(folder).glob("best/**/*.*")]
        return {path.relative_to(folder): path.read_bytes() for path in paths}

    return read
