"""The PCG Benchmark's task `zelda-v0`, met by improving each map toward a score that is written in Python.

A level is 11x7 and one region, with one player, one key, one door and three enemies. Each has its own targets for the
steps from the player to the key, and from the key to the door, and must come within two steps of both.

Run it as `python zelda.py [LEVELS]`.
"""

import random
import sys
from collections import deque

import wavemill

TILES = {
    "wall": ("#", 3),
    "floor": (".", 6),
    "player": ("@", 0.1),
    "key": ("k", 0.1),
    "door": ("D", 0.1),
    "enemy": ("e", 0.3),
}
RECIPE = {
    "size": (11, 7),
    "tiles": {
        name: {"glyph": glyph, "weight": weight, "walkable": name != "wall", "neighbours": list(TILES)}
        for name, (glyph, weight) in TILES.items()
    },
    "count": {"player": 1, "key": 1, "door": 1, "enemy": 3},
    "connect": True,
}
TARGETS = range(11, 19)
TOLERANCE = 2
# More steps than any walk on the map has.
UNREACHABLE = 11 * 7

Cell = tuple[int, int]


def targets(seed: int) -> tuple[int, int]:
    """The steps that this seed's level should have to its key, and from there to its door."""
    draw = random.Random(seed)
    return draw.choice(TARGETS), draw.choice(TARGETS)


def steps(free: set[Cell], start: Cell, goal: Cell) -> int:
    """The length of the shortest walk over the free cells."""
    unseen = free - {start}
    queue = deque([(start, 0)])
    while queue:
        (x, y), distance = queue.popleft()
        if (x, y) == goal:
            return distance
        for cell in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if cell in unseen:
                unseen.remove(cell)
                queue.append((cell, distance + 1))
    return UNREACHABLE


def walks(level: wavemill.Map) -> tuple[int, int]:
    """The steps to the key, while the door bars the way, and from the key to the door."""
    names = level.names
    cells = {(x, y): names[tile] for y, row in enumerate(level.tiles.tolist()) for x, tile in enumerate(row)}
    place = {name: cell for cell, name in cells.items()}
    free = {cell for cell, name in cells.items() if name != "wall"}
    return steps(free - {place["door"]}, place["player"], place["key"]), steps(free, place["key"], place["door"])


def miss(level: wavemill.Map) -> int:
    """By how many steps the two walks miss their targets, beyond the tolerance."""
    pairs = zip(walks(level), targets(level.seed), strict=True)
    return sum(max(0, abs(walk - target) - TOLERANCE) for walk, target in pairs)


def main(levels: int) -> None:
    run = wavemill.batch(RECIPE, metrics=miss, improve="miss=0", require="miss=0", jobs=levels, quiet=True)
    for level in run:
        print(f"seed {level.seed}: targets {targets(level.seed)}, walks {walks(level)}\n{level}\n")
    print(f"{len(run)} of {levels} levels meet their targets")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
