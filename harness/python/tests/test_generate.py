"""One map: keywords, arrays, dicts and errors."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import wavemill

RINGS = np.pad(np.pad(np.full((2, 3), 2), 1, constant_values=0), 2, constant_values=1)


@pytest.mark.parametrize(
    ("source", "options", "flags"),
    [
        ("island", {"seed": 3, "size": (40, 20)}, "--seed 3 --size 40x20"),
        (
            "island",
            {"seed": np.int64(2), "size": np.array([9, 7]), "pattern_size": 2.0},
            "--seed 2 --size 9x7 --pattern-size 2",
        ),
        (
            "terrain",
            {"seed": 2**64 - 1, "periodic": "x", "heuristic": "MRV"},
            f"--seed {2**64 - 1} --periodic=x --heuristic mrv",
        ),
        ("terrain", {"pin": {(3, 4): "water", (9, 9): ["sand", "grass"]}}, "--pin 3,4=water --pin 9,9=sand|grass"),
        ("terrain", {"count": {"water": (100, None)}, "max_run": {"sand": 3}}, "--count water=100.. --max-run sand=3"),
        (
            "terrain",
            {"border": "water", "metrics": "loops,regions", "budget": None},
            "--border water --metrics loops,regions",
        ),
        ("terrain", {"origin": (-5, 9), "threads": 1}, "--origin -5,9"),
        ("dungeon", {"size": 16, "connect": True, "marker": {"key": 2}}, "--size 16 --connect --marker key=2"),
        ("terrain", {"seed": "4", "budget": "99999", "path": [(1, 1), (9, 5)]}, "--seed 4 --path 1,1:9,5"),
        ("buildings", {"size": (6, 5, 4)}, "--size 6x5x4"),
    ],
)
def test_keywords_give_the_map_that_flags_give(command, source, options, flags):
    level, told = wavemill.generate(source, **options), json.loads(command(f"generate {source} {flags} --json"))
    assert (level.tiles.tolist(), level.names, level.metrics) == (told["tiles"], told["names"], told["metrics"])
    assert level.markers == [(marker["name"], tuple(marker["position"][:2])) for marker in told["markers"]]


@pytest.mark.parametrize("extension", ["png", "csv", "json", "gif"])
def test_a_map_is_saved_as_the_command_saves_it(command, extension):
    wavemill.generate("terrain", size=6).save(Path(f"ours.{extension}"))
    command(f"generate terrain --size 6 -o theirs.{extension}")
    assert Path(f"ours.{extension}").read_bytes() == Path(f"theirs.{extension}").read_bytes()


@pytest.mark.parametrize("size", [(4, 2), (600, 300)])
def test_a_notebook_gets_a_picture_of_a_size_to_look_at(size):
    width, height = struct.unpack(">II", wavemill.generate("terrain", size=size)._repr_png_()[16:24])
    assert 240 < width <= 1280 and width == 2 * height


@pytest.mark.parametrize(
    "values",
    [
        np.array([0, 1, 2]),
        np.array([70, -3, 5], np.int8),
        np.array([0.1, 2, 1e30], np.float32),
        np.array([True, False, True]),
        np.array(["sea", 'a "b", c', "=1+1"]),
        np.array(list("# é")),
        np.array([[9, 8, 7], [0, 0, 0], [255, 0, 0]], np.uint8),
        np.array([[9, 8, 7, 255], [0, 0, 0, 0], [255, 0, 0, 128]], np.uint8),
    ],
)
def test_an_array_sample_gives_maps_in_its_own_values(values):
    def windows(array):
        return {each.tobytes() for row in sliding_window_view(array, (2, 2), axis=(0, 1)) for each in row}

    sample = values[np.pad(RINGS, 1)]
    options = {"size": (14, 11), "pattern_size": 2, "symmetry": 1, "periodic_input": False, "quiet": True}
    level = wavemill.generate(sample, **options)
    assert level.tiles.dtype == sample.dtype and level.tiles.shape[:2] == (11, 14)
    assert windows(level.tiles) <= windows(sample)
    wavemill.batch(sample, jobs=2, out="run", **options)
    assert np.array_equal(wavemill.open("run").maps[0], level.tiles)


def test_a_sample_of_small_numbers_indexes_the_names_and_its_numbers_name_tiles():
    level = wavemill.generate(RINGS.tolist(), pattern_size=2, size=12, border=1, pin={(5, 6): 2}, walkable=[0, 2])
    assert level.names == ["0", "1", "2"] and np.array_equal(level.indices, level.tiles)
    assert level.tiles[6, 5] == 2 and (np.asarray(level)[0] == 1).all() and "regions" in level.metrics


def test_samples_of_one_and_three_axes_give_maps_of_as_many():
    line = wavemill.generate([5, 6, 7, 5, 6, 7, 5, 6], size=9, quiet=True).tiles
    assert line.shape == (9,) and set(np.diff(line)) == {1, -2}
    layers = wavemill.generate(np.arange(3)[:, None, None] + np.zeros((3, 5, 5), int), size=(7, 6, 3), quiet=True)
    assert layers.tiles.shape == (3, 6, 7) and all((layers.tiles[z] == z).all() for z in range(3))


def test_arrays_paint_and_mask_a_map():
    paint, mask = np.ma.masked_all((8, 9), int), np.ones((8, 9), bool)
    paint[4, 5], mask[0, :2] = 2, False
    tiles = wavemill.generate(RINGS, pattern_size=2, paint=paint, mask=mask).tiles
    assert tiles[4, 5] == 2 and np.array_equal(tiles == "void", ~mask)


@pytest.mark.parametrize("cells", [[-1, 0, 4], [0, 1, 2], [False, True, True], [np.nan, 0.5, 1.0], [".", "#", "#"]])
def test_a_mask_array_is_read_as_a_file_is(cells):
    mask = np.tile(cells, (3, 1))
    Path("mask.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in mask.tolist()))
    level = wavemill.generate("terrain", mask=mask)
    assert (level.tiles == level.names.index("void")).tolist() == [[True, False, False]] * 3
    assert np.array_equal(level.tiles, wavemill.generate("terrain", mask="mask.csv").tiles)


def test_a_masked_cell_is_outside_even_where_0_is_inside():
    level = wavemill.generate("terrain", mask=np.ma.masked_equal([[-1, 0, 7, 3]], 7))
    assert (level.tiles == level.names.index("void")).tolist() == [[True, False, True, False]]


@pytest.mark.parametrize("cleared", [{"border": []}, {"border": ()}, {"border": {}}])
def test_an_empty_list_clears_the_recipes(cleared):
    Path("walled.toml").write_text('source = "terrain"\nborder = "water"')
    plain = wavemill.generate("terrain").tiles
    assert not np.array_equal(wavemill.generate("walled.toml").tiles, plain)
    assert np.array_equal(wavemill.generate("walled.toml", **cleared).tiles, plain)
    assert np.array_equal(wavemill.generate({"source": "walled.toml", **cleared}).tiles, plain)
    assert np.array_equal(wavemill.batch("walled.toml", jobs=1, **cleared).maps[0], plain)
    rows = [wavemill.compare(source, jobs=5, **cleared) for source in ("walled.toml", "terrain")]
    assert rows[0].steps[0] == rows[1].steps[0] != wavemill.compare("walled.toml", jobs=5).steps[0]
    varied = wavemill.compare("walled.toml", vary={"border": [cleared["border"], "water"]}, jobs=5)
    assert varied.steps[0] == rows[1].steps[0] != varied.steps[1]


def test_a_dict_may_name_its_tiles_by_numbers():
    level = wavemill.generate({"tiles": {4: {"neighbours": [9], "weight": 2}, 9: {"neighbours": [4]}}}, size=(4, 1))
    assert str(level) in ["4949", "9494"]


def test_a_dict_is_the_recipe_that_a_file_would_be():
    Path("recipe.toml").write_text('size = "9x5"\n[tiles.a]\nneighbours = ["a", "b"]\n[tiles.b]\nneighbours = ["a"]')
    recipe = {"size": (9, 5), "tiles": {"a": {"neighbours": ("a", "b")}, "b": {"neighbours": "a"}}}
    maps = [wavemill.generate(source) for source in [recipe, Path("recipe.toml"), {"source": "recipe.toml"}]]
    assert len({str(level) for level in maps}) == 1 and set(str(maps[0])) == set("ab\n")


@pytest.mark.parametrize(
    ("options", "flags", "exception"),
    [
        ({"border": "watr"}, "--border watr", wavemill.InputError),
        ({"pin": ["0,0=water", "1,0=forest"]}, "--pin 0,0=water --pin 1,0=forest", wavemill.ImpossibleError),
    ],
)
def test_an_exception_has_the_commands_message_and_exit_code(command, options, flags, exception):
    with pytest.raises(exception) as caught:
        wavemill.generate("terrain", **options)
    assert f"error: {caught.value}\n" == command(f"generate terrain {flags}", exception.exit_code)


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("iland", {}, "did you mean `island`"),
        ("island", {"patern_size": 2}, "unknown keyword `patern_size`\nhelp: did you mean `pattern_size`"),
        ("island", {"heuristic": "scanlin"}, "--heuristic: .*\nhelp: did you mean `scanline`"),
        ("island", {"size": (0, 3)}, "--size: `0x3` is not a size"),
        ("island", {"seed": -1}, "--seed"),
        ("island", {"budget": 2**63}, "--budget: .* at most"),
        ("island", {"symmetry": float("nan")}, "--symmetry"),
        ("island", {"symmetry": object()}, "cannot be an option's value"),
        ({"tile": {}}, {}, "did you mean `tiles`"),
        ({"tiles": {"sea": {"neighbours": ["see"]}}}, {}, "did you mean `sea`"),
        ([[1, 2], [1]], {}, "same number of cells"),
        (np.zeros((0, 4)), {}, "is no map"),
        ([["a ", "b"]], {}, "cannot name a tile"),
    ],
)
def test_bad_input_is_a_value_error_that_says_what_to_mend(source, options, words):
    with pytest.raises(ValueError, match=words):
        wavemill.generate(source, **options)


def test_no_map_and_an_unwritable_file_have_exceptions_of_their_own():
    with pytest.raises(wavemill.NoMapError):
        wavemill.generate("beach", size=300, recover="none")
    Path("file").touch()
    with pytest.raises(OSError, match="cannot be written"):
        wavemill.generate("terrain").save("file/map.png")


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(wavemill.WavemillWarning) as caught:
        wavemill.generate(np.random.default_rng(0).integers(2, size=(9, 9)), model="adjacent")
    assert caught[0].filename == __file__
