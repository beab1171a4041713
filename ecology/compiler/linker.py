"""Compiles an entry point and all that it calls into one LLVM module, optimised once.

Left to itself, Numba optimises every function again at each level of calls that it is inlined
through, which costs several times as much.
"""

from types import FunctionType
from typing import Any

from numba.core import compiler, config, typed_passes, untyped_passes
from numba.core.compiler_machinery import register_pass

from ecology.compiler import diagnosis, operations  # noqa: F401 (it registers itself)
from ecology.compiler.calls import compile_callee
from ecology.compiler.lowering import Lowering
from ecology.compiler.row_types import Misuse
from ecology.errors import PluginError

# Functions with up to this many bytes of bytecode are always inlined; LLVM judges the others.
_SMALL = 700


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.NativeLowering):
    _name = "ecology_lowering"

    @property
    def lowering_class(self) -> type:
        return Lowering


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (_LoweringPass if step is typed_passes.NativeLowering else step, about)
            for step, about in manager.passes
        ]
        manager.add_pass_after(diagnosis.RefuseUnsetNames, untyped_passes.MakeFunctionToJitFunction)
        manager.finalize()
        return [manager]


class Linker(_Pipeline):
    """The Numba pipeline of an entry point."""

    def compile_extra(self, func: FunctionType) -> Any:
        """Compile the entry point `func`."""
        state = self.state
        state.library = library = state.targetctx.codegen().create_library(func.__name__)
        library.enable_object_caching()
        self._results: dict[tuple[FunctionType, tuple[Any, ...]], Any] = {}
        self._unfinished: list[FunctionType] = []
        finalize = library.finalize

        def hide_callees_and_finalize() -> None:
            for result in self._results.values():
                library.get_function(result.fndesc.llvm_func_name).linkage = "internal"
            finalize()

        library.finalize = hide_callees_and_finalize
        token = compile_callee.set(self._compile_callee)
        # NUMBA_BOUNDSCHECK=0 in the environment would otherwise overrule the flag.
        chosen, config.BOUNDSCHECK = config.BOUNDSCHECK, None
        try:
            return super().compile_extra(func)
        finally:
            config.BOUNDSCHECK = chosen
            compile_callee.reset(token)
            del library.finalize

    def _compile_callee(self, function: FunctionType, kinds: tuple[Any, ...]) -> Any:
        if (function, kinds) in self._results:
            return self._results[function, kinds]
        if function in self._unfinished:
            raise Misuse(f"{function.__name__} would call itself. Use a loop instead.")
        state, flags = self.state, self.state.flags.copy()
        flags.no_compile = flags.no_cpython_wrapper = True
        flags.forceinline = len(function.__code__.co_code) <= _SMALL
        self._unfinished.append(function)
        try:
            result = compiler.compile_extra(
                *(state.typingctx, state.targetctx, function, kinds, None, flags, {}),
                library=state.library,
                pipeline_class=_Pipeline,
            )
        except PluginError:
            raise
        except Exception as error:  # for what it does not support, Numba can raise anything
            raise diagnosis.explain(function, kinds, error) from error
        finally:
            self._unfinished.pop()
        diagnosis.check_result(function, result.signature.return_type)
        self._results[function, kinds] = result
        return result
