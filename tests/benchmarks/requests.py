"""A chat of 2,000 messages and a million tokens: fitting beside LangChain, counting beside LiteLLM."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from langchain_core.messages import convert_to_openai_messages, trim_messages

import tally
from tests.benchmarks.harness import TALLY, Row, corpus, race, run_process, timed
from tests.reference import tiktoken_encoding

MODEL = "gpt-4o"
LIMIT = 100_000


def rows():
    chat = _chat(2_000, 500)
    yield from _fit(chat)
    yield _count(chat, "2,000 messages, 1 million tokens")
    yield _count(_chat(10, 100), "10 messages, 1,000 tokens")
    yield from _import(chat)


def _chat(messages, tokens_each):
    """A system prompt, then turns, ending with a question. One more turn follows in the same list."""
    encoding = tiktoken_encoding("o200k_base")
    ids = encoding.encode_ordinary(corpus("english", 6 * (messages + 2) * tokens_each))
    roles = ["system", *["user", "assistant"] * (messages // 2), "user"]
    return [
        {"role": role, "content": encoding.decode(ids[number * tokens_each : (number + 1) * tokens_each])}
        for number, role in enumerate(roles)
    ]


def _forget():
    tally.get_vocab("o200k_base").chunk_cache.clear()


def _fit(chat):
    encoding = tiktoken_encoding("o200k_base")

    def count(messages):
        """As `ChatOpenAI.get_num_tokens_from_messages` does, which is the counter that LangChain advises."""
        return 3 + sum(4 + len(encoding.encode_ordinary(message.content)) for message in messages)

    def theirs(messages):
        settings = {"strategy": "last", "include_system": True, "start_on": "human"}
        return convert_to_openai_messages(
            trim_messages(messages, max_tokens=LIMIT, token_counter=count, **settings)
        )

    def ours(messages):
        return tally.fit_request(messages, MODEL, LIMIT, 0).request

    def with_plan(messages):
        return tally.fit_request(messages, MODEL, LIMIT, 0).plan

    def fit_the_turn_before():
        _forget()
        with_plan(earlier)

    earlier = chat[:-2]
    assert ours(earlier) == theirs(earlier)
    cold = race([lambda: ours(earlier), lambda: theirs(earlier), lambda: with_plan(earlier)], 7, _forget)
    work = "fit_request, 2,000 messages, 1 million tokens, to 100,000"
    yield Row(f"{work}, cold", cold[0], "trim_messages", cold[1], at_least=4)
    yield Row(
        "the same, reading `.plan` too, which counts the dropped turns", cold[2], "trim_messages", cold[1]
    )
    warm = race([lambda: ours(chat), lambda: theirs(chat), lambda: with_plan(chat)], 7, fit_the_turn_before)
    yield Row(f"{work}, after one more turn", warm[0], "trim_messages", warm[1], at_least=20)
    yield Row("the same, reading `.plan` too", warm[2], "trim_messages", warm[1])


def _count(chat, size):
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or importing it fetches the table
    from litellm import token_counter
    from litellm.litellm_core_utils.token_counter import _TOKEN_COUNT_MEMO

    def forget_both():
        _forget()
        _TOKEN_COUNT_MEMO._counts.clear()

    messages = chat[:-2]
    works = [lambda: tally.count_request(messages, MODEL), lambda: token_counter(MODEL, messages=messages)]
    ours, theirs = race(works, 7, forget_both)
    return Row(f"count_request, {size}, cold", ours, "LiteLLM", theirs)


def _import(chat):
    request = {"model": MODEL, "messages": chat[:-2]}
    yield Row("import_request, 2,000 messages", timed(lambda: tally.import_request(request)))
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "request.json")
        path.write_text(json.dumps(request), "utf-8")
        for command in (["import"], ["count", "--request"], ["fit", "--emit", "request", "--request"]):
            seconds, peak, _ = min(run_process(TALLY, *command, path) for _ in range(3))
            yield Row(f"tally {' '.join(command)}, 2,000 messages, whole process", seconds, peak_mb=peak)
