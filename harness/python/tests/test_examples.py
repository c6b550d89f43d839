"""The programs in examples/ run, and what they print is right."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).parents[1] / "examples"


def flood(cells, start, blocking):
    """Each cell's steps from the glyph `start`."""
    steps = np.where(cells == start, 0, np.inf)
    for _ in range(cells.size):
        around = np.pad(steps, 1, constant_values=np.inf)
        nearest = np.min([around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]], axis=0)
        steps = np.where(np.isin(cells, blocking), np.inf, np.minimum(steps, nearest + 1))
    return steps


def test_the_zelda_example_meets_the_task():
    printed = subprocess.check_output([sys.executable, EXAMPLES / "zelda.py", "3"], text=True)
    levels = re.findall(r"targets \((\d+), (\d+)\).*\n((?:.+\n)+)", printed)
    assert len({rows for _, _, rows in levels}) == 3
    for to_key, to_door, rows in levels:
        cells = np.array([list(row) for row in rows.split()])
        assert cells.shape == (7, 11) and [rows.count(glyph) for glyph in "@kDe"] == [1, 1, 1, 3]
        assert np.isfinite(flood(cells, "@", ["#"])[cells != "#"]).all()
        assert abs(flood(cells, "@", ["#", "D"])[cells == "k"].item() - int(to_key)) <= 2
        assert abs(flood(cells, "k", ["#"])[cells == "D"].item() - int(to_door)) <= 2
