"""A file's content as plain bytes, whatever it was compressed or saved with."""

import codecs
import functools
import importlib
import io
import itertools
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from imapsort.mailfiles.reasons import Reason, UnusableFileError

CHUNK_BYTES = 256 * 1024

# Told by content, since Dovecot compresses a Maildir's files without renaming them.
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}
_FIRST_LINE_ENDS_IN_CR = re.compile(rb"[^\r\n]*+\r(?!\r*\n)")
# As when a script on Windows writes mail in text mode.
_FIRST_LINE_ENDS_IN_CR_CR_LF = re.compile(rb"[^\r\n]*+\r\r+\n")


@dataclass(frozen=True, slots=True)
class Unpacked:
    chunks: Iterator[bytes]
    as_on_disk: bool  # an offset in the chunks is the same offset in the file


def unpack(file: io.BufferedReader) -> Unpacked:
    """Never seeks, so the file may be a pipe."""
    start = file.peek(6)
    compressor = next((name for mark, name in _COMPRESSORS.items() if start.startswith(mark)), None)
    rest = _decompressed(file, compressor) if compressor else _chunks_of(file)
    first = next(rest, b"")
    chunks = itertools.chain([first], rest)
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Unpacked(_with_lf(codecs.iterdecode(chunks, "utf-16", "replace"), "utf-8"), False)
    if _FIRST_LINE_ENDS_IN_CR.match(first):
        return Unpacked(_with_lf(codecs.iterdecode(chunks, "latin-1"), "latin-1"), False)
    if _FIRST_LINE_ENDS_IN_CR_CR_LF.match(first):
        return Unpacked((chunk.replace(b"\r", b"") for chunk in chunks), False)
    return Unpacked(chunks, as_on_disk=not compressor)


def _chunks_of(file: io.BufferedIOBase) -> Iterator[bytes]:
    return iter(functools.partial(file.read, CHUNK_BYTES), b"")


def _decompressed(file: io.BufferedReader, compressor: str) -> Iterator[bytes]:
    # Only when needed, since Python can be built without bz2 and lzma.
    module = importlib.import_module(compressor)
    try:
        with module.open(file) as opened:
            yield from _chunks_of(opened)
    except (EOFError, OSError, getattr(module, "LZMAError", zlib.error)):
        raise UnusableFileError(
            Reason.DAMAGED, "is damaged or cut short; copy or download it again"
        ) from None


def _with_lf(texts: Iterable[str], encoding: str) -> Iterator[bytes]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in texts:
        yield newlines.decode(text).encode(encoding)
    yield newlines.decode("", final=True).encode(encoding)
