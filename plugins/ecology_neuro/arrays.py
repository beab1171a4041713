"""Names for the kinds of array that the library takes."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

Vector: TypeAlias = Any
"""Anything with `v[i]`, `v[i] = x` and `len(v)`: an array, or a vector field of an animal."""
