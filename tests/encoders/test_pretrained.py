"""Loading and running a pretrained model."""

import shutil
import sys
from pathlib import Path

import pytest

from corpusdb import CorpusdbError
from corpusdb.encoders.choices import model_name
from corpusdb.encoders.loading import identity
from corpusdb.encoders.pretrained import load_model


def target_of(model, text):
    return model.tokenizer.convert_ids_to_tokens(text.ids[text.start : text.stop])


def test_the_targets_pieces_are_found_even_in_an_overlong_text(tiny_model):
    model = load_model(tiny_model)
    short, long, dropped = model.pieces(
        [("the bank of a ", "zorpish bank", "."), ("a " * 900, "bank", " b" * 900), ("", "\x00", " owl")]
    )
    assert target_of(model, short) == model.tokenizer.tokenize("zorpish bank")
    assert (target_of(model, long), len(long.ids)) == (["bank"], 510)
    assert (long.ids[0], long.ids[-1]) == (model.tokenizer.cls_token_id, model.tokenizer.sep_token_id)
    assert 250 < long.start < 260
    assert target_of(model, dropped) == ["owl"]


def test_batching_changes_no_result(tiny_model):
    model = load_model(tiny_model)
    lines = [("the ", "bank", " of the river" * count) for count in (0, 9, 3)]
    [(rows, output)] = model.run(model.pieces(lines), "")
    for row, states in zip(rows, output.last_hidden_state, strict=True):
        alone = model.model(**model.tokenizer("".join(lines[row]), return_tensors="pt")).last_hidden_state
        assert states[2].tolist() == pytest.approx(alone[0, 2].tolist(), abs=1e-4)


def test_a_folder_serves_but_not_without_the_weights_that_are_needed(tiny_model, tmp_path):
    model = load_model(tiny_model)
    model.model.save_pretrained(tmp_path)
    model.tokenizer.save_pretrained(tmp_path)
    assert load_model(model_name(str(tmp_path), None)).model.config.hidden_size == 128
    with pytest.raises(CorpusdbError, match="lacks some weights of a masked"):
        load_model(str(tmp_path), masked=True)


def test_a_masked_model_that_is_not_listed_as_an_encoder_serves(tiny_model, tmp_path):
    from transformers import MPNetConfig, MPNetModel

    tokenizer = load_model(tiny_model).tokenizer
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    MPNetModel(MPNetConfig(vocab_size=len(tokenizer), **shape)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = load_model(str(tmp_path))
    [(_, output)] = model.run(model.pieces([("the ", "bank", "")]), "")
    assert output.last_hidden_state.shape == (1, 4, 8)


def test_a_folder_without_a_model(tiny_model, tmp_path):
    with pytest.raises(CorpusdbError, match="Cannot load the model"):
        load_model(str(tmp_path))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(CorpusdbError, match=r"\[encoder\]"):
        load_model("any")


def test_auto_follows_the_language():
    assert model_name("auto", None) == model_name("AUTO", "en") != model_name("auto", "fi")


def test_a_downloaded_model_loads_without_asking_the_hub(tiny_model, monkeypatch):
    asked = []
    monkeypatch.setattr("huggingface_hub.file_download.get_hf_file_metadata", lambda *a, **k: asked.append(a))
    monkeypatch.setattr("socket.socket.send", lambda *arguments: asked.append(arguments))
    monkeypatch.setattr("socket.socket.connect", lambda *arguments: asked.append(arguments))
    assert identity(tiny_model)
    assert load_model(tiny_model, masked=True).model.config.hidden_size == 128
    assert not asked


def test_another_revision_or_precision_is_another_encoder(tiny_model, tmp_path, monkeypatch):
    from huggingface_hub import try_to_load_from_cache

    monkeypatch.setattr("corpusdb.encoders.loading.has_16_bits", lambda: False)
    found = [identity(tiny_model)]
    snapshot = Path(try_to_load_from_cache(tiny_model, "config.json")).parent
    copy = tmp_path / snapshot.parents[1].name
    shutil.copytree(snapshot, copy / "snapshots" / ("a" * 40), ignore=shutil.ignore_patterns("*.safetensors"))
    (copy / "refs").mkdir()
    (copy / "refs/main").write_text("a" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    found.append(identity(tiny_model))
    monkeypatch.setattr("corpusdb.encoders.loading.has_16_bits", lambda: True)
    assert len({*found, identity(tiny_model)}) == 3


def test_padding_and_truncation_in_a_tokenizers_file_are_ignored(tiny_model, tmp_path):
    model, lines = load_model(tiny_model), [("on the far ", "bank", " of it")]
    expected = model.pieces(lines)
    model.model.save_pretrained(tmp_path)
    model.tokenizer.backend_tokenizer.enable_padding(length=64)
    model.tokenizer.backend_tokenizer.enable_truncation(4)
    model.tokenizer.save_pretrained(tmp_path)
    loaded = load_model(str(tmp_path))
    assert loaded.tokenizer.backend_tokenizer.encode("on the far bank of it").ids == expected[0].ids
    assert loaded.pieces(lines) == expected


def test_a_model_that_needs_marks_around_its_target_is_refused(tiny_model, tmp_path):
    model = load_model(tiny_model)
    model.tokenizer.add_tokens(["<t>", "</t>"])
    model.model.save_pretrained(tmp_path)
    model.tokenizer.save_pretrained(tmp_path)
    with pytest.raises(CorpusdbError, match="between the marks <t> and </t>"):
        load_model(str(tmp_path))
