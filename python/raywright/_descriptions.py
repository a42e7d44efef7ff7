"""From the schema's descriptions to functions and their docstrings."""

import re
from collections.abc import Callable

from ._objects import construct
from .lib import _core

#: By the name of the type that lists those options.
PURPOSES = {
    "LoadOptions": _core.Purpose.LOAD,
    "MeasureOptions": _core.Purpose.MEASURE,
    "Options": _core.Purpose.PICTURE,
    "VideoOptions": _core.Purpose.FRAMES,
    "TurntableOptions": _core.Purpose.TURN,
}


def _in_python(text: str) -> str:
    """The schema writes values as Lua does, and links to the manual."""
    text = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", text).replace("`from`", "`from_`")
    return {"true": "True", "false": "False"}.get(text, text.replace("{", "(").replace("}", ")"))


def describe(parameter: _core.Parameter) -> str:
    line = parameter.name + (f" = {_in_python(parameter.default)}" if parameter.default else "")
    line += " (required)" if parameter.is_required else ""
    words = "" if parameter.type == "File" else ", ".join(word for word in parameter.words if word not in parameter.help)
    notes = "; ".join(filter(None, [_in_python(parameter.help), words]))
    return f"{line}: {notes}" if notes else line


def function_for(constructor: _core.Constructor) -> Callable[..., object]:
    name = constructor.name

    def function(*items: object, **keywords: object) -> object:
        return construct(name, items, keywords)

    summary = _in_python(constructor.help) or name.replace("_", " ").capitalize()
    function.__doc__ = f"{summary}.\n\n" + "\n".join(map(describe, constructor.parameters))
    function.__name__ = function.__qualname__ = name
    function.__module__ = "raywright"
    return function
