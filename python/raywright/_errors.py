"""What the package raises and warns with."""


class Error(Exception):
    """A bad file or value, in the words that the program has for it."""

    __module__ = "raywright"


class Warning(UserWarning):
    """What the program would print as a warning."""

    __module__ = "raywright"
