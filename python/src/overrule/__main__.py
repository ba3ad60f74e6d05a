"""`python -m overrule` runs the program, for when its folder is not on PATH."""

import os
import signal
import subprocess
import sys

from overrule._binary import find_binary


def _main() -> None:
    try:
        command = [find_binary(), *sys.argv[1:]]
    except FileNotFoundError as error:
        sys.exit(f"overrule: {error}")
    if sys.platform == "win32":
        # Windows has no exec. The console gives Ctrl-C to the program too.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    else:
        os.execv(command[0], command)


if __name__ == "__main__":
    _main()
