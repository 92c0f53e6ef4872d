import numpy as np
import pytest

from imapsort.learn.packing import pack, unpack

ARRAYS = [
    np.arange(3, dtype=np.uint8),
    np.eye(3, dtype=np.float32)[:2].T,
    np.ones(2, [("folder", np.int16), ("measures", np.float64, 3)]),
    np.zeros((0, 2), np.int64),
    np.array(0.5),
]


@pytest.mark.parametrize("buffer", [bytes, bytearray])
@pytest.mark.parametrize("offset", [0, 1])
def test_arrays_come_back_equal_and_fit_to_work_on_wherever_the_bytes_lie(buffer, offset):
    found, rest = unpack(memoryview(buffer(bytes(offset) + pack(ARRAYS) + b"more"))[offset:])

    assert rest == b"more"
    for array, original in zip(found, ARRAYS, strict=True):
        np.testing.assert_array_equal(array, original, strict=True)
        assert (array.flags.writeable, array.flags.aligned) == (True, True)


def test_arrays_in_writable_bytes_are_not_copied():
    data = np.frombuffer(pack(ARRAYS[:2]), np.uint8).copy()

    assert all(np.shares_memory(array, data) for array in unpack(data.data)[0])


def test_any_changed_byte_and_any_cut_is_noticed():
    packed = pack(ARRAYS[:2])
    for place in range(len(packed)):
        changed = packed[:place] + bytes([packed[place] ^ 1]) + packed[place + 1 :]
        for damaged in (changed, packed[:place]):
            with pytest.raises(ValueError, match="damaged"):
                unpack(damaged)
