"""Redraws docs/demo.svg from what `imapsort demo` prints on a terminal."""

import io
import os
import pty
import re
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

printed = bytearray()


def capture(descriptor: int) -> bytes:
    chunk = os.read(descriptor, 4096)
    printed.extend(chunk)
    return chunk


pty.spawn([sys.executable, "-m", "imapsort", "demo"], capture)
console = Console(record=True, width=80, file=io.StringIO())
console.print(Text.from_ansi("$ imapsort demo\n" + printed.decode().replace("\r\n", "\n").strip()))
# Without the web fonts, so that the picture fetches nothing.
picture = re.sub(r"\s*@font-face \{[^}]*\}", "", console.export_svg(title="imapsort"))
(Path(__file__).parents[1] / "docs/demo.svg").write_text(picture)
