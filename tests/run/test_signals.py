"""Signals that arrive at the worst moment. Hooks around `fork` send them, so no test depends on timing."""

import subprocess
import sys

import pytest

SCRIPT = """
import multiprocessing, os, signal, sys
from verify.run.workers import run_jobs

for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM):
    signal.signal(number, lambda number, _: sys.exit(128 + number))
os.register_at_fork({hook}=lambda: signal.raise_signal(signal.{name}))
try:
    for _, message in run_jobs([lambda: ["done"]], 1, 60):
        print(getattr(message, "failure", message))
finally:
    print("left:", multiprocessing.active_children(), signal.pthread_sigmask(signal.SIG_BLOCK, []))
"""
NOTHING_LEFT = "left: [] set()"


def signalled(hook, name):
    command = [sys.executable, "-c", SCRIPT.format(hook=hook, name=name)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    return done.returncode, done.stdout.splitlines(), done.stderr


@pytest.mark.parametrize(
    ("name", "messages"), [("SIGTERM", ["its worker died with status 1"]), ("SIGINT", ["done", "None"])]
)
def test_a_new_worker_never_runs_a_handler_of_the_command(name, messages):
    assert signalled("after_in_child", name) == (0, [*messages, NOTHING_LEFT], "")


@pytest.mark.parametrize("hook", ["before", "after_in_parent"])
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGALRM", 142)])
def test_a_signal_during_a_fork_stops_the_command_and_the_new_worker(hook, name, status):
    assert signalled(hook, name) == (status, [NOTHING_LEFT], "")
