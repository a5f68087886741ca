"""Table 1 of Dinu, Thater and Laue, with our figures beside theirs."""

from pathlib import Path

from corpusdb.errors import CorpusdbError
from corpusdb.store.directory import Store
from corpusdb.substitution.choices import MODEL_NAMES
from corpusdb.substitution.evaluation import evaluate, read_task
from corpusdb.substitution.ranker import Ranker
from corpusdb.table import Table

PAPER_GAP = {"ep08": 46.6, "tfp10": 48.3, "tfp11": 51.8, "tfp10+11": 52.1}
FILES = ("lst_all.preprocessed", "lst_all.gold", "lst.gold.candidates")


def reproduce_table(store: Store, space: str | None, data: Path, parse: str | None, seed: int) -> Table:
    """Score every substitution model on the SemEval-2007 files in `data`, in a table beside the paper's GAP."""
    instances, gold, candidates = (data.expanduser() / name for name in FILES)
    if not instances.is_file():
        raise CorpusdbError(f"There is no {instances}. Run `corpusdb fetch lexsub`, or give its folder with --data.")
    task = read_task(instances, gold, candidates)
    ours, notes = evaluate(Ranker(store, space, parse), task, MODEL_NAMES, "none", seed)
    rows = [{"model": row["model"], "gap": row["gap"], "gap_paper": PAPER_GAP.get(row["model"])} | row for row in ours]
    notes.append("The paper counts parsed Gigaword. `best` was tuned on data that has 300 of LST's sentences.")
    return Table(rows, notes)
