"""The compiler for lists, dicts, text and classes, shared by reference as Python shares them. See docs/compilers.md.

words       every value as one machine word, and the layout of the objects that a word can point to
shapes      an author's classes as records
images      Python objects to words, and back
assembly    LLVM text, and a compiler for the word-level Python in which the runtime is written
runtime     what Python's operators and built-in types do, on words
library     the rest of those, in the Python that compiles
translate   an author's functions to calls of the runtime
native      LLVM text to machine code
host        lets the engine play the result, and `backend` presents that as a `Backend`
"""
