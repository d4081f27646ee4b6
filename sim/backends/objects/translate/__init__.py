"""An author's functions to calls of the runtime, as LLVM text.

A function is translated by one object, whose class is built up a file at a time: `emitter`, `frames`, `loops`,
`arguments`, `calls`, `attributes`, `texts`, `classes`, `reflection`, `built_ins`, `operations`, `expressions`,
`patterns`, `exceptions` and `statements`. `build` drives it, and fills a `program`.
"""
