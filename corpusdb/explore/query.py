"""From a target, as the user wrote it, to the table `hits`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from corpusdb.errors import CorpusdbError
from corpusdb.explore.cql import comparison, is_cql, parse_cql
from corpusdb.explore.matching import match_pattern
from corpusdb.explore.pattern import MAX_MATCH, Choice, Compare, Joined, Pattern, Series, Token
from corpusdb.explore.scope import scope_size
from corpusdb.store.session import Session

MAX_TARGET = 10_000


@dataclass(frozen=True)
class Hits:
    """name:    the target's name in `labels` and `instances`.
    count:   the rows of the table `hits`.
    matched: how the target was read, such as "the lemma run".
    tokens:  the size of the scope.
    """

    name: str
    corpus: str
    count: int
    matched: str
    tokens: int

    @property
    def note(self) -> str:
        """What was looked for, and how often it was found."""
        sought = f"of {self.matched} in {self.tokens:,} tokens"
        if self.count:
            rate = 1e6 * self.count / self.tokens
            return f"{self.count:,} {'hits' if self.count > 1 else 'hit'} {sought}: {rate:,.2f} per million."
        if re.fullmatch(r'"[^"]+ [^"]+"', self.name):
            return f"No hits {sought}. In CQL, quotation marks hold one token, so write a phrase without them."
        if not (_is_regex(self.name) or is_cql(self.name)) and re.search(r"[*+?|\\\[]", self.name):
            return f"No hits {sought}. A regular expression goes between slashes, as in /colou?r.*/."
        return f"No hits {sought}."


def find_hits(session: Session, target: str, *, sense: str | None = None, forms: Sequence[str] = ()) -> Hits:
    """Make the table `hits` (hit, position, length, document, sentence), numbered from 0 in the order of the text.

    Call `session.restrict` first. A hit lies wholly in one document and wholly in the scope.

    target: a word, a phrase, a /regular expression/ or a CQL query.
    sense:  keep the instances that have this saved sense.
    forms:  the words that the target stands for, in place of its lemma or of the forms of its labelled instances.
    """
    corpus = session.rows("explore/find/corpus")[0][0]
    name, within_sentence = target_name(session, target), False
    if forms and (_is_regex(name) or is_cql(name)):
        raise CorpusdbError("--forms goes with a word. A regular expression or a query lists its own forms.")
    if sense is not None:
        if forms:
            raise CorpusdbError("Give --sense or --forms, not both: a sense's instances are already chosen.")
        matched = _match_sense(session, name, str(sense))
    elif _is_regex(name):
        match_pattern(session, corpus, Token(comparison("word", name[1:-1])))
        matched = f"the words {name}"
    elif is_cql(name):
        pattern, within_sentence = parse_cql(name)
        match_pattern(session, corpus, pattern)
        matched = f"the query {name}"
    else:
        matched = _match_words(session, corpus, name, forms)
    session.make("explore/find/hits", within_sentence=within_sentence)
    return Hits(name, corpus, session.rows("explore/find/hit_count")[0][0], matched, scope_size(session))


def target_name(session: Session, target: str) -> str:
    """The name that a target's senses are saved under: a query as it was typed, and anything else as words."""
    target = target.strip()
    if not 0 < len(target) <= MAX_TARGET:
        raise CorpusdbError(f"Give a word, phrase or query to look for, of 1 to {MAX_TARGET:,} characters.")
    if re.search("[\ud800-\udfff]", target):
        raise CorpusdbError("The target is not valid UTF-8. Check the terminal's encoding.")
    return target if _is_regex(target) or is_cql(target) else session.as_word(" ".join(target.split()))


def hit_lines(session: Session, hits: str = "hits", window: int = 8) -> pa.Table:
    """`hit`, `left`, `match` and `right` for a table of (hit, position, length), in the order of `hit`.

    The text keeps its case and spacing, but each run of white space is one space, and each part is trimmed.
    """
    return session.table("explore/lines", hits=hits, window=window)


def _is_regex(target: str) -> bool:
    return len(target) > 2 and target[0] == target[-1] == "/"


def _match_sense(session: Session, name: str, sense: str) -> str:
    known = [label for (label,) in session.rows("explore/find/senses", target=name)]
    if not known:
        raise CorpusdbError(f"{name!r} has no saved senses in this corpus. Find some with `corpusdb senses`.")
    alike = [label for label in known if label == sense] or [label for label in known if label.lower() == sense.lower()]
    if len(alike) != 1:
        raise CorpusdbError(f"{name!r} has no sense {sense!r}. Choose from: {', '.join(known)}.")
    session.make("explore/find/sense/matches", target=name, sense=alike[0])
    return f"{name} in the sense {alike[0]}"


def _match_words(session: Session, corpus: str, name: str, forms: Sequence[str]) -> str:
    if forms:
        words = list(dict.fromkeys(session.as_word(" ".join(form.split())) for form in forms))
        match_pattern(session, corpus, Choice(tuple(_phrase(session, word, by_lemma=False) for word in words)))
        return _the_forms(words)

    is_word, is_lemma = session.rows("explore/find/is_known", word=name)[0]
    phrase = None if (is_word or is_lemma) and " " not in name else _phrase(session, name, by_lemma=True)
    if phrase is None or isinstance(phrase, Token):
        session.make("explore/find/word/matches", word=name, by_lemma=is_lemma)
        matched = f"the lemma {name}" if is_lemma else _the_forms([name])
    else:
        match_pattern(session, corpus, phrase)
        matched = f"the phrase {name}"

    session.make("explore/find/unmatched", target=name)
    if session.rows("explore/find/has_unmatched"):
        others = [] if is_lemma else [word for (word,) in session.rows("explore/find/unmatched_words")]
        if others:
            words = sorted({name, *others}) if is_word else others
            session.run("explore/find/add_words", words=others)
            matched = _the_forms(words)
        session.run("explore/find/add_unmatched")
    return matched


def _the_forms(words: Sequence[str]) -> str:
    return f"the word {words[0]}" if len(words) == 1 else f"the forms {', '.join(words)}"


def _phrase(session: Session, text: str, by_lemma: bool) -> Pattern:
    """The text cut as the corpus cuts it: at spaces, and further where the corpus has no such token."""

    def token(word: str) -> Token:
        as_word = Compare("word", word)
        is_lemma = by_lemma and session.rows("explore/find/is_known", word=word)[0][1]
        return Token(Joined("OR", (as_word, Compare("lemma", word))) if is_lemma else as_word)

    chunks = text.split()
    if not 0 < len(chunks) <= MAX_MATCH:
        raise CorpusdbError(f"A phrase can have 1 to {MAX_MATCH} words.")
    words = [word for chunk in chunks for word in ([chunk] if _is_known(session, chunk) else _pieces(session, chunk))]
    if len(words) == 1:
        return token(words[0])
    series = Series(tuple(map(token, words)))
    return Choice((series, token(text))) if _is_known(session, text) else series  # CoNLL-U allows a space in a token


def _is_known(session: Session, word: str) -> bool:
    return any(session.rows("explore/find/is_known", word=word)[0])


def _pieces(session: Session, chunk: str) -> list[str]:
    from corpusdb.readers.tokenise import DEFAULT_PATTERN

    if len(chunk) > 3 and chunk.endswith("n't"):  # treebanks cut it before the n or after
        return [chunk[:-3], "n't"] if _is_known(session, "n't") else [chunk[:-2], "'t"]
    return session.rows("explore/find/pieces", text=chunk, pattern=DEFAULT_PATTERN)[0][0] or [chunk]
