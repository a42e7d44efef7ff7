"""The viewer as a command and as a server, with no browser."""

import json
import os
import select
import subprocess
import time
from collections.abc import Callable
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from driver import PATIENCE_SECONDS, PROGRAM, ROOT, Viewer

View = Callable[..., Viewer]

NOBODY = 65534
IMPELLER = ROOT / "examples/impeller.stl"


def ask(viewer: Viewer, path: str, method: str = "GET", **headers: str) -> HTTPResponse:
    """TOKEN in the path stands for the viewer's own."""
    address = urlsplit(viewer.address)
    connection = HTTPConnection(address.netloc, timeout=PATIENCE_SECONDS)
    connection.request(method, path.replace("TOKEN", address.path.strip("/")), headers=headers)
    return connection.getresponse()


def eventually(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_it_listens_on_loopback_alone(view: View) -> None:
    port = f":{urlsplit(view(IMPELLER).address).port:04X}"
    sockets = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    listening = "0A"
    assert [row[1] for row in sockets if row[1].endswith(port) and row[3] == listening] == ["0100007F" + port]


def test_it_wants_its_token_and_its_host(view: View) -> None:
    viewer = view(IMPELLER)
    page = ask(viewer, "/TOKEN/")
    assert page.status == 200
    assert page.headers["Referrer-Policy"] == "no-referrer"
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")
    for path in ("/", "/state", "/picture", f"/{'0' * 32}/"):
        assert ask(viewer, path).status == 403
    assert ask(viewer, "/controls?zoom=2", "POST").status == 403
    assert ask(viewer, "/TOKEN/", Host="elsewhere.test").status == 403
    assert urlsplit(view(IMPELLER).address).path != urlsplit(viewer.address).path


def test_it_serves_no_file(view: View, tmp_path: Path) -> None:
    (tmp_path / "scene.lua").write_text("return rw.studio{ rw.sphere{} }")
    viewer = view("scene.lua")
    for name in ("scene.lua", "../scene.lua", "%2e%2e/scene.lua", str(tmp_path / "scene.lua")):
        assert ask(viewer, f"/TOKEN/{name}").status == 404
    script = (ROOT / "src/bind/viewer/page/main.js").read_bytes()
    assert ask(viewer, "/TOKEN/main.js", Range="bytes=9999999-,5-6").read() == script


def test_a_wrong_value_changes_nothing(view: View) -> None:
    viewer = view(IMPELLER)
    for change in ("zoom=nan", "size=99999x99999", "orbit=1", "material=cheese", "frame=-1", "environment=a.hdr", "output=a"):
        assert ask(viewer, f"/TOKEN/controls?color=red&{change}", "POST").status == 400
    assert ask(viewer, "/TOKEN/controls?zoom=2").status == 404
    assert json.load(ask(viewer, "/TOKEN/state"))["order"] == 1


def test_it_opens_a_browser_only_with_a_display(view: View, tmp_path: Path) -> None:
    opener, opened = tmp_path / "xdg-open", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$@" >> "{opened}"\n')
    opener.chmod(0o755)
    desktop = {"PATH": str(tmp_path), "DISPLAY": "pretend"}
    view(IMPELLER, environment={"PATH": str(tmp_path)})
    view(IMPELLER, "--no-open", environment=desktop)
    viewer = view(IMPELLER, environment=desktop)
    eventually(lambda: opened.exists() and opened.read_text().endswith("\n"))
    (invitation,) = opened.read_text().split()
    assert invitation != viewer.address
    if os.geteuid() == 0:
        os.seteuid(NOBODY)
        try:
            assert ask(viewer, urlsplit(invitation).path).status == 403
        finally:
            os.seteuid(0)
    assert ask(viewer, urlsplit(invitation).path).headers["Location"] == urlsplit(viewer.address).path
    assert ask(viewer, urlsplit(invitation).path).status == 403


def test_a_stuck_worker_does_not_outlive_a_killed_viewer(view: View, tmp_path: Path) -> None:
    (tmp_path / "stuck.lua").write_text("while true do end")
    viewer = view("stuck.lua", "--script-seconds", "1000")
    eventually(viewer.workers)
    worker = os.pidfd_open(viewer.workers()[0])
    viewer.process.kill()
    assert select.select([worker], [], [], PATIENCE_SECONDS)[0]


def test_it_survives_its_worker(view: View) -> None:
    viewer = view(IMPELLER)
    eventually(lambda: json.load(ask(viewer, "/TOKEN/state"))["finished"])
    os.kill(viewer.workers()[0], 9)
    eventually(lambda: "the renderer ended" in json.load(ask(viewer, "/TOKEN/state"))["error"])
    assert ask(viewer, "/TOKEN/finished").status == 200
    ask(viewer, "/TOKEN/controls?zoom=2", "POST")
    eventually(lambda: json.load(ask(viewer, "/TOKEN/state"))["finished"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.stl"], "missing.stl: cannot read: No such file"),
        (["."], "no model in this folder"),
        (["/dev/null"], "not a file"),
        ([IMPELLER, "--environment", "missing.hdr"], "missing.hdr"),
        ([IMPELLER, "--size", "99999x9"], "past the limit"),
    ],
)
def test_it_refuses_what_it_could_never_show(arguments: list[str], cause: str, tmp_path: Path) -> None:
    command = [str(PROGRAM), "view", "--no-open", *arguments]
    outcome = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert (outcome.returncode, outcome.stdout) == (1, "")
    assert cause in outcome.stderr


def test_it_does_not_share_a_port(view: View) -> None:
    port = str(urlsplit(view(IMPELLER).address).port)
    command = [str(PROGRAM), "view", str(IMPELLER), "--no-open", "--port", port]
    outcome = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert outcome.returncode == 1
    assert f"cannot listen on port {port} of 127.0.0.1: Address already in use" in outcome.stderr
