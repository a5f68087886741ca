"""Downloading the papers' data sets, which belong to other people and so are not shipped."""

import hashlib
import io
import urllib.request
import zipfile
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.report.table import Table


@dataclass(frozen=True)
class Download:
    """checksum: `algorithm:hex`. members: the files to take, if it is a zip archive."""

    url: str
    size: int
    checksum: str
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class DataSet:
    credit: str
    downloads: tuple[Download, ...]


DATA_SETS = {
    "hils": DataSet(
        "Labelled by Leacock, Towell and Voorhees (1993), Bruce and Wiebe (1994), and Leacock, Chodorow and Miller "
        "(1998). Converted by Ted Pedersen, and distributed by NLTK with permission.",
        (
            # The size and checksum are those of NLTK's own index.
            Download(
                "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/senseval.zip",
                2_151_350,
                "md5:bfc6a33c62ddc2ec24b02701a2f364ff",
                tuple(f"senseval/{word}.pos" for word in ("hard", "interest", "line", "serve")),
            ),
        ),
    ),
}


def fetch(name: str, folder: str | Path | None = None, *, mirror: str | None = None) -> Table:
    """Put a data set's files in `folder` (by default, its name). `mirror` is a URL with files of the same names."""
    check_choice("data set", name, DATA_SETS)
    contents: dict[str, bytes] = {}
    for download in DATA_SETS[name].downloads:
        file_name = download.url.rpartition("/")[2]
        content = _verified(f"{mirror.rstrip('/')}/{file_name}" if mirror else download.url, download)
        if download.members:
            archive = zipfile.ZipFile(io.BytesIO(content))
            contents |= {Path(member).name: archive.read(member) for member in download.members}
        else:
            contents[file_name] = content
    folder = Path(folder or name)
    folder.mkdir(parents=True, exist_ok=True)
    rows = [{"file": str(folder / file), "bytes": (folder / file).write_bytes(data)} for file, data in contents.items()]
    return Table(rows, [DATA_SETS[name].credit])


def _verified(url: str, download: Download) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            content: bytes = response.read(download.size + 1)
    except (OSError, ValueError, HTTPException) as error:
        raise CorpusdbError(f"Could not download {url}: {error}. Check the connection, or give --mirror.") from error
    algorithm, _, expected = download.checksum.partition(":")
    if hashlib.new(algorithm, content).hexdigest() != expected:
        raise CorpusdbError(f"{url} does not have the expected checksum, so nothing was saved. Try again, or --mirror.")
    return content
