"""Compiling a function over NumPy arrays, outside any model."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from ecology.compiler.freeze import Compiled, Freezer

P = ParamSpec("P")
R = TypeVar("R")


class _Standalone(Compiled):
    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)

    @functools.cached_property
    def _entry(self) -> Any:
        from ecology.compiler.entry import Entry  # importing Numba takes a while

        freezer = Freezer()
        return Entry(freezer, freezer.freeze(self.__wrapped__))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return self._entry.call(*args, **kwargs)
        except Exception as error:
            if "_entry" in vars(self) and (place := self._entry.explain(error)) is not error:
                error.add_note(str(place))
            raise


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function and the plain functions that it calls, at its first call.

    It takes numbers, arrays and tuples of them, checks every index, releases the GIL and is cached
    on disk. It cannot allocate, so pass it the arrays that it should fill.
    """
    return cast(Callable[P, R], _Standalone(function))
