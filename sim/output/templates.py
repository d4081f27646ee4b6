"""Fills in a page. Users' text is escaped, and its control characters are shown."""

from functools import cache
from importlib import resources
from typing import Any

import jinja2

from sim.output.escapes import harmless


@cache
def compiled(template: str) -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    return environment.from_string(resources.files("sim.output").joinpath(template).read_text("utf-8"))


def rendered(template: str, **values: Any) -> str:
    return compiled(template).render(values)
