"""Rows and arrays as Python objects, for running the same functions without compiling them.

Numbers are read as `int` and `float` and checked when written, exactly as in `row_types`.
"""

import math
import operator
import struct
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ecology.compiler import layout as rows
from ecology.compiler.layout import Layout, Method, Slot, Table

Reader = Callable[[memoryview, int, Any], Any]
_LARGEST = {np.dtype(kind): float(np.finfo(kind).max) for kind in ("f4", "f8")}


def _write(dtype: np.dtype[Any], memory: memoryview, at: int, value: Any) -> None:
    if not isinstance(value, rows.NUMBERS):
        raise TypeError(f"a field holds numbers, not {value!r}.")
    if dtype.kind == "i":
        if isinstance(value, (float, np.floating)):
            raise TypeError(rows.NOT_WHOLE)
        value = int(value)
    elif dtype.kind == "f" and not abs(float(value)) <= _LARGEST[dtype]:
        raise ValueError(rows.NOT_FINITE)
    try:
        struct.pack_into(dtype.char, memory, at, value)
    except struct.error:
        raise OverflowError(rows.TOO_LARGE) from None


class ArrayView:
    """A fixed array or a table."""

    def __init__(self, views: "Views", slot: Slot, memory: memoryview, at: int, world: Any) -> None:
        self._slot, self._memory, self._at, self._world = slot, memory, at, world
        self._stride = slot.element.itemsize * math.prod(slot.shape[1:])
        self._read = views.reader(Slot(slot.element, 0, slot.shape[1:], slot.writable))

    def __len__(self) -> int:
        return self._slot.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Any:
        return self._read(self._memory, self._place(index), self._world)

    def __setitem__(self, index: int, value: Any) -> None:
        element = self._slot.element
        if not self._slot.writable or isinstance(element, Layout) or len(self._slot.shape) > 1:
            raise TypeError("this array cannot be assigned to")
        _write(element, self._memory, self._place(index), value)

    def copy_from(self, other: "ArrayView") -> None:
        """Copy an array of the same shape."""
        size = len(self) * self._stride
        self._memory[self._at : self._at + size] = other._memory[other._at : other._at + size]

    def positive_bits(self, start: int, stride: int) -> int:
        """Return a bit for each item above 0, in `RUNS` runs of `LANES` that are `stride` apart."""
        self._place(start + (rows.RUNS - 1) * stride + rows.LANES - 1)
        code = f"{rows.LANES}{np.dtype(self._slot.element).char}"
        places = (self._place(start + run * stride) for run in range(rows.RUNS))
        values = (value for at in places for value in struct.unpack_from(code, self._memory, at))
        return sum(1 << lane for lane, value in enumerate(values) if value > 0)

    def prefetch(self, start: int, count: int) -> None:
        """Do nothing: in compiled code this asks the processor to fetch these items."""

    def _place(self, index: int) -> int:
        if not 0 <= index < self._slot.shape[0]:
            raise IndexError(rows.OUT_OF_RANGE)
        return self._at + operator.index(index) * self._stride


class Views:
    """Makes the view class of each layout."""

    def __init__(self) -> None:
        self._readers: dict[Slot, Reader] = {}

    def root(self, layout: Layout, row: np.ndarray, tables: dict[str, np.ndarray]) -> Any:
        """Return a view of the root row. `tables` is read anew at each access."""
        world: Any = self.reader(Slot(layout, 0, (), False))(row.view(np.uint8).data, 0, None)
        vars(world).update(_world=world, TABLES=tables)
        return world

    def reader(self, slot: Slot) -> Reader:
        """Return the function that reads what `slot` describes from a place in memory."""
        if slot not in self._readers:
            self._readers[slot] = self._make_reader(slot)
        return self._readers[slot]

    def _make_reader(self, slot: Slot) -> Reader:
        if slot.shape:
            return lambda memory, at, world: ArrayView(self, slot, memory, at, world)
        if isinstance(slot.element, Layout):
            return self._row_class(slot.element)
        unpack = struct.Struct(slot.element.char).unpack_from
        return lambda memory, at, world: unpack(memory, at)[0]

    def _row_class(self, layout: Layout) -> type:
        def initialise(row: Any, memory: memoryview, at: int, world: Any) -> None:
            # In capitals, which no member's name has.
            vars(row).update(MEMORY=memory, AT=at, _world=world)

        def missing(row: Any, name: str) -> None:
            raise AttributeError(rows.missing(layout, name))

        def same(row: Any, other: Any) -> bool:
            if type(other) is not type(row) and other is not None:
                raise TypeError(f"{layout.name} can be compared only with another one.")
            return other is not None and row.AT == other.AT

        def assign(row: Any, name: str, value: Any) -> None:
            slot = layout.members.get(name)
            if slot is None:
                missing(row, name)
            if isinstance(slot, Method) and slot.setter:
                slot.setter(row, value)
                return
            if not isinstance(slot, Slot) or isinstance(slot.element, Layout):
                raise AttributeError(rows.read_only(layout, name))
            if slot.shape or not slot.writable:
                raise AttributeError(rows.read_only(layout, name))
            _write(slot.element, row.MEMORY, row.AT + slot.offset, value)

        members = {name: self._member(name, member) for name, member in layout.members.items()}
        special: dict[str, Any] = {
            "__init__": initialise,
            "__getattr__": missing,
            "__setattr__": assign,
        }
        special |= {"__eq__": same, "__hash__": lambda row: row.AT}
        return type(layout.api.__name__, (layout.api,), members | special)

    def _member(self, name: str, member: rows.Member) -> Any:
        if isinstance(member, Method):
            return property(member.function) if member.is_property else member.function
        if isinstance(member, Slot):
            read, offset = (
                self.reader(Slot(member.element, 0, member.shape, member.writable)),
                member.offset,
            )
            return property(lambda row: read(row.MEMORY, row.AT + offset, row._world))
        if isinstance(member, rows.Position):
            return property(lambda row: row.AT // row._world.TABLES[member.table].itemsize)
        if isinstance(member, Table):

            def table(row: Any) -> ArrayView:
                (length,) = struct.unpack_from("q", row.MEMORY, row.AT + member.offset + 8)
                slot = Slot(member.element, 0, (length,), name.startswith("_"))
                return ArrayView(self, slot, row.TABLES[name].view(np.uint8).data, 0, row)

            return property(table)
        return member
