import pytest

from tally.chat.cost import cost_of, dollars
from tally.chat.errors import ModelError, UnknownModelError
from tally.chat.models import find_model, search_models, vocab_for_model


@pytest.fixture
def own_models(tmp_path, monkeypatch):
    path = tmp_path / "models.toml"
    monkeypatch.setenv("TALLY_MODELS", str(path))
    return path


@pytest.mark.parametrize(
    ("model", "vocab"),
    [
        ("davinci", "r50k_base"),
        ("text-davinci-003", "p50k_base"),
        ("gpt-3.5-turbo", "cl100k_base"),
        ("gpt-4-0314", "cl100k_base"),
        ("gpt-4o", "o200k_base"),
        ("ft:gpt-4.1-2025-04-14:acme::x1", "o200k_base"),
        ("gpt-oss-20b", "o200k_harmony"),
    ],
)
def test_vocabulary_of_a_model(model, vocab):
    assert vocab_for_model(model).name == vocab


def test_a_private_tokenizer_is_never_passed_off_as_a_vocabulary():
    with pytest.raises(ModelError, match="estimate@"):
        vocab_for_model("claude-sonnet-4-5")


@pytest.mark.parametrize(
    ("given", "name"),
    [
        (" GPT-4o ", "gpt-4o"),
        ("gpt-4o-2024-05-13", "gpt-4o-2024-05-13"),
        ("o1-mini-2024-09-12", "o1-mini"),
        ("openai/gpt-5", "gpt-5"),
        ("azure/gpt-35-turbo", "gpt-3.5-turbo"),
        ("openrouter/anthropic/claude-sonnet-4.5", "claude-sonnet-4-5"),
        ("us.anthropic.claude-3-5-sonnet-20241022-v2:0", "claude-3-5-sonnet"),
        ("claude-opus-4-1@20250805", "claude-opus-4-1"),
        ("claude-sonnet-4-0", "claude-sonnet-4"),
        ("models/gemini-1.5-pro-002", "gemini-1.5-pro"),
    ],
)
def test_dated_and_prefixed_names_resolve(given, name):
    assert find_model(given).name == name


@pytest.mark.parametrize(("given", "meant"), [("gpt4o", "gpt-4o"), ("gpt-4o-minni", "gpt-4o-mini")])
def test_an_unknown_name_gets_suggestions_and_no_guess(given, meant):
    with pytest.raises(UnknownModelError, match=f"Did you mean {meant} "):
        find_model(given)


def test_search_takes_words_in_any_order_and_puts_the_named_model_first():
    assert search_models("gpt-4o")[0].name == "gpt-4o"
    assert "claude-haiku-4-5" in [model.name for model in search_models("haiku Anthropic")]
    assert search_models("haiku openai") == []


def test_window_and_input_cap_differ_for_gpt_5():
    model = find_model("gpt-5")
    assert (model.window, model.input_cap, model.output_cap) == (400_000, 272_000, 128_000)


def test_a_user_adds_and_overrides_models(own_models):
    own_models.write_text(
        '["gpt-4o"]\nprices.input = 1\n[Ours]\nwindow = 900\nvocab = "ours/tokenizer.json"', "utf-16"
    )
    changed = find_model("gpt-4o")
    assert (changed.prices.input, changed.prices.output, changed.window) == (1, 10, 128_000)
    assert find_model("ours").vocab == str(own_models.parent / "ours" / "tokenizer.json")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[ours]\nvocab = 'o200k_base'", "`ours`.*window"),
        ("[ours]\nwindow = -1", "window"),
        ("[gpt-4.1]\nwindow = 9", "its quotes"),
        ("[ours\n", "line 1"),
        ("[ours]\nwindow = 9\nvocab = ''", "vocab"),
        pytest.param("a = " + "[" * 5000, "nested", id="deep"),
    ],
)
def test_a_wrong_file_of_models_is_named(own_models, text, problem):
    own_models.write_text(text)
    with pytest.raises(ModelError, match=f"models.toml.*{problem}"):
        find_model("gpt-4o")


def test_a_long_input_is_billed_whole_at_the_higher_price(own_models):
    own_models.write_text(
        "[ours]\nwindow = 9000\nprices = {input = 2, cached = 1, output = 10}\n"
        "long_from = 1000\nlong_prices = {input = 4, output = 20}\n[free]\nwindow = 9"
    )
    assert cost_of(find_model("ours"), 1000, 100) == pytest.approx((0.002, 0.001, 0.001, 100))
    assert cost_of(find_model("ours"), 2000, 100) == (0.008, None, 0.002, 100)
    assert cost_of(find_model("free"), 5) is None


def test_small_amounts_keep_their_figures():
    amounts = [0, 0.0000425, 0.25, 0.12345, 1234.5]
    assert list(map(dollars, amounts)) == ["$0.00", "$0.0000425", "$0.25", "$0.123", "$1,234.50"]
