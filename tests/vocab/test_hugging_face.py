"""Open models: a tokenizer.json, and a folder with a chat template."""

import json
import shutil

import pytest
import tokenizers

import tally
from tally.chat.errors import ModelError
from tally.vocab.errors import VocabError
from tally.workspace.counters import open_tokenizer
from tally.workspace.file import load_workspace, save_workspace
from tally.workspace.requests import count_request, fit_request, import_request
from tests.chat.providers import build, words

TEMPLATE = (
    "{{ bos_token }}{% if tools %}{{ tools | tojson }}{% endif %}"
    "{% for message in messages %}<t>{{ message.role }}\n{{ message.content | trim }}"
    "{% for call in message.tool_calls %}{{ call.function | tojson }}{% endfor %}<t>{% endfor %}"
    "{% if add_generation_prompt %}<t>assistant{% endif %}"
)
HI = [{"role": "user", "content": "Hi"}]


def set_template(folder, template):
    (folder / "tokenizer_config.json").write_text(
        json.dumps({"bos_token": {"content": "<s>"}, "chat_template": template})
    )
    return str(folder)


@pytest.fixture
def folder(tmp_path):
    """A model with a token for each byte, whose file adds a BOS, truncates and pads."""
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    engine = tokenizers.Tokenizer(tokenizers.models.BPE({byte: id_ for id_, byte in enumerate(alphabet)}, []))
    engine.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    engine.decoder = tokenizers.decoders.ByteLevel()
    engine.add_special_tokens(["<s>", "<t>"])
    engine.post_processor = tokenizers.processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 256)])
    engine.enable_truncation(8)
    engine.enable_padding(length=8)
    model = tmp_path / "model"
    model.mkdir()
    engine.save(str(model / "tokenizer.json"))
    (model / "config.json").write_text('{"max_position_embeddings": 2000}')
    set_template(model, TEMPLATE)
    return model


def test_truncation_and_padding_in_the_file_are_turned_off(folder, cli):
    assert cli("count", "--vocab", folder, "--text", "a" * 50).out == "50\n"
    assert cli("count", "--vocab", folder / "tokenizer.json", "--text", "a").out == "1\n"


def test_a_special_literal_is_text_unless_asked(folder):
    tokenizer = open_tokenizer(str(folder))
    assert (tokenizer.count("<s>", specials=False), tokenizer.count("<s>")) == (3, 1)
    assert tokenizer.decode_ids(tokenizer.encode_string("<s>é🦜")) == "<s>é🦜".encode()


def test_pieces_lie_on_their_bytes(folder):
    pieces = open_tokenizer(str(folder)).pieces("a 🦜 bc".encode(), 2, 4)
    assert [(token.start, token.end) for piece in pieces for token in piece.tokens] == [
        (n, n + 1) for n in range(1, 6)
    ]


def test_pieces_of_a_tokenizer_that_changes_and_drops_bytes(tmp_path):
    engine = tokenizers.Tokenizer(tokenizers.models.WordPiece({"?": 0, "cafe": 1, "##s": 2}, unk_token="?"))
    engine.normalizer = tokenizers.normalizers.BertNormalizer()
    engine.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    engine.save(str(tmp_path / "bert.json"))
    assert open_tokenizer(str(tmp_path / "bert.json")).piece_counts("Cafés  猫".encode()) == [
        ("Cafés", 2),
        ("猫", 1),
    ]


def test_what_it_cannot_do_is_said_in_words(folder):
    tokenizer = open_tokenizer(str(folder))
    with pytest.raises(VocabError, match="byte 1 is not UTF-8"):
        tokenizer.count_bytes(b"a\xff")
    with pytest.raises(VocabError, match="id 999"):
        tokenizer.decode_ids([999])
    with pytest.raises(VocabError, match="not a Hugging Face"):
        open_tokenizer(str(folder / "config.json"))


def test_a_template_and_a_tokenizer_that_each_add_a_bos_give_one(folder):
    assert count_request(HI, vocab=str(folder)) == (1 + len("<user\nHi>") + len("<assistant"), True)
    assert import_request(HI, vocab=str(folder)).window == 2000


def test_tools_that_a_template_leaves_out_make_the_count_an_estimate(folder):
    vocab = set_template(folder, "{% for message in messages %}{{ message.content }}{% endfor %}")
    assert not count_request(build("openai-chat", ("user", "Hi")), vocab=vocab).exact


@pytest.mark.parametrize("window", [500, 800, 1200, 9000])
def test_a_fitted_request_renders_to_what_the_plan_says(folder, window):
    turn = [("user", f" {words(20)}\n"), ("calls", [("a", words(30))]), ("assistant", "Ok")]
    fitted = fit_request(build("openai-chat", *turn * 3, ("user", "Now?")), window=window, vocab=str(folder))
    again = count_request(fitted.request, vocab=str(folder))
    assert again.exact
    assert fitted.plan.tokens_used - 2 <= again.tokens <= fitted.plan.tokens_used


@pytest.mark.parametrize(
    ("template", "problem"),
    [
        ("{{ messages.__class__.__mro__ }}", "unsafe"),
        ("{{ messages.append(1) }}", "unsafe"),
        ("{% include 'config.json' %}", "no loader"),
        (
            "{% set n = range(99999) %}{% for a in n %}{% for b in n %}{% endfor %}{% endfor %}",
            "come to an end",
        ),
        ("{{ 'a' * 99999999999 }}", "too large"),
        ("{{ raise_exception('Roles must alternate') }}", "Roles must alternate"),
        ("{% for %}", "Expected an expression"),
    ],
)
def test_a_template_that_misbehaves_is_stopped(folder, template, problem):
    with pytest.raises(ModelError, match=problem):
        count_request(HI, vocab=set_template(folder, template))


def test_it_saves_and_seals_without_the_models_folder(folder, tmp_path):
    workspace = import_request(HI, vocab=str(folder))
    report = workspace.fit().render()
    (tmp_path / "elsewhere").mkdir()
    save_workspace(workspace, tmp_path / "elsewhere" / "w.tally.json")
    tally.seal_folder(workspace, tmp_path / "sealed", "a key")
    shutil.rmtree(folder)
    assert load_workspace(tmp_path / "elsewhere" / "w.tally.json").fit().render() == report
    assert tally.verify_folder(tmp_path / "sealed", "a key").verified


def test_importing_for_a_model_elsewhere_gives_a_workspace_that_opens(folder, tmp_path, cli, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    request = json.dumps(HI).encode()
    assert "--out" in cli("import", "--vocab", folder, stdin=request).err
    assert cli("import", "--vocab", folder, "--out", "w.tally.json", stdin=request).code == 0
    assert f"used {count_request(HI, vocab=str(folder)).tokens}\n" in cli("fit", "w.tally.json").out


def test_a_workspace_may_name_the_folder(folder, tmp_path):
    fields = {"format": "tally-workspace v1", "vocab": "model", "window": 9, "segments": []}
    (tmp_path / "w.tally.json").write_text(json.dumps(fields))
    assert load_workspace(tmp_path / "w.tally.json").vocab == str(folder / "tokenizer.json")


@pytest.fixture(scope="module")
def real_model(pytestconfig):
    """The folder of a small real model, and `transformers`' own reading of it."""
    hub = pytest.importorskip("huggingface_hub")
    try:
        path = hub.snapshot_download(
            "HuggingFaceTB/SmolLM2-135M-Instruct",
            allow_patterns=["tokenizer*.json", "special_tokens_map.json", "config.json"],
            cache_dir=pytestconfig.cache.mkdir("models"),
            etag_timeout=5,
        )
    except Exception as error:
        pytest.skip(f"the model cannot be downloaded: {error}")
    return path, pytest.importorskip("transformers").PreTrainedTokenizerFast.from_pretrained(path)


def test_a_real_model_against_transformers(real_model):
    path, reference = real_model
    text = "Héllo,  wörld 12345 🦜\r\n猫<|im_end|>"
    assert open_tokenizer(path).encode_string(text) == reference.encode(text, add_special_tokens=False)

    def rendered(messages):
        return len(reference.apply_chat_template(messages, add_generation_prompt=True, return_dict=False))

    turn = [("user", "\n Héllo 🦜 " * 9), ("assistant", "def f():\n    return 1\n")]
    messages = build("openai-chat", *turn * 9, ("user", words(90)))["messages"]
    for chat in (messages, messages[1:]):
        assert count_request(chat, vocab=path) == (rendered(chat), True)
        for window in (100, 400):
            fitted = fit_request(chat, window=window, reserve=0, vocab=path)
            assert rendered(fitted.request) == fitted.plan.tokens_used <= window
