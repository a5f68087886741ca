XML = """<?xml version="1.0"?>
<corpus lang="en">
<text id="d0"><sentence id="d0.s0"><wf lemma="the" pos="DET">The</wf>
<instance id="t0" lemma="barn_owl" pos="NOUN">barn owls</instance></sentence>
<sentence id="d0.s1"><instance id="t1" lemma="hoot" pos="VERB">hoot</instance></sentence></text>
<text id="d1"><sentence id="d1.s0"><wf>Do</wf><instance id="t2" lemma="hoot" pos="VERB">hoot</instance></sentence></text>
</corpus>"""


def test_a_text_has_many_instances_and_the_key_names_no_item(reader):
    reader.write("texts/all.xml", XML)
    reader.write("gold.txt", "t0 barn_owl%1\r\n\r\nt1 hoot%2 hoot%3\r\n")
    corpus = reader.paths(reader.folder / "texts", key=reader.folder / "gold.txt")
    assert [(row["document"], row["start"], row["target"], row["senses"]) for row in corpus.instances] == [
        (0, 1, "barn owl", ["barn_owl%1"]),
        (0, 2, "hoot", ["hoot%2", "hoot%3"]),
        (1, 1, "hoot", []),
    ]


def test_an_instance_with_no_lemma(reader):
    assert reader.refuses("all.xml", XML.replace(' lemma="barn_owl"', ""), "needs an id and a lemma") == 4
