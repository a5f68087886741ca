"""Tell by its text whether a file is a new version of a stored one, when its path and checksum do not settle it."""

import re
from collections import defaultdict
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa

from corpusdb.ingest.sources import GivenFile, Sources

MIN_RESEMBLANCE = 2 / 3  # the share of a stored file's pairs of neighbouring words that a new version of it has
SAMPLE_CHARACTERS = 200_000  # of the stored text, from which that share is estimated
MAX_LOOKALIKES = 20  # the most new files that are checked for being a copy of a stored one, to warn the user


class Resemblance:
    """Matches incoming files to stored ones by shared bigrams. Call `sample` on the texts, and then `decide`."""

    def __init__(self, sources: Sources) -> None:
        self.sources, self.samples = sources, defaultdict[int, str](str)
        has_documents, taken = set(np.unique(sources.owners)), {*sources.skipped, *sources.given_numbers}
        unmatched = [file for file in sources.given.values() if file.number not in has_documents]
        self.candidates = {file: found for file in unmatched if (found := sources.candidates(file, taken))}
        self.lookalikes = {} if sources.replace else self._originals(taken)

    def sample(self, files: np.ndarray, texts: pa.Array) -> None:
        """Keep the beginnings of the files that are to be compared. `files` has the number of each text's file."""
        for row in np.flatnonzero(np.isin(files, [file.number for file in (*self.candidates, *self.lookalikes)])):
            if len(self.samples[files[row]]) < 2 * SAMPLE_CHARACTERS:
                self.samples[files[row]] += texts[row].as_py()[: 2 * SAMPLE_CHARACTERS] + "\n"

    def decide(self) -> dict[GivenFile, str]:
        """Link each incoming file to the stored documents of its earlier version, if it has one.

        Returns the unlinked files that still resemble a stored file, each with the stored file's path.
        """
        sources, claimed = self.sources, set[range]()
        for file, candidates in self.candidates.items():
            shares = {run: self._share(run, file) for run in candidates if run not in claimed}
            ranked = sorted(shares, key=lambda run: -shares[run])
            similar = [run for run in ranked if shares[run] >= MIN_RESEMBLANCE]
            if file.is_known:  # from before format 3, when every version of a changed file was added
                earlier = ranked[: max(len(similar), 1 + sources.doubled.count(file.number))]
            else:
                moved = [run for run in ranked if (sources.path_of(run).parent, file.folder) in sources.moves]
                earlier = (moved or similar)[:1]
            for run in earlier:
                claimed.add(run)
                sources.adopt(run, file.number)
        return {
            file: str(sources.path_of(run))
            for file, run in self.lookalikes.items()
            if file.number not in sources.owners and self._share(run, file) >= MIN_RESEMBLANCE
        }

    def _originals(self, taken: set[int]) -> dict[GivenFile, range]:
        """Guess which stored file each new file may be a copy of. Returns the rows of the original's documents.

        The original has a similar name, such as `report` for `report (1)`, or else has vanished from the same folder.
        """
        sources, lookalikes = self.sources, {}
        new = [file for file in sources.given.values() if not file.is_known]
        by_stem = {name.partition(".")[0].lower(): found[-1] for name, found in sources.by_file_name.items()}
        absent = {sources.path_of(run): run for run in by_stem.values() if sources.owners[run.start] not in taken}
        folders = {file.folder for file in new}
        gone = {path.parent: run for path, run in absent.items() if path.parent in folders and not path.exists()}
        for file in new:
            stem = file.path.name.partition(".")[0].lower()
            ends = (end for size in range(len(stem), 0, -1) for end in (stem[:size], stem[-size:]))
            if run := next((by_stem[end] for end in ends if end in by_stem), gone.get(file.folder)):
                lookalikes[file] = run
        return dict(islice(lookalikes.items(), MAX_LOOKALIKES))

    def _share(self, run: range, file: GivenFile) -> float:
        """The share of the word bigrams in the stored documents `run` that the incoming file also has."""
        stored = self.sources.stored
        sizes = stored.documents["tokens"].to_numpy()[run.start : run.stop]
        rows = np.arange(run.start, run.stop)[np.cumsum(sizes) - sizes < SAMPLE_CHARACTERS]
        sample = "\n".join(text for texts in stored.texts(rows) for text in texts.to_pylist())
        pairs = _word_pairs(sample[:SAMPLE_CHARACTERS])
        return len(pairs & _word_pairs(self.samples[file.number])) / max(1, len(pairs))


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.split(r"[\s。，、！？]+", text.strip())))  # clauses stand in for the words of Chinese
