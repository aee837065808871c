from hypothesis import given
from hypothesis import strategies as st

from personalizer.core.stamps import STAMP, has_stamp


@given(st.from_regex(STAMP) | st.sampled_from(["An hour AGO", "Just now", "Last week", "Yesterday", "A long ago"]))
def test_the_quick_look_misses_no_stamp(text):
    assert has_stamp(text) == bool(STAMP.search(text))
