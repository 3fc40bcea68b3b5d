"""What can be wrong with a vocabulary. Each message names the line or the id."""

from tally.errors import TallyError


class VocabError(TallyError):
    """A vocabulary cannot be found, read, built or used."""


class InvalidBase64(VocabError):
    """A field is not standard, padded Base64."""


class MalformedLine(VocabError):
    """A line does not have the fields that its place in the file calls for."""


class DuplicateToken(VocabError):
    """Two tokens have the same bytes or the same id."""


class EmptyToken(VocabError):
    """A token or a special literal has no bytes."""


class MissingByteToken(VocabError):
    """One of the 256 single bytes is no token, so some inputs could not be encoded."""


class SpecialOutOfRange(VocabError):
    """A special's id is none that the vocabulary allows."""


class UnknownSection(VocabError):
    """A `[section]` line is not part of the format."""


class TrainSizeTooSmall(VocabError):
    """The size asked for cannot hold the 256 bytes and the specials."""


class TrainingCancelled(VocabError):
    """Training in another process was ended on request."""


class CannotExport(VocabError):
    """The format asked for has no way to say one of the vocabulary's settings."""
