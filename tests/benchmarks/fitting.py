"""Fitting, cold and after an edit, and how it grows."""

import os
from itertools import count

import tally
from tests.benchmarks.harness import Row, corpus, race
from tests.reference import tiktoken_encoding

MB = 10**6
VOCAB = "o200k_base"


def rows():
    yield _after_an_edit(100)
    yield _after_an_edit(1)
    yield _cut_a_large_segment()
    yield from _growth()
    yield from _beside_the_trimmers()  # last, since their imports make every garbage collection slow


def _parts(text, parts):
    size = len(text) // parts
    return [text[start : start + size] for start in range(0, parts * size, size)]


def _fit_cold(texts, limit, strategy="none", pools=0):
    config = tally.fit_config(tally.cl100k(tally.get_vocab(VOCAB)), limit).with_strategy(strategy)
    segments = [tally.oldest("user", text) for text in texts]
    if pools:
        config = config.with_pools(tally.PoolQuota(f"p{n}", n % 2 * 2 * limit // pools) for n in range(pools))
        segments = [segment.with_pool(f"p{n % pools}") for n, segment in enumerate(segments)]
    return tally.fit_with(config, segments).render()


def _forget():
    tally.get_vocab(VOCAB).chunk_cache.clear()


def _beside_the_trimmers():
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or it fetches its table on import
    from langchain_core.messages import AIMessage, HumanMessage, trim_messages
    from litellm.litellm_core_utils.token_counter import _TOKEN_COUNT_MEMO
    from litellm.utils import trim_messages as litellm_trim

    peer = tiktoken_encoding(VOCAB)
    texts = _parts(peer.decode(peer.encode_ordinary(corpus("english", MB))[:100_000]), 100)
    messages = [(HumanMessage, AIMessage)[n % 2](text) for n, text in enumerate(texts)]
    plain = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]

    def count_messages(some):
        return sum(len(peer.encode_ordinary(message.content)) for message in some)

    def langchain():
        return trim_messages(messages, max_tokens=8000, token_counter=count_messages, strategy="last")

    def litellm():
        return litellm_trim(plain, model="gpt-4o", max_tokens=8000)

    def forget():
        _forget()
        _TOKEN_COUNT_MEMO._counts.clear()

    assert 0 < len(langchain()) < 100
    assert 0 < len(litellm()) < 100
    ours, *theirs = race([lambda: _fit_cold(texts, 8000), langchain, litellm], 9, forget)
    work = "fit 100 segments, 100,000 tokens, into 8,000"
    yield Row(work, ours, "LangChain", theirs[0], at_least=4)
    yield Row(work, ours, "LiteLLM", theirs[1], at_least=2)


def _after_an_edit(parts):
    text, peer = corpus("english", MB), tiktoken_encoding(VOCAB)
    segments = [tally.oldest("doc", part) for part in _parts(text, parts)]
    config = tally.fit_config(tally.cl100k(tally.get_vocab(VOCAB)), 128_000).with_strategy("head")
    tally.fit_with(config, segments)
    places = count(1000, 317)

    def edit():
        old, place = segments[parts // 2], next(places)
        segments[parts // 2] = old.with_text(old.data[:place] + b"x" + old.data[place:])

    ours, theirs = race(
        [lambda: tally.fit_with(config, segments), lambda: peer.encode_ordinary(text)], 11, edit
    )
    work = f"fit again after a one-character edit, 1 MB in {parts} segment{'s' * (parts > 1)}, warm"
    return Row(work, ours, "one tiktoken pass", theirs, at_least=20)


def _cut_a_large_segment():
    text, peer = corpus("code", 4 * MB), tiktoken_encoding(VOCAB)
    works = [lambda: _fit_cold([text], 500_000, "compress"), lambda: peer.encode_ordinary(text)]
    ours, theirs = race(works, 5, _forget)
    return Row("cut a 4 MB segment", ours, "one tiktoken pass", theirs, at_least=1 / 1.3)


def _growth():
    text = corpus("english", 10 * MB)
    for what, pools in (("segments", 0), ("segments and pools", 1000)):
        small, large = _parts(text[:MB], 5000), _parts(text, 50_000)
        works = [
            lambda: _fit_cold(large, 10**6, "tail", 10 * pools),  # noqa: B023 - called at once
            lambda: _fit_cold(small, 10**5, "tail", pools),  # noqa: B023
        ]
        ours, tenth = race(works, 3, _forget)
        yield Row(
            f"fit 50,000 segments: 10 times the {what}", ours, "tally on a tenth", tenth, at_least=1 / 12
        )
