"""Shares, guides and levels to start from, as keywords."""

import numpy as np
import pytest

import wavemill


def named(level):
    return np.array(level.names)[level.indices]


@pytest.mark.parametrize(("share", "wanted"), [({"water": 0.7}, 0.7), ({"water": "10%"}, 0.1)])
def test_a_share_is_a_dict(share, wanted):
    level = wavemill.generate("terrain", size=16, share=share)
    assert level.metrics["share.water"] == pytest.approx(wanted, abs=0.05)


def test_a_guide_may_be_an_array_of_names():
    cells = named(wavemill.generate("terrain", size=16, guide=[["water", "forest"]]))
    assert (cells[:, :5] == "water").mean() > 0.8
    assert (cells[:, -5:] == "forest").mean() > 0.8


@pytest.mark.parametrize("heights", [["grass", "sand", "water"], "grass,sand,water"])
def test_a_guide_may_have_more_heights_than_tiles_can_be_named(heights):
    slope = np.linspace(-1, 1, 300 * 300).reshape(300, 300)
    cells = named(wavemill.generate("terrain", size=16, guide=slope, heights=heights))
    assert (cells[:4] == "grass").mean() > 0.8
    assert (cells[-4:] == "water").mean() > 0.8


def test_a_level_to_start_from_is_a_map_an_array_or_a_file():
    first = wavemill.generate("terrain", size=(20, 10), seed=1)
    first.save("first.csv")
    second = wavemill.generate("terrain", from_=first, redo="12..,..", seed=2).tiles
    assert np.array_equal(second[:, :12], first.tiles[:, :12])
    assert not np.array_equal(second, first.tiles)
    for level in named(first), "first.csv":
        assert np.array_equal(wavemill.generate("terrain", from_=level, redo="12..,..", seed=2).tiles, second)


def test_a_map_to_start_from_keeps_its_edits_and_its_samples_values():
    sample = np.pad(np.full((3, 3), 7), 4, constant_values=30)
    first = wavemill.generate(sample, size=12)
    first.tiles[5, 5] = 37 - first.tiles[5, 5]
    assert np.array_equal(wavemill.generate(sample, from_=first, change=0, seed=5).tiles, first.tiles)


def test_an_array_of_booleans_says_exactly_which_cells_to_redo():
    lake = np.full((6, 9), "water")
    chosen = np.zeros(lake.shape, bool)
    chosen[1, :2] = chosen[1, 4] = chosen[4:, 6:] = True
    recipe = {"tiles": {"water": {"weight": 1e-9}, "ice": {}}}
    for tile in recipe["tiles"].values():
        tile["neighbours"] = ["water", "ice"]
    assert np.array_equal(named(wavemill.generate(recipe, from_=lake, redo=chosen)) == "ice", chosen)


@pytest.mark.parametrize("redo", [np.array([[1, 2], [3, 4]]), np.zeros((4, 4), bool)])
def test_an_array_that_marks_no_cells_to_redo_is_refused(redo):
    with pytest.raises(wavemill.InputError, match="--redo: the array marks no cells"):
        wavemill.generate("terrain", from_=np.full((4, 4), "water"), redo=redo)


def test_a_stored_batch_varies_a_map_by_the_share_to_change():
    first = wavemill.generate("terrain", size=16)
    wavemill.batch("terrain", from_=first, change=0.25, jobs=6, out="run")
    changed = (wavemill.open("run").maps != first.tiles).mean(axis=(1, 2))
    assert len(changed) == 6
    assert 0 < changed.max() <= 0.25


def test_a_map_may_be_paint():
    first = wavemill.generate("terrain", size=8, seed=1)
    assert np.array_equal(wavemill.generate("terrain", paint=first, seed=2).tiles, first.tiles)
