"""The pages on which a lexicographer works down a list of headwords, and writes their entries."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from starlette.datastructures import FormData

from corpusdb.errors import CorpusdbError
from corpusdb.progress import log
from corpusdb.senses.inventory import UNNAMED
from corpusdb.table import Row, Table
from corpusdb.web.declarations import Action, Database, Download, Shown, Values, View
from corpusdb.web.edits import facts_of
from corpusdb.web.forms import HITS, only
from corpusdb.web.links import Links, url

SENTENCES = 20  # on offer for each sense, beside the pinned ones
_ENTRY = "target corpus forms"
_TEXTS = "definition pos usage note parent"
Sense = dict[str, Any]  # a row of `edit`, with what the page shows beside it


def _headword_links(row: Row, values: Values) -> Links:
    word = only(values, "corpus") | {"target": row["word"]}
    return {"word": url("/entry", word), "doubt": url("/correct", word), "disputed": url("/disagreements", word)}


def _entry(database: Database, values: Values) -> Shown:
    word, hits = only(values, "target corpus"), only(values, _ENTRY)
    if not (entry := database.headword(**word))["senses"]:
        return {"table": None}
    outline = _outline(database, values)
    senses = [row | entry["senses"][row["sense"]] | {"evidence": None, "sentences": []} for row in outline]
    senses = [sense for sense in senses if sense["number"]]
    shown = _add_evidence(database, hits, senses) if any(outline["instances"]) else {"shares": Table([])}
    outline.behind = shown["shares"].behind
    _add_places(senses)
    following = _following(database.headwords(**only(values, "corpus")).to_list(), entry["word"])
    return {"table": outline, "entry": entry, "senses": senses, "following": following} | shown


def _outline(database: Database, values: Values) -> Table:
    """The entry's senses. If the other dictionary has nothing to offer, the entry can still be written."""
    if "dictionary" in values:
        try:
            return database.edit(**values)
        except CorpusdbError as error:
            log.warning("No definitions are offered. %s", str(error).partition(" To find its senses")[0])
    return database.edit(**only(values, _ENTRY))


def _add_evidence(database: Database, hits: Values, senses: list[Sense]) -> Shown:
    """Give each sense its row of `sense_shares` as `evidence`, and its best `sentences`, pinned or not."""
    shares, pinned = database.sense_shares(**hits, lines=0), max((len(each["examples"]) for each in senses), default=0)
    examples = [row for row in database.examples(**hits, per_sense=SENTENCES + pinned) if row["position"] is not None]
    positions = [example["position"] for example in examples]
    quoted = database.quotations(positions, corpus=hits.get("corpus"))
    sentences, evidence = defaultdict(list), {row["sense"]: row for row in shares}
    for example, quotation in zip(examples, quoted, strict=True):
        sentences[example["sense"]].append(quotation | example)
    for sense in senses:
        sense |= {"sentences": sentences[sense["sense"]], "evidence": evidence.get(sense["sense"])}
    state = database.sense_state(**only(hits, "target corpus"), positions=positions)
    return {"shares": shares, "lines_seen": facts_of(state, positions)}


def _add_places(senses: list[Sense]) -> None:
    """Give each sense a `caption`, and the order of all senses after it has moved `up`, and `down`, among its like."""
    names, siblings = [sense["sense"] for sense in senses], defaultdict(list)
    for sense in senses:
        evidence = sense["evidence"] or {"substitutes": [], "words": []}
        hint = ", ".join([*evidence["substitutes"][:2], *evidence["words"]][:3])
        caption = sense["phrase"] or (hint if hint and UNNAMED.fullmatch(sense["sense"]) else sense["sense"])
        sense |= {"caption": caption, "up": None, "down": None}
        siblings[sense["parent"], bool(sense["phrase"])].append(sense)
    for above, below in (pair for group in siblings.values() for pair in pairwise(group)):
        swapped = {above["sense"]: below["sense"], below["sense"]: above["sense"]}
        above["down"] = below["up"] = [swapped.get(name, name) for name in names]


def _following(headwords: list[Row], word: str) -> str | None:
    """The next draft after `word` in the list, going round to its start. Failing that, the next that is not done."""
    at = next((at for at, row in enumerate(headwords) if row["word"] == word), -1)
    others = headwords[at + 1 :] + headwords[: max(at, 0)]
    return next((row["word"] for status in ("draft", "checked") for row in others if row["status"] == status), None)


def _phrase_links(row: Row, values: Values) -> Links:
    return {"phrase": url("/kwic", only(values, "corpus where"), target=row["phrase"])}


def _accepted(database: Database, values: Values, rows: list[Any]) -> Shown:
    """Whether the word has an entry to add phrases to, and the phrases that are its subentries already."""
    senses = database.headword(**only(values, "target corpus"))["senses"]
    return {"has_entry": bool(senses), "accepted": [sense["phrase"] for sense in senses.values()]}


def _typed_words(form: FormData) -> dict[str, Any]:
    words = [*filter(None, map(str.strip, re.split(r"[,;\n]", str(form.get("typed", "")))))]
    if bool(words) + bool(getattr(form.get("words"), "filename", None)) + bool(form.get("commonest")) != 1:
        raise CorpusdbError("Type some headwords, or choose a file of them, or give a number of commonest words.")
    return {"words": words} if words else {}


def _editing(title: str, options: str, **more: Any) -> Action:
    """An action that changes one part of an entry. The page shows the change, so it needs no message."""
    return Action("edit", f"{_ENTRY} {options}", title=title, sees="entry", is_quiet=True, **more)


def _all_values(name: str) -> Callable[[FormData], dict[str, Any]]:
    return lambda form: {name: [*map(str, form.getlist(name))]}


VIEWS: dict[str, View] = {
    "/headwords": View("headwords", "corpus status", title="Headwords", links=_headword_links, assets="entries.css"),
    "/entry": View(
        "edit",
        "target corpus dictionary",
        "forms",
        labels={"target": "Headword", "dictionary": "Offer definitions from"},
        title="Entry",
        hint="Type a headword, or choose one under “Headwords”.",
        load=_entry,
        rows=None,
        edits=True,
        assets="entries.css entries.js",
    ),
    "/phrases": View(
        "phrases",
        "target corpus where",
        "sense forms min_count min_documents",
        title="Phrases",
        needs="target",
        hint="Type a word, to list its idioms, phrasal verbs and compounds.",
        beside=_accepted,
        links=_phrase_links,
    ),
}

ACTIONS: dict[str, Action] = {
    "draft": Action(
        "draft",
        "corpus encoder",
        "words commonest pos where",
        labels={"words": "A file of headwords", "commonest": "The commonest words", "pos": "Their parts of speech"},
        others="typed",
        adapt=_typed_words,
        title="Draft entries",
    ),
    "define": _editing("Define a sense of {target}", f"sense {_TEXTS}", clears=_TEXTS),
    "adopt": _editing("Take a definition for {target}", "sense dictionary adopt"),
    "order": _editing("Order the senses of {target}", "", others="order", adapt=_all_values("order")),
    "aside": _editing("Set a sense of {target} aside, or bring it back", "sense aside restore"),
    "pin": _editing("Pin an example of {target}", "pin shorten", clears="shorten", labels={"shorten": "Shorten"}),
    "drop": _editing("Drop an example of {target}", "drop"),
    "status": _editing("Set the status of {target}", "status"),
    "note": _editing("Write a note on {target}", "note", clears="note"),
    "phrase": _editing("Make a subentry of {phrase}", "phrase"),
    "cover": Action("senses", HITS, title="Give new lines of {target} their senses", sees="senses"),
    "return": Action(
        "import-dictionary",
        "file corpus",
        "replace encoding",
        labels={"replace": "Let the file win"},
        title="Take in the changes of {file}",
    ),
}

DOWNLOADS: dict[str, Download] = {
    "dictionary": Download(
        "export-dictionary", "name corpus examples", suffixes="html md csv json xml lift", into="file"
    ),
}
