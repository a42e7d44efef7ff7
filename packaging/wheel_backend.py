"""How pip builds the package: by scikit-build-core, with the denoiser fetched before and the wheel repaired after.

So a build from source is as whole as a wheel that was handed round, and shares no library's name with another package.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scikit_build_core import build
from scikit_build_core.build import (
    build_sdist,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

Settings = dict[str, list[str] | str]


def fetch_libraries() -> None:
    # ./dev has a Python of its own, which pip's isolation would hide.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(["./dev", "fetch"], env=environment, check=True)


def build_wheel(wheel_directory: str, config_settings: Settings | None = None, metadata_directory: str | None = None) -> str:
    fetch_libraries()
    settings: Settings = {"build-dir": "build/wheel", **(config_settings or {})}
    gathered = Path(str(settings["build-dir"]), "lib/raywright").resolve()
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, build.build_wheel(folder, settings, metadata_directory))
        repaired = Path(folder, "repaired")
        command = [sys.executable, "-m", "auditwheel", "repair", "--plat", "auto", "--wheel-dir", str(repaired), str(plain)]
        subprocess.run(command, env={**os.environ, "LD_LIBRARY_PATH": str(gathered)}, check=True)
        (wheel,) = repaired.iterdir()
        shutil.move(wheel, Path(wheel_directory, wheel.name))
    return wheel.name
