"""What is being audited, and the latest findings on it. The key lives here, in memory, and nowhere else."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tally.audit.evidence import Evidence
from tally.audit.findings import Findings
from tally.audit.keys import Key
from tally.audit.opening import find_sealed, is_loose, open_evidence
from tally.audit.search import search_bytes
from tally.errors import TallyError
from tally.workspace.verifying import verify_evidence, verify_folders
from tally_gui import dialogs
from tally_gui.jobs import Job, Task

_BATCH_SECONDS = 0.15


class _Opened(NamedTuple):
    evidence: Evidence
    findings: Findings | None = None
    folders: list[Path] | None = None
    """A new list of many. None keeps the list that there is."""


class Case(QObject):
    changed = Signal()
    listed = Signal()  # The many folders are being verified afresh.
    checked = Signal()  # There are more results.

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self._page = page
        self.evidence = Evidence("")
        """Holds the key and the signers even when it holds no files."""
        self.unsealed = False
        self.findings: Findings | None = None
        self.folders: list[Path] = []
        self.results: list[Findings] = []
        """On as many of `folders` as have been verified."""
        self._results_are_stale = False
        self.verifying, self.searching, self.listing = Job(page), Job(page), Job(page)
        self.listing.reported.connect(self._add_results)
        self.listing.busy_changed.connect(self.changed)

    def open(self, paths: list[Path], key: Key | None = None) -> None:
        """Folders and zips take the place of what is open. Loose files join it."""
        onto = replace(self.evidence, key=key or self.evidence.key)
        self._start(partial(_open, paths, onto, self.unsealed))

    def use_key(self, key: Key | None) -> None:
        self._reconsider(replace(self.evidence, key=key))

    def use_signers(self, signers: Path | None) -> None:
        self._reconsider(replace(self.evidence, signers=signers))

    def set_unsealed(self, unsealed: bool) -> None:
        self.unsealed = unsealed
        self.verify_again()

    def verify_again(self) -> None:
        self._reconsider(self.evidence)

    def show_one(self, findings: Findings) -> None:
        self.evidence = findings.evidence
        self._show(findings)

    def show_all(self) -> None:
        self.verifying.cancel()
        self.evidence, self.findings = _credentials(self.evidence), None
        if self._results_are_stale:
            self._list()
        self._show(None)

    def close(self) -> None:
        """Let go of everything, the key included."""
        self.verifying.cancel()
        self._take(_Opened(Evidence(""), None, []))

    def search(self) -> None:
        """Look for the changed bytes that only a hash bears witness to."""
        if (findings := self.findings) is not None and findings.searches:
            self.searching.start_task(lambda task: search_bytes(findings, task.progress), self._show)

    def _reconsider(self, evidence: Evidence) -> None:
        # The files are read afresh. The last verdict must not outlive a failure to read them.
        self._start(partial(_open_again, evidence, self.unsealed), forget_on_error=True)

    def _start(self, work: Callable[[], _Opened], forget_on_error: bool = False) -> None:
        def fail(error: TallyError) -> None:
            if forget_on_error:
                self._take(_Opened(_credentials(self.evidence)))
            dialogs.show_error(self._page, error, "Could not verify")

        self.searching.cancel()
        self.verifying.start(work, self._take, fail)

    def _take(self, opened: _Opened) -> None:
        self.evidence, self.findings = opened.evidence, opened.findings
        if opened.folders is not None:
            self.folders = opened.folders
        self._results_are_stale = True
        if opened.findings is None or not self.folders:
            self._list()
        self._show(opened.findings)

    def _show(self, findings: Findings | None) -> None:
        self.findings = findings
        self.searching.cancel()
        self.search()
        self.changed.emit()

    def _list(self) -> None:
        self.results, self._results_are_stale = [], False
        self.listing.cancel()
        self.listed.emit()
        if self.folders:
            work = partial(_verify_each, self.folders, self.evidence, self.unsealed)
            self.listing.start_task(work, lambda _: None)

    def _add_results(self, results: list[Findings]) -> None:
        self.results += results
        self.checked.emit()


def _open(paths: list[Path], onto: Evidence, unsealed: bool) -> _Opened:
    loose = [path for path in paths if is_loose(path)]
    # What holds nothing sealed stays in the list, to fail in plain sight.
    found = (each for path in paths if path not in loose for each in find_sealed([path]) or [path])
    folders = list(dict.fromkeys(found))
    if len(folders) > 1:
        evidence = open_evidence(loose, _credentials(onto))
        if evidence.files:
            raise TallyError("open sealed folders or loose files, not both: a folder is checked on its own")
        return _Opened(evidence, None, folders)
    evidence = open_evidence(folders + loose, onto)
    if not evidence.files:
        return _Opened(evidence)
    same_files = evidence.files is onto.files
    return _Opened(evidence, verify_evidence(evidence, unsealed=unsealed), None if same_files else [])


def _open_again(evidence: Evidence, unsealed: bool) -> _Opened:
    if not evidence.paths:
        return _Opened(evidence)
    if evidence.is_folder:
        [findings] = verify_folders(evidence.paths, evidence.key, signers=evidence.signers, unsealed=unsealed)
    else:
        findings = verify_evidence(open_evidence(evidence.paths, _credentials(evidence)), unsealed=unsealed)
    return _Opened(findings.evidence, findings)


def _verify_each(folders: list[Path], credentials: Evidence, unsealed: bool, task: Task) -> None:
    results = verify_folders(folders, credentials.key, signers=credentials.signers, unsealed=unsealed)
    batch, due = [], 0.0
    for done, findings in enumerate(results, 1):
        batch.append(findings)
        # Repainting the table for each folder would take longer than verifying it.
        if time.monotonic() > due or done == len(folders):
            task.report(batch)
            task.progress(done, len(folders))
            batch, due = [], time.monotonic() + _BATCH_SECONDS


def _credentials(evidence: Evidence) -> Evidence:
    return Evidence("", key=evidence.key, signers=evidence.signers)
