"""Python functions as metrics: finding them among the options, naming them, and checking what they return."""

import functools
import inspect
import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from . import _native, _versions
from ._arrays import Form
from ._errors import InputError
from ._map import Map

Metric: TypeAlias = Callable[[Map], Any]
Kind: TypeAlias = Literal["flag", "count", "real"]

# The options in which a function stands for its name.
_NAMING_OPTIONS = ("require", "rank", "improve", "spread", "plot")
_UNNAMED = "score"


@dataclass(frozen=True)
class Function:
    """A function as a column of jobs.csv."""

    name: str
    kind: Kind
    call: Metric


class Measurer:
    """A function as the extension calls it, on the maps of one generator."""

    def __init__(self, function: Function) -> None:
        self.name = function.name
        self.kind = function.kind
        self.about = (inspect.getdoc(_unwrapped(function.call)) or "a Python function").splitlines()[0]
        self.version = _versions.of(function.call)
        self._call = function.call
        self._form: Form | None = None

    def measure(self, level: _native.Level) -> float:
        if self._form is None:
            self._form = Form(level.rules())
        result = self._call(Map(level, self._form))
        try:
            number = math.nan if isinstance(result, str | bytes) else float(result)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number):
            raise self._refusal(result, level, "return a finite number, or a bool, for every map")
        if self.kind == "flag" and number not in (0, 1):
            cure = f'return a bool, or give it in `metrics` and require a test such as "{self.name}>=1"'
            raise self._refusal(result, level, cure)
        return number

    def _refusal(self, result: object, level: _native.Level, cure: str) -> InputError:
        return InputError(f"`{self.name}` returned {result!r} for seed {level.seed}\nhelp: {cure}")


def measurers(functions: Iterable[Function]) -> list[Measurer]:
    return [Measurer(function) for function in functions]


def extract(options: Mapping[str, Any], known: Iterable[Function] = ()) -> tuple[dict[str, Any], list[Function]]:
    """The options with names in place of functions, and those functions after the `known` ones."""
    options = dict(options)
    calls = {function.name: function.call for function in known}
    if "metrics" in options:
        options["metrics"] = _built_in_metrics(options["metrics"], calls)
    for key in _NAMING_OPTIONS:
        value = options.get(key)
        if callable(value):
            options[key] = _add(value, calls)
        elif isinstance(value, Mapping):
            options[key] = {_add(item, calls) if callable(item) else item: aim for item, aim in value.items()}
        elif isinstance(value, list | tuple):
            options[key] = [_add(item, calls) if callable(item) else item for item in value]

    required = options.get("require")
    tests = required if isinstance(required, list) else [required]
    return options, [Function(name, "flag" if name in tests else _kind(call), call) for name, call in calls.items()]


def _built_in_metrics(metrics: Any, calls: dict[str, Metric]) -> Any:
    """What is left of `metrics` once its functions are in `calls`. Functions alone leave the option unset."""
    items = list(metrics) if isinstance(metrics, list | tuple) else [metrics]
    if not any(callable(item) or isinstance(item, Mapping) for item in items):
        return metrics
    names = []
    for item in items:
        if isinstance(item, Mapping):
            for name, call in item.items():
                _add_as(name, call, calls)
        elif callable(item):
            _add(item, calls)
        else:
            names.append(item)
    return names or None


def _add(call: Metric, calls: dict[str, Metric]) -> str:
    """The function's name among `calls`, to which it is added if it is new."""
    for name, other in calls.items():
        if other == call:
            return name
    inner = _unwrapped(call)
    stem: str = getattr(inner, "__name__", type(inner).__name__)
    if not stem.isidentifier():
        stem = _UNNAMED
    candidates = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    name = next(candidate for candidate in candidates if candidate not in calls)
    calls[name] = call
    return name


def _add_as(name: object, call: Any, calls: dict[str, Metric]) -> None:
    if not isinstance(name, str) or not name.isidentifier():
        raise InputError(f"--metrics: {name!r} cannot name a function\nhelp: use letters, digits and underscores")
    if not callable(call):
        raise InputError(f"--metrics: `{name}` is no function\nhelp: give wavemill's own metrics as a list of names")
    if calls.setdefault(name, call) != call:
        raise InputError(f"--metrics: two functions are named `{name}`\nhelp: give each a name of its own")


def _unwrapped(call: Metric) -> Metric:
    while isinstance(call, functools.partial):
        call = call.func
    return call


def _kind(call: Metric) -> Kind:
    try:
        returned = inspect.signature(call).return_annotation
    except ValueError:
        return "real"
    if returned in (bool, "bool"):
        return "flag"
    return "count" if returned in (int, "int") else "real"
