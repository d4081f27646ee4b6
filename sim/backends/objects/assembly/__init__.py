"""LLVM text, and a compiler for the word-level Python in which the runtime is written."""
