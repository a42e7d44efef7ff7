"""Starting the viewer and a real browser, for the tests and the benchmark."""

import os
import select
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = ROOT / "build/release/bin/raywright"
# For any one thing to happen. Nothing takes nearly so long unless it is broken.
PATIENCE_SECONDS = 60


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's own, unable to look up any name."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        )


class Viewer:
    """`raywright view`, until the end of a `with`."""

    def __init__(self, arguments: Sequence[str | Path], folder: Path, environment: dict[str, str] | None = None) -> None:
        """It sees no display, and so opens no browser, unless `environment` gives it one."""
        inherited = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
        self.process = subprocess.Popen(
            [PROGRAM, "view", *arguments], cwd=folder, env=inherited | (environment or {}), stdout=subprocess.PIPE, text=True
        )
        assert self.process.stdout
        has_spoken = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
        self.address = self.process.stdout.readline().strip() if has_spoken else ""
        if not self.address:
            self.__exit__()
            raise RuntimeError("the viewer printed no address")

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE_SECONDS)

    def workers(self) -> list[int]:
        found = subprocess.run(["pgrep", "-P", str(self.process.pid), "raywright"], capture_output=True, check=False)
        return [int(number) for number in found.stdout.split()]


def wait_until(page: Page, state: str) -> None:
    page.wait_for_selector(f"body[data-state={state}]", timeout=1000 * PATIENCE_SECONDS)
