"""What the package does to the process that it is in. Each test has one of its own."""

import os
import subprocess
from pathlib import Path

import pytest
from helpers import python


def test_signals_locale_and_floats_stay_as_they_were():
    done = python("""
        import ctypes, locale, re
        def state():
            signals = re.findall("Sig(?:Ign|Cgt|Blk):.*", open("/proc/self/status").read())
            tiny = np.float32(1e-30) * np.float32(1e-10)
            return signals, locale.setlocale(locale.LC_ALL), tiny != 0, ctypes.CDLL("libm.so.6").fegetround()
        # The C library takes a signal of its own with the first thread.
        import threading; threading.Thread().start()
        before = state()
        import raywright as rw
        rw.render(IMPELLER, size=(32, 32), material="glass")
        rw.RayCaster(IMPELLER).cast([0, 0, 0], np.ones((5000, 3)))
        assert state() == before, (state(), before)
    """)
    assert done.stdout == done.stderr == ""


def test_the_callers_rounding_mode_and_locale_change_nothing():
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"], check=True)
    Path("scene.lua").write_text('return rw.studio{ rw.sphere{ name = tostring(1.5), material = rw.preset("steel") } }')
    script = """
        import ctypes, locale, platform
        import raywright as rw
        before = rw.render("scene.lua", size=(32, 32))
        locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
        assert ctypes.CDLL("libm.so.6").fesetround({"x86_64": 0x800, "aarch64": 0x400000}[platform.machine()]) == 0
        after = rw.render("scene.lua", size=(32, 32))
        assert list(after.parts) == ["1.5"] and np.array_equal(before.srgb, after.srgb)
    """
    python(script, env=os.environ | {"LOCPATH": os.getcwd()})


@pytest.mark.parametrize(
    "call",
    [
        "session.render(time=1000)",
        "rw.render(IMPELLER, method='radiosity', quality='final', patches=4000000)",
        "rw.turntable(IMPELLER, 'turn.mp4', frames=10000)",
        "rw.load('endless.lua', script_seconds=1000)",
    ],
)
def test_ctrl_c_stops_a_long_call_which_leaves_other_threads_running(call):
    Path("endless.lua").write_text("while true do end")
    python(f"""
        import os, signal, threading
        import raywright as rw
        session = rw.Session(IMPELLER, size=(32, 32))
        before = session.render().srgb
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.4, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            assert np.array_equal(session.render().srgb, before) and not os.path.exists("turn.mp4")
        else:
            raise AssertionError("it ran to its end")
    """)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_render_after_their_parent_has(method):
    Path("work.py").write_text("""
import os, sys
import raywright as rw
def picture(path):
    made = rw.render(path, size=(64, 64), material="steel")
    return made, len(os.listdir("/proc/self/task"))
""")
    python(f"""
        import multiprocessing, os, work
        expected, _ = work.picture(IMPELLER)
        with multiprocessing.get_context({method!r}).Pool(2) as pool:
            for picture, threads in pool.map(work.picture, [IMPELLER] * 4):
                assert np.array_equal(picture, expected)
                assert threads > 1 or len(os.sched_getaffinity(0)) == 1, "it has no threads of its own"
    """)


def test_a_forked_worker_may_use_its_parents_session():
    python("""
        import multiprocessing
        import raywright as rw
        session = rw.Session(IMPELLER, size=(32, 24), spp=2)
        def view(azimuth):
            return session.render(view=(azimuth, 20)).srgb
        expected = [view(0), view(30)]
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert np.array_equal(pool.map(view, [0, 30]), expected)
    """)


def test_a_child_that_was_forked_during_a_call_says_so_and_does_not_hang():
    done = python("""
        import os
        import raywright as rw
        def fork(_):
            if not children:
                children.append(os.fork())
            if children == [0]:
                try:
                    rw.render(IMPELLER)
                except rw.Error as error:
                    print(error, flush=True)
                os._exit(0)
        children = []
        rw.render(IMPELLER, size=(32, 24), time=2, progress=fork)
        os.waitpid(children[0], 0)
    """)
    assert "'spawn'" in done.stdout


def test_a_program_ends_well_with_scenes_alive_and_a_thread_still_rendering():
    done = python("""
        import threading, time
        import raywright as rw
        session = rw.Session(rw.animation(lambda seconds: rw.sphere(), seconds=1))
        session.render(size=(16, 16))
        threading.Thread(target=lambda: rw.render(IMPELLER, size=(64, 64), time=1000), daemon=True).start()
        caster = rw.RayCaster(IMPELLER)
        def cast():
            while True:
                caster.cast([0, 0, 0], np.ones((100_000, 3)))
        threading.Thread(target=cast, daemon=True).start()
        time.sleep(0.2)
    """)
    assert done.stderr == ""


def test_a_bar_shows_only_where_it_is_wanted():
    script = "import raywright as rw; rw.render(IMPELLER, size=(64, 64), time=0.8, raw=True, progress={})"
    assert "100%" in python(script.format(True)).stderr and python(script.format(None)).stderr == ""
