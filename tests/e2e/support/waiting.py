"""Waiting for a condition, and for several calls at once."""

import time
from concurrent.futures import ThreadPoolExecutor

PATIENCE = 60  # Seconds: only a failing test waits this long.


def wait_for(condition):
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came to hold"
        time.sleep(0.02)
    return result


def at_once(call, arguments):
    """The result of `call` for each argument, each from a thread of its own.

    A change takes a second on PostgreSQL, and this way many share that second.
    """
    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(call, arguments))
