"""The command line. Only this package prints and exits."""

import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from imapsort.cli import output
from imapsort.cli.arguments import parse
from imapsort.errors import UsageError


def main(argv: Sequence[str] | None = None) -> int:
    # Its threads would only idle: there are no large matrices here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    arguments = parse(argv)
    # Only the chosen command is imported, which keeps a cron run quick.
    module = importlib.import_module(f"imapsort.cli.{arguments.module}")
    try:
        return int(getattr(module, arguments.command)(arguments))
    except BrokenPipeError:  # as in `imapsort log | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except Exception as error:
        output.warn(f"imapsort: {output.sentence(error)}")
        return 2 if isinstance(error, UsageError) else 1
