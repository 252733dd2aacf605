"""What the benchmark records of a command."""

import sys

from bench.measuring import Cost, alternating, attempted

PARENT = """import os, time
if not os.fork():
    while time.process_time() < 0.2:
        pass
    os._exit(0)
os.wait()
print(sum(os.times()[2:4]))
"""


def test_processor_time_includes_that_of_children():
    cost = attempted(sys.executable, "-c", PARENT)
    assert cost.processor_seconds >= float(cost.output) > 0


def test_running_out_of_time_is_told_from_failing():
    assert attempted(sys.executable, "-c", "import signal; signal.pause()", timeout=0.1).status is None
    assert attempted(sys.executable, "-c", "raise SystemExit(3)", timeout=60).status == 3


def test_sides_take_turns_and_each_gets_its_median():
    costs = (Cost(seconds, 2 * seconds, 0, 0, "", 0) for seconds in (1, 10, 9, 30, 2, 20))
    medians = alternating(lambda: next(costs), lambda: next(costs), runs=3)
    assert [(each.seconds, each.processor_seconds) for each in medians] == [(2, 4), (20, 40)]
