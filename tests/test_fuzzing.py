"""No input makes a reader fail. benchmarks/fuzz.py does the same at full size, and times it."""

import pytest

from tests.support.fuzzing import FORMATS, feed, hostile


@pytest.mark.parametrize("format_", FORMATS)
def test_hostile_input_is_read(format_):
    for seed in range(100):
        assert feed(format_, hostile(format_, seed, size=1500)), seed
