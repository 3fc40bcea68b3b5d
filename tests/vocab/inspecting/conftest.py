import pytest
import tokenizers
from tokenizers import decoders, models, pre_tokenizers, trainers

import tally
from tally.vocab.hugging_face import HuggingFaceTokenizer

CORPUS = ["the lower river lowers the slower rower", "Hello hello, yellow mellow 12 猫猫 猫請"] * 3


def trained(model, pre_tokenizer, decoder, trainer):
    engine = tokenizers.Tokenizer(model)
    engine.pre_tokenizer, engine.decoder = pre_tokenizer, decoder
    engine.train_from_iterator(CORPUS, trainer)
    return HuggingFaceTokenizer(engine.to_str().encode())


@pytest.fixture(scope="session")
def kinds():
    """A tokenizer of each kind that the page can be given."""
    options = {"vocab_size": 300, "special_tokens": ["<unk>"], "show_progress": False}
    return {
        "bundled": tally.get_vocab("cl100k_base"),
        "trained": tally.train(
            CORPUS, 290, 2, ["<|start|>"], workers=1, normalise=["lower"], symbols=["Hello"]
        ).vocab,
        "byte level": trained(
            models.BPE(),
            pre_tokenizers.ByteLevel(add_prefix_space=False),
            decoders.ByteLevel(),
            trainers.BpeTrainer(initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), **options),
        ),
        "sentencepiece": trained(
            models.BPE(unk_token="<unk>"),
            pre_tokenizers.Metaspace(),
            decoders.Metaspace(),
            trainers.BpeTrainer(**options),
        ),
        "wordpiece": trained(
            models.WordPiece(unk_token="<unk>"),
            pre_tokenizers.Whitespace(),
            decoders.WordPiece(),
            trainers.WordPieceTrainer(**options),
        ),
    }
