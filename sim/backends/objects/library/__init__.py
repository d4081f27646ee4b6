"""Python's built-in functions and methods, written in the Python that compiles. They are never run as plain Python.

They may call the runtime. A function with a parameter annotated `Iterable` is translated in place at each call, so that
a generator given for it needs no list. `table` says what each stands for.
"""

from typing import Any, Final

HEAP: Final[Any] = object()
"""What the library passes to the runtime as the heap."""
