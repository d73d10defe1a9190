"""Imports the modules named, then answers lines of JSON. Each fork goes on as `paigow`."""

import gc
import json
import os
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from paigow_tools.cli import main


def wait_to_be_forked():
    """Returns only in a fork, with its arguments, delay, environment, working folder and log."""
    for line in sys.stdin:
        match json.loads(line):
            case ["fork", *details]:
                if (answer := os.fork()) == 0:
                    return details
            case ["poll", pid]:
                ended, status = os.waitpid(pid, os.WNOHANG)
                answer = os.waitstatus_to_exitcode(status) if ended else None
            case ["ready"]:
                answer = True
        print(json.dumps(answer), flush=True)
    sys.exit()


def move_in(env, folder, log):
    os.setsid()
    with Path(os.devnull).open() as nothing, Path(log).open("ab") as output:
        for number, file in enumerate((nothing, output, output)):
            os.dup2(file.fileno(), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None


if __name__ == "__main__":
    gc.disable()
    for module in sys.argv[1:]:
        import_module(module)
    gc.freeze()
    arguments, delay, *place = wait_to_be_forked()
    move_in(*place)
    time.sleep(delay)
    gc.enable()
    main(arguments, prog_name="paigow")
