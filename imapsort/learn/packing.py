"""The one format of stored models: arrays in NumPy's .npy format, behind a checksum.

Unlike the arrays in an .npz file, these are used where they lie, which saves time and memory.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

_HEAD = struct.Struct("<QQ")  # the checksum and the length of what follows
_ALIGNMENT = 8


def pack(arrays: Iterable[NDArray[Any]]) -> bytes:
    out = io.BytesIO()
    for array in arrays:
        npy.write_array(out, np.asarray(array, order="C"), (1, 0), allow_pickle=False)
        out.write(bytes(-out.tell() % _ALIGNMENT))
    body = out.getbuffer()
    return _HEAD.pack(zlib.crc32(body), len(body)) + body


def unpack(packed: bytes | memoryview) -> tuple[list[NDArray[Any]], memoryview]:
    """The arrays that `pack` was given, and the bytes that follow them. ValueError if damaged.

    The arrays are writable: they share the bytes if those are, and are copies if not.
    """
    checksum, length = _HEAD.unpack(bytes(packed[: _HEAD.size]).ljust(_HEAD.size))
    rest = memoryview(packed)[_HEAD.size :]
    body, arrays = rest[:length], []
    if len(body) != length or zlib.crc32(body) != checksum:
        raise ValueError("the stored model is damaged")
    while body:
        header = io.BytesIO(body[: 1 << 16])  # version 1.0 has no longer ones
        npy.read_magic(header)
        shape, _, dtype = npy.read_array_header_1_0(header)
        array = np.frombuffer(body, dtype, math.prod(shape), header.tell()).reshape(shape)
        arrays.append(np.require(array, requirements=["ALIGNED", "WRITEABLE"]))
        end = header.tell() + array.nbytes
        body = body[end + -end % _ALIGNMENT :]
    return arrays, rest[length:]
