"""`python -m haarrier` is the `haarrier` command."""

import os
import signal
import sys

from . import _native

program = os.path.join(os.path.dirname(_native.__file__), "bin", "haarrier")
# Python ignores it, and the program would inherit that: a closed pipe is to end it quietly.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(program, [program, *sys.argv[1:]])
