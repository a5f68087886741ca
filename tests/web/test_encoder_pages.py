"""The pages that use an encoder, with the smallest real model in place of each pretrained one."""

import json

import pytest
from every_page import DICTIONARY

from corpusdb.encoders import choices, costs


@pytest.fixture
def tiny_encoder(tiny_model, tmp_path, monkeypatch):
    """Make `auto` the tiny model, under an adapter that has not been trained."""
    import safetensors.torch
    import torch

    from corpusdb.encoders import network
    from training.adapters import Model

    torch.manual_seed(0)
    loaded, base = Model(tiny_model, None, 2).load()
    width = loaded.model.config.hidden_size
    heads = {"uses": torch.nn.Linear(width, network.SENSE_DIMENSIONS), "definitions": network.DefinitionHead(width)}
    tensors = dict(torch.nn.ModuleDict(heads).state_dict(), none_fits=torch.tensor(0.0))
    bases = json.dumps(dict.fromkeys(heads, base._asdict()))
    safetensors.torch.save_file(tensors, tmp_path / "english.safetensors", {"corpusdb": bases})
    monkeypatch.setattr(choices, "ADAPTERS", tmp_path)
    monkeypatch.setattr(choices, "MASKED_MODELS", [tiny_model])


def test_the_encoder_is_offered_first_with_its_wait_and_does_the_work(tiny_encoder, copy_site, databases, monkeypatch):
    site = copy_site(databases("plain"))
    db, gold = site.database, {"target": "gold"}
    monkeypatch.setitem(costs._COSTS["english"], "lines_a_second", len(db.kwic("gold")) / 120)
    (form,) = site.page("/entry", **gold).xpath("//form[@action='/do/senses']")
    assert form.inputs["encoder"].value_options == ["auto", "fast", ""]
    assert "About 2 minutes." in form.xpath("string(.//label)")

    site.do("senses", **dict(form.form_values()))
    assert site.page("/senses", **gold).xpath("//*[contains(@class, 'sense')]/p/i/text()")  # the substitutes
    site.do("draft", typed="mud, zebra", encoder="auto")
    assert set(db.headwords()["word"]) == {"bank", "gold", "mud"}
    assert db.history()["command"][-1] == "draft mud zebra --encoder auto"

    site.do("import", files={"file": ("small.csv", DICTIONARY)})
    audit = site.page("/audit", dictionary="small", targets="gold", encoder="auto")
    assert len(audit.xpath("//div[@class='finding']")) == len(db.audit("gold", dictionary="small")) > 0
    assert site.page("/entry", **gold, dictionary="small").xpath("//*[contains(@class, 'offer')]")
    sentence = {"sentence": "They lent money.", "target": "money", "encoder": "auto", "top": 3}
    assert len(site.page("/substitute", **sentence).xpath("//tbody/tr")) == 3
    assert site.page("/change", targets="gold", where="year < 1918", encoder="auto").xpath("//tbody/tr")


def test_without_the_encoder_counts_do_the_work_and_an_audit_says_why_not(copy_site, databases, monkeypatch):
    monkeypatch.setattr(choices, "find_spec", lambda module: None)
    site = copy_site(databases("plain"))
    assert not site.whole_page("/headwords").xpath("//*[@name='encoder']")
    site.do("import", files={"file": ("small.csv", DICTIONARY)})
    assert "not installed" in site.page("/audit").xpath("string(//form)")
