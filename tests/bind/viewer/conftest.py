from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from driver import PATIENCE_SECONDS, Viewer, chromium
from playwright.sync_api import Browser, Page, expect

expect.set_options(timeout=1000 * PATIENCE_SECONDS)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """A fault in the page's script, or a breach of its policy, fails the test."""
    faults: list[str] = []
    clipboard = ["clipboard-read", "clipboard-write"]
    with browser.new_context(viewport={"width": 1000, "height": 700}, has_touch=True, permissions=clipboard) as context:
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        opened = context.new_page()
        opened.on("pageerror", lambda error: faults.append(error.message))
        opened.on("console", lambda line: faults.append(line.text) if "Content Security Policy" in line.text else None)
        yield opened
    assert faults == []


@pytest.fixture
def view(tmp_path: Path) -> Iterator[Callable[..., Viewer]]:
    """Starts viewers of small pictures in the test's folder."""
    with ExitStack() as viewers:

        def start(*arguments: str | Path, **more: dict[str, str]) -> Viewer:
            size = [] if "--size" in arguments else ["--size", "160x90"]
            return viewers.enter_context(Viewer([*size, *arguments], tmp_path, **more))

        yield start
