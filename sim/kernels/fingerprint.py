"""A short hash of all the code that a function or class reaches."""

import hashlib
import sysconfig
from collections.abc import Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = ("<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_PACKAGE = str(Path(__file__).parents[1])
_DEEPEST = 6


def fingerprint(root: object, *, files: bool = False) -> str:
    """Hash the bytecode of `root`, and of what it names, and the constants that they read.

    The walk follows every jitted function, and plain functions unless a library owns them. It
    takes in the state of a user's own objects too.
    With `files`, the source file of each counts too, which covers what Numba finds by
    registration and not by name, such as an `@overload`.
    """
    digest = hashlib.sha256()
    for piece in _Walk(files).value(root, follow=True):
        digest.update(piece)
    return digest.hexdigest()[:20]


class _Walk:
    def __init__(self, files: bool) -> None:
        self.files = files
        self.seen: dict[int, int] = {}
        self.depth = 0
        self.ours = False

    def value(self, value: object, *, follow: bool = False) -> Iterator[bytes]:
        if isinstance(value, str | bytes | int | float | complex | np.generic | None):
            yield repr(value).encode()
        elif isinstance(value, np.ndarray):
            data = repr(value.tolist()).encode() if value.dtype.hasobject else value.tobytes()
            yield repr((value.dtype, value.shape)).encode() + data
        elif isinstance(value, tuple | frozenset):
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                yield from self.value(item)
        elif isinstance(value, CodeType):
            yield value.co_code
            yield from self.value((value.co_names, value.co_consts))
        elif isinstance(value, FunctionType):
            if follow or _is_editable(value.__code__.co_filename):
                yield from self.function(value)
        elif isinstance(value, type):
            yield value.__qualname__.encode()
            yield from self.value(getattr(value, "_fields", None))
            if follow:
                yield from self.members(value)
        elif any(cls.__module__.startswith("numba") for cls in type(value).__mro__):
            # A dispatcher, an intrinsic or a vectorised function.
            inner = getattr(value, "py_func", None) or getattr(value, "__wrapped__", None)
            yield from self.value(inner, follow=True)
        elif (
            not (self.files or self.ours or isinstance(value, ModuleType)) and self.depth < _DEEPEST
        ):
            self.depth += 1
            for item in _state(value):
                yield from self.value(item, follow=item is type(value))
            self.depth -= 1

    def function(self, function: FunctionType) -> Iterator[bytes]:
        if id(function) in self.seen:
            yield b"@%d" % self.seen[id(function)]
            return
        self.seen[id(function)] = len(self.seen)
        code = function.__code__
        yield from self.value((code, function.__defaults__))
        if self.files:
            yield _file_hash(code.co_filename)
        # Our own mutable globals are caches, and a user's may be settings.
        outer, self.ours = self.ours, code.co_filename.startswith(_PACKAGE)
        for cell in function.__closure__ or ():
            yield from self.value(cell.cell_contents)
        yield from self.names(function.__globals__, sorted(_names(code)), set())
        self.ours = outer

    def names(self, scope: dict[str, object], names: list[str], open_: set[str]) -> Iterator[bytes]:
        for name in names:
            value = scope.get(name)
            if not isinstance(value, ModuleType):
                yield from self.value(value)
            elif value.__name__ not in open_ and not value.__name__.startswith(("numpy", "numba")):
                # For `module.part(...)`, the bytecode lists both names, unconnected.
                found = [name for name in names if name in vars(value)]
                yield from self.names(vars(value), found, open_ | {value.__name__})

    def members(self, cls: type) -> Iterator[bytes]:
        for base in cls.__mro__[:-1]:
            for name, member in vars(base).items():
                if name.startswith("__") and name not in ("__init__", "__call__"):
                    continue
                if isinstance(member, staticmethod | classmethod):
                    member = member.__func__
                elif isinstance(member, property):
                    member = member.fget
                elif isinstance(member, cached_property):
                    member = member.func
                yield from self.value(member)


def _state(value: Any) -> list[object]:
    """What an object that only plain Python can use is made of."""
    if isinstance(value, dict):
        return [*value.keys(), *value.values()]
    if isinstance(value, list):
        return value
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if hasattr(value, "to_numpy"):
        return [value.to_numpy()]
    return [type(value), getattr(value, "__dict__", None)]


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _is_editable(filename: str) -> bool:
    return filename.startswith(_PACKAGE) or not filename.startswith(_LIBRARIES)


@cache
def _file_hash(filename: str) -> bytes:
    path = Path(filename)
    return hashlib.sha256(path.read_bytes()).digest() if path.is_file() else b""
