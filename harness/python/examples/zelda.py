"""The PCG Benchmark's task `zelda-v0`, met by improving each map toward a score that is written in Python.

A level is 11x7 and one region, with one player, one key, one door and three enemies. Each has its own targets for the
steps from the player to the key, and from the key to the door, and must come within two steps of both.

Run it as `python zelda.py [LEVELS]`.
"""

import math
import random
import sys
from collections import deque

import wavemill

TILES = {
    "wall": ("#", 4),
    "floor": (".", 6),
    "player": ("@", 0.1),
    "key": ("k", 0.1),
    "door": ("D", 0.1),
    "enemy": ("e", 0.3),
}
COUNTS = {"player": 1, "key": 1, "door": 1, "enemy": 3}
RECIPE = {
    "size": (11, 7),
    "tiles": {
        name: {"glyph": glyph, "weight": weight, "neighbours": list(TILES)} for name, (glyph, weight) in TILES.items()
    },
    "count": COUNTS,
    "walkable": [name for name in TILES if name != "wall"],
    "connect": True,
}
TARGETS = range(11, 19)
TOLERANCE = 2
MAX_MISS = 24
# The seeds of one level share its targets, and are tried until one meets them.
SEEDS_PER_LEVEL = 100
# More steps than any walk on the map has.
UNREACHABLE = 11 * 7

Cell = tuple[int, int]


def targets(seed: int) -> tuple[int, int]:
    """The steps that this seed's level should have to its key, and from there to its door."""
    draw = random.Random(seed // SEEDS_PER_LEVEL)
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


def miss(level: wavemill.Map) -> float:
    """How far the two walks are from their targets, beyond the tolerance."""
    # A change is scored before the constraints have seen it, and may have lost the key.
    names, tiles = level.names, level.tiles.ravel().tolist()
    if any(tiles.count(names.index(name)) != count for name, count in COUNTS.items()):
        return math.log1p(MAX_MISS)
    pairs = zip(walks(level), targets(level.seed), strict=True)
    missed = sum(max(0, abs(walk - target) - TOLERANCE) for walk, target in pairs)
    # The search scales to a score's typical change, so one ruined map must not dwarf a step toward the target.
    return math.log1p(min(missed, MAX_MISS))


def main(levels: int) -> None:
    generator = wavemill.Generator(RECIPE, metrics=miss, improve="miss=0", quiet=True)
    for number in range(levels):
        seeds = range(number * SEEDS_PER_LEVEL, (number + 1) * SEEDS_PER_LEVEL)
        level = next((level for level in map(generator, seeds) if level.metrics["miss"] == 0), None)
        if level is None:
            sys.exit(f"no seed met the targets of level {number}")
        print(f"seed {level.seed}: targets {targets(level.seed)}, walks {walks(level)}\n{level}\n", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
