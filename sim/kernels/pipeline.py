"""How Numba compiles a part: only as far as LLVM's intermediate form.

Numba optimises each function together with all that it calls, and makes machine code of it. Parts
nest six deep, so the innermost would be compiled six times, and five of the results never run.
Leaving all that to the outermost loop halves the wait on first use.

This is the one module that leans on Numba's internals.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Pipeline(Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # The context is this compilation's own copy. Numba files a function under its executable,
        # so any new object will do for one.
        context = self.state.targetctx
        context.get_executable = lambda *_: object()
        self.state.library = _Unoptimised(context.codegen(), "part")


class Inlined(CPUDispatcher):  # type: ignore[misc]
    """A function that exists only inside those that call it."""

    def __init__(self, py_func: Any, locals: Any = None, targetoptions: Any = None) -> None:
        options = targetoptions | {
            "nopython": True,
            "forceinline": True,
            "no_cpython_wrapper": True,
        }
        super().__init__(py_func, locals or {}, options, pipeline_class=_Pipeline)

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result
