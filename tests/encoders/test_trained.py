"""Train an adapter for the smallest real BERT on a few invented lines, and use it as the shipped ones are used."""

import csv
import json
import lzma
import shutil
from pathlib import Path

import numpy as np
import pytest

from corpusdb import CorpusdbError, connect
from corpusdb.contexts.presets import PRESETS_FILE
from corpusdb.encoders.choices import ADAPTERS, MASKED_MODELS, TRAINED, model_name
from corpusdb.encoders.loading import identity, load_encoder
from corpusdb.encoders.pretrained import load_model
from corpusdb.learners.merging import MergedGroups

torch = pytest.importorskip("torch")

from safetensors import safe_open  # noqa: E402

from corpusdb.encoders import network  # noqa: E402
from training import adapters, lessons, trainer  # noqa: E402
from training.data import is_development, read_material  # noqa: E402

EXAMPLES = Path(__file__).parents[2] / "examples/labelled.csv"
DEFINITIONS = {"river": "sloping land beside water", "money": "a firm that keeps and lends money"}


@pytest.fixture(scope="module")
def uses():
    """(left, target, right) and the sense of each labelled line of *bank*."""
    with EXAMPLES.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if " bank " in row["sentence"]]
    return [(row["sentence"].partition("bank"), "river" if row["sense"] == "river" else "money") for row in rows]


@pytest.fixture(scope="module")
def material(uses, tmp_path_factory):
    """*Bank* is for training, *bar*, *art* and *hard* belong to the test sets, and *shore* is a development lemma."""
    data = tmp_path_factory.mktemp("data")
    for folder in ("wordnet", "semcor", "wikipedia", "senseval-3", "hils", "dwug-english/data/bar_nn"):
        (data / folder).mkdir(parents=True)
    (data / "senseval-3/EnglishLS.test.key").write_text("art.n 1 2\n")
    (data / "hils/hard.pos").touch()
    words = ["bank", "bar", "art", "hard", "shore"]
    with lzma.open(data / "wordnet/senses.csv.xz", "wt") as file:
        file.write("word,pos,sense,synset,definition,example,synonyms\n")
        for word in words:
            for sense, definition in DEFINITIONS.items():
                file.write(f"{word},NOUN,{word}%{sense},{word}-{sense},{definition},{word}s of the {sense},\n")
    with lzma.open(data / "semcor/semcor.jsonl.xz", "wt") as file:
        for (left, _, right), sense in uses:
            for word in words:
                tokens, place = [*left.split(), word, *right.split()], len(left.split())
                print(json.dumps({"tokens": tokens, "senses": [[place, f"{word}%{sense}"]]}), file=file)
    with lzma.open(data / "wikipedia/wiki_00.xz", "wt") as file:
        file.write("<doc>\nThe banks by the shores had bars, and hard ones, full of art.\n</doc>\n")
    return read_material(data)


@pytest.fixture(scope="module")
def recipe(tiny_model):
    model = adapters.Model(tiny_model, None, 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lessons, "PIECES_PER_BATCH", 20)
        patch.setattr(lessons, "PIECES_PER_RUN", 20)
        patch.setattr(trainer, "WARM_UP", 1)
        patch.setattr(trainer, "CHECKPOINT_EVERY", 4)
        yield adapters.Recipe("tiny", model, model, trained_layers=1, rank=16, steps=100)


@pytest.fixture(scope="module")
def adapter(material, recipe, tmp_path_factory):
    work = tmp_path_factory.mktemp("work")
    adapters.Workshop(material, recipe, work).write(recipe, work / "tiny.safetensors")
    return str(work / "tiny.safetensors")


def test_no_test_or_development_lemma_is_a_target(material):
    assert is_development("shore")
    for texts, expected in ((material.training_texts, {"bank", "banks"}), (material.unlabelled_texts, {"banks"})):
        assert {text.text[start:stop] for text in texts(10_000) for start, stop, _ in text.targets} == expected


@pytest.mark.parametrize("architecture", ["bert", "distilbert", "xlm-roberta"])
def test_reading_without_padding_agrees_with_transformers(tiny_model, architecture):
    from transformers import AutoConfig, AutoModel

    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    loaded = load_model(tiny_model)
    model = AutoModel.from_config(AutoConfig.for_model(architecture, **sizes)).eval()
    texts = loaded.tokenizer(["a zorpish bank", "owls", "cats", "the bank of the river"]).input_ids
    spans = [(0, 2, 5), (0, 1, 2), (2, 1, 2), (3, 2, 3)]
    with torch.no_grad():
        for (text, start, stop), found in zip(spans, network.read(network.as_bert(model), texts, spans), strict=True):
            expected = model(torch.tensor([texts[text]])).last_hidden_state[0, start:stop].mean(0)
            assert torch.allclose(found, expected, atol=1e-4)


def test_a_use_lies_nearest_to_its_definition(adapter, uses):
    encoder = load_encoder(adapter)
    definitions = encoder.definitions([f"bank: {text}" for text in DEFINITIONS.values()], ["NOUN", "NOUN"])
    nearest = (encoder.uses([line for line, _ in uses]) @ definitions.T).argmax(axis=1)
    assert np.mean(np.array(list(DEFINITIONS))[nearest] == [sense for _, sense in uses]) > 0.9
    assert encoder.definitions([]).shape == encoder.uses([]).shape == (0, definitions.shape[1])


def test_the_saved_adapter_gives_what_the_trained_model_gave(adapter, material, recipe, monkeypatch):
    monkeypatch.setattr("torch.backends.quantized.engine", "onednn")  # so that nothing is rounded to 8 bits
    monkeypatch.setattr("training.learner.trains_in_16_bits", lambda: False)
    trained, _ = adapters.Workshop(material, recipe, Path(adapter).parent)._train(recipe)
    encoder, lines = load_encoder(adapter), [("the ", "bank", " of the river"), ("the bank of the ", "river", "")]
    [text, _] = encoder.pieces(lines)
    with torch.no_grad():
        expected = trained.use_head(network.read(trained.model, [text.ids], [(0, 2, 3), (0, 5, 6)])).numpy()
    assert encoder.uses(lines) == pytest.approx(expected, abs=2e-3)
    exact = identity(adapter)
    monkeypatch.undo()
    if identity(adapter) != exact:
        assert 0.98 < (load_encoder(adapter).uses(lines) * expected).sum(axis=1).min() < 0.999999


def test_training_goes_on_after_a_kill(adapter, material, recipe, tmp_path, monkeypatch):
    step, steps = trainer.Trainer._step, []

    def counted(self, batch):
        steps.append(int(self.steps_done))
        if len(steps) == 7:
            raise KeyboardInterrupt
        return step(self, batch)

    monkeypatch.setattr(trainer.Trainer, "_step", counted)
    with pytest.raises(KeyboardInterrupt):
        adapters.Workshop(material, recipe, tmp_path).write(recipe, tmp_path / "again.safetensors")
    adapters.Workshop(material, recipe, tmp_path).write(recipe, tmp_path / "again.safetensors")
    assert steps[5:9] == [5, 6, 4, 5]
    assert (tmp_path / "again.safetensors").read_bytes() == Path(adapter).read_bytes()


def test_a_student_learns_its_teachers_space(adapter, material, recipe, uses, tmp_path):
    student = recipe._replace(name="student", uses=recipe.uses._replace(layers=1))
    adapters.Workshop(material, recipe, Path(adapter).parent).write(student, tmp_path / "student.safetensors")
    lines = [line for line, _ in uses]
    taught, teacher = (load_encoder(str(name)).uses(lines) for name in (tmp_path / "student.safetensors", adapter))
    assert (taught * teacher).sum(axis=1).mean() > 0.7


def test_an_adapter_goes_on_a_copy_of_its_weights_and_on_no_others(adapter, tiny_model, tmp_path, monkeypatch):
    line, loaded, folder = [("a ", "bank", "")], load_model(tiny_model), tmp_path / Path(tiny_model).name
    expected = load_encoder(adapter).uses(line)
    monkeypatch.setenv("CORPUSDB_MODELS", str(tmp_path))
    loaded.tokenizer.save_pretrained(folder)
    loaded.model.save_pretrained(folder)
    assert load_encoder(adapter).uses(line) == pytest.approx(expected)
    loaded.model.encoder.layer[1].output.dense.bias.data[0] += 0.01
    loaded.model.save_pretrained(folder)
    with pytest.raises(CorpusdbError, match="not those that the adapter was trained for"):
        load_encoder(adapter).uses(line)


def test_a_file_that_is_no_adapter(tmp_path):
    (tmp_path / "model.safetensors").write_text("text")
    with pytest.raises(CorpusdbError, match="is not an adapter"):
        load_encoder(str(tmp_path / "model.safetensors"))
    with pytest.raises(CorpusdbError, match="There is no adapter"):
        identity(str(tmp_path / "gone.safetensors"))


def test_each_adapter_has_its_own_saved_vectors(adapter, tiny_model, tmp_path):
    db, copy = connect(tmp_path / "db"), shutil.copy(adapter, tmp_path / "moved.safetensors")
    db.ingest(EXAMPLES)
    for encoder, caches in ((adapter, 1), (copy, 1), (tiny_model, 2)):
        [row] = db.disambiguate("bank", encoder=str(encoder))
        assert row["accuracy"] > 85
        with db._store.read() as session:
            assert len(session.manifest.caches) == caches


@pytest.mark.parametrize("encoder", TRAINED)
@pytest.mark.parametrize("language", ["en", "de"])
def test_the_shipped_adapters_follow_their_recipes(encoder, language):
    file = Path(model_name(encoder, language))
    with safe_open(file, "pt") as opened:
        bases, recipe = json.loads(opened.metadata()["corpusdb"]), adapters.RECIPES[file.stem]
        assert all(opened.get_tensor(name).isfinite().all() for name in opened.keys())  # noqa: SIM118
    assert [tuple(base.values())[:3] for base in bases.values()] == [recipe.uses, recipe.definitions]
    assert file.stat().st_size <= 8_000_000
    assert file.stem in json.loads(PRESETS_FILE.read_text())
    assert file.name in (ADAPTERS / "README.md").read_text(encoding="utf-8")
    assert model_name(encoder, language, masked=True) in MASKED_MODELS


@pytest.mark.parametrize(("cosine", "clusters"), [(0.7, 1), (0.3, 2)])
def test_a_compact_word_stays_whole_unless_a_group_is_far_off(cosine, clusters):
    centres = np.repeat([[1, 0], [cosine, (1 - cosine**2) ** 0.5]], [90, 10], axis=0)
    points = np.hstack([centres, np.random.default_rng(0).normal(0, 0.03, (100, 50))])
    assert MergedGroups(centre_cosine=0.92).fit(points).labels_.max() + 1 == 2
    assert MergedGroups(centre_cosine=0.92, word_cosine=0.8).fit(points).labels_.max() + 1 == clusters
