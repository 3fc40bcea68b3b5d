"""Opening a file that may be a workspace or a request."""

from pathlib import Path

from tally.chat.errors import RequestError
from tally.chat.reading import looks_like_request, read_requests
from tally.files import StrPath, read_text
from tally.workspace.file import parse_workspace
from tally.workspace.model import Workspace
from tally.workspace.requests import import_request


def open_workspace_or_request(path: StrPath) -> Workspace:
    text = read_text(path)
    if not looks_like_request(text):
        return parse_workspace(text, str(path), Path(path).parent)
    first, *others = read_requests(text, str(path))
    if others:
        raise RequestError(f"{path} holds several requests. Import one of them, and save it as a workspace.")
    return import_request(first.body, first.model)
