"""What the package's tests share."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import numpy as np

import raywright as rw

CHECKOUT = Path(__file__).parents[3]
EXAMPLES = CHECKOUT / "examples"
IMPELLER = EXAMPLES / "impeller.stl"
PROGRAM = Path(rw.__file__).parent / "bin" / "raywright"

QUICK = {"size": (48, 36), "raw": True, "spp": 2}

CUBE_VERTICES = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)])
#: In the order -x, +x, -y, +y, -z, +z.
CUBE_FACES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def cube(**keys):
    return rw.mesh(vertices=CUBE_VERTICES, faces=CUBE_FACES, **keys)


def program(*words):
    return subprocess.run([PROGRAM, *map(str, words)], check=True, capture_output=True, text=True).stdout


def python(script, **options):
    """Runs it in a process of its own, which must end well."""
    head = f"import numpy as np\nIMPELLER = {str(IMPELLER)!r}\n"
    done = subprocess.run([sys.executable, "-c", head + dedent(script)], capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stderr
    return done
