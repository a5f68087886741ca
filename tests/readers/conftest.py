from dataclasses import dataclass, field
from pathlib import Path

import pytest

from corpusdb.errors import InputError
from corpusdb.readers import ReadOptions, TextBatch, find_files, read


@dataclass
class Corpus:
    """All the batches of a read, as plain lists, with documents numbered through them all."""

    batches: int = 0
    documents: list = field(default_factory=list)
    texts: list = field(default_factory=list)
    passages: list = field(default_factory=list)
    languages: list = field(default_factory=list)
    sentences: list = field(default_factory=list)
    tokens: list = field(default_factory=list)
    instances: list = field(default_factory=list)

    @classmethod
    def of(cls, batches):
        corpus = cls()
        for batch in batches:
            first = len(corpus.documents)
            corpus.batches += 1
            corpus.documents += batch.documents.to_pylist()
            corpus.languages += [batch.language] * len(batch.documents)
            corpus.instances += [row | {"document": row["document"] + first} for row in batch.instances.to_pylist()]
            if isinstance(batch, TextBatch):
                assert len(batch.texts) == len(batch.passages or batch.documents)
                corpus.passages += batch.passages.to_pylist() if batch.passages else []
                corpus.texts += batch.texts.to_pylist()
                continue
            sentences = batch.sentences.to_pylist()
            assert sum(row["tokens"] for row in sentences) == batch.tokens.num_rows
            assert all(0 <= row["document"] < batch.documents.num_rows and row["tokens"] for row in sentences)
            corpus.sentences += [row | {"document": row["document"] + first} for row in sentences]
            corpus.tokens += batch.tokens.to_pylist()
        return corpus

    def column(self, name, table="tokens"):
        return [row.get(name) for row in getattr(self, table)]

    @property
    def words(self):
        """The text with single spaces."""
        return " ".join(" ".join(self.texts).split()) or self.spelled

    @property
    def spelled(self):
        return "".join(token["form"] + token["space_after"] for token in self.tokens).strip()


class Reader:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def __call__(self, name, content, **options):
        return self.paths(self.write(name, content), **options)

    def sample(self, name, **options):
        return self.paths(Path(__file__).with_name("samples") / name, **options)

    def paths(self, *paths, **options):
        return Corpus.of(read(find_files(paths), ReadOptions(**options)))

    def refuses(self, name, content, cause, **options):
        """Returns the line that the message names."""
        with pytest.raises(InputError, match=cause) as raised:
            self(name, content, **options)
        assert name in raised.value.source
        return raised.value.line

    collect = staticmethod(Corpus.of)


@pytest.fixture
def reader(tmp_path):
    return Reader(tmp_path)


@pytest.fixture(scope="session")
def scratch_reader(tmp_path_factory):
    """For hypothesis, which cannot use a fixture made for each test."""
    return Reader(tmp_path_factory.mktemp("readers"))


@pytest.fixture
def public_data():
    def find(name):
        path = Path(__file__).resolve().parents[3] / "shared" / "data" / name
        if not path.exists():
            pytest.skip(f"needs ../shared/data/{name}")
        return path

    return find
