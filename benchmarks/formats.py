"""Save one text in six formats with LibreOffice, and compare the words that ingest finds in each.

Usage: python benchmarks/formats.py [TEXT_FILE]
Without a file it takes story.fodt, which has footnotes, a drop capital, a tracked change and a broken word.
"""

import subprocess
import sys
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

import corpusdb

FORMATS = ("odt", "docx", "rtf", "html", "epub", "pdf")
STORY = (
    "Winter came to the old mill and to the weir. The white heron waited patiently in the 19th year of the flood, "
    "when 5 km² of meadow lay under water and the miller had nothing whatever to grind, however patiently."
)


def words_of(file: Path, folder: Path) -> list[str]:
    database = corpusdb.connect(folder / f"database{file.suffix}")
    database.ingest(file)
    return database.sql("SELECT word FROM tokens ORDER BY position")["word"]


def main(text: Path | None) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        (folder / "story.txt").write_text(STORY, encoding="utf-8")
        expected = words_of(text or folder / "story.txt", folder)
        reading = ["--infilter=Text (encoded):UTF8"] if text else []
        text = text or Path(__file__).with_name("story.fodt")
        print(f"format\twords\tdifferences\ntxt\t{len(expected)}")
        for suffix in FORMATS:
            saving = [*reading, "--convert-to", suffix, "--outdir", name, str(text)]
            subprocess.run([*office, *saving], check=True, capture_output=True)
            found = words_of(folder / f"{text.stem}.{suffix}", folder)
            changes = SequenceMatcher(None, expected, found).get_opcodes()
            differences = [(expected[a:b], found[c:d]) for kind, a, b, c, d in changes if kind != "equal"]
            print(f"{suffix}\t{len(found)}\t{differences or 'none'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
