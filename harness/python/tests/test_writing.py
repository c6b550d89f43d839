"""Nothing that a caller gives is dropped, joined wrongly or replaced unasked."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import wavemill

CHEQUERS = np.indices((4, 4)).sum(axis=0) % 2


def saved(level):
    level.save("level.json")
    return json.loads(Path("level.json").read_text())


def test_edits_to_the_tiles_are_saved():
    level = wavemill.generate("terrain", size=(5, 3))
    assert saved(level)["metrics"] and level.tiles.any()
    level.tiles[:] = 0
    level.tiles[1, 4] = 2
    assert saved(level)["tiles"] == [[0] * 5, [0, 0, 0, 0, 2], [0] * 5]
    assert not saved(level)["metrics"]
    level.tiles[0, 0] = 99
    with pytest.raises(wavemill.InputError, match="99, which is no tile"):
        level.save("level.json")


@pytest.mark.parametrize(
    ("values", "name"),
    [
        (np.array([30, 7]), "7"),
        (np.array([np.nan, 0.5]), "0.5"),
        (np.array(["sea", "land"]), "land"),
        (np.array([[9, 8, 7], [255, 0, 0]], np.uint8), "#ff0000"),
    ],
)
def test_edits_in_a_samples_own_values_are_saved(values, name):
    level = wavemill.generate(values[CHEQUERS], size=4, pattern_size=2, quiet=True)
    level.tiles[0] = values[1]
    document = saved(level)
    assert [document["names"][tile] for tile in document["tiles"][0]] == [name] * 4
    assert len(set(document["tiles"][1])) == 2


def test_edits_to_the_indices_are_saved_unless_the_tiles_disagree():
    level = wavemill.generate("terrain", size=3, border="water")
    level.indices[0, 0] = level.names.index("grass")
    assert saved(level)["tiles"][0][0] == level.names.index("grass")
    level.tiles[0, 0] = level.names.index("sand")
    with pytest.raises(wavemill.InputError, match="edited differently"):
        level.save("level.json")


def test_a_map_is_not_saved_over_its_sample():
    Path("sample.txt").write_text("ab\nba\n")
    with pytest.raises(wavemill.InputError, match="is an input"):
        wavemill.generate("sample.txt", model="adjacent", quiet=True).save("sample.txt", overwrite=True)
    assert Path("sample.txt").read_text() == "ab\nba\n"


def test_markers_are_saved_beside_text():
    level = wavemill.generate("dungeon", size=12, connect=True, start_goal=True)
    beside = Path("level.txt.markers.json")
    beside.write_text("mine")
    with pytest.raises(wavemill.InputError, match="overwrite"):
        level.save("level.txt")
    level.save("level.txt", overwrite=True)
    markers = json.loads(beside.read_text())["markers"]
    assert [(marker["name"], tuple(marker["position"][:2])) for marker in markers] == level.markers


def test_a_study_replaces_another_only_when_asked():
    wavemill.compare("beach", size=6, jobs=3, out="study")
    with pytest.raises(wavemill.InputError, match="holds the results of"):
        wavemill.compare("terrain", size=6, jobs=3, out="study")
    wavemill.compare("terrain", size=6, jobs=3, out="study", overwrite=True)
    assert "terrain" in Path("study/summary.csv").read_text()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rank": ["regions", "share.water"]}, "--rank: this takes one value"),
        ({"require": [["connected", "regions"]]}, "--require: this takes one value"),
        ({"marker": ("key", 2)}, "--marker: a number alone"),
        ({"out": os.fsdecode(b"caf\xe9")}, "not UTF-8"),
        ({"mask": Path(os.fsdecode(b"caf\xe9.txt"))}, "not UTF-8"),
    ],
)
def test_a_keyword_that_would_be_misread_is_refused(options, words):
    with pytest.raises(wavemill.InputError, match=words):
        wavemill.batch("terrain", size=4, jobs=2, **options)


def test_a_list_of_routes_is_several_paths(command):
    level = wavemill.generate("terrain", path=[[(0, 0), (9, 0)], [(0, 9), (9, 9)]])
    told = json.loads(command("generate terrain --path 0,0:9,0 --path 0,9:9,9 --json"))
    assert level.tiles.tolist() == told["tiles"]


def test_an_array_is_never_taken_for_a_table_with_a_header_and_row_numbers():
    sample = np.zeros((12, 12), int)
    sample[0], sample[:, 0] = np.arange(12), np.arange(12)
    level = wavemill.generate(sample, model="adjacent", size=3, quiet=True)
    assert level.names == [str(number) for number in range(12)]


def test_names_that_look_like_numbers_keep_their_spelling():
    level = wavemill.generate(np.array(["1.0", "2.0"])[CHEQUERS], size=4, pattern_size=2, quiet=True)
    assert set(level.tiles.flat) == {"1.0", "2.0"}


def test_a_masked_cell_of_a_mask_lies_outside():
    mask = np.ma.masked_array(np.ones((3, 4), bool), np.eye(3, 4, dtype=bool))
    level = wavemill.generate("terrain", mask=mask)
    assert np.array_equal(level.tiles == level.names.index("void"), mask.mask)


def test_a_run_from_arrays_resumes_from_its_folder_alone(command, results):
    options = {"mask": np.tri(6), "pattern_size": 2, "quiet": True}
    wavemill.batch(CHEQUERS, jobs=3, out="short", **options)
    command("batch short --resume --jobs 8")
    wavemill.batch(CHEQUERS, jobs=8, out="whole", **options)
    assert results("short") == results("whole")


def test_a_sample_is_not_saved_over_from_another_working_folder(monkeypatch):
    sample = Path("maps/room.txt").absolute()
    sample.parent.mkdir()
    sample.write_text("####\n#..#\n#..#\n####\n")
    level = wavemill.generate("maps/room.txt", size=9, quiet=True)
    monkeypatch.chdir("maps")
    with pytest.raises(wavemill.InputError, match="is an input"):
        level.save("room.txt")
    assert sample.read_text().count("\n") == 4
