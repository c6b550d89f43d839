"""The package's functions. Their keywords are the command line's options, with underscores for hyphens."""

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from . import _cluster, _functions, _inputs, _native
from ._arrays import Form
from ._errors import InputError, NoMapError, warn
from ._generator import Generator as Generator
from ._inputs import Path, Source
from ._map import Map
from ._run import Run

if TYPE_CHECKING:
    import pandas
    from distributed import Client

Progress = Callable[[int, int], object]


def generate(source: Source, **options: Any) -> Map:
    """Makes one map.

    `source` is a dataset's name, a file, a recipe as a dict, a sample as an array, or a list of
    samples. The options are
    those of `wavemill generate --help`, such as `seed=3`, `size=(40, 20)` or `pin={(0, 0): "water"}`.
    It compiles the rules each time, so for many maps use a `Generator`.
    """
    options, functions = _functions.extract(options)
    [given], keywords = _inputs.encode([source], options)
    level = _native.generate(given, keywords, _functions.measurers(functions))
    return Map(level, Form(level.rules()))


def batch(
    source: Source,
    *,
    out: Path | None = None,
    client: "Client | None" = None,
    progress: Progress | None = None,
    **options: Any,
) -> Run:
    """Runs many seeds, on all cores or on the Dask cluster of `client`.

    The options are those of `wavemill batch --help`, such as `jobs=30000`, `require="connected"` or
    `rank="path_length"`. Without `out`, the run is kept in a temporary folder. `progress` is called
    now and then with the jobs done and the jobs expected. A function of a `Map` can stand for a metric's name.
    """
    if out is None and options.get("resume"):
        raise InputError("--resume: there is no run to resume\nhelp: name its folder with --out")
    _refuse_threads(client, options)
    options, functions = _functions.extract(options)
    run = Run(out)
    try:
        [given], keywords = _inputs.encode([source], {**options, "out": run.folder if out is None else out})
        work = _native.Batch(given, keywords, _functions.measurers(functions))
        if client is None:
            summary, shortfall = work.run(progress)
        else:
            summary, shortfall = _cluster.drive(client, work.begin, _cluster.run_seeds, progress, functions)
    except BaseException:
        run.close()
        raise
    run.summary = json.loads(summary)
    if shortfall:
        raise _capped(shortfall, run)
    for advice in [] if options.get("quiet") else run.summary["advice"]:
        warn(advice)
    return run


def _refuse_threads(client: "Client | None", options: dict[str, Any]) -> None:
    if client is not None and options.get("threads") is not None:
        raise InputError("--threads: on a cluster, Dask decides the threads\nhelp: set them when you start its workers")


def _capped(message: str, run: Run) -> NoMapError:
    error = NoMapError(message)
    error.run = run
    return error


def compare(
    *sources: Source | list[Source],
    client: "Client | None" = None,
    progress: Progress | None = None,
    **options: Any,
) -> "pandas.DataFrame":
    """Runs a grid of sources and options on the same seeds, and gives the rows of summary.csv.

    The options are those of `wavemill compare --help`. One that takes a single value spans the grid when it
    is given a list, as in `heuristic=["entropy", "scanline"]`. The frame's `attrs` hold the `findings` and
    the `differences` that exceed noise. With `out`, it also writes jobs.csv, differences.csv, the report and
    its plots. `client` and `progress` are as for `batch`.
    """
    import pandas

    _refuse_threads(client, options)
    if _functions.extract(options)[1]:
        raise InputError("compare takes no Python function as a metric\nhelp: run a `batch` for each row")
    each = [one for source in sources for one in _listed(source)]
    work = _native.Compare(*_inputs.encode(each, {key: _span(key, value) for key, value in options.items()}))
    if client is None:
        described, fault = work.run(progress)
    else:
        described, fault = _cluster.drive(client, work.begin, _cluster.run_row, progress)
    if fault:
        warn(fault)
    comparison = json.loads(described)
    frame = pandas.DataFrame(comparison.pop("rows")).fillna(float("nan")).infer_objects()
    frame.attrs = comparison
    return frame


def _listed(source: Any) -> list[Source]:
    """The sources in a list of them. Any other list is a sample."""

    def is_source(item: Any) -> bool:
        return _inputs.is_path(item) or isinstance(item, Mapping) or getattr(item, "ndim", 0) > 1

    return list(source) if isinstance(source, list | tuple) and all(map(is_source, source)) else [source]


def _span(key: str, value: Any) -> Any:
    """Tells one value from a list of them, where JSON could not."""
    if key in ("size", "heuristic", "pick", "recover") and isinstance(value, str):
        return value.split(",")
    is_point = (
        key in ("size", "origin") and isinstance(value, tuple) and not any(isinstance(v, tuple | str) for v in value)
    )
    return [value] if is_point else value


def open(folder: Path) -> Run:
    """Opens a run that a batch or a merge stored, from Python or from the command line."""
    run = Run(folder)
    run._form = Form(_native.Run(folder).rules())
    return run
