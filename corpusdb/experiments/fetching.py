"""Download benchmarks and WordNet, which belong to other people and so are not shipped."""

import io
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pooch

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.files import whole_file
from corpusdb.table import Table


@dataclass(frozen=True)
class Download:
    """One file of a data set.

    name:     its name here and on a mirror.
    checksum: `algorithm:hex`.
    members:  the files to take from it, if it is a zip.
    whole:    the gold file that it is cut from, if it is not published on its own.
    """

    name: str
    url: str
    checksum: str
    members: tuple[str, ...] = ()
    whole: "Download | None" = None


@dataclass(frozen=True)
class DataSet:
    credit: str
    downloads: tuple[Download, ...]


def _lexsub(name: str, sha256: str, published_as: str | None = None) -> Download:
    url = f"https://raw.githubusercontent.com/orenmel/lexsub/master/datasets/{published_as or name}"
    return Download(name, url, f"sha256:{sha256}")


_PREPARED = "Prepared by Oren Melamud (github.com/orenmel/lexsub, Apache-2.0)."
DATA_SETS = {
    "hils": DataSet(
        "Labelled by Leacock, Towell and Voorhees (1993), Bruce and Wiebe (1994), and Leacock, Chodorow and Miller "
        "(1998). Converted by Ted Pedersen, and distributed by NLTK with permission.",
        (
            # The checksum is that of NLTK's own index.
            Download(
                "senseval.zip",
                "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/senseval.zip",
                "md5:bfc6a33c62ddc2ec24b02701a2f364ff",
                tuple(f"senseval/{word}.pos" for word in ("hard", "interest", "line", "serve")),
            ),
        ),
    ),
    "lexsub": DataSet(
        f"The SemEval-2007 lexical substitution task (LST), by McCarthy and Navigli (2007). {_PREPARED}",
        (
            _lexsub("lst.gold.candidates", "d7e8a198a24803639ee2207b2784079b8915ecdfef3f1524008bc257b49cd34f"),
            _lexsub("lst_all.gold", "db7f7de207c4bce753280682d5091118f9a936764c4268d8e1a68b82a69f90a0"),
            _lexsub("lst_all.preprocessed", "fd72cb137d2a5ed6c8d0502e7f49b7db1f148d935e2cf044aa2da2ff5e3df210"),
            _lexsub("lst_all.xml", "39f30c7f9dbc6f6490f3d3b0b6d0b22825fab163e6c9f4ecf2d85f3c2601bb0d"),
            _lexsub("lst_test.gold", "038c987bee2c912318172bbb8706cc39276eb69201d6c9a5c8923736bb167d2d"),
            _lexsub("lst_test.preprocessed", "65ff14597cc4d3f36b3e434bac29186a770d9f0abc50fe5d9eb6d4f249c61896"),
            _lexsub("lst_trial.gold", "2c661d66d0da0470531d623ab4af053c800b4825ce89e0f525cee5c148d373dd"),
            _lexsub("lst_trial.preprocessed", "64238805e938aa02708c8a9b0597d7e54353f3df2267664c6e7660456969ac05"),
        ),
    ),
    "coinco": DataSet(
        f"The development part of Concepts in Context, by Kremer, Erk, Padó and Thater (2014). {_PREPARED}",
        (
            _lexsub(
                "coinco.candidates",
                "891e2e5bf87f7537ab839892e598996645246b9735601239429e9ce982e7fff4",
                "coinco.no_problematic.candidates",
            ),
            _lexsub(
                "coinco_dev.preprocessed",
                "372eb4351ac51832e5e9c6e531923ea747d2520e7f6bd3cf6c57682917a11754",
                "coinco_dev.no_problematic.preprocessed",
            ),
            replace(
                _lexsub("coinco_dev.gold", "2597cdcbe48703989c0cf095232a4e87e99545574e1536ebe47cdfcde657bb67"),
                whole=_lexsub(
                    "coinco_all.no_problematic.gold",
                    "582b707c868616a0152aae398b090bfbb72a5799db190253d7f497ca322fc31c",
                ),
            ),
        ),
    ),
    "wordnet": DataSet(
        "Open English WordNet 2024 (en-word.net, CC BY 4.0), which derives from Princeton University's WordNet. "
        "Read it with `corpusdb import-dictionary DB FILE --name wordnet`.",
        (
            Download(
                "english-wordnet-2024.xml.gz",
                "https://github.com/globalwordnet/english-wordnet/releases/download/2024-edition/"
                "english-wordnet-2024.xml.gz",
                "sha256:e1f633b0a93758cae34ea27c44c4dad310a8af2467b155f99dd6673af697e875",
            ),
        ),
    ),
    "semcor-wsi": DataSet(
        "The development part of SemCor-WSI, by Mosolova, Candito and Ramisch (2025). It is taken from Princeton "
        "University's SemCor, whose licence applies.",
        (
            Download(
                "dev.csv",
                "https://raw.githubusercontent.com/anya-bel/fullcorpus_wsi/2a4f9db925321002ae02019f3c58517c59d1cea1/"
                "datasets/semcorwsi_dataset_all_dev.csv",
                "sha256:a37eb75e9eb869429aaa0faa91e1b13f7ac5a7dc3ad8f8f96eeecf87f289660c",
            ),
        ),
    ),
}


def fetch(name: str, folder: str | Path | None = None, *, mirror: str | None = None) -> Table:
    """Download a benchmark into `folder` (default: its name), perhaps from a `mirror` URL, and list the files."""
    check_choice("data set", name, DATA_SETS)
    contents: dict[str, bytes] = {}
    for download in DATA_SETS[name].downloads:
        content = _cut_out(download, download.whole, mirror, contents) if download.whole else _get(download, mirror)
        if download.members:
            archive = zipfile.ZipFile(io.BytesIO(content))
            contents |= {Path(member).name: archive.read(member) for member in download.members}
        else:
            contents[download.name] = content
    folder = Path(folder or name).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    for file, content in contents.items():
        with whole_file(folder / file) as draft:
            draft.write_bytes(content)
    rows = [{"file": str(folder / file), "bytes": len(content)} for file, content in contents.items()]
    return Table(rows, [DATA_SETS[name].credit])


def _cut_out(gold: Download, whole: Download, mirror: str | None, contents: dict[str, bytes]) -> bytes:
    """Get a gold file from the mirror, or else filter `whole` to the instances in the matching .preprocessed file."""
    if mirror:
        with suppress(CorpusdbError):
            return _get(gold, mirror)
    ids = {line.split(b"\t")[1] for line in contents[gold.name.replace(".gold", ".preprocessed")].splitlines()}
    lines = _get(whole, mirror).splitlines(keepends=True)
    return b"".join(line for line in lines if ids & {*line.partition(b" ::")[0].split()[-1:]})


def _get(download: Download, mirror: str | None) -> bytes:
    url = f"{mirror.rstrip('/')}/{download.name}" if mirror else download.url
    pooch.get_logger().setLevel("WARNING")
    try:
        with tempfile.TemporaryDirectory() as folder:
            return Path(pooch.retrieve(url, download.checksum, download.name, folder)).read_bytes()
    except OSError as error:
        raise CorpusdbError(f"Could not download {url}: {error}. Check the connection, or give --mirror.") from error
    except ValueError as error:
        raise CorpusdbError(f"Nothing was saved, as {url} or its checksum is wrong. {error}") from error
