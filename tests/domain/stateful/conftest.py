import pytest

# So that a failed check shows both sides, as in a test module.
pytest.register_assert_rewrite(
    *(f"tests.domain.stateful.{name}" for name in ["frozen", "ledger", "machine", "verdicts"])
)
