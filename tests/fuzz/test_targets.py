import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
@given(st.data())
def test_a_damaged_file_gives_only_a_clean_error(tmp_path_factory, name, data):
    target, seeds = TARGETS[name]
    seed = data.draw(st.sampled_from(seeds))
    start = data.draw(st.integers(0, len(seed)))
    damaged = seed[:start] + data.draw(st.binary(max_size=4)) + seed[start + data.draw(st.integers(0, 30)) :]
    target(damaged, tmp_path_factory.getbasetemp() / "damaged")
