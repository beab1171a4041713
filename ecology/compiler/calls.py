"""How Numba types a call to a frozen function, and the attributes of a row."""

import inspect
from collections.abc import Callable
from contextvars import ContextVar
from types import FunctionType
from typing import Any

from numba.core import imputils, types
from numba.core.typing import templates
from numba.extending import models, register_model

from ecology.compiler.layout import Method, Position, missing
from ecology.compiler.row_types import Misuse, RowType, type_of

# Compiles a function for argument types, into the library that is being linked.
compile_callee: ContextVar[Callable[[FunctionType, tuple[Any, ...]], Any]] = ContextVar("callee")


class CalleeType(types.Callable):
    """A frozen function. As a method, its value is the row `this` that it is bound to."""

    def __init__(self, function: Any, this: RowType | None = None) -> None:
        self.function, self.this = function, this
        super().__init__(f"the function {function.__name__}")

    @property
    def key(self) -> tuple[FunctionType, RowType | None]:
        """What makes two types equal."""
        return self.function, self.this

    @property
    def bound(self) -> tuple[RowType, ...]:
        """The arguments that come before the caller's own."""
        return (self.this,) if self.this else ()

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        """Compile the function for these arguments and return its signature."""
        parameters = list(inspect.signature(self.function).parameters.values())[len(self.bound) :]
        wanted = inspect.Signature(parameters)
        try:
            given = wanted.bind(*args, **dict(kws)).arguments
        except TypeError as error:
            names = ", ".join(wanted.parameters)
            raise Misuse(f"{self.function.__name__}({names}): {error}.") from None
        kinds = tuple(
            types.unliteral(given.get(p.name) or context.resolve_value_type(p.default))
            for p in parameters
        )
        result = compile_callee.get()(self.function, self.bound + kinds)
        return result.signature.return_type(*kinds).replace(pysig=wanted)

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        """Say that any arguments may be tried."""
        return (), True

    def get_impl_key(self, signature: Any) -> FunctionType:
        """Return what identifies the implementation."""
        return self.function


@register_model(CalleeType)
def _model(manager: Any, ty: CalleeType) -> Any:
    return manager.lookup(ty.this) if ty.this else models.OpaqueModel(manager, ty)


@imputils.lower_constant(CalleeType)
def _constant(context: Any, builder: Any, ty: CalleeType, function: FunctionType) -> Any:
    return context.get_dummy_value()


@templates.infer_getattr
class _RowAttributes(templates.AttributeTemplate):
    key = RowType

    def generic_resolve(self, row: RowType, name: str) -> Any:
        layout = row.layout
        if name == "_world":
            return RowType(layout.root)
        member = layout.members.get(name)
        if member is None:
            raise Misuse(missing(layout, name))
        if isinstance(member, int | Position):
            return types.int64
        if not isinstance(member, Method):
            return type_of(member, name)
        if member.is_property:
            function: Any = member.function
            return compile_callee.get()(function, (row,)).signature.return_type
        return CalleeType(member.function, row)
