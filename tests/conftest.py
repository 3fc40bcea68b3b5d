import io
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from tally.cli.main import run

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.pop("TALLY_KEY", None)
os.environ["TALLY_MODELS"] = str(Path(__file__).with_name("no-such-models.toml"))

settings.register_profile(
    "tally", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("tally")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data beside the checkout. Tests that use it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no ../shared folder beside the checkout")
    return folder


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsysbinary, monkeypatch, tmp_path):
    """Run a tally command in `tmp_path`: `cli("count", "--text", "hi")` or `cli("count", stdin=b"hi")`."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = run([str(argument) for argument in arguments])
        return Result(code, *(data.decode(errors="surrogateescape") for data in capsysbinary.readouterr()))

    return command
