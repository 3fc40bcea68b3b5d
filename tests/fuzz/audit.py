"""Fuzz each file of a sealed folder, and a zip of one. Nothing changed may verify, and nothing may crash.

pip install atheris
python -m tests.fuzz.audit -max_total_time=600
"""

import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["tally", "zipfile"]):
    from tally.audit.evidence import File
    from tally.audit.export import to_json
    from tally.audit.folder import read_folder
    from tally.audit.keys import Key
    from tally.audit.match import match_text
    from tally.audit.opening import open_evidence
    from tally.errors import TallyError
    from tally.workspace.sealing import seal_folder
    from tally.workspace.verifying import verify_evidence, verify_folders

from tests.audit.folders import KEY, WORKSPACE


def with_one_file_changed(sealed, kind, data):
    file = File(kind, kind.value, data)
    findings = verify_evidence(replace(sealed, files=sealed.files | {kind: file}, key=Key(KEY)))
    assert findings.verified == (file.data == sealed.files[kind].data)
    to_json(findings)
    with suppress(TallyError):
        match_text(findings, data)


def as_a_loose_file_or_a_zip(sealed, path, data):
    path.write_bytes(data)
    [findings] = verify_folders([path], KEY)
    if findings.verified:
        assert all(file.data == sealed.files[kind].data for kind, file in findings.evidence.files.items())
    with suppress(TallyError):
        to_json(verify_evidence(open_evidence([path])))


def main(scratch):
    sealed = read_folder(seal_folder(WORKSPACE, scratch / "sealed", KEY, key_id="ci").path)
    kinds, files = list(sealed.files), [file.stored for file in sealed.files.values()]
    archive = Path(shutil.make_archive(scratch / "sealed", "zip", scratch / "sealed")).read_bytes()
    seeds = [*enumerate(files), *((len(kinds), data) for data in (archive, *files))]
    (corpus := scratch / "corpus").mkdir()
    (loose := scratch / "loose").mkdir()
    for number, (target, data) in enumerate(seeds):
        (corpus / str(number)).write_bytes(bytes([target]) + data)

    def try_one(data):
        target = data[0] % (len(kinds) + 1) if data else 0
        if target < len(kinds):
            with_one_file_changed(sealed, kinds[target], data[1:])
        else:
            as_a_loose_file_or_a_zip(sealed, loose / "file", data[1:])

    atheris.Setup([*sys.argv, str(corpus)], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
