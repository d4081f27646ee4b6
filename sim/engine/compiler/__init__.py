"""Turns plain Python functions into machine code, with Numba as the compiler and a cache of its own.

flatten → one self-contained program, whose text is the cache key
native  → Numba and LLVM make an object file of it (imported only on a cache miss)
cache   → stores the object file, and loads it with llvmlite alone
"""
