"""Compiling a kernel, and each of its parts, only as far as the kernel needs.

numba would optimise each part with all that it calls, and make machine code of it that nothing ever runs. That is most
of the wait in a first run. Here a part stays as LLVM's text until a kernel takes it in.
"""

import gc
from typing import Any, TypeVar

from llvmlite.binding import Linkage
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.datamodel import models, register_default
from numba.core.registry import CPUDispatcher

Record = TypeVar("Record", bound=type)
_PASSED_WHOLE: set[type] = set()


def passed_whole(record: Record) -> Record:
    """Mark a named tuple of many arrays to be passed as one value. numba would emit code to take it apart at every call."""
    _PASSED_WHOLE.add(record)
    return record


class _WholeTuple(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


@register_default(types.NamedTuple)  # type: ignore[untyped-decorator]
def _tuple_model(manager: Any, kind: Any) -> Any:
    return (_WholeTuple if kind.instance_class in _PASSED_WHOLE else models.TupleModel)(manager, kind)


class Part(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Treat constants as plain numbers, or numba would compile the part again for each constant that it is given."""
        return super().get_call_template([types.unliteral(argument) for argument in arguments], keywords)


class _NoMachineCode:
    """Stands in for the code generator, which would look for the part among the machine code."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, *_: object) -> None:
        pass


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code, optimised once as a whole. numba's earlier passes serve reference counting, which kernels lack."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.name.startswith("_ZN7cpython"):  # the long wrapper that reads Python's arguments, once a call
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:  # an internal part loses the arguments that it never reads
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _PartLibrary(_KernelLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        """Leave the part's module ready to be linked as it is. numba would make a copy."""
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr
        self._shared_module, self._finalized = self._final_module, True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _CalledPartLibrary(_PartLibrary):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.blocks and "alwaysinline" in function.attributes:
                function.attributes.discard("alwaysinline")
                function.attributes.add("noinline")
        super().add_ir_module(module)


class PartCompiler(Compiler):  # type: ignore[misc]
    library_class = _PartLibrary

    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, self.library_class(_NoMachineCode(target.codegen()), "part"), *rest)


class CalledPartCompiler(PartCompiler):
    library_class = _CalledPartLibrary


class KernelCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        library = _KernelLibrary(target.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)

    def compile_extra(self, function: Any) -> Any:
        """Compiling makes millions of objects that last, so looking for garbage among them only costs time."""
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()
