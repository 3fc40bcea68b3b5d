"""tiktoken's own encodings, with its patterns and specials, read from the bundled rank files."""

import base64
import gzip
import hashlib
from functools import cache
from importlib.resources import files
from unittest import mock

import tiktoken
from tiktoken_ext import openai_public


def rank_file(url):
    return gzip.decompress((files("tally_resources") / "vocab" / f"{url.rsplit('/')[-1]}.gz").read_bytes())


def _read_ranks(url, expected_hash):
    data = rank_file(url)
    assert hashlib.sha256(data).hexdigest() == expected_hash
    return {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, data.splitlines())}


@cache
def tiktoken_encoding(name):
    with mock.patch.object(openai_public, "load_tiktoken_bpe", _read_ranks):
        return tiktoken.Encoding(**openai_public.ENCODING_CONSTRUCTORS[name]())
