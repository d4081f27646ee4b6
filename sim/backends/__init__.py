"""The two compilers, and the one seam through which everything else uses them. Read `base` first.

base, choice        what a backend is, and which one a game gets
arrays              games of numbers and arrays, compiled with Numba, as the engine and the generic bots are
objects             games with lists, dicts, text and classes, compiled by us
llvm                machine code for both, and its cache
abi, routines       how compiled code calls a game, and how Python calls compiled code
layout, packing, memory   records as bytes, and as Python sees those
"""
