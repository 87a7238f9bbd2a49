"""No target among the reference values goes unchecked without a reason."""

import pytest

NOT_CHECKED: dict[str, str] = {}


def test_every_target_is_checked_or_excused(reference, ledger):
    targets = {name for name, entry in reference.items() if entry["role"] == "target"}
    needless = NOT_CHECKED.keys() - (targets - ledger.checked)
    assert not needless, "these are checked, or are not targets"
    if not ledger.is_whole:
        pytest.skip("only some of the tests ran; `pytest -m reference` runs all that it needs")

    unchecked = sorted(targets - ledger.checked - NOT_CHECKED.keys())

    assert not unchecked, f"no passing test read: {', '.join(unchecked)}"
