"""Experiments on targets whose senses are labelled."""

from collections import Counter
from itertools import cycle
from pathlib import Path
from typing import Annotated, Any

from corpusdb import counts, experiments, learners, report, store
from corpusdb.api import parameters as p
from corpusdb.api.base import Base, flattened
from corpusdb.api.experiment_options import (
    Numbers,
    check_key,
    check_learner,
    metrics_in,
    names_in,
    numbers_in,
    refuse_with_dictionary,
    vectors_in,
    whole_number,
)
from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.options import Option, command
from corpusdb.progress import log
from corpusdb.table import Table

Targets = Annotated[p.Names, Option("Labelled targets. Default: all of them.", "TARGET")]
Vectors = Annotated[
    Any,
    Option(
        "c1, c2, c2n, best, or parts such as c1:tfidf+topic. Default: c1,c2,c2n, and best in `disambiguate` and "
        "`discriminate` unless --learner is given. With --encoder, best alone.",
        "V",
        repeats=True,
    ),
]
Metrics = Annotated[p.Names, Option("How K-Means measures distance: l2 or cosine.", "M", repeats=True)]
Seeds = Annotated[int, Option("Repeat with N seeds, counting up from --seed.", "N", minimum=1, maximum=100)]
Confusion = Annotated[bool, Option("Give the confusion table in place of the scores.")]
Key = Annotated[p.File | None, Option("Write the first split's answers as a Senseval key file.", "FILE")]
METRICS = "l2,cosine"


class Experiments(Base):
    @command(p.EXPERIMENTS, "geometry db hard line")
    def geometry(
        self,
        *targets: Targets,
        vectors: Vectors = None,
        plot: p.Plot = None,
        title: p.Title = None,
        legend: p.Legend = None,
        size: p.Size = None,
        greyscale: p.Greyscale = False,
        corpus: p.Corpus = None,
        where: p.Where = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        window: p.WindowSize = 10,
        left: p.Left = None,
        right: p.Right = None,
        within_sentence: p.WithinSentence = False,
        decay: p.Decay = "none",
        unit: p.Unit = "word",
        stop_words: p.StopList = None,
    ) -> Table:
        """Measure how parallel first- and second-order sense vectors are, and how far apart the senses lie.

        Columns: `target`, `vectors`, `parallelism` (the mean cosine between a sense's C¹ and C² vectors) and `spread`
        (the mean cosine between different senses).
        """
        picture = report.Picture.asked_for(plot, title, legend, size, greyscale)
        names, own = vectors_in(vectors, encoder)
        setup = experiments.Setup(flattened(targets), names, corpus, where, space, encoder, stop_words, own=own)
        span = counts.Window.of(window, left, right, within_sentence=within_sentence, decay=decay, unit=unit)
        rows = [row for run in setup.runs(self._store, [span]) for row in experiments.protocols.geometry(*run, names)]
        if picture:
            report.plot_results(rows, picture)
        return Table(rows, ["Spread is the mean cosine between senses: higher means less separation."])

    @command(p.EXPERIMENTS, "disambiguate db line --vectors c1,best --space wiki")
    def disambiguate(
        self,
        *targets: Targets,
        vectors: Vectors = None,
        learner: Annotated[
            Any, Option("A classifier, such as logistic. Default: rocchio, and svm for best.", "L")
        ] = None,
        dictionary: p.Dictionary = None,
        seed: p.Seed = 0,
        seeds: Seeds = 1,
        confusion: Confusion = False,
        key: Key = None,
        overwrite: p.Overwrite = False,
        plot: p.Plot = None,
        title: p.Title = None,
        legend: p.Legend = None,
        size: p.Size = None,
        greyscale: p.Greyscale = False,
        corpus: p.Corpus = None,
        where: p.Where = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        window: p.WindowSize = 10,
        left: p.Left = None,
        right: p.Right = None,
        within_sentence: p.WithinSentence = False,
        decay: p.Decay = "none",
        unit: p.Unit = "word",
        stop_words: p.StopList = None,
    ) -> Table:
        """Score a classifier that learns senses from labels, over four 60/40 splits.

        With --dictionary, nothing is learnt from the labels. They must be ids of its senses, and all are scored.

        In Python, `learner` may be any scikit-learn classifier or pipeline, and `vectors` may be a table or data frame
        of your own with `position` and `vector`.

        Columns: `target`, `vectors`, `accuracy` (percent), `majority` (the accuracy of the commonest sense), `sd` and
        `learner`. With --dictionary, the last two give way to `first_sense`, `chance` and `instances`. With
        `confusion`: `target`, `vectors`, `sense`, `answer` and `instances`.
        """
        if dictionary is not None:
            refuse_with_dictionary(locals())
            check_key(key, 1, overwrite)
            given = experiments.definitions.answers(self._store, dictionary, flattened(targets), corpus, where, encoder)
            return experiments.definitions.scored(given, confusion=confusion, key=key)
        (names, own), every_seed = vectors_in(vectors, encoder, with_best=learner is None), range(seed, seed + seeds)
        check_learner(learner, is_clustering=False)
        picture = report.Picture.asked_for(plot, title, legend, size, greyscale)
        check_key(key, len(names), overwrite)
        setup = experiments.Setup(flattened(targets), names, corpus, where, space, encoder, stop_words, own=own)
        span = counts.Window.of(window, left, right, within_sentence=within_sentence, decay=decay, unit=unit)
        runs = setup.runs(self._store, [span], seed)
        trials = [
            experiments.protocols.classification(*run, name, learner, every_seed) for run in runs for name in names
        ]
        return _results(trials, [], confusion, key, picture)

    @command(p.EXPERIMENTS, "discriminate db serve --space wiki --train-on wiki")
    def discriminate(
        self,
        *targets: Targets,
        vectors: Vectors = None,
        metric: Metrics = METRICS,
        learner: Annotated[
            Any, Option("A clusterer, such as spectral. Default: kmeans, and merged for best.", "L")
        ] = None,
        senses: Annotated[
            int | str | None, Option("How many clusters. Default: as many as the labels name.", "N|auto")
        ] = None,
        train_on: Annotated[str | None, Option("Cluster this corpus's occurrences.", "CORPUS")] = None,
        seed: p.Seed = 0,
        seeds: Seeds = 1,
        confusion: Confusion = False,
        key: Key = None,
        overwrite: p.Overwrite = False,
        plot: p.Plot = None,
        title: p.Title = None,
        legend: p.Legend = None,
        size: p.Size = None,
        greyscale: p.Greyscale = False,
        corpus: p.Corpus = None,
        where: p.Where = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        window: p.WindowSize = 10,
        left: p.Left = None,
        right: p.Right = None,
        within_sentence: p.WithinSentence = False,
        decay: p.Decay = "none",
        unit: p.Unit = "word",
        stop_words: p.StopList = None,
    ) -> Table:
        """Score clusters that are found without labels, under the best mapping of clusters to senses.

        In Python, `learner` may be any scikit-learn clusterer or pipeline, and `vectors` may be a table or data frame
        of your own with `position` and `vector`. A clusterer without `predict` clusters the training and test
        instances together, and only the test instances are scored.

        Columns: `target`, `vectors`, `metric`, `accuracy` (percent), `majority` (the accuracy of one cluster), `sd`,
        `ari`, `v_measure`, `paired_f`, `b_cubed`, `clusters` and `learner`. With `confusion`: `target`, `vectors`,
        `metric`, `sense`, `answer` and `instances`.
        """
        names, own = vectors_in(vectors, encoder, with_best=learner is None)
        metrics, every_seed = metrics_in(metric), range(seed, seed + seeds)
        check_learner(learner, is_clustering=True)
        if senses is not None:
            senses = (
                experiments.protocols.AUTOMATIC if str(senses).lower() == "auto" else whole_number("senses", senses, 1)
            )
        is_kmeans = learner == "kmeans" or (learner is None and names != ["best"])
        if not is_kmeans and metrics != names_in(METRICS):
            log.warning("--metric has no effect here, only on the learner kmeans.")
        picture = report.Picture.asked_for(plot, title, legend, size, greyscale)
        check_key(key, len(names) * (len(metrics) if is_kmeans and names != ["best"] else 1), overwrite)
        trials, baselines = list["experiments.Trial"](), list["experiments.Trial"]()
        setup = experiments.Setup(flattened(targets), names, corpus, where, space, encoder, stop_words, train_on, own)
        span = counts.Window.of(window, left, right, within_sentence=within_sentence, decay=decay, unit=unit)
        for run in setup.runs(self._store, [span], seed):
            for name in names:
                trials += experiments.protocols.clusterings(*run, name, learner, metrics, every_seed, senses)
            baselines += trials[-1].baselines(seed)
        return _results(trials, baselines, confusion, key, picture)

    @command(p.EXPERIMENTS, "score db")
    def score(self, *targets: Targets, corpus: p.Corpus = None, where: p.Where = None) -> Table:
        """Score the predictions that `label --origin model` has loaded, against the labels from people and files.

        Load predictions only for instances that your model did not learn from.

        Columns: `target`, `annotator` (the model's name), `instances` (those scored), `unanswered` (labelled ones with
        no prediction), `accuracy` (percent), `majority` (the accuracy of the commonest sense) and `ari`, which also
        suits clusters, as it ignores the senses' names.
        """
        with self._store.read() as session:
            labelled = experiments.labelled_targets(session, flattened(targets), corpus, where)
            rows = [row for target in labelled for row in experiments.protocols.predictions(session, target)]
        if not rows:
            raise CorpusdbError(
                "No labelled instance has a prediction. Load some with `corpusdb label --origin model`."
            )
        return Table(rows, experiments.averages(rows, ["annotator"], ["accuracy", "majority", "ari"]))

    @command(p.EXPERIMENTS, "compare db --name weights --vectors c1,c1:tfidf --learner rocchio,svm --window 2,10")
    def compare(
        self,
        *targets: Targets,
        name: Annotated[str, Option("The name to save the scores under.", "EXPERIMENT")],
        vectors: Vectors = None,
        learner: Annotated[
            p.Names | None, Option("Classifiers and clusterers. Default: the usual one of each.", "L", repeats=True)
        ] = None,
        metric: Metrics = "cosine",
        window: Annotated[Numbers, Option("Window sizes.", "N", repeats=True)] = 10,
        instances: Annotated[
            Numbers | None, Option("Sample sizes, for a learning curve, which --plot draws.", "N", repeats=True)
        ] = None,
        seed: p.Seed = 0,
        seeds: Seeds = 1,
        plot: p.Plot = None,
        title: p.Title = None,
        legend: p.Legend = None,
        size: p.Size = None,
        greyscale: p.Greyscale = False,
        corpus: p.Corpus = None,
        where: p.Where = None,
        space: p.SpaceName = None,
        encoder: p.Encoder = None,
        left: p.Left = None,
        right: p.Right = None,
        within_sentence: p.WithinSentence = False,
        decay: p.Decay = "none",
        unit: p.Unit = "word",
        stop_words: p.StopList = None,
    ) -> Table:
        """Score every combination of settings, and save the scores in the view `results`.

        Columns: `target`, `task`, `vectors`, `learner`, `metric`, `window`, `instances`, `accuracy`, `majority`, `sd`,
        `ari`, `v_measure`, `paired_f`, `b_cubed` and `clusters`.
        """
        store.check_name(name, "set of results")
        (names, own), sizes = vectors_in(vectors, encoder), numbers_in("instances", instances, 3)
        for one in names_in(learner):
            check_choice("learner", one, learners.registry.CLASSIFIERS | learners.registry.CLUSTERERS)
        if plot is not None and len(sizes) < 2:
            raise CorpusdbError("--plot draws learning curves, which need several sizes: --instances 100,300,1000.")
        picture = report.Picture.asked_for(plot, title, legend, size, greyscale)
        setup = experiments.Setup(flattened(targets), names, corpus, where, space, encoder, stop_words, own=own)
        shape: dict[str, Any] = dict(left=left, right=right, within_sentence=within_sentence, decay=decay, unit=unit)
        windows = numbers_in("window", window, 1) or [10]
        grid = experiments.Grid(names, names_in(learner), metrics_in(metric), sizes, range(seed, seed + seeds))
        runs = setup.runs(self._store, [counts.Window.of(reach, **shape) for reach in windows])
        rows = [row for run, reach in zip(runs, cycle(windows)) for row in grid.rows(*run, reach)]
        by = ["vectors", "learner"] + [column for column in ("metric", "window", "instances") if _varies(rows, column)]
        notes = experiments.averages(rows, by, ["accuracy", "majority", "ari"])
        shared = dict(corpus=corpus, where=where, space=space, encoder=encoder, stop_words=stop_words, **shape)
        try:
            with self._store.write() as transaction:
                experiments.save_results(transaction, name, rows, shared | {"seed": seed, "seeds": seeds})
            notes.append(f"Saved in the view `results` as the experiment {name!r}.")
        except CorpusdbError as error:
            notes.append(f"These results are not saved. {error}")
        if picture:
            report.plot_curves(rows, by[:-1], picture)
        return Table(rows, notes)

    @command(p.EXPERIMENTS, "pseudoword db banana moon")
    def pseudoword(
        self,
        *words: Annotated[p.Names, Option("Two words or more.", "WORD", required=True)],
        corpus: p.Corpus = None,
        where: p.Where = None,
    ) -> Table:
        """Save an artificial target, such as banana_moon, whose senses are real words.

        Each occurrence of the words becomes an instance, labelled with the word that it really is. The experiments
        can then use the target without any labelling by hand.

        Columns: `target`, `sense` and `instances`.
        """
        with self._store.write() as transaction:
            target = experiments.pseudoword(transaction, corpus, flattened(words), where)
            store.replace_labels(
                transaction, target.corpus, "pseudoword", target.name, target.instances, parts=target.parts
            )
        sizes = Counter(target.instances["sense"].to_pylist())
        return Table([{"target": target.name, "sense": part, "instances": sizes[part]} for part in target.parts])


def _results(
    trials: list["experiments.Trial"],
    baselines: list["experiments.Trial"],
    confusion: bool,
    key: Key,
    picture: "report.Picture | None",
) -> Table:
    rows = [trial.row for trial in trials]
    notes = experiments.averages(rows, ["vectors", "metric"], ["accuracy", "majority", *experiments.MEASURES[1:]])
    notes += experiments.averages([trial.row for trial in baselines], ["learner"], experiments.MEASURES[:-1])
    if key is not None:
        notes.append(experiments.write_keys(trials, Path(key).expanduser()))
    if picture:
        report.plot_results(rows, picture)
    return Table([row for trial in trials for row in trial.confusion()] if confusion else rows, notes)


def _varies(rows: list[dict[str, Any]], column: str) -> bool:
    return len({row[column] for row in rows} - {None}) > 1
