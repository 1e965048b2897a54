import pytest

from tests.connected import Wire


@pytest.fixture
def wire(app, runner):
    return Wire(app, runner.run)


@pytest.fixture
def client(wire):
    return wire.client()
