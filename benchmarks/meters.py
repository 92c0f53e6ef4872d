"""Time, memory and traffic of a process."""

import contextlib
import itertools
import os
import select
import socket
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.support.servers import HOST


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s, {self.megabytes:.0f} MB"


def measure(command: Sequence[object]) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    wall = time.perf_counter() - started
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(
        *(
            statistics.median(getattr(each, name) for each in costs)
            for name in ("wall", "cpu", "megabytes")
        )
    )


def megabytes_of(pid: int, field: str = "VmRSS") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def cpu_seconds_of(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@dataclass
class Traffic:
    port: int
    round_trips: int = 1  # TCP's own handshake
    downloaded: int = 0


@contextlib.contextmanager
def counting_relay(port: int) -> Iterator[Traffic]:
    """For one connection. Each time the client speaks and the server answers is a round trip."""

    def relay() -> None:
        with listener.accept()[0] as client, socket.create_connection((HOST, port)) as server:
            speakers = []
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with contextlib.suppress(OSError):
                while data := (speaker := select.select([client, server], [], [])[0][0]).recv(
                    1 << 20
                ):
                    (server if speaker is client else client).sendall(data)
                    speakers.append(speaker)
                    traffic.downloaded += len(data) * (speaker is server)
            traffic.round_trips += list(itertools.pairwise(speakers)).count((client, server))

    with socket.create_server((HOST, 0)) as listener:
        traffic, thread = Traffic(listener.getsockname()[1]), threading.Thread(target=relay)
        thread.start()
        yield traffic
        thread.join()
