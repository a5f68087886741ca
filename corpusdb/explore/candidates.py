"""Choose which words of a corpus or subcorpus may appear in frequency, keyword and collocate lists."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.counts.window import require_unit
from corpusdb.errors import CorpusdbError
from corpusdb.search.shards import Coded
from corpusdb.search.text import Text
from corpusdb.store.scope import Scope


def choose_words(scope: Scope, unit: str, stop_words: Sequence[str], pos: Sequence[str] = ()) -> None:
    """Make the table `candidates`: the types in scope with a letter and a tag in `pos`, less the stop words."""
    require_unit(scope, unit)
    scope.make("counts/candidates", unit=unit, stop_words=list(stop_words))
    if pos:
        scope.run("explore/keep_tags", tags=chosen_tags(scope, pos))


def counted_as(scope: Scope, unit: str, pos: Sequence[str] = ()) -> Coded:
    """The word, lemma or tagged lemma (`unit`) of each type in the lexicon. Null for a tag that `pos` leaves out."""
    require_unit(scope, unit)
    lexicon = Text.of(scope).lexicon
    units = lexicon.units(unit)
    if not pos:
        return units
    is_chosen = pc.is_in(lexicon["pos"], pa.array(chosen_tags(scope, pos))).to_numpy(zero_copy_only=False)
    values = pa.concat_arrays([units.values, pa.nulls(1, pa.string())])
    return Coded(np.where(is_chosen, units.codes, len(units.values)), values)


def type_frequencies(scope: Scope) -> np.ndarray:
    """How often each type of the lexicon occurs in the scope."""
    lexicon = Text.of(scope).lexicon
    if scope.where is None:
        return lexicon.frequency
    counted = scope.query("SELECT type_id, frequency FROM scope_types")
    frequency = np.zeros(len(lexicon), np.int64)
    frequency[lexicon.types(counted["type_id"].to_numpy())] = counted["frequency"].to_numpy()
    return frequency


def chosen_tags(scope: Scope, patterns: Sequence[str]) -> list[str]:
    """The corpus's tags that `--pos` names. Each name is a tag or a regular expression, in any letter case."""
    tags = list(Text.of(scope).lexicon.tags)
    if not tags:
        raise CorpusdbError("--pos needs a tagged corpus. Ingest CoNLL-U or VRT, or use --parse.")
    chosen = []
    for pattern in patterns:
        try:
            regex = (
                re.escape(pattern) if pattern.lower() in map(str.lower, tags) else re.sub(r"(?<=\w)\*", ".*", pattern)
            )
            matching = list(filter(re.compile(regex, re.IGNORECASE).fullmatch, tags))
        except re.error:
            matching = []
        if not matching:
            raise CorpusdbError(f"--pos {pattern!r} matches no tag. The commonest are: {' '.join(tags[:30])}")
        chosen += matching
    return chosen
