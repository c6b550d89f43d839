"""A Generator: calls, pins for one call, streams and pickles."""

import itertools
import multiprocessing
import pickle
import signal
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import wavemill

SOURCES = [
    ("terrain", {"size": 9}),
    ("dungeon", {"size": 16, "connect": True, "marker": {"key": 2}}),
    ("terrain", {"size": 9, "origin": (-5, 9)}),
    ("town", {}),
    (np.pad(np.full((3, 4), -7, np.int8), 3), {"size": 12, "pattern_size": 2}),
]


@pytest.mark.parametrize(("source", "options"), SOURCES)
def test_a_call_a_stream_and_generate_give_a_seed_the_same_map(source, options):
    generator = wavemill.Generator(source, **options)
    [(seeds, maps)] = generator.stream(5, seed=3, jobs=3)
    assert list(seeds) == [3, 4, 5] and maps.shape == (3, *generator.shape)
    for seed, tiles in zip(seeds, maps, strict=True):
        level, expected = generator(seed), wavemill.generate(source, seed=seed, **options)
        assert np.array_equal(level.tiles, expected.tiles) and np.array_equal(tiles, expected.tiles)
        assert (level.markers, level.metrics, tiles.dtype) == (expected.markers, expected.metrics, expected.tiles.dtype)


def test_pins_hold_for_one_call_beside_the_generators_own():
    generator = wavemill.Generator("terrain", size=12, border="water")
    names, plain = np.array(generator.names), generator(1).tiles
    either = set()
    for seed in range(30):
        cells = names[generator(seed, pin={(5, 6): "forest", "2..9,2": ["water", "sand"]}).tiles]
        assert cells[6, 5] == "forest" and set(cells[0]) == {"water"}
        either |= set(cells[2, 2:10])
    assert either == {"water", "sand"}
    assert np.array_equal(generator(1).tiles, plain)
    assert np.array_equal(generator(1, pin="5,6=forest"), generator(1, pin=[" 5,6=forest"]))


def test_paint_keeps_part_of_a_map_from_an_array_or_a_file():
    generator = wavemill.Generator("terrain", size=(12, 8))
    first = generator(0)
    paint = np.array(generator.names)[first.tiles]
    paint[:, 6:] = "?"
    Path("paint.csv").write_text("\n".join(map(",".join, paint)))
    second = generator(1, paint=paint).tiles
    assert np.array_equal(second[:, :6], first.tiles[:, :6]) and not np.array_equal(second, first.tiles)
    assert np.array_equal(generator(1, paint="paint.csv").tiles, second)
    corner = generator(1, paint=[["F"]], legend={"F": "forest"})
    assert corner.tiles.shape == (8, 12) and corner.names[corner.tiles[0, 0]] == "forest"


def test_paint_outside_the_mask_is_left_out():
    level = wavemill.Generator("terrain", mask=[[0, 1, 1]])(paint=[["sand", "sand", "?"]])
    assert [level.names[tile] for tile in level.tiles[0, :2]] == ["void", "sand"]


def test_a_pin_may_ask_for_any_of_several_tiles_of_weight_0():
    tiles = {name: {"weight": int(name == "floor"), "neighbours": ["floor"]} for name in ["floor", "key", "gem"]}
    tiles["floor"]["neighbours"] = list(tiles)
    level = wavemill.Generator({"tiles": tiles}, size=3, quiet=True)(pin="1,1=key|gem")
    assert np.argwhere(level.tiles != level.names.index("floor")).tolist() == [[1, 1]]


def test_connecting_a_map_keeps_pins_of_several_tiles():
    generator = wavemill.Generator("terrain", size=12, fix="carve")
    for seed in range(20):
        level = generator(seed, pin={"0..9,5": "water", "0..3,9": ["water", "sand"]})
        cells = np.array(level.names)[level.tiles]
        assert level.metrics["connected"] and set(cells[5, :10]) == {"water"} and set(cells[9, :4]) <= {"water", "sand"}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda generator: generator(-1), "-1 is no seed"),
        (lambda generator: generator(0.5), "0.5 is no seed"),
        (lambda generator: generator(pin={(6, 0): "water"}), "--pin: x = 6 lies outside"),
        (lambda generator: generator(pin={(0, 0): "watr"}), "--pin: .*\nhelp: did you mean `water`"),
        (lambda generator: generator(pin="water"), "--pin: cannot read"),
        (lambda generator: generator(paint=np.full((7, 6), "sand")), "does not fit"),
        (lambda generator: generator(paint="map.tmx"), "generator's own paint"),
        (lambda generator: generator(legend={"W": "water"}), "no painted file"),
        (lambda generator: generator(pin="0,0=sand").save("map.gif"), "no search to animate"),
        (lambda generator: generator.stream(0), "size: an array must hold"),
        (lambda generator: generator.stream(4, require="region<2"), "did you mean `regions`"),
        (lambda generator: generator.stream(4, threads=0), "--threads"),
        (lambda _: wavemill.Generator("terrain", require="connected"), "give it to `stream`"),
        (lambda _: wavemill.Generator("terrain", origin=(0, 0))(pin="0,0=sand|water"), "endless world"),
    ],
)
def test_bad_input_says_what_to_mend(call, words):
    with pytest.raises(wavemill.InputError, match=words):
        call(wavemill.Generator("terrain", size=6))


def test_pins_that_clash_fail_that_call_alone():
    generator = wavemill.Generator("terrain", size=6)
    with pytest.raises(wavemill.ImpossibleError, match="with these pins"):
        generator(pin=["0,0=water|sand", "1,0=forest", "0,1=forest", "1,1=water"])
    assert np.array_equal(generator(), wavemill.generate("terrain", size=6))


def test_threads_share_a_generator():
    generator = wavemill.Generator("beach", size=10)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(generator, range(200))), wavemill.batch("beach", size=10, jobs=200).maps)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_stream_gives_full_arrays_of_what_a_batch_accepts(threads):
    options = {"size": 10, "recover": "none"}
    run = wavemill.batch("beach", jobs=500, require="regions<=2", **options)
    stream = wavemill.Generator("beach", **options).stream(7, require="regions<=2", threads=threads)
    seeds, maps = map(np.concatenate, zip(*itertools.islice(stream, 10), strict=True))
    assert len(seeds) == 70 < seeds[-1]
    assert np.array_equal(seeds, run.seeds[:70]) and np.array_equal(maps, run.maps[:70])


def test_a_stream_that_can_give_nothing_fails():
    with pytest.raises(wavemill.NoMapError, match="jobs met the requirements"):
        next(wavemill.Generator("terrain", size=1).stream(4, require="share.sand>1"))
    with pytest.raises(wavemill.ImpossibleError):
        next(wavemill.Generator("terrain", pin=["0,0=water", "1,0=forest"], quiet=True).stream(4))


@pytest.mark.skipif(sys.platform == "win32", reason="sets an alarm")
def test_a_signal_stops_a_stream_that_is_waiting():
    def ring(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        with pytest.raises(TimeoutError):
            next(wavemill.Generator("terrain", size=100).stream(4, require="share.sand>1"))
    finally:
        signal.signal(signal.SIGALRM, before)


def test_a_generator_pickles_with_its_files():
    wavemill.generate("island").save("sample.txt")
    generator = wavemill.Generator("sample.txt", size=10, quiet=True)
    Path("sample.txt").unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        levels = list(pool.map(generator, range(3)))
    assert [str(level) for level in levels] == [str(generator(seed)) for seed in range(3)]


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_goes_on_with_a_stream_and_a_world():
    generator = wavemill.Generator("terrain", size=6, origin=(0, 0))
    stream, expected = generator.stream(4), generator(5).tiles
    next(stream)

    def go_on():
        assert np.array_equal(next(stream)[1][1], expected) and np.array_equal(generator(5), expected)

    child = multiprocessing.get_context("fork").Process(target=go_on, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize(("source", "options"), SOURCES)
def test_a_pickled_map_is_saved_as_the_original_is(source, options):
    level = wavemill.generate(source, seed=2, **options)
    copy = pickle.loads(pickle.dumps(level))
    assert (copy.seed, copy.markers, copy.tiles.dtype) == (2, level.markers, level.tiles.dtype)
    level.save("original.json")
    copy.save("copy.json")
    assert Path("copy.json").read_bytes() == Path("original.json").read_bytes()


def test_a_pickled_map_keeps_its_edits_and_maps_share_their_source():
    generator = wavemill.Generator("island", size=6)
    level = generator()
    level.tiles[0] = (level.tiles[0] + 1) % len(level.names)
    assert str(pickle.loads(pickle.dumps(level))) == str(level) != str(generator())
    assert len(pickle.dumps([generator(seed) for seed in range(50)])) < 10 * len(pickle.dumps(generator()))


def test_refining_a_map_keeps_the_pins_of_a_call():
    sample = np.random.default_rng(0).choice(4, (12, 12), p=[0.7, 0.1, 0.1, 0.1])
    generator = wavemill.Generator(sample, model="adjacent", size=10, resemble=True, quiet=True)
    for seed in range(3):
        tiles = generator(seed, pin={"2..7,3": 3, "2..7,5..6": [1, 2]}).tiles
        assert set(tiles[3, 2:8]) == {3} and set(tiles[5:7, 2:8].flat) <= {1, 2}
