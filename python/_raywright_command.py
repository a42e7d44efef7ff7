"""The `raywright` command: the program that lies in the package, started without the time that importing that takes."""

import os
import signal
import sys
from importlib.util import find_spec


def main() -> None:
    package = find_spec("raywright")
    assert package and package.origin
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(package.origin), "bin", "raywright"), sys.argv)
