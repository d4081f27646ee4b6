"""What we rely on in Numba beyond its public API. After an upgrade, the failing test's name says what has changed."""

import functools

import pytest
from numba import types

from sim.backends.arrays import numba_internals as internals
from sim.backends.layout import INT, Code
from sim.backends.routines import CompiledFault, CompiledRunaway, Unit

HELPERS = """
cgutils.alloca_once cgutils.alloca_once_value cgutils.false_bit cgutils.true_bit cgutils.for_range cgutils.if_unlikely
cgutils.get_or_insert_function cgutils.make_bytearray cgutils.memset cgutils.raw_memcpy cgutils.raw_memmove
errors.NumbaError errors.TypingError imputils.RefType.UNTRACKED imputils.iternext_impl imputils.lower_getattr_generic
imputils.lower_setattr_generic ir.Assign ir.Return ir.SetAttr templates.AbstractTemplate templates.AttributeTemplate
templates.infer_getattr templates.infer_global codegen.JITCodeLibrary.add_ir_module
codegen.JITCodeLibrary._get_module_for_linking cpu_target.target_context.call_conv.return_user_exc
cpu_target.target_context.call_conv.return_status_propagate cpu_target.target_context.call_internal
lowering.Lower._alloca_var lowering.Lower._disable_sroa_like_opt lowering.Lower.setup_function
cpu_target.target_context.insert_unique_const cpu_target.target_context.make_helper compiler._make_subtarget
lowering.Lower.lower_binop lowering.Lower.lower_getitem lowering.Lower._cast_var interpreter.Interpreter.post_process
typed_passes.type_inference_stage typed_passes.PreLowerStripPhis._strip_phi_nodes transforms.canonicalize_cfg
"""


@pytest.mark.parametrize("name", HELPERS.split())
def test_numba_still_has(name):
    assert functools.reduce(getattr, name.split("."), internals) is not None


def add(a, b):
    total = a + b
    return total


def lowered(check=lambda *_: None, **flags):
    settings = internals.Settings("add", **{"checked": True, "inline": False, "check": check} | flags)
    with internals.global_compiler_lock:
        return internals.lower_function(add, (types.int64, types.float64), None, settings)


def test_our_list_of_passes_still_types_and_lowers_a_function():
    function = lowered()
    assert function.signature.return_type == types.float64
    assert not internals.linked_module([function]).get_function(function.symbol).is_declaration


def test_numba_still_leaves_our_modules_unoptimised_and_without_wrappers():
    text = str(internals.linked_module([lowered()]))
    assert "br label" in text  # the first thing that any optimiser removes
    assert "PyArg" not in text


def test_the_forceinline_flag_still_reaches_llvm():
    assert ["alwaysinline" in str(internals.linked_module([lowered(inline=each)])) for each in (0, 1)] == [False, True]


def test_a_check_still_sees_each_statement_with_its_types_and_its_line():
    def check(statement, kinds):
        if isinstance(statement, internals.ir.Return) and kinds[statement.value.name] == types.float64:
            raise internals.errors.TypingError("found")

    with pytest.raises(internals.errors.TypingError, match="found") as error:
        lowered(check)
    assert error.value.loc.line == add.__code__.co_firstlineno + 2


def test_an_operator_can_still_be_replaced_by_a_call():
    asked = []
    lowered(operator=lambda function: asked.append(function.__name__))
    assert asked == ["add"]


def either(a, b):
    return a if a > b else b


def test_we_can_still_decide_how_two_types_unify():
    settings = internals.Settings(
        "either", True, False, lambda *_: None, unify=lambda a, b: types.complex128 if a != b else a
    )
    with internals.global_compiler_lock:
        function = internals.lower_function(either, (types.int64, types.float64), None, settings)
    assert function.signature.return_type == types.complex128


def divide(a, b):
    while b < 0:
        a += 1
    return a // b


def test_the_calling_convention_still_returns_values_and_pickled_errors():
    compiled = Unit("test", {"divide": (divide, Code((INT, INT), True))}).routines("checked")["divide"]
    assert compiled(-7, 2) == -4
    with pytest.raises(CompiledFault) as error:
        compiled(1, 0)
    assert not isinstance(error.value, CompiledRunaway)
    with pytest.raises(CompiledRunaway, match=r"test_numba_internals.py, line \d+: a loop ran 10,000,000 times"):
        compiled(1, -1)
