"""Word meaning in context."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from corpusdb import substitution
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, as_list
from corpusdb.errors import CorpusdbError
from corpusdb.options import Option, command
from corpusdb.table import Table

_MODELS = "none, ep08, tfp10, tfp11, tfp10+11, best, encoder or best+encoder"


class Substitution(Base):
    @command(
        p.VECTORS, 'substitute db "Students acquire knowledge." --target acquire --space deps --candidates buy,gain'
    )
    def substitute(
        self,
        sentence: Annotated[str | None, Option("The sentence, in quotes.", "SENTENCE")] = None,
        *,
        target: Annotated[str | None, Option("The word to replace. bright/ADJ sets its tag.", "WORD")] = None,
        space: Annotated[str | None, Option("A window or dependency space.", "NAME")] = None,
        position: Annotated[int | None, Option("The target's token number, from 0.", "N", minimum=0)] = None,
        candidates: Annotated[
            p.Names | None,
            Option("Rank these. Default: every word with the target's tag.", "WORDS", repeats=True),
        ] = None,
        model: Annotated[
            str, Option(f"{_MODELS}. With --encoder, best is encoder or, given --space, best+encoder.", "NAME")
        ] = "best",
        parse: p.Parse = None,
        explain: Annotated[bool, Option("Show the context words that raised each score.")] = False,
        top: Annotated[int | None, Option("Give only the N best for each sentence.", "N", minimum=1)] = None,
        sentences: Annotated[
            p.File | None, Option("A file with a sentence on each line, in place of SENTENCE.", "FILE")
        ] = None,
        encoding: p.Encoding = "utf-8",
        encoder: p.Encoder = None,
        corpus: p.Corpus = None,
    ) -> Table:
        """Rank the words that could replace a word in a sentence.

        It uses a counted space, a masked language model (--encoder), or both.

        Columns: `word` and `score`, with the best first. --sentences adds `sentence` and `target`, and --explain adds
        `context`.
        """
        is_one_sentence = sentence is not None and sentences is None and target is not None and encoding == "utf-8"
        if not is_one_sentence and not (sentence is None and sentences is not None and position is None):
            raise CorpusdbError(
                "Give a sentence in quotes with --target WORD (and --position), or --sentences FILE (and --encoding)."
            )
        model = substitution.choose_model(model, space, encoder)
        ranking = substitution.Ranking(model, None if candidates is None else as_list(candidates), top, explain)
        ranker = self._ranker(space, parse, encoder, corpus, [model])
        if sentences is not None:
            return Table(substitution.substitute_file(ranker, Path(sentences).expanduser(), encoding, target, ranking))
        return Table(substitution.substitute_one(ranker, sentence or "", target or "", position, ranking))

    @command(
        p.EXPERIMENTS, "evaluate db --space deps --instances lexsub/lst_all.preprocessed --gold lexsub/lst_all.gold"
    )
    def evaluate(
        self,
        *,
        instances: Annotated[p.File, Option("The sentences: the task's XML, or tab-separated lines.", "FILE")],
        gold: Annotated[p.File, Option("The substitutes that people gave.", "FILE")],
        candidates: Annotated[
            p.File | None, Option("The words to rank. Default: each word's gold substitutes.", "FILE")
        ] = None,
        space: Annotated[str | None, Option("A window or dependency space.", "NAME")] = None,
        model: Annotated[
            p.Names | None, Option(f"{_MODELS}. Default: all that can run.", "NAMES", repeats=True)
        ] = None,
        against: Annotated[str, Option("The model that p-values compare with.", "NAME")] = "none",
        parse: p.Parse = None,
        encoding: p.Encoding = "utf-8",
        seed: p.Seed = 0,
        encoder: p.Encoder = None,
        corpus: p.Corpus = None,
    ) -> Table:
        """Score the substitution models by generalised average precision (GAP), against substitutes that people gave.

        Columns: `model`, its `gap` as a percentage, the number of `instances`, a 95% interval from `low` to `high`,
        `p_value`, the GAP for each `noun`, `verb`, `adjective` and `adverb`, and the baselines `no_context` and
        `random`.
        """
        with self._store.lease() as manifest:
            *models, against = substitution.choose_models(manifest, as_list(model), against, space, corpus, encoder)
        task = substitution.read_task(Path(instances), Path(gold), Path(candidates) if candidates else None, encoding)
        ranker = self._ranker(space, parse, encoder, corpus, models if against == "none" else [*models, against])
        return Table(*substitution.evaluate(ranker, task, models, against, seed))

    def substitution_sources(self, *, corpus: str | None = None) -> dict[str, list[str]]:
        """What `substitute` can use on this machine with no other option: its `spaces`, `models` and `encoders`."""
        with self._store.lease() as manifest:
            return substitution.usable_sources(manifest, corpus)

    def _ranker(
        self,
        space: str | None,
        parse: str | None,
        encoder: str | None = None,
        corpus: str | None = None,
        models: Sequence[str] = ("best",),
    ) -> "substitution.Ranker":
        """Return a cached `Ranker` of substitutes, loaded with the space and encoder that `models` need."""
        with self._store.lease() as manifest:
            space, corpus = substitution.choose_source(
                manifest, space, corpus, needs_space=set(models) != {substitution.ENCODER}
            )
        sources = manifest.spaces.get(space or ""), manifest.corpora.get(corpus or "")
        key = space, parse, encoder, corpus, repr(sources)
        return self._store.cache.get(
            "ranker", key, lambda: substitution.Ranker(self._store, space, parse, encoder, corpus)
        )
