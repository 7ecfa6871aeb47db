from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from lncsieve.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real data that lies beside a checkout, where there is one."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs real data in ../shared/data")
    return folder


@pytest.fixture
def cli(capfd):
    """Run a command line in this process; gives its status, out and err."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
