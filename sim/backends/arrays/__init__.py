"""The compiler for numbers and arrays, which drives Numba. See docs/compilers.md.

flatten, desugar  a game's functions to one self-contained program, whose text is the cache key
frontend, native  Numba types and lowers each function, and LLVM makes one object file (only on a cache miss)
adapter, backend  the entry points that the engine calls, and those as a `Backend`

numba_types, intrinsics, bit_sets and simd teach Numba our records and built-in operations.
"""
