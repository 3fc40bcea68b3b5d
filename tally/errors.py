"""The root of tally's errors. A message names the place and, where there is one, the way out."""


class TallyError(Exception):
    """Something that a user can mend. The command line and the window show the message as it is."""


class FileError(TallyError):
    """A file could not be read or written."""


class EncodingError(FileError):
    """A file's bytes are not text in the encoding that was asked for."""

    def __init__(self, source: str, encoding: str, offset: int) -> None:
        super().__init__(source, encoding, offset)
        self.source = source
        self.encoding = encoding
        self.offset = offset

    @property
    def problem(self) -> str:
        return f"{self.source} is not {self.encoding.upper()} text at byte offset {self.offset}"

    def __str__(self) -> str:
        return f"{self.problem}. Save it as UTF-8."


class LimitError(TallyError):
    """An input is past one of the limits in `tally.limits`."""
