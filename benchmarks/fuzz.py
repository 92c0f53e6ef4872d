"""Feeds hostile input to the readers under a cap on memory, and lists the slowest and what failed.

    python -m benchmarks.fuzz [--cases 300] [--first-seed 0] [--kilobytes 128] [FORMAT...]

It exits with 1 if any input fails, or takes more than the limit of CPU time.
"""

import argparse
import resource
import signal
import sys
import time

from tests.support.fuzzing import FORMATS, feed, hostile

MEGABYTES = 500  # of address space
SECONDS = 2  # for one input
SECONDS_TO_GIVE_UP = 10


def out_of_time(*_):
    raise TimeoutError


def attempt(format_, data):
    """The CPU seconds, and the error or None."""
    started, error = time.process_time(), None
    signal.setitimer(signal.ITIMER_PROF, SECONDS_TO_GIVE_UP)
    try:
        feed(format_, data)
    except Exception as raised:
        error = repr(raised)[:100]
    signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - started, error


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("formats", nargs="*", default=FORMATS, metavar="FORMAT")
    parser.add_argument("--cases", type=int, default=300, help="for each format")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--kilobytes", type=int, default=128)
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEGABYTES << 20,) * 2)
    signal.signal(signal.SIGPROF, out_of_time)
    is_sound = True
    for format_ in arguments.formats:
        timed = []
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.cases):
            seconds, error = attempt(format_, hostile(format_, seed, arguments.kilobytes << 10))
            timed.append((seconds, seed))
            if error or seconds > SECONDS:
                print(f"{format_}, seed {seed}: {error or 'slow'}, {seconds:.1f} s", flush=True)
                is_sound = False
        slowest = ", ".join(f"{s:.2f} s (seed {seed})" for s, seed in sorted(timed)[:-4:-1])
        print(f"{format_}: {len(timed)} inputs; the slowest took {slowest}", flush=True)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
