"""The constructors, and the types of the options. They are made from the schema, and so is this module's stub."""

from typing import TypedDict

from ._descriptions import PURPOSES, describe, function_for
from ._objects import CONSTRUCTORS
from .lib import _core

__all__ = [*CONSTRUCTORS, *PURPOSES]

globals().update({name: function_for(constructor) for name, constructor in CONSTRUCTORS.items()})
for _name, _purpose in PURPOSES.items():
    _options = _core.options_for(_purpose)
    globals()[_name] = TypedDict(_name, {option.name: object for option in _options}, total=False)
    globals()[_name].__doc__ = "\n".join(map(describe, _options))
