import pytest
from hypothesis import given, settings, strategies as st


def entry(number, form, head="_", misc="_", lemma="_"):
    return f"{number}\t{form}\t{lemma}\t_\t_\t_\t{head}\t_\t_\t{misc}\n"


def test_ranges_and_empty_nodes_are_not_tokens(reader):
    lines = [entry("1-2", "zum"), entry(1, "zu", 3), entry(2, "dem", 3), entry(3, "Bad Ems", 0), entry("3.1", "ist")]
    corpus = reader("a.conllu", "".join(lines))
    assert corpus.tokens == [
        {"form": form, "space_after": " ", "multiword": written, "head_offset": offset}
        for form, written, offset in [("zu", "zum", 2), ("dem", "", 1), ("Bad Ems", None, None)]
    ]
    assert corpus.column("name", "documents") == ["a"]


def test_spacing(reader):
    lines = [entry(1, '"', misc="SpaceAfter=No"), entry("2-3", "don't", misc="A=b|SpaceAfter=No"), entry(2, "do")]
    lines += [entry(3, "n't"), entry(4, "_", misc=r"SpacesAfter=\s\n"), entry(5, "NA"), entry(6, "#")]
    assert reader("a.conllu", "".join(lines)).spelled == "\"don't_ \nNA #"


@pytest.mark.parametrize("batch_bytes", [45, 10**6])
def test_comments(reader, batch_bytes):
    word = entry(1, "a") + "\n"
    content = (
        f"# text = a\u2028b = c\x85\n# start = 5\n{word}"
        f"# newdoc id = empty\n\n# newdoc id = d2\n# meta::year = 2020\n# newpar\n# free\n# words\n{word}{word}"
        f"# newpar id = p9\n# speaker=B\n{word}# newdoc\n{word}"
    )
    corpus = reader("a.conllu", content, batch_bytes=batch_bytes)
    assert corpus.column("name", "documents") == ["a", "empty", "d2", "a"]
    assert corpus.column("year", "documents") == [None, None, 2020, None]
    assert corpus.column("document", "sentences") == [0, 2, 2, 2, 3]
    assert corpus.column("paragraph", "sentences") == [None, "1", "1", "p9", None]
    assert corpus.column("speaker", "sentences") == [None, None, None, "B", None]
    assert corpus.sentences[0]["text"] == "a\u2028b = c"
    assert (corpus.sentences[0]["start_"], corpus.sentences[1]["comment"]) == (5, "free\nwords")


def test_conllu_plus(reader):
    corpus = reader("a.cupt", "# global.columns = ID FORM UPOS PARSEME:MWE WORD\n1\tgive\tVERB\t1:VPC\tx\n")
    assert corpus.tokens == [{"form": "give", "space_after": " ", "pos": "VERB", "parseme:mwe": "1:VPC", "word_": "x"}]


def test_untidy_lines(reader):
    content = "# a = b\t\t\n" + entry(1, "a", 0)[:-1] + "\t\t\n\t\t\n\n  " + entry(1, "b", 0, "_ ") + entry(1, "c", 0)
    corpus = reader("a.conllu", content)
    assert (corpus.spelled, corpus.column("tokens", "sentences")) == ("a b c", [1, 1, 1])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (entry(2, "b").replace("\t", " "), "10 columns"),
        (entry(2, "b\tc"), "found 11"),
        (entry("x", "b"), "ID should be"),
        (entry(3, "b"), "count 1, 2, 3"),
        (entry(2, "b", 7), "HEAD"),
        (entry(2, "b", "-1"), "HEAD"),
        (entry("2-3", "b"), "multiword"),
    ],
)
@pytest.mark.parametrize("batch_bytes", [50, 10**6])
def test_faults_have_their_line(reader, line, cause, batch_bytes):
    content = (entry(1, "a") + "\n") * 5 + entry(1, "a") + line
    assert reader.refuses("a.conllu", content, cause, batch_bytes=batch_bytes) == 12


def test_the_limit_on_a_document(reader, monkeypatch):
    monkeypatch.setattr("corpusdb.readers.batching.MAX_DOCUMENT_TOKENS", 5)
    reader.refuses("a.conllu", (entry(1, "a") + "\n") * 50, "newdoc", batch_bytes=100)


FORMS = st.sampled_from(["a", "null", '"', "#", "é x", "a\u2028b", "\\", "_"])


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(st.lists(FORMS, min_size=1, max_size=4), max_size=3), max_size=4), st.integers(1, 300))
def test_any_batch_size_gives_the_same_documents(scratch_reader, documents, batch_bytes):
    content = "".join(
        "# newdoc\n"
        + "".join("".join(entry(n, form, n - 1) for n, form in enumerate(forms, 1)) + "\n" for forms in text)
        for text in documents
    )
    corpus = scratch_reader("a.conllu", content, batch_bytes=batch_bytes)
    sentences = [(number, forms) for number, text in enumerate(documents) for forms in text]
    assert len(corpus.documents) == len(documents)
    assert corpus.sentences == [{"document": number, "tokens": len(forms)} for number, forms in sentences]
    assert [(token["form"], token["head_offset"]) for token in corpus.tokens] == [
        (form, -1 if place else None) for _, forms in sentences for place, form in enumerate(forms)
    ]


def test_the_english_web_treebank(reader, public_data):
    path = public_data("ud-english-ewt/en_ewt-ud-dev.conllu")
    corpus = reader.paths(path, batch_bytes=300_000)
    rows = [line.split("\t") for line in path.read_text("utf-8").split("\n") if line.partition("\t")[0].isdigit()]
    assert [(t["form"], t["pos"], t["relation"], t["head_offset"]) for t in corpus.tokens] == [
        (row[1], row[3], row[7], int(row[6]) - int(row[0]) if row[6] != "0" else None) for row in rows
    ]
    assert (len(corpus.documents), len(corpus.sentences)) == (318, 2001)
    tokens = iter(corpus.tokens)
    for sentence in corpus.sentences:
        own = [next(tokens) for _ in range(sentence["tokens"])]
        assert "".join(token["form"] + token["space_after"] for token in own).split() == sentence["text"].split()
