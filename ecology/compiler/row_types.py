"""Numba's view of a layout: a row is a pointer, and each access is one checked load or store.

Pointers keep calls cheap and compiling quick, where NumPy arrays would pass seven words each.
Numbers widen to 64 bits when read, so compiled arithmetic agrees with Python's.
"""

import math
import operator
from dataclasses import replace
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, errors, imputils, types
from numba.core.typing import templates
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload,
    register_model,
    type_callable,
)
from numba.np.numpy_support import from_dtype

from ecology.compiler import layout as rows
from ecology.compiler.layout import Layout, Slot, Table

_WORD = ir.IntType(64)
_BYTES = cgutils.voidptr_t
_CACHE_LINE = 64


class Misuse(errors.TypingError):
    """A mistake in the use of a row, with a message that is fit for the plugin's author."""

    MARK = "misuse: "  # Numba passes on only the text of a typing error

    def __init__(self, message: str) -> None:
        super().__init__(self.MARK + message)


class RowType(types.Type):
    """A pointer to a row, and one to the root row."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        super().__init__(layout.name)

    @property
    def key(self) -> Layout:
        """What makes two types equal."""
        return self.layout


class ArrayType(types.IterableType):
    """A pointer, a length and the root row. `inner` is the shape of one item."""

    def __init__(self, item: Slot, length: int = -1) -> None:
        self.item, self.length = item, length
        self.element: Any = item.element
        self.inner, self.writable = item.shape, item.writable
        super().__init__(f"an array of {item.element}")

    @property
    def key(self) -> tuple[Slot, int]:
        """What makes two types equal."""
        return self.item, self.length

    @property
    def iterator_type(self) -> "CursorType":
        """The type of `iter(array)`."""
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    """An array and the place reached in it."""

    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"a loop over {array}", type_of(array.item))

    @property
    def key(self) -> ArrayType:
        """What makes two types equal."""
        return self.array


def _struct_model(kind: type, members: Any) -> None:
    register_model(kind)(lambda manager, ty: models.StructModel(manager, ty, members(ty)))


_POINTERS = [("at", types.voidptr), ("world", types.voidptr)]
_struct_model(RowType, lambda ty: _POINTERS)
_struct_model(ArrayType, lambda ty: [*_POINTERS, ("length", types.int64)])
_struct_model(
    CursorType, lambda ty: [("array", ty.array), ("index", types.EphemeralPointer(types.int64))]
)


def type_of(member: Slot | Table, name: str = "") -> Any:
    """Return the Numba type that reading a member gives."""
    if isinstance(member, Table):
        return ArrayType(Slot(member.element, 0, (), name.startswith("_"), region=name))
    if member.shape:
        return ArrayType(replace(member, offset=0, shape=member.shape[1:]), member.shape[0])
    if isinstance(member.element, Layout):
        return RowType(member.element)
    return {"i": types.int64, "f": types.float64, "b": types.boolean}[member.element.kind]


def pack(builder: Any, *values: Any) -> Any:
    """Return the value of a row (address, root) or of an array (address, root, length)."""
    return cgutils.make_anonymous_struct(builder, values)


def locate(builder: Any, holder: Any, offset: Any) -> tuple[Any, Any]:
    """Return the address `offset` bytes into a row or an array, and the root row's address."""
    offset = _WORD(offset) if isinstance(offset, int) else offset
    at = builder.gep(builder.extract_value(holder, 0), [offset], inbounds=True)
    return at, builder.extract_value(holder, 1)


def load(context: Any, builder: Any, member: Slot | Table, at: Any, world: Any) -> Any:
    """Emit the read of a member that lies at `at`."""
    if isinstance(member, Table):
        words = builder.bitcast(at, _WORD.as_pointer())
        address, length = (_load(builder, builder.gep(words, [_WORD(n)]), member) for n in (0, 1))
        return pack(builder, builder.inttoptr(address, _BYTES), world, length)
    if member.shape:
        return pack(builder, at, world, _WORD(member.shape[0]))
    if isinstance(member.element, Layout):
        return pack(builder, at, world)
    stored = from_dtype(member.element)
    data = _load(builder, _pointer(context, builder, stored, at), member)
    value = context.data_model_manager[stored].from_data(builder, data)
    return context.cast(builder, value, stored, type_of(member))


def _load(builder: Any, pointer: Any, member: Slot | Table) -> Any:
    value = builder.load(pointer)
    if member.fixed:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return _in_region(builder, value, member.region if isinstance(member, Slot) else "")


def _in_region(builder: Any, access: Any, region: str) -> Any:
    """Tell LLVM what a load or a store cannot overlap, as a C compiler does with types."""
    if region:
        note = builder.module.add_metadata
        kind = note([region, note(["ecology"]), _WORD(0)])
        access.set_metadata("tbaa", note([kind, kind, _WORD(0)]))
    return access


def position(builder: Any, row: Any, table: Any, itemsize: int) -> Any:
    """Emit the index of a row in its table."""
    at, start = (builder.ptrtoint(builder.extract_value(value, 0), _WORD) for value in (row, table))
    return builder.udiv(builder.sub(at, start), _WORD(itemsize), flags=["exact"])


def store(context: Any, builder: Any, slot: Slot, at: Any, value: Any, ty: Any) -> None:
    """Emit the write of a number, which must fit."""
    dtype: Any = slot.element
    wide, stored = type_of(slot), from_dtype(dtype)
    if not isinstance(ty, types.Integer | types.Float | types.Boolean):
        raise Misuse(f"a field holds numbers, not {ty}.")
    if dtype.kind == "i" and isinstance(ty, types.Float):
        raise Misuse(rows.NOT_WHOLE)
    value = context.cast(builder, value, ty, wide)
    if dtype.kind == "f" and isinstance(ty, types.Float):
        most = float(np.finfo(dtype).max)
        fail_unless_within(context, builder, value, -most, most, ValueError, rows.NOT_FINITE)
    narrow = context.cast(builder, value, wide, stored)
    if dtype.kind == "i" and dtype.itemsize < 8:
        changed = builder.icmp_signed("!=", builder.sext(narrow, _WORD), value)
        fail_if(context, builder, changed, OverflowError, rows.TOO_LARGE)
    data = context.data_model_manager[stored].as_data(builder, narrow)
    _in_region(builder, builder.store(data, _pointer(context, builder, stored, at)), slot.region)


def fail_if(context: Any, builder: Any, wrong: Any, error: type, message: str) -> None:
    """Emit a check that raises `error`."""
    with cgutils.if_unlikely(builder, wrong):
        context.call_conv.return_user_exc(builder, error, (message,))


def fail_unless_within(
    context: Any, builder: Any, value: Any, low: float, high: float, error: type, message: str
) -> None:
    """Emit a check that raises `error` for a float that is NaN or out of range."""
    below = builder.fcmp_unordered("<", value, value.type(low))
    above = builder.fcmp_unordered(">", value, value.type(high))
    fail_if(context, builder, builder.or_(below, above), error, message)


def _pointer(context: Any, builder: Any, ty: Any, at: Any) -> Any:
    return builder.bitcast(at, context.get_data_type(ty).as_pointer())


def _stride(array: ArrayType) -> int:
    return array.element.itemsize * math.prod(array.inner)


def _locate_item(context: Any, builder: Any, ty: ArrayType, array: Any, index: Any) -> Any:
    # As an unsigned number, a negative index is out of range too.
    outside = builder.icmp_unsigned(">=", index, _length(builder, ty, array))
    fail_if(context, builder, outside, IndexError, rows.OUT_OF_RANGE)
    return locate(builder, array, builder.mul(index, _WORD(_stride(ty)), flags=["nuw"]))


def _length(builder: Any, ty: ArrayType, array: Any) -> Any:
    return _WORD(ty.length) if ty.length >= 0 else builder.extract_value(array, 2)


def _is_indexing(array: Any, index: Any) -> bool:
    return isinstance(array, ArrayType) and isinstance(index, types.Integer | types.Boolean)


@templates.infer_global(operator.getitem)
class _GetItem(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return type_of(args[0].item)(args[0], types.int64) if _is_indexing(*args) else None


@templates.infer_global(operator.setitem)
class _SetItem(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        array, index, value = args
        fits = _is_indexing(array, index)
        return types.none(array, types.int64, types.unliteral(value)) if fits else None


@lower_builtin(operator.getitem, ArrayType, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    ty = signature.args[0]
    return load(context, builder, ty.item, *_locate_item(context, builder, ty, *args))


@lower_builtin(operator.setitem, ArrayType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    ty = signature.args[0]
    if not ty.writable or ty.inner or isinstance(ty.element, Layout):
        raise Misuse("this array cannot be assigned to.")
    at, _ = _locate_item(context, builder, ty, *args[:2])
    store(context, builder, ty.item, at, args[2], signature.args[2])


def _comparing(op: Any, sign: str) -> None:
    """Two rows are equal if they are the same row."""

    def typer(one: Any, other: Any) -> Any:
        return types.boolean if isinstance(one, RowType) and one == other else None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.icmp_unsigned(sign, *(builder.extract_value(row, 0) for row in args))

    type_callable(op)(lambda context: typer)
    lower_builtin(op, RowType, RowType)(emit)


_comparing(operator.eq, "==")
_comparing(operator.ne, "!=")


@type_callable(len)
def _type_len(context: Any) -> Any:
    return lambda array: types.int64 if isinstance(array, ArrayType) else None


@lower_builtin(len, ArrayType)
def _len(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _length(builder, signature.args[0], args[0])


@overload(sum)
def _sum(array: Any) -> Any:
    def total(array: Any) -> Any:
        result = 0
        for item in array:
            result += item
        return result

    return total if isinstance(array, ArrayType) else None


@lower_builtin("getiter", ArrayType)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return pack(builder, args[0], cgutils.alloca_once_value(builder, _WORD(0)))


@lower_builtin("iternext", CursorType)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    ty = signature.args[0].array
    array, place = (builder.extract_value(args[0], member) for member in (0, 1))
    index = builder.load(place)
    inside = builder.icmp_signed("<", index, _length(builder, ty, array))
    result.set_valid(inside)
    with builder.if_then(inside):
        item = locate(builder, array, builder.mul(index, _WORD(_stride(ty))))
        result.yield_(load(context, builder, ty.item, *item))
        builder.store(builder.add(index, _WORD(1)), place)


@templates.infer_getattr
class _ArrayMethods(templates.AttributeTemplate):
    key = ArrayType

    @templates.bound_function("ecology.copy_from")
    def resolve_copy_from(self, array: ArrayType, args: Any, kws: Any) -> Any:
        (other,) = args
        alike = isinstance(other, ArrayType) and other.length == array.length >= 0
        if not (alike and (other.element, other.inner) == (array.element, array.inner)):
            raise Misuse("copy_from needs an array of the same shape and kind.")
        if not array.writable:
            raise Misuse("this array cannot be assigned to.")
        return types.none(other)

    @templates.bound_function("ecology.positive_bits")
    def resolve_positive_bits(self, array: ArrayType, args: Any, kws: Any) -> Any:
        return types.int64(types.int64) if type_of(array.item) == types.int64 else None

    @templates.bound_function("ecology.prefetch")
    def resolve_prefetch(self, array: ArrayType, args: Any, kws: Any) -> Any:
        return types.none() if array.length >= 0 else None


@lower_builtin("ecology.copy_from", ArrayType, ArrayType)
def _copy_from(context: Any, builder: Any, signature: Any, args: Any) -> None:
    ty = signature.args[0]
    destination, source = (builder.extract_value(array, 0) for array in args)
    cgutils.raw_memmove(builder, destination, source, _WORD(ty.length), _stride(ty))


@lower_builtin("ecology.positive_bits", ArrayType, types.int64)
def _positive_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    ty, (array, start) = signature.args[0], args
    _locate_item(context, builder, ty, array, builder.add(start, _WORD(rows.LANES - 1)))
    at, _ = _locate_item(context, builder, ty, array, start)
    lanes = ir.VectorType(ir.IntType(8 * ty.element.itemsize), rows.LANES)
    values = builder.load(builder.bitcast(at, lanes.as_pointer()), align=1)
    _in_region(builder, values, ty.item.region)
    flags = builder.icmp_signed(">", values, ir.Constant(lanes, None))
    return builder.zext(builder.bitcast(flags, ir.IntType(rows.LANES)), _WORD)


@templates.infer_getattr
class _IntegerMethods(templates.AttributeTemplate):
    key = types.Integer

    @templates.bound_function("ecology.bit_count")
    def resolve_bit_count(self, number: Any, args: Any, kws: Any) -> Any:
        return types.int64() if types.unliteral(number) == types.int64 else None


@lower_builtin("ecology.bit_count", types.Integer)
def _bit_count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(context.get_function(abs, types.int64(types.int64))(builder, args))


@lower_builtin("ecology.prefetch", ArrayType)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> None:
    ty, option = signature.args[0], ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [_BYTES, option, option, option])
    prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in range(0, ty.length * _stride(ty), _CACHE_LINE):
        at, _ = locate(builder, args[0], offset)
        builder.call(prefetch, [at, option(0), option(3), option(1)])  # read, keep, data


def root_at(layout: Layout) -> Any:
    """Return the compiled function that turns an address into the root row."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        at = builder.inttoptr(args[0], _BYTES)
        return pack(builder, at, at)

    return intrinsic(lambda typing, address: (RowType(layout)(types.int64), emit))
