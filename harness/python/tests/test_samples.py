"""Several samples, and exceptions to their rules."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import wavemill

POND = np.pad(np.full((2, 2), 1), 4)
ROCK = np.pad(np.full((2, 2), 300), 4)


def test_a_list_of_arrays_of_one_shape_is_several_flat_samples() -> None:
    level = wavemill.generate([POND.astype(np.uint8), ROCK], size=24)
    assert level.tiles.shape == (24, 24)
    assert set(level.tiles.flat) == {0, 1, 300}
    assert np.array_equal(pickle.loads(pickle.dumps(level)).tiles, level.tiles)


def test_a_stack_is_one_sample_and_a_list_of_names_one_row() -> None:
    assert wavemill.generate(np.stack([POND, POND]), size=(6, 6, 2)).tiles.shape == (2, 6, 6)
    assert wavemill.generate([".", "/"] * 4, size=4).tiles.shape == (4,)


def test_a_list_of_paths_is_read_from_its_files(tmp_path: Path) -> None:
    paths = [tmp_path / "pond.csv", tmp_path / "rock.csv"]
    for path, sample in zip(paths, [POND, ROCK], strict=True):
        np.savetxt(path, sample, fmt="%d", delimiter=",")
    levels = [wavemill.generate(source, size=24) for source in (paths, list(map(str, paths)), tmp_path)]
    assert [level.names for level in levels] == [["0", "1", "300"]] * 3
    with pytest.raises(wavemill.InputError, match="lost.txt"):
        wavemill.generate(["lost.txt", "gone.txt"])


def test_weights_shift_the_mix() -> None:
    def rock_share(weights: list[float]) -> float:
        tiles = wavemill.generate([POND, ROCK], size=32, sample_weights=weights).tiles
        return float((tiles == 300).sum() / (tiles != 0).sum())

    assert rock_share([9, 1]) < 0.25 and rock_share([0.5, 4.5]) > 0.75


def test_exceptions_are_keywords_and_a_negative_sample_may_be_an_array() -> None:
    def doubled_tiles(**exceptions) -> set:
        tiles = wavemill.generate([POND, ROCK], size=24, **exceptions).tiles
        return set(tiles[:, 1:][tiles[:, 1:] == tiles[:, :-1]])

    assert doubled_tiles() == {0, 1, 300}
    assert doubled_tiles(forbid=["1:1:east"]) == {0, 300}
    assert doubled_tiles(negative=np.array([[300, 300]])) == {0, 1}


@pytest.mark.parametrize("edges", ["sample", "free"])
def test_an_exception_that_strands_a_tile_gives_a_warning(edges) -> None:
    options = {"size": 24, "pattern_size": 3, "edges": edges}
    with pytest.warns(wavemill.WavemillWarning, match="`1`"):
        wavemill.generate([POND, ROCK], forbid=["1:1:east"], **options)
    with pytest.warns(wavemill.WavemillWarning, match="`300`"):
        wavemill.generate([POND, ROCK], negative=np.array([[300, 300]]), **options)
