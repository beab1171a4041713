"""The machine code for rows and calls, and the guards that every plugin function gets."""

import ctypes
import operator
from typing import Any

from llvmlite import binding
from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.lowering import Lower

from ecology.compiler import layout as rows
from ecology.compiler.blame import is_ours
from ecology.compiler.calls import CalleeType, compile_callee
from ecology.compiler.layout import Layout, Method, Slot
from ecology.compiler.row_types import Misuse, RowType, fail_if, load, locate, pack, store

LONGEST_LOOP = 10_000_000
LINES_PER_FUNCTION = 1 << 20
_WORD = llvm.IntType(64)
_SITE = "ecology_fault_site"

# Compiled code has no tracebacks, so the innermost plugin function notes its line here.
fault_site = ctypes.c_int64()
binding.add_symbol(_SITE, ctypes.addressof(fault_site))


class Lowering(Lower):
    """Lowers one frozen function."""

    def init(self) -> None:
        """Find out which guards this function needs."""
        super().init()
        function = self.func_ir.func_id.func
        self.number = getattr(function, "number", -1)
        self.code = function.__code__
        self.is_plugin = self.number >= 0 and not is_ours(self.code)
        self.while_loops = []
        if self.is_plugin and any(isinstance(ty, RowType) for ty in self.fndesc.argtypes):
            heads = [self.blocks[label] for label in compute_cfg_from_blocks(self.blocks).loops()]
            self.while_loops = [head for head in heads if not any(head.find_exprs("iternext"))]

    def pre_block(self, block: Any) -> None:
        """Count the rounds of a `while` loop, because Ctrl-C cannot stop compiled code."""
        super().pre_block(block)
        if any(block is head for head in self.while_loops):
            self.loc, first_new = block.terminator.loc, len(self.function.blocks)
            counter = cgutils.alloca_once(self.builder, _WORD)
            rounds = self.builder.add(self.builder.load(counter), _WORD(1))
            self.builder.store(rounds, counter)
            endless = self.builder.icmp_signed(">", rounds, _WORD(LONGEST_LOOP))
            message = f"this loop has not ended after {LONGEST_LOOP:,} rounds"
            fail_if(self.context, self.builder, endless, RuntimeError, message)
            self._note_site(self.function.blocks[first_new:])

    def lower_inst(self, inst: Any) -> None:
        """Lower a statement, and make each of its error exits note the line."""
        start, first_new = self.builder.block, len(self.function.blocks)
        if isinstance(inst, ir.SetAttr) and isinstance(self.typeof(inst.target.name), RowType):
            self._assign(inst)
        else:
            super().lower_inst(inst)
        if self.is_plugin and not isinstance(inst, ir.Return):
            self._note_site([start, *self.function.blocks[first_new:]])

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        """Lower an expression."""
        if expr.op == "getattr" and isinstance(row := self.typeof(expr.value.name), RowType):
            found = self.context.typing_context.resolve_getattr(row, expr.attr)
            value = self._read(row, self.loadvar(expr.value.name), expr.attr)
            return self.context.cast(self.builder, value, found, resty)
        if expr.op == "call" and isinstance(callee := self.typeof(expr.func.name), CalleeType):
            signature = self.fndesc.calltypes[expr]
            args = [self.loadvar(expr.func.name)] if callee.this else []
            args += self.fold_call_args(callee, signature, expr.args, expr.vararg, expr.kws)
            value = self._call(callee.function, callee.bound + signature.args, args)
            return self.context.cast(self.builder, value, signature.return_type, resty)
        return super().lower_expr(resty, expr)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        """Use `pow` for a float to a whole power, as Python does; Numba would multiply."""
        if op in (operator.pow, operator.ipow):
            base, power = self.fndesc.calltypes[expr].args
            if base == types.float64 and isinstance(power, types.Integer):
                args = [self._cast_var(var, types.float64) for var in (expr.lhs, expr.rhs)]
                power = self.context.get_function(operator.pow, base(base, base))
                return self.context.cast(self.builder, power(self.builder, args), base, resty)
        return super().lower_binop(resty, expr, op)

    def _call(self, function: Any, kinds: tuple[Any, ...], args: list[Any]) -> Any:
        result = compile_callee.get()(function, kinds)
        return self.context.call_internal(self.builder, result.fndesc, result.signature, args)

    def _read(self, ty: RowType, row: Any, name: str) -> Any:
        if name == "_world":
            world = self.builder.extract_value(row, 1)
            return pack(self.builder, world, world)
        member = ty.layout.members[name]
        if isinstance(member, int):
            return _WORD(member)
        if isinstance(member, Method):
            return self._call(member.function, (ty,), [row]) if member.is_property else row
        return load(self.context, self.builder, member, *locate(self.builder, row, member.offset))

    def _assign(self, inst: Any) -> None:
        layout, builder = self.typeof(inst.target.name).layout, self.builder
        slot = layout.members[inst.attr]
        if isinstance(slot, Method) and slot.setter:
            names = (inst.target.name, inst.value.name)
            kinds = tuple(types.unliteral(self.typeof(name)) for name in names)
            self._call(slot.setter, kinds, [self.loadvar(name) for name in names])
            return
        if not isinstance(slot, Slot) or isinstance(slot.element, Layout):
            raise Misuse(rows.read_only(layout, inst.attr))
        if slot.shape or not slot.writable:
            raise Misuse(rows.read_only(layout, inst.attr))
        value, ty = self.loadvar(inst.value.name), self.typeof(inst.value.name)
        if slot.element.kind == "f" and isinstance(ty, types.Float):
            zero = builder.fsub(value, value)  # NaN for NaN and for the infinities
            wrong = builder.fcmp_unordered("uno", zero, zero)
            fail_if(self.context, builder, wrong, ValueError, rows.NOT_FINITE)
        at, _ = locate(builder, self.loadvar(inst.target.name), slot.offset)
        store(self.context, builder, slot.element, at, value, ty)

    def _note_site(self, blocks: list[Any]) -> None:
        for block in blocks:
            if isinstance(block.terminator, llvm.Ret):
                line = max(self.loc.line - self.code.co_firstlineno, 0)
                here = _WORD((self.number + 1) * LINES_PER_FUNCTION + line)
                site = self.module.globals.get(_SITE) or llvm.GlobalVariable(
                    self.module, _WORD, _SITE
                )
                builder = llvm.IRBuilder(block)
                builder.position_before(block.terminator)
                inner = builder.load(site)
                is_first = builder.icmp_signed("==", inner, _WORD(0))
                builder.store(builder.select(is_first, here, inner), site)
