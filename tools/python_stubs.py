"""Writes the stub of raywright._schema, from the schema of the package that has just been built.

python_stubs.py FILE
"""

import keyword
import re
import sys
import textwrap
from pathlib import Path

from raywright._descriptions import PURPOSES, describe, function_for
from raywright._objects import CONSTRUCTORS
from raywright.lib import _core

HEAD = """\
# Generated from the schema.
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._objects import Animation, Camera, Environment, Item, Material, Medium, MeshLike, Path, Scene, Source, Texture, Volume

_Contents: TypeAlias = Item | Scene | MeshLike | Camera | Environment | Literal[False] | Iterable[_Contents]
"""

#: Any other is one of the package's classes.
TYPES = {
    "number": "SupportsFloat",
    "integer": "SupportsIndex",
    "boolean": "bool",
    "string": "str",
    "string[]": "str | Sequence[str]",
    "File": "Path",
    "Vector": "ArrayLike",
    "Angles": "ArrayLike",
    "Color": "ArrayLike",
    "Size": "ArrayLike",
    "Item": "Item | Scene | MeshLike",
    "Contents": "_Contents",
    "Crease[]": "Sequence[Sequence[int | Mapping[str, float]]] | ArrayLike",
    "SceneAtTime": "Callable[[float], Source]",
}
#: What options take besides, by their type or their name.
MORE_FOR_OPTIONS = {
    "string": "int",
    "string[]": "Mapping[str, Any] | Path | Sequence[Path]",
    "camera": "Camera",
    "views": "Sequence[ArrayLike]",
}


def type_of(parameter: _core.Parameter, *more: str) -> str:
    kinds = [TYPES.get(kind, "ArrayLike" if kind.endswith("[]") else kind) for kind in parameter.type.split("|") if kind]
    if parameter.words and parameter.type != "File" and not parameter.type.endswith("[]"):
        kinds.append(f"Literal[{', '.join(map(repr, parameter.words))}]")
    return " | ".join(dict.fromkeys([*kinds, *filter(None, more)]))


def docstring(text: str) -> str:
    return textwrap.indent(f'"""{text}\n"""', "    ")


def argument(parameter: _core.Parameter) -> str:
    name = parameter.name
    if parameter.position < 0:
        return f"*contents: {type_of(parameter)}"
    if parameter.position > 0:
        # Its name is a phrase, such as "the cage".
        name = re.split(r"\W+", name)[-1] + f"_{parameter.position}"
    assert not keyword.iskeyword(name), f"'{name}' needs another spelling in Python"
    return f"{name}: {type_of(parameter)}" if parameter.is_required else f"{name}: {type_of(parameter, 'None')} = ..."


def function_stub(constructor: _core.Constructor) -> str:
    items = [argument(each) for each in constructor.parameters if each.position != 0]
    keys = [argument(each) for each in constructor.parameters if each.position == 0]
    if not any(item.startswith("*") for item in items):
        items += ["/"] * bool(items) + ["*"] * bool(keys)
    signature = f"def {constructor.name}({', '.join(items + keys)}) -> {constructor.result_type}:"
    return f"{signature}\n{docstring(str(function_for(constructor).__doc__))}\n"


def options_stub(name: str, purpose: _core.Purpose) -> str:
    lines = [f"class {name}(TypedDict, total=False):"]
    for option in _core.options_for(purpose):
        more = [MORE_FOR_OPTIONS.get(key, "") for key in (option.type, option.name)]
        lines.append(f"    {option.name}: {type_of(option, *more, 'None')}")
        lines.append(docstring(describe(option)))
    return "\n".join(lines) + "\n"


def main() -> None:
    stubs = [function_stub(constructor) for constructor in CONSTRUCTORS.values()]
    stubs += [options_stub(*entry) for entry in PURPOSES.items()]
    Path(sys.argv[1]).write_text("\n".join([HEAD, f"__all__ = {[*CONSTRUCTORS, *PURPOSES]!r}\n", *stubs]))


if __name__ == "__main__":
    main()
