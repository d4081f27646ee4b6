"""Tuples and lists at the top of a game's file, packed as read-only tables."""

from typing import Any

from sim.compiler.layout import BOOL, FLOAT, INT, Layout, NoLayout, Scalar, Vector, build, list_of


def table_layout(values: list[Any]) -> Layout:
    """The one layout that fits all of these values."""
    if all(isinstance(value, bool) for value in values):
        return BOOL
    if all(isinstance(value, int) for value in values):
        widest = max(abs(value) for value in values)
        return next((Scalar(code) for code in "bhi" if widest <= Scalar(code).bounds[1]), INT)
    if all(isinstance(value, int | float) for value in values):
        return FLOAT
    if not all(isinstance(value, tuple | list | range) for value in values):
        raise NoLayout("only numbers, and tuples of them, can be constants")
    names = getattr(values[0], "_fields", None)
    if names and all(type(value) is type(values[0]) for value in values):
        texts = [name for name in names if isinstance(getattr(values[0], name), str)]
        columns = {name: [getattr(value, name) for value in values] for name in names if name not in texts}
        members = [(name, table_layout(column), True) for name, column in columns.items()]
        return build(type(values[0]).__name__, members, texts=texts)
    item = table_layout([each for value in values for each in value])
    longest = max(map(len, values))
    return Vector(item, longest, True) if all(len(value) == longest for value in values) else list_of(item, longest)
