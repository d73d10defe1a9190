import subprocess
import sys

# The thread that wakes the loop is held up, as it is on a busy machine.
PROGRAM = """
import asyncio, sys, time
from paigow_runtime.objects import ObjectStore

class Loop(asyncio.SelectorEventLoop):
    def _write_to_self(self):
        super()._write_to_self()
        for _ in range(200):
            time.sleep(0.001)

Loop().run_until_complete(ObjectStore(sys.argv[1]).listing(""))
"""


def test_a_program_that_ends_right_after_a_call_to_a_store_does_not_abort(tmp_path):
    assert subprocess.run([sys.executable, "-c", PROGRAM, tmp_path]).returncode == 0
