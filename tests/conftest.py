"""Settings and fixtures for the whole suite.

Hypothesis runs a fixed, quick set of examples. For a longer search with fresh ones:

    pytest --hypothesis-profile=thorough
"""

from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.oracle"]

_UNTIMED = settings(deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("quick", _UNTIMED, max_examples=40, derandomize=True)
settings.register_profile("thorough", _UNTIMED, max_examples=2000, derandomize=False)
settings.load_profile("quick")
