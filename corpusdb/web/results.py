"""A view's result. It comes from one run of its command, and each page and download is cut from that."""

import threading
from functools import partial
from pathlib import Path

from corpusdb.errors import CorpusdbError
from corpusdb.rendering import as_dicts
from corpusdb.report.charts import sense_colours
from corpusdb.web.declarations import Database, Shown, Values, View
from corpusdb.web.downloads import TABLE_FORMATS
from corpusdb.web.edits import facts_of
from corpusdb.web.jobs import Job, Jobs
from corpusdb.web.pages import Page

_MADE_AGAIN = "This list has been made again since you saw its other pages, so rows may have moved between them."


def start(database: Database, jobs: Jobs, page: Page) -> Job:
    """The job that gives a page's result: the one that its address names if that is still kept, or else a new one."""
    request, bounds, state = (page.path, repr(sorted(page.values.items()))), repr(page.bounds), database.state
    named = jobs.get(page.result)
    key = named.key if named and isinstance(named.key, tuple) else ()
    if named and key[:2] == (request, bounds):
        return named
    is_made_again = page.result is not None and (key[:1], key[2:3]) != ((request,), (state,))
    job = Job(
        title=" ".join([page.view.title, *filter(None, [_word(page.values)])]),
        key=(request, bounds, state, is_made_again),
        messages=[_MADE_AGAIN] if is_made_again else [],
        fields=page.view.fields,
        is_quiet=page.part != "page",
    )
    job.page = page.url(result=job.id)
    return jobs.start(job, partial(_load, database, page.view, page.values | page.bounds))


def shown(database: Database, page: Page, job: Job) -> Shown:
    """The variables for a page's template: those of the result, with this page's `rows` and the `total` of all."""
    table, rows, total = job.result["table"], [], None
    if table is not None:
        first = 0 if page.bounds else page.offset
        with job.result["lock"]:
            rows = as_dicts(table[first : first + page.size + 1 if page.size else None].to_arrow())
        total = table.total if page.bounds else len(table)
    variables: Shown = job.result | {
        "rows": rows[: page.size],
        "has_more": len(rows) > len(rows[: page.size]),
        "total": total,
    }
    if page.view.beside:
        variables |= page.view.beside(database, page.values, variables["rows"])
    return variables | {"colours": sense_colours(variables["numbers"])}


def write_table(database: Database, jobs: Jobs, page: Page, file: Path) -> None:
    """Write all the rows of a page's result to a file, in the format that its suffix names."""
    if page.bounds:
        result = {"table": page.view.command.call(database, page.values), "lock": threading.Lock()}
    else:
        job = start(database, jobs, page)
        job.ended.wait()
        if job.error or job.result["table"] is None:
            raise CorpusdbError(job.error or "This page has no table to download.")
        result = job.result
    with result["lock"]:
        TABLE_FORMATS[file.suffix[1:]](result["table"], file)


def _load(database: Database, view: View, values: Values) -> Shown:
    """Run a view's command. Add `seen` if the page edits, and the `numbers` of any senses that it shows."""
    target, corpus = _word(values), values.get("corpus")
    # This is read first, so that a change made during the run makes the page count as outdated.
    seen = facts_of(database.sense_state(target, corpus=corpus)) if view.edits and target else {}
    result = view.load(database, values) if view.load else {"table": view.command.call(database, values)}
    has_senses = target and result["table"] is not None and "sense" in result["table"].columns
    numbers = database.sense_numbers(target, corpus=corpus) if has_senses else {}
    # A large table is read from one temporary file, which threads cannot share.
    return {"seen": seen, "numbers": numbers, "lock": threading.Lock()} | result


def _word(values: Values) -> str | None:
    return values.get("target") or next(iter(values.get("targets", [])), None)
