"""Fuzz the readers of requests, logs and users' models. Whatever is raised must be a `TallyError`.

pip install atheris
python -m tests.fuzz.requests -max_total_time=600
"""

import copy
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["tally"]):
    from tally.chat.models import search_models
    from tally.chat.reading import looks_like_request, read_requests
    from tally.errors import TallyError
    from tally.files import decode_text
    from tally.workspace.file import dump_workspace, parse_workspace
    from tally.workspace.requests import count_request, fit_request, import_request, request_text

from tests.chat.providers import APIS, build, words

TURN = [("user", words(20)), ("calls", [("a", words(60)), ("b", "No")]), ("assistant", "Yes")]
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB"
BLOCKS = [
    {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PNG}", "detail": "low"}},
    {"type": "document", "title": "T", "source": {"type": "text", "data": words(40)}},
    {"type": "server_tool_use", "id": "a", "input": {"anyOf": [{"$ref": "#/$defs/a"}], "enum": [1]}},
    {"type": "additional_tools", "tools": [{"name": "late", "defer_loading": True}]},
    {"inlineData": {"mimeType": "image/png", "data": PNG}, "thoughtSignature": "a"},
    {"response_format": {"type": "json_schema"}, "tool_choice": {"name": "find"}, "request": {}},
]
REQUESTS = [build(api, *TURN, *TURN[:2]) for api in APIS]
MODELS = b'["gpt-4o"]\nwindow = 9\nvocab = "a/b"\nlong_from = 5\nprices = { input = 0.5, cached = 0 }\n'


def slots(node):
    """Each place in a JSON value, as its container and its key."""
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from slots(node[key])


SPARES = [holder[key] for holder, key in slots([REQUESTS, BLOCKS, None, -1, 10**30, 0.5, "", " ", "\ud83e"])]
KEYS = sorted({key for _, key in slots([REQUESTS, BLOCKS]) if isinstance(key, str)})


def read_log(data):
    text = decode_text(data, "the log")
    looks_like_request(text)
    for logged in read_requests(text, "the log"):
        workspace = import_request(logged.body, window=10**6, reserve=0)
        assert json.loads(request_text(workspace)) == logged.body
        assert parse_workspace(dump_workspace(workspace)).segments == workspace.segments
        window = count_request(logged.body).tokens * 2 // 3 + 1
        assert count_request(fit_request(logged.body, window=window, reserve=0).request).tokens <= window


def graft(data):
    """Changed bytes are seldom still JSON, so this moves whole values about in a sound request."""
    choices = atheris.FuzzedDataProvider(data)
    request = copy.deepcopy(choices.PickValueInList(REQUESTS))
    for _ in range(choices.ConsumeIntInRange(1, 6)):
        holder, key = choices.PickValueInList(list(slots(request)))
        spare, move = copy.deepcopy(choices.PickValueInList(SPARES)), choices.ConsumeIntInRange(0, 2)
        if move == 0:
            holder[key] = spare
        elif move == 1 and len(request) > 1:
            del holder[key]
        elif isinstance(holder, list):
            holder.insert(key, spare)
        else:
            holder[choices.PickValueInList(KEYS)] = spare
    read_log(json.dumps(request).encode())


def read_models(data):
    path = Path(os.environ["TALLY_MODELS"])
    path.write_bytes(data)
    try:
        search_models()
    finally:
        path.unlink()


def try_one(data):
    with suppress(TallyError):
        (read_log, read_models, graft, graft)[data[0] % 4 if data else 0](data[1:])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["TALLY_MODELS"] = str(Path(scratch, "models.toml"))
        log = b'{"model": "o3", "body": {"input": "Hi"}}\n{"choices": []}\n'
        seeds = [*(b"\0" + json.dumps(request).encode() for request in REQUESTS), b"\0" + log, b"\1" + MODELS]
        for number, seed in enumerate([*seeds, b"\2" + bytes(range(40))]):
            Path(scratch, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, scratch], try_one)
        atheris.Fuzz()
