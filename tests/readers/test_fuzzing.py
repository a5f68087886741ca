"""Damaged files of every format are read or refused with an InputError. FUZZ_RUNS=2000 makes it a long run."""

import os
import random

import pytest
from readers.archives import ALTO, ELAN, FOLIA, PAGE, PRAAT
from readers.packing import as_bytes, docx, epub, odt, pdf, tarred, xlsx, zipped

from corpusdb.errors import InputError
from corpusdb.readers import FORMATS

RUNS = int(os.environ.get("FUZZ_RUNS", 6))
TEI = (
    '<teiCorpus><TEI xml:lang="en"><teiHeader><fileDesc><titleStmt><title>T</title><author>A (1800-1850)</author>'
    '</titleStmt></fileDesc><particDesc><person xml:id="a"><persName>A</persName></person></particDesc></teiHeader>\n'
    '<text><div type="act" n="1"><sp who="#a"><p>Owls<note>n</note> <choice><sic>ht</sic><corr>hoot</corr></choice>'
    ' to-\n<lb break="no"/>day</p></sp></div></text></TEI>\n<TEI><text><u who="b"><seg><s><w xml:id="w1" lemma="a|b" '
    'join="right">Owls</w>, <w>du<w xml:id="w2" norm="de"/><w norm="le"/></w><pc>.</pc><linkGrp type="UD-SYN">'
    '<link ana="ud-syn:det" target="#w1 #w2"/></linkGrp></s></seg></u></text></TEI></teiCorpus>'
)
SAMPLES = {
    "tei": TEI,
    "senseval": '<lexelt item="hoot.v">\n<instance id="1"><answer senseid="a"/>\n<context><wf pos="N">Owls</wf> '
    '<head>hoot</head> <p="V"/>.</context>\n</instance></lexelt>',
    "conllu": "# newdoc id = a\n# who = b\n1-2\tzum\t_\t_\t_\t_\t_\t_\t_\t_\n1\tzu\t_\t_\t_\t_\t2\t_\t_\t_\n"
    "2\tdem\t_\t_\t_\t_\t0\t_\t_\tSpaceAfter=No\n\n",
    "jsonl": '{"text": "Owls hoot.", "date": "2020-03-25 10:30", "url": "https://en.wikipedia.org/1"}\n',
    "csv": 'date,n,text\n1/2/2020,1.5,"Owls hoot."\nNA,,"Two\nlines"\n',
    "tsv": "year\ttext\n2020\tOwls hoot.\n",
    "examples": "sentence,word,sense,occurrence\nOwls hoot hoot.,hoot,call,2\n",
    "dwug": "lemma\tidentifier\tcontext\tindexes_target_token\nowl_nn\ta\tAn owl.\t3:6\n",
    "semcor-wsi": 'sentence,lemma,lexsn,wnsn,pos,position\nAn owl .,owl,1:05:00::,1,NN,"(3, 6)"\n',
    "xlsx": xlsx(a=[["Title"], ["date", "text"], [(43915,), "Owls hoot."]]),
    "vrt": '<doc id="1">\n<s>\nOwls\tN\towl-n\n<ne type="x">\nhoot\tV\thoot-v\n</ne>\n<g/>\n.\t.\t.-x\n</s>\n</doc>\n',
    "wiki": '<doc id="1" url="u" title="Owls">\nOwls &amp; hoot.\n</doc>\n',
    "tagged": "<s> Owls_NNS hoot_VB ._. </s>\n[ They_PRP ] do_VB ._.\n",
    "html": '<html lang="en"><head><meta charset="latin1"><meta name="date" content="2020"></head><nav>a</nav>'
    '<main><p class="ad">b</p><pre>Owls\nhoot<br>.</pre></main></html>',
    "epub": epub("<p>Owls hoot.</p>"),
    "docx": docx("<w:p><w:r><w:t>Owls</w:t><w:tab/><w:t>hoot.</w:t></w:r></w:p>"),
    "odt": odt("<text:p>Owls<text:s/>hoot.</text:p>"),
    "rtf": r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 A;}}\uc1 Owls \u233? \'e9\par hoot.}",
    "pdf": pdf({700: "Owls hoot-", 686: "ing", 30: "1"}, None),
    "srt": "1\n00:00:01,000 --> 00:00:02,500\n<i>Owls</i>\n\n2\n00:00:03,000 --> 00:00:04,000\nhoot.\n",
    "vtt": "WEBVTT\n\nNOTE a\n\nid\n00:01.000 --> 00:02.000 line:0\n<v Ann>Owls <00:01.500>hoot.\n",
    "chat": "@UTF8\n@Languages:\teng\n*CHI:\t<owls> [/] owls &-uh\n\thoot +...\n%mor:\tn|owl\n",
    "zip": {"a.txt": "Owls hoot.", "b/c.csv": "text\nOwls\n"},
    "tar": tarred({"a.txt": "Owls hoot."})[:1536],
    "gutenberg": "Title: Owls\n*** START OF THE PROJECT GUTENBERG EBOOK ***\nOwls\n*** END OF THE PROJECT GUTENBERG ***",
    "markdown": "---\ntitle: Owls\ntags: [a, b]\n---\n# *Owls* [hoot](a.md)[^1]\n\n|a|\n|-|\n|b|\n\n[^1]: Note\n",
    "news": "Owls\n3 words\n7 March 2011\nGazette\n(c) 2011\nThey hoot.\nDocument GAZ0000020110307e73700001\n"
    "HD Owls\nPD 8 March 2011\nLP\nHoot.\nAN Document GAZ0000020110308e73800001\n",
    "messages": "[3/13/21, 10:15:02 PM] Ann: Owls\nhoot\n13/03/2021, 10:16 - Bo: <Media omitted>\n",
    "all-words": '<corpus><text id="d"><sentence><wf lemma="a">An</wf><instance id="1" lemma="owl">owl</instance></sentence></text></corpus>',
    "alto": ALTO,
    "page": PAGE,
    "folia": FOLIA,
    "elan": ELAN,
    "praat": PRAAT,
    "xml": '<docs><doc id="1"><date>2020</date><s n="1"><w pos="N">Owls</w><w form="hoot"/></s></doc></docs>',
    "text": "Owls hoot.\n",
}
JUNK = [
    b"",
    b"\xff",
    b"\xef\xbb\xbf",
    b"\n\n",
    b"9" * 30,
    b"<s>",
    b"</s>",
    *(bytes([b]) for b in b'\n\t "<>/#-1,=&{\\_|\0'),
]


def damaged(sample, chance):
    if isinstance(sample, dict):
        name = chance.choice(list(sample))
        return (
            zipped(sample | {name: damaged(sample[name], chance)})
            if chance.random() < 0.7
            else damaged(zipped(sample), chance)
        )
    content = as_bytes(sample)
    for _ in range(chance.randint(1, 3)):
        start, other = chance.randint(0, len(content)), chance.randint(0, len(content))
        junk = chance.choice(JUNK) if chance.random() < 0.7 else content[other : other + chance.randint(1, 40)]
        content = content[:start] + junk + content[start + chance.choice([0, 0, 1, 3, 8, 30]) :]
    return content


def test_every_format_that_we_parse_has_a_sample():
    assert set(FORMATS) - set(SAMPLES) == {"parquet"}


OTHER_LAYOUTS = {
    "jsonl nested": '{"id": 1, "messages": [{"from": "A", "ts": "1600000000", "text": ["a ", {"text": "<b>b</b>"}]}]}',
    "jsonl tokens": '{"tokens": [["Owls", "hoot"]], "tags": [[1, 2]]}\n{"tokens": [{"form": "a", "lemma": "a"}]}\n',
    "news old": "1 of 1 DOCUMENT\n\nGazette\n\nMarch 7, 2011\n\nOwls\n\nBYLINE: A\n\nThey hoot.\n\nLOAD-DATE: x\n",
    "news uni": "Owls\nGazette\n7. März 2011\nCopyright\nByline: A\nBody\nThey hoot.\nLoad-Date: x\nEnd of Document\n",
    "vrt commas": '<s>,,\nOwls,N,owl\n",",PUN,","\nhoot,V,hoot\n</s>,,\n',
}


@pytest.mark.parametrize("layout", SAMPLES | OTHER_LAYOUTS)
def test_a_damaged_file_is_read_or_refused(scratch_reader, layout):
    sample, chance, name = (SAMPLES | OTHER_LAYOUTS)[layout], random.Random(layout), layout.split()[0]
    whole = zipped(sample) if isinstance(sample, dict) else sample
    told, named = scratch_reader("whole", whole), scratch_reader("whole", whole, input_format=name)
    assert (told.texts, told.tokens) == (named.texts, named.tokens) != ([], [])
    for _ in range(RUNS):
        options = {"input_format": chance.choice([name, None]), "batch_bytes": chance.choice([7, 1000])}
        try:
            scratch_reader("damaged", damaged(sample, chance), **options)
        except InputError as error:
            assert "damaged" in error.source
