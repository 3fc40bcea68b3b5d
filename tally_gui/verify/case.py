"""What is being audited, and the latest findings on it. The key lives here, in memory, and nowhere else."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tally.audit.evidence import Evidence
from tally.audit.examine import unopened
from tally.audit.findings import Findings
from tally.audit.first_look import first_look
from tally.audit.folder import read_folder
from tally.audit.keys import Key
from tally.audit.opening import find_sealed, is_loose, open_evidence
from tally.audit.search import search_bytes
from tally.display import printable
from tally.errors import TallyError
from tally.workspace.verifying import verify_evidence, verify_folders
from tally_gui import dialogs
from tally_gui.jobs import Job, Task
from tally_gui.verify.readings import Reading, Summary

_BATCH_SECONDS = 0.15


class Many(NamedTuple):
    given: Sequence[Path] = ()
    folders: Sequence[Path] = ()
    """Those found at or below what was given."""


class _Opened(NamedTuple):
    evidence: Evidence
    findings: Findings | None = None
    reading: Reading | None = None
    many: Many | None = None
    """None keeps the list that there is."""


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
        self.reading: Reading | None = None
        self.is_first_look = False
        """The findings are those of the hashes alone, and the plan is still to be recomputed."""
        self.outdated = False
        """What is in view, one folder or the list, has changed on disk since it was read."""
        self.many = Many()
        self.results: list[Summary] = []
        """On as many of the folders as have been verified."""
        self._listed_on: tuple[Key | None, Path | None, bool] | None = None
        """The key, signers and `unsealed` that gave the results, for as long as they are those in use."""
        self.verifying, self.searching, self.listing, self._watching = (Job(page) for _ in range(4))
        self.verifying.reported.connect(partial(self._take, is_first_look=True))
        self.listing.reported.connect(self._add_results)
        self.listing.busy_changed.connect(self.changed)

    def open(self, paths: list[Path], key: Key | None = None) -> None:
        """Folders and zips take the place of what is open. Loose files join it."""
        onto = replace(self.evidence, key=key or self.evidence.key)
        self._start(partial(_open, paths, onto, self.unsealed))

    def use_key(self, key: Key | None) -> None:
        self._reconsider(replace(self.evidence, key=key))

    def use_signers(self, signers: Path | None) -> None:
        evidence = replace(self.evidence, signers=signers)
        # A file that is no list of signers is refused, and what is open stays open.
        self._reconsider(evidence, close_on_error=signers is None)

    def set_unsealed(self, unsealed: bool) -> None:
        self.unsealed = unsealed
        self.verify_again()

    def verify_again(self) -> None:
        self._reconsider(self.evidence)

    def show_one(self, folder: Path) -> None:
        self._reconsider(
            replace(self.evidence, source=printable(str(folder)), paths=(folder,), is_folder=True)
        )

    def show_all(self) -> None:
        self.verifying.cancel()
        # The folder in view was read later than the list. If it no longer agrees with its row, start again.
        row = self.findings is not None and self.reading and Summary.of(self.reading, self.findings)
        self._take(_Opened(_credentials(self.evidence)), keep_list=row in self.results)
        self.look_for_changes()

    def close(self) -> None:
        """Let go of everything, the key included."""
        self.verifying.cancel()
        self._take(_Opened(Evidence(""), many=Many()))

    def search(self) -> None:
        """Look for the changed bytes that only a hash bears witness to."""
        if (findings := self.findings) is not None and findings.searches:
            self.searching.start_task(lambda task: search_bytes(findings, task.progress), self._show)

    def look_for_changes(self) -> None:
        readings = [self.reading] if self.reading else [result.reading for result in self.results]
        if readings and not (self.outdated or self.listing.busy or self._watching.busy):
            self._watching.start(lambda: any(map(Reading.is_outdated, readings)), self._set_outdated)

    def verify_all(self) -> Iterator[Findings]:
        """The whole findings on the listed folders, of which the list keeps too little. For any thread."""
        folders, evidence = [result.folder for result in self.results], self.evidence
        return verify_folders(folders, evidence.key, signers=evidence.signers, unsealed=self.unsealed)

    def _set_outdated(self, outdated: bool) -> None:
        if outdated:
            self.outdated = True
            self.changed.emit()

    def _reconsider(self, evidence: Evidence, close_on_error: bool = True) -> None:
        # The files are read afresh. The last verdict must not outlive a failure to read them.
        work = partial(_verify, evidence) if evidence.paths else partial(_open, self.many.given, evidence)
        self._start(partial(work, self.unsealed), _credentials(evidence) if close_on_error else None)

    def _start(self, work: Callable[[Task], _Opened], on_error: Evidence | None = None) -> None:
        def fail(error: TallyError) -> None:
            if on_error:
                self._take(_Opened(on_error))
            dialogs.show_error(self._page, error, "Could not verify")

        self.searching.cancel()
        self.is_first_look = False
        self.verifying.start_task(work, self._take, fail)

    def _take(self, opened: _Opened, is_first_look: bool = False, keep_list: bool = False) -> None:
        self.evidence, self.findings, self.reading, many = opened
        self.is_first_look, self.outdated = is_first_look, False
        self._watching.cancel()
        if many is not None:
            self.many = many
        terms = (self.evidence.key, self.evidence.signers, self.unsealed)
        if terms != self._listed_on:
            self._listed_on = None
        if many is not None or (opened.findings is None and not (keep_list and self._listed_on)):
            self._listed_on = terms
            self._list()
        self._show(opened.findings)

    def _show(self, findings: Findings | None) -> None:
        self.findings = findings
        self.searching.cancel()
        self.search()
        self.changed.emit()

    def _list(self) -> None:
        self.results = []
        self.listing.cancel()
        self.listed.emit()
        if self.many.folders:
            work = partial(_verify_each, self.many.folders, self.evidence, self.unsealed)
            self.listing.start_task(work, lambda _: None)

    def _add_results(self, results: list[Summary]) -> None:
        self.results += results
        self.checked.emit()


def _open(paths: Sequence[Path], onto: Evidence, unsealed: bool, task: Task) -> _Opened:
    loose = [path for path in paths if is_loose(path)]
    given = [path for path in paths if path not in loose]
    # What holds nothing sealed stays in the list, to fail in plain sight.
    folders = list(dict.fromkeys(each for path in given for each in find_sealed([path]) or [path]))
    if len(folders) > 1:
        evidence = open_evidence(loose, _credentials(onto))
        if evidence.files:
            raise TallyError("open sealed folders or loose files, not both: a folder is checked on its own")
        return _Opened(evidence, many=Many(given, folders))
    evidence = open_evidence(folders + loose, onto)
    if not evidence.paths:
        return _Opened(evidence)
    return _verify(evidence, unsealed, task, None if evidence.files is onto.files else Many())


def _verify(evidence: Evidence, unsealed: bool, task: Task, many: Many | None = None) -> _Opened:
    """Read the files afresh, those that were open before a key joined them too, and verify them."""
    reading = Reading.of(evidence.paths, evidence.signers)
    if not evidence.is_folder:
        evidence = open_evidence(evidence.paths, _credentials(evidence))
    else:
        try:
            evidence = replace(read_folder(evidence.paths[0]), key=evidence.key, signers=evidence.signers)
        except TallyError as error:
            evidence = replace(evidence, files={}, strays=())
            return _Opened(evidence, unopened(evidence, error), reading, many)
    if (early := first_look(evidence, unsealed)) is not None:
        task.report(_Opened(evidence, early, reading, many))
    return _Opened(evidence, verify_evidence(evidence, unsealed=unsealed), reading, many)


def _verify_each(folders: Sequence[Path], credentials: Evidence, unsealed: bool, task: Task) -> None:
    results = verify_folders(folders, credentials.key, signers=credentials.signers, unsealed=unsealed)
    batch, due = [], 0.0
    for done, folder in enumerate(folders, 1):
        batch.append(Summary.of(Reading.of([folder], credentials.signers), next(results)))
        # Repainting the table for each folder would take longer than verifying it.
        if time.monotonic() > due or done == len(folders):
            task.report(batch)
            task.progress(done, len(folders))
            batch, due = [], time.monotonic() + _BATCH_SECONDS


def _credentials(evidence: Evidence) -> Evidence:
    return Evidence("", key=evidence.key, signers=evidence.signers)
