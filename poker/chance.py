"""Counter-based random numbers for kernels: word `i` of a stream needs no earlier word."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from poker.jit import inline, signed
from poker.vectors import in_every_lane

Word = np.uint64
_STEP, _FIRST_FACTOR, _SECOND_FACTOR = Word(0x9E3779B97F4A7C15), Word(0xBF58476D1CE4E5B9), Word(0x94D049BB133111EB)


def _full_product(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide, narrow = ir.IntType(128), ir.IntType(64)
        product = builder.mul(*(builder.zext(argument, wide) for argument in arguments))
        halves = [builder.trunc(half, narrow) for half in (builder.lshr(product, wide(64)), product)]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(types.uint64, 2)(types.uint64, types.uint64), emit


_multiply: Callable[[Word, Word], tuple[Word, Word]] = intrinsic(_full_product)


@inline
def skip(source: Word, words: int) -> Word:
    return source + Word(words) * _STEP


@inline
def word(source: Word, index: int) -> Word:
    """Return word `index` of a stream: 64 random bits, by SplitMix64."""
    mixed = skip(source, index)
    mixed = (mixed ^ (mixed >> Word(30))) * _FIRST_FACTOR
    mixed = (mixed ^ (mixed >> Word(27))) * _SECOND_FACTOR
    return mixed ^ (mixed >> Word(31))


def emit_words(builder: Any, source: Any, indices: Sequence[int]) -> Any:
    """Emit LLVM code that computes several `word`s of a stream as one vector."""
    words = ir.VectorType(ir.IntType(64), len(indices))
    steps = words([index * int(_STEP) % 2**64 for index in indices])
    mixed = builder.add(in_every_lane(builder, source, len(indices)), steps)
    for shift, factor in ((30, _FIRST_FACTOR), (27, _SECOND_FACTOR), (31, 1)):
        mixed = builder.mul(builder.xor(mixed, builder.lshr(mixed, words(shift))), words(int(factor)))
    return mixed


@inline
def stream(seed: Word, purpose: int) -> Word:
    """An independent stream for each seed and purpose. Neighbouring seeds are fine."""
    return word(word(Word(0), seed), purpose + 1)  # type: ignore[arg-type]


@inline
def below(bits: Word, bound: int) -> tuple[int, Word]:
    """Return a draw from `range(bound)` and the unused bits. Reusing those biases it by the bounds' product / 2^64."""
    high, low = _multiply(bits, Word(bound))
    return signed(high), low


@inline
def uniform(bits: Word) -> float:
    return signed(bits >> Word(11)) * 2.0**-53
