import shutil
import threading
from contextlib import contextmanager
from itertools import count
from urllib.parse import urlencode

import httpx
import pytest
from browsing import IMAGE, SCRIPT, hostile_documents
from every_page import KINDS, furnished
from lxml import html

import corpusdb
from corpusdb.web.server import Server

# Model-written, as form/lemma/tag. In each sentence the verb is the root, and a word before a noun depends on that.
ENGLISH = {
    "river": "The/the/DET {}/{}/ADJ banks/bank/NOUN hold/hold/VERB {}/{}/NOUN &/and/CCONJ reeds/reed/NOUN ././PUNCT",
    "money": "A/a/DET {}/{}/ADJ bank/bank/NOUN lent/lend/VERB {}/{}/NOUN and/and/CCONJ Smith/Smith/PROPN ././PUNCT",
}
GERMAN = {"river": "Die {} Bank steht zwischen {} und Bänken.", "money": "Die {} Bank leiht {} und Münzen."}
FILLERS = {
    "en": {"river": ("muddy steep green", "water mud fish"), "money": ("rich central big", "money cash gold")},
    "de": {"river": ("grüne alte nasse", "Bäumen Büschen Rosen"), "money": ("große reiche neue", "Geld Gold Kredit")},
}


class Client(httpx.Client):
    """Someone who has opened the printed address."""

    def __init__(self, server, database):
        self.server, self.database, self.origin = server, database, server.address.partition("/?")[0]
        super().__init__(base_url=self.origin, trust_env=False, timeout=120, verify=False)  # it loads no certificates
        self.cookies.set(f"corpusdb-{self.origin.rpartition(':')[2]}", server.address.partition("=")[2])

    def finished(self, answer):
        """Follow the progress of slow work to its result, as the page's script does."""
        while answer.status_code == 202:
            answer = self.get(html.fromstring(answer.text).xpath("//@data-poll")[0])
        return answer

    def page(self, address, status=200, **options):
        answer = self.finished(self.get(address, params=options or None))
        assert answer.status_code == status, answer.text
        return html.fromstring(answer.text)

    def whole_page(self, path, **options):
        """The page with all its forms. `page` gives only the panel of a result that was slow."""
        while (answer := self.get(path, params=options)).status_code == 202 and self.finished(answer).is_success:
            pass
        return html.fromstring(answer.text)

    def do(self, action, status=200, files=None, **fields):
        answer = self.finished(self.post(f"/do/{action}", data=fields, files=files))
        assert answer.status_code == status, answer.text
        return html.fromstring(answer.text).text_content()


@contextmanager
def serving(path):
    server = Server(corpusdb.connect(path, confined=True), port=0)
    thread = threading.Thread(target=server.run)
    thread.start()
    client = Client(server, corpusdb.connect(path))
    try:
        yield client
    finally:
        client.close()
        server.should_exit = server.force_exit = True
        thread.join()


def documents(language):
    """36 documents from 1900 to 1935. The later ones are mostly about money."""
    for number in range(36):
        genre = "money" if (number % 4 > 0) == (number >= 18) else "river"
        adjectives, nouns = (words.split() for words in FILLERS[language][genre])
        words = [(adjectives[(number + at) % 3], nouns[(number // 3 + at) % 3]) for at in range(2)]
        yield {"year": 1900 + number, "genre": genre, "first-edition": 1890 + number % 3}, words


def ingest_english(db, folder, is_parsed, **options):
    about, arcs = [], ["3\tdet", "3\tamod", "4\tnsubj", "0\troot", "4\tobj", "7\tcc", "5\tconj", "4\tpunct"]
    folder.mkdir()
    for number, (metadata, words) in enumerate(documents("en")):
        tagged = [ENGLISH[metadata["genre"]].format(a, a, n, n).split() for a, n in words]
        sentences = [[token.split("/") for token in sentence] for sentence in tagged]
        rows = (
            "".join(f"{at + 1}\t{chr(9).join(t)}\t_\t_\t{arcs[at]}\t_\t_\n" for at, t in enumerate(s))
            for s in sentences
        )
        plain = " ".join(token[0] for sentence in sentences for token in sentence).replace(" .", ".")
        name = f"text{number:02}.{'conllu' if is_parsed else 'txt'}"
        (folder / name).write_text("\n".join(rows) + "\n" if is_parsed else f"{plain} Text {number}.", encoding="utf-8")
        about.append({"file": name, **metadata})
    db.ingest(folder, metadata=corpusdb.Table(about).to_arrow(), **options)


def ingest_german(db, **options):
    texts = [
        {
            "text": " ".join([*(GERMAN[metadata["genre"]].format(*pair) for pair in words), f"Nummer {number}."]),
            **metadata,
        }
        for number, (metadata, words) in enumerate(documents("de"))
    ]
    db.ingest(corpusdb.Table(texts).to_arrow(), language="de", **options)


@pytest.fixture(scope="session")
def databases(tmp_path_factory):
    """databases(kind) is `plain`, `parsed`, `german` or `two` (plain, and `plays` in German). Leave it as it is.

    Each has the metadata year, genre and first-edition, and two senses of bank in its first corpus.
    """
    folder, made = tmp_path_factory.mktemp("sites"), {}

    def get(kind):
        if kind not in made:
            db = corpusdb.connect(shutil.copytree(get("plain").path, folder / kind) if kind == "two" else folder / kind)
            if kind in ("german", "two"):
                ingest_german(db, corpus="plays" if kind == "two" else "main")
            else:
                ingest_english(db, folder / f"{kind}-texts", is_parsed=kind == "parsed")
            if kind != "two":
                db.senses("bank", senses=2, forms="bank,banks" if kind == "plain" else None)
            made[kind] = db
        return made[kind]

    return get


@pytest.fixture(scope="session", params=["plain", "parsed", "german", "two"])
def any_site(request, databases):
    """A workbench on each kind of database. `word` has two senses there. Leave it as it is."""
    with serving(databases(request.param).path) as client:
        client.word, client.kind = "bank", request.param
        yield client


@pytest.fixture(scope="session", params=KINDS)
def furnished_site(request, databases, tmp_path_factory):
    """Like `any_site`, with one of each thing that a page can list. Leave it as it is."""
    with serving(furnished(databases(request.param), tmp_path_factory.mktemp("furnished")).path) as client:
        client.kind = request.param
        yield client


@pytest.fixture(scope="session")
def site(make_db):
    """A workbench on hostile text, in which bank has two senses with hostile names. Leave it as it is."""
    db = make_db(hostile_documents())
    db.senses("bank", senses=2, name={"1": SCRIPT, "2": IMAGE})
    with serving(db.path) as client:
        yield client


@pytest.fixture(scope="session")
def spare_server(tmp_path_factory):
    """One server for all the tests that write. Each gives it a database of its own."""
    with serving(tmp_path_factory.mktemp("spare") / "db") as client:
        yield client.server


@pytest.fixture
def copy_site(spare_server, tmp_path_factory):
    """copy_site(db) serves a copy of a database, or for None a new one, in place of any earlier copy."""
    workbench, folder, numbers, clients = spare_server.workbench, tmp_path_factory.mktemp("copies"), count(), []

    def serve(db):
        path = folder / str(next(numbers)) / "db"
        path.parent.mkdir()
        if db is not None:
            shutil.copytree(db.path, path)
        workbench.jobs.close()
        workbench.database = corpusdb.connect(path, confined=True)
        clients.append(Client(spare_server, corpusdb.connect(path)))
        return clients[-1]

    yield serve
    workbench.jobs.close()
    for client in clients:
        client.close()


@pytest.fixture
def new_site(copy_site):
    return copy_site(None)


@pytest.fixture
def visit(browser):
    """visit(client, path, **options) opens a page in the browser, and waits until it has settled."""

    def visit(client, path="/", **options):
        browser.get(f"{client.origin}{path}?{urlencode(options | {'token': client.server.address.partition('=')[2]})}")
        browser.settle()

    return visit
