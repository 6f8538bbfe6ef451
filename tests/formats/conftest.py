import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Skip a test once it meets a binary replay, if the extra that reads them is absent."""
    try:
        return (yield)
    except ModuleNotFoundError as error:
        if error.name != "sweeping_view":
            raise
        pytest.skip("the replays extra is not installed")
