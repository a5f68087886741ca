"""Remove entries from the manifest. Their files are deleted once neither `undo` nor a reader needs them."""

from corpusdb.errors import CorpusdbError, check_choice
from corpusdb.store.labels import senses_key
from corpusdb.store.manifest import Manifest
from corpusdb.store.scope import Scope
from corpusdb.store.subcorpora import existing_name, saved
from corpusdb.store.transaction import Transaction


def remove(
    transaction: Transaction,
    corpus: str | None,
    space: str | None,
    target: str | None,
    experiment: str | None,
    dictionary: str | None,
    subcorpus: str | None,
) -> list[dict[str, str]]:
    """Remove a space, a target's senses, an experiment, a dictionary, a subcorpus, or a corpus named alone."""
    manifest = transaction.manifest
    removed = []
    if space is not None:
        source = manifest.spaces.pop(manifest.space_name(space)).info.get("corpus")
        if corpus is not None and manifest.corpus_name(corpus) != source and target is None:
            raise CorpusdbError(f"The space {space!r} is not from the corpus {corpus!r}. Give only the one to remove.")
        removed.append(("space", space))
    if experiment is not None:
        check_choice("experiment", experiment, manifest.results)
        if corpus is not None and space is None and target is None:
            raise CorpusdbError("An experiment belongs to no corpus. Give either --experiment or --corpus.")
        del manifest.results[experiment]
        removed.append(("experiment", experiment))
    if dictionary is not None:
        if corpus is not None and space is None and target is None:
            raise CorpusdbError("A dictionary belongs to no corpus. Give either --dictionary or --corpus.")
        del manifest.dictionaries[manifest.dictionary_name(dictionary)]
        removed.append(("dictionary", dictionary))
    if subcorpus is not None:
        del saved(manifest, corpus)[existing_name(manifest, corpus, subcorpus)]
        removed.append(("subcorpus", subcorpus))
    if target is not None:
        scope = Scope(transaction, corpus)
        _remove_target(manifest, scope.corpus, target, scope.saved_name(target))
        removed.append(("target", target))
    if corpus is not None and not removed:
        removed += remove_corpus(manifest, manifest.corpus_name(corpus))
    if not removed:
        raise CorpusdbError(
            "Say what to remove: --corpus, --subcorpus, --space, --target, --experiment or --dictionary."
        )
    return [{"removed": kind, "name": name} for kind, name in removed]


def remove_corpus(manifest: Manifest, corpus: str) -> list[tuple[str, str]]:
    """Remove a corpus with its labels, senses and caches, and the spaces that were counted from it."""
    del manifest.corpora[corpus]
    spaces = [name for name, entry in manifest.spaces.items() if entry.info.get("corpus") == corpus]
    manifest.spaces = {name: entry for name, entry in manifest.spaces.items() if name not in spaces}
    manifest.labels = {key: entry for key, entry in manifest.labels.items() if entry.info["corpus"] != corpus}
    manifest.senses = {key: entry for key, entry in manifest.senses.items() if entry.info["corpus"] != corpus}
    manifest.caches = {key: entry for key, entry in manifest.caches.items() if entry.info["corpus"] != corpus}
    return [("corpus", corpus), *(("space", name) for name in spaces)]


def _remove_target(manifest: Manifest, corpus: str, *spellings: str) -> None:
    in_corpus = {key: entry.info for key, entry in manifest.labels.items() if entry.info["corpus"] == corpus}
    keys = [key for key, info in in_corpus.items() if info.get("target") in spellings]
    entries = [key for name in {*spellings} if (key := senses_key(corpus, name)) in manifest.senses]
    if not keys and not entries:
        raise CorpusdbError(f"No senses are saved for {spellings[0]!r}. Labels read from a file go with their corpus.")
    for key in keys:
        del manifest.labels[key]
    for key in entries:
        del manifest.senses[key]
