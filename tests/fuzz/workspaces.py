"""Fuzz the workspace reader and all that follows it. Whatever is raised must be a `TallyError`.

pip install atheris
python -m tests.fuzz.workspaces -max_total_time=600
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["tally"]):
    from tally.audit.digest import render_digest, verify_report
    from tally.budget.explain import explain, explain_overflow
    from tally.errors import TallyError
    from tally.files import decode_text
    from tally.workspace.file import dump_workspace, parse_workspace

WORKSPACE = {
    "format": "tally-workspace v1",
    "vocab": "r50k_base",
    "window": 30,
    "reserve": 4,
    "truncate": "compress",
    "separator": "\n",
    "pools": [{"name": "a", "quota": 5}, {"name": "b", "quota": 19}],
    "segments": [
        {"role": "s", "priority": "pinned", "text": "Be brief", "overhead": 3, "group": "g"},
        {"role": "d", "priority": "middle", "file": "doc.md", "pool": "a", "score": 0.5, "truncate": "head"},
        {"role": "u", "priority": "oldest", "base64": "/2FiIGM=", "pool": "b", "name": "x"},
        {"role": "u", "priority": "newest", "text": "猫 1 2 3 4 5 6 7 8 9", "group": "g"},
    ],
}
VARIATIONS = [
    {},
    {"rules": "original"},
    {"cache_step": 7, "margin": 0.1},
    {"vocab": "estimate@2", "balance": True},
]


def try_one(data, folder):
    with suppress(TallyError):
        workspace = parse_workspace(decode_text(data, "the file"), folder=folder)
        assert parse_workspace(dump_workspace(workspace, folder), folder=folder) == workspace
        plan = workspace.fit()
        assert all(explain(plan, outcome.index) for outcome in plan.outcomes)
        assert plan.fits or explain_overflow(plan)
        try:
            verify_report(plan.render(), render_digest(plan))
        except TallyError as error:
            raise AssertionError("a fresh report must verify") from error


if __name__ == "__main__":
    with TemporaryDirectory() as seeds, TemporaryDirectory() as linked:
        Path(linked, "doc.md").write_text("Refunds take five days. " * 3)
        for number, changes in enumerate(VARIATIONS):
            Path(seeds, str(number)).write_text(json.dumps(WORKSPACE | changes))
        atheris.Setup([*sys.argv, seeds], lambda data: try_one(data, Path(linked)))
        atheris.Fuzz()
