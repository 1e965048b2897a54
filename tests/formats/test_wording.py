from asknext.formats.wording import unknown


def test_a_near_match_is_found_in_a_long_list():
    message = unknown("feature", "Test 1234", [f"test {n}" for n in range(2000)])
    assert "Did you mean 'test 1234'?" in message
    assert message.endswith("'test 9' and 1,990 more.")


def test_a_long_name_is_cut_and_a_far_one_gets_no_suggestion():
    message = unknown("class", "z" * 10_000, ["well"])
    assert message == f"Unknown class '{'z' * 60}...'. Allowed: 'well'."
