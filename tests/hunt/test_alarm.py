"""The alarm that ends a slow proof waits wherever its exception would not get out whole."""

import ctypes
import signal
import sys

import pytest

from verify.hunt.alarm import TimeIsUp, alarm


def ring():
    signal.raise_signal(signal.SIGALRM)


class Finalized:
    def __del__(self):
        ring()


class Converted:
    @classmethod
    def from_param(cls, value):
        ring()
        return value


def call_into_c():
    absolute = ctypes.CDLL(None).abs
    absolute.argtypes = [Converted]
    absolute(-1)


@pytest.mark.parametrize("work", [Finalized, call_into_c])
def test_the_alarm_is_heeded_at_its_next_ring(work, monkeypatch):
    ignored = []
    monkeypatch.setattr(sys, "unraisablehook", ignored.append)
    with alarm(600):
        work()
        with pytest.raises(TimeIsUp):
            ring()
    assert not ignored
