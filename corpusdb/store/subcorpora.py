"""Named subcorpora: conditions for `--where` that are saved with a corpus."""

import re
from collections.abc import Collection

from corpusdb.errors import CorpusdbError
from corpusdb.store.manifest import Manifest

_NAME = re.compile(r"\w[\w .-]*")
_SQL_WORDS = re.compile(r"(?i)\b(and|or|not|is|in|true|false|null)\b")
_QUOTED = r"""'[^']*'|"[^"]*\""""


def saved(manifest: Manifest, corpus: str | None) -> dict[str, str]:
    """The condition of each named subcorpus of a corpus."""
    return manifest.corpora[manifest.corpus_name(corpus)].info.get("subcorpora", {})


def expanded(manifest: Manifest, corpus: str | None, where: str | None) -> str | None:
    """Replace each subcorpus's name in `where` by its condition. A name may stand alone, or beside AND, OR or NOT."""
    if where is None or not (conditions := {name.lower(): sql for name, sql in saved(manifest, corpus).items()}):
        return where
    if where.strip().lower() in conditions:
        return conditions[where.strip().lower()]
    names = "|".join(map(re.escape, conditions))
    test = rf"{_QUOTED}|(^\s*|\(\s*|\b(?:AND|OR|NOT)\s+)({names})(?=\s*$|\s*\)|\s+(?:AND|OR)\b)"
    return re.sub(
        test, lambda found: f"{found[1]}({conditions[found[2].lower()]})" if found[2] else found[0], where, flags=re.I
    )


def save(manifest: Manifest, corpus: str, name: str, where: str, columns: Collection[str], overwrite: bool) -> None:
    """Save a condition under a name. A name that could be read as SQL over `columns` is refused."""
    if not _NAME.fullmatch(name) or not re.search(r"[^\W\d_]", name):
        raise CorpusdbError(
            f"{name!r} cannot name a subcorpus. Use a letter, and any digits, spaces, hyphens and full stops."
        )
    if name.lower() in map(str.lower, columns) or _SQL_WORDS.fullmatch(name):
        raise CorpusdbError(f"{name!r} cannot name a subcorpus, as it means something in a condition. Choose another.")
    others = {old: sql for old, sql in saved(manifest, corpus).items() if old.lower() != name.lower()}
    if len(others) < len(saved(manifest, corpus)) and not overwrite and expanded(manifest, corpus, name) != where:
        raise CorpusdbError(f"There is a subcorpus {name!r} already. To replace it, add --overwrite.")
    manifest.corpora[corpus].info["subcorpora"] = others | {name: where}


def existing_name(manifest: Manifest, corpus: str | None, name: str) -> str:
    """The saved spelling of a subcorpus's name, which may be typed in any letter case."""
    names = {each.lower(): each for each in saved(manifest, corpus)}
    if name.lower() not in names:
        choices = f"Choose from: {', '.join(names.values())}." if names else "Save one with `corpusdb subcorpus`."
        raise CorpusdbError(f"There is no subcorpus {name!r}. {choices}")
    return names[name.lower()]
