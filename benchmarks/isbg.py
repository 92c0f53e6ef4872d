"""Debian's isbg with spamd, whose network tests are off."""

import os
import subprocess
import time
from pathlib import Path

from benchmarks.rig import Rig
from tests.support.servers import AS_ROOT, HOST, free_port, running


def seconds_to_sort(rig: Rig, folder: Path) -> float:
    port, server = free_port(), rig.mailbox.server
    spamd = [
        "/usr/sbin/spamd",
        "--local",
        "--nouser-config",
        f"--listen={HOST}:{port}",
        "--syslog=null",
    ]
    # isbg has no option for spamd's port, so it finds this spamc first.
    spamc = folder / "spamc"
    spamc.write_text(f'#!/bin/sh\nexec /usr/bin/spamc -x -d {HOST} -p {port} "$@"\n')
    spamc.chmod(0o755)
    environment = os.environ | {
        "PATH": f"{folder}:/usr/bin:/bin",
        "HOME": str(folder),
        "SSL_CERT_FILE": str(server.ca_file),
    }
    command = [
        *("/usr/bin/isbg", "--imaphost", HOST, "--imapport", str(server.port)),
        *("--imapuser", rig.mailbox.user, "--imappasswd", server.password),
        *(
            "--spaminbox",
            "Junk",
            "--spamc",
            "--noreport",
            "--nostats",
            "--delete",
            "--partialrun",
            "0",
        ),
    ]
    with running(spamd + ["--username=nobody"] * AS_ROOT, port):
        started = time.perf_counter()
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started
