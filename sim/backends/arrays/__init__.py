"""Turns plain Python functions into machine code, with Numba as the compiler and a cache of its own.

layout, packing   where each field of a record lies in memory, and Python values as those bytes
flatten, desugar  a game's functions to one self-contained program, whose text is the cache key
frontend, native  Numba types and lowers each function, and LLVM makes one object file (only on a cache miss)
cache             stores the object file, and loads it with llvmlite alone

numba_types, intrinsics, bit_sets and simd teach Numba our records and built-in operations.
"""
