"""Draft the entries of a dictionary, and edit them."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from corpusdb import senses, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, as_list
from corpusdb.errors import CorpusdbError
from corpusdb.options import Option, command
from corpusdb.readers.options import DataFrame
from corpusdb.table import Table

_Lines = int | str | Sequence[int | str]


class Entries(Base):
    @command(p.DICTIONARIES, "draft db headwords.txt")
    def draft(
        self,
        words: Annotated[
            p.File | DataFrame | Sequence[str] | None,
            Option("A text file with a headword on each line, or a sheet with a column `word`.", "WORD_LIST"),
        ] = None,
        *,
        commonest: Annotated[
            int | None, Option("Draft the N commonest words, less stop words, in place of a list.", "N", minimum=1)
        ] = None,
        pos: p.Pos = None,
        corpus: p.Corpus = None,
        where: p.Where = None,
        vectors: p.SenseVectors = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        cluster: p.Cluster = None,
        encoding: p.Encoding = "utf-8",
    ) -> Table:
        """Find and save the senses of many words, and list first those that most need a reader.

        It is one step for `undo`. Run it again to resume: it skips finished words, and never changes an entry that a
        person has edited or labelled.

        In Python, `words` may also be a list, or a data frame.

        Columns: `word`, `instances`, `senses`, `doubt` (the percentage of its lines that may be in the wrong sense),
        `status`, `outcome` (drafted, up to date, left alone or skipped) and the `reason` for the doubt or for skipping.
        """
        if (words is None) == (commonest is None):
            raise CorpusdbError("Give either a list of headwords or --commonest N.")
        if pos and commonest is None:
            raise CorpusdbError("--pos goes with --commonest.")
        with self._store.read() as session:
            scope = store.Scope(session, corpus, where)
            given = senses.Settings.typed(
                scope.language, stop_words=None, encoder=encoder, vectors=vectors, space=space
            )
            if commonest:
                headwords = senses.drafting.commonest_words(scope, commonest, as_list(pos))
            else:
                headwords = senses.drafting.read_headwords(words, encoding)
        return senses.drafting.draft_words(self._store, headwords, scope.corpus, where, given, cluster)

    @command(p.DICTIONARIES, 'edit db bank --sense 1 --definition "a firm that keeps and lends money"')
    def edit(
        self,
        target: p.Target,
        *,
        sense: Annotated[str | None, Option("The sense to edit. With --lines it may be a new one.", "NAME")] = None,
        definition: Annotated[
            str | None, Option('Its definition. Here and below, "" deletes the text.', "TEXT")
        ] = None,
        usage: Annotated[str | None, Option("Its usage label, such as informal.", "LABEL")] = None,
        pos: Annotated[str | None, Option("Its part of speech, in place of its commonest tag.", "TAG")] = None,
        note: Annotated[str | None, Option("A note on the sense or, without --sense, on the entry.", "TEXT")] = None,
        parent: Annotated[str | None, Option("Make it a subsense of this sense.", "NAME")] = None,
        phrase: Annotated[
            str | None, Option("Make a subentry of this phrase, with all its lines, or make --sense one.", "PHRASE")
        ] = None,
        lines: Annotated[
            _Lines | None, Option("Move these lines to it: a query, or positions with commas between.", "QUERY")
        ] = None,
        aside: Annotated[bool, Option("Leave the sense, or --lines, out of the entry: for names and noise.")] = False,
        restore: Annotated[bool, Option("Bring back a sense that was set aside.")] = False,
        pin: Annotated[_Lines, Option("Always quote the sentences at these positions.", "POSITION", repeats=True)] = (),
        shorten: Annotated[str | None, Option("Quote the one sentence of --pin in this shorter form.", "TEXT")] = None,
        drop: Annotated[
            _Lines,
            Option("Never quote this sentence: a position, or words from a pinned example.", "POSITION", repeats=True),
        ] = (),
        order: Annotated[p.Names, Option("Put these senses first, in this order.", "A,B,...")] = (),
        status: Annotated[Literal["draft", "checked", "done"] | None, Option("How far the entry has got.")] = None,
        dictionary: Annotated[
            str | None, Option("Offer each sense the nearest definition of this imported dictionary.", "NAME")
        ] = None,
        adopt: Annotated[bool, Option("Take the offered definition: for --sense, or for each that has none.")] = False,
        corpus: p.Corpus = None,
        forms: p.Forms = None,
    ) -> Table:
        """Write a word's entry: define, order and nest its senses, choose its examples, and set lines aside.

        With no option it only shows the entry. What you write survives tagging, splitting, merging and new texts.

        Columns: `number`, `sense`, `instances`, `share`, `pos`, `usage`, `phrase`, `definition`, `definition_source`,
        `note` and `examples`, which are the pinned ones. A sense that is set aside has no number. With --dictionary,
        also `offered` and `offered_by`.
        """
        texts = dict(definition=definition, usage=usage, pos=pos, phrase=phrase)
        pinned, dropped, is_aside = _positions(pin), _positions(drop), aside if aside or restore else None
        if aside and restore:
            raise CorpusdbError("Give --aside or --restore, not both.")
        if adopt and (dictionary is None or definition is not None):
            raise CorpusdbError("--adopt goes with --dictionary, and takes the place of --definition.")
        if not all(isinstance(each, int) for each in pinned):
            raise CorpusdbError("--pin takes positions, as `corpusdb examples` lists them.")
        if shorten is not None and len(pinned) != 1:
            raise CorpusdbError("--shorten goes with one sentence. Give its position with --pin.")
        if sense is None and not (phrase or (aside and lines is not None)):
            for option, value in (texts | dict(parent=parent, lines=lines, aside=aside, restore=restore)).items():
                if value is not None and value is not False:
                    raise CorpusdbError(f"--{option} needs --sense, to say which sense it is for.")

        def change() -> Table:
            with senses.open_labelling(self._store, target, corpus, None, as_list(forms), is_entry=True) as labelling:
                if typed := senses.writing.tidied(phrase or ""):
                    texts["phrase"] = senses.subentries.known_wording(labelling, typed)
                name, notes = senses.editing.chosen_sense(labelling, sense, typed and texts["phrase"], lines)
                inventory, above = labelling.inventory, parent and labelling.existing_sense(parent)
                if name is None and note is not None:
                    inventory.entry_note = senses.writing.tidied(note)
                elif name and any(value is not None for value in (*texts.values(), note, parent, is_aside)):
                    senses.writing.edit_sense(inventory, name, parent=above, is_aside=is_aside, note=note, **texts)
                if phrase:
                    senses.subentries.fill_subentries(labelling)
                if pinned:
                    senses.pinning.pin(labelling, list(map(int, pinned)), name, shorten)
                if dropped:
                    senses.pinning.drop(labelling, dropped)
                if order:
                    names = as_list(order) if isinstance(order, str) else order  # in a list, a name may have commas
                    senses.writing.order_senses(inventory, list(map(labelling.existing_sense, names)))
                inventory.status = status or inventory.status
                offers = None if dictionary is None else senses.entries.offered_definitions(labelling, dictionary)
                if adopt:
                    offers = senses.writing.adopt_definitions(inventory, offers or {}, name)
                labelling.save()
                return senses.entries.outline_table(labelling, notes, offers)

        return senses.retried(change)


def _positions(given: _Lines) -> list[int | str]:
    """The positions in an option's values, which may have commas between. Any other text is kept as it is."""
    found: list[int | str] = []
    for text in map(str, given if isinstance(given, Sequence) and not isinstance(given, str) else [given]):
        is_numbers = re.fullmatch(r"\s*[0-9]{1,18}([\s,]+[0-9]{1,18})*\s*", text)
        found += map(int, re.findall(r"\d+", text)) if is_numbers else [text]
    return found
