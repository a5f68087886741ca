"""Check every page's accessibility, and submit every form with its defaults and with each of its options changed.

The forms are found in the pages. `make pages` runs it all. Otherwise it takes a sample of the pages and submissions.
"""

import re
from unittest.mock import patch

import pytest
from every_page import DICTIONARY, IS_WHOLE, KINDS, PAGES, submissions
from lxml import html
from toy_encoder import toy_encoder

from corpusdb.encoders import choices
from corpusdb.web.views import VIEWS

SAMPLED = 1 if IS_WHOLE else 9  # one submission in so many
FRAGMENTS = ("/choose", "/size")  # of the dialog in which a subcorpus is chosen
# What must be filled in beside a form's defaults, by its address, or beside a change, by address and field.
BESIDE = {
    "/do/ingest": {"corpus": "main"},
    "/do/subcorpus": {"name": "other", "where": "year > 1930"},
    "/do/draft": {"typed": "gold"},
    "/do/draft words": {"typed": ""},
    "/do/draft commonest": {"typed": ""},
    "/do/draft pos": {"typed": "", "commonest": "1"},
    "/do/withdraw-spellings": {"ticked": "golde"},
    "/do/spellings": {"all": "on"},
    "/kwic seed": {"sample": "5"},
    "/collocates per_group": {"by": "genre"},
    **{f"/kwic {name}": {"near": "gold"} for name in VIEWS["/kwic"].go_with["near"].split()},
    **{
        f"{path} {name}": {"targets": "", "min_count": "2"}
        for path in ("/trends", "/change")
        for name in ("unit", "pos", "min_count", "min_documents", "stop_words")
    },
}
FILES = {
    "paths": "text,number\nA bank lent money.,1\n",
    "metadata": "file,topic\npaths.csv,money\n",
    "sheet": "name,era\n{name},early\n",
    "file": DICTIONARY,
    "words": "word\ngold\n",
    "source": "position,sense\n{position},1\n",
}
EVERY, UNTAGGED = "plain parsed german two", "plain german two"
# The refusals that are right: the kinds of database, a pattern of the address and changed field, and the reason given.
REFUSED = [
    (UNTAGGED, "/sketch.*|/kwic relation", "needs a parsed corpus"),
    (UNTAGGED, ".* pos", "needs a tagged corpus"),
    (UNTAGGED, ".* unit", "needs a lemmatised"),
    ("german", "/do/(ingest|annotate) language", "This corpus is in de"),
    ("german", "/do/metadata sheet", "no column names a document"),
    ("german", "/do/metadata from_name", "matches no file's name"),  # it is made from a data frame
    ("two", "/substitute corpus", "was not counted from"),
    ("two", "/agreement corpus", "Label a sample"),
    (EVERY, "/do/annotate parse", "spaCy"),  # where its model is not installed
    (EVERY, "/do/take-back", "no change to take back"),
    (EVERY, "/do/bring-back", "nothing to redo"),
    (EVERY, "/do/move( sense| new_sense)?", "Choose the lines to move"),
]
MESSAGES = "(//*[@role='alert' or @data-warning] | //*[contains(@class, 'note')][not(ancestor::form)])"
FOR_A_TERMINAL = re.compile(r"(?<!\S)--[a-z]|`corpusdb|/tmp/|<dataframe>, line|[A-Z]\w+ Error:")


@pytest.fixture(autouse=True)
def quick_models():
    """Stand-ins for the large models. test_encoder_pages.py runs a real one."""
    with toy_encoder(), patch("corpusdb.senses.add_substitutes"):
        yield


def test_pages_are_accessible_and_fit_a_phone(furnished_site, browser, visit):
    axe = pytest.importorskip("selenium_axe_python").Axe(browser)
    browser.set_window_size(390, 800)
    found = []
    for path, options in PAGES[KINDS.index(furnished_site.kind) :: len(KINDS)]:  # each page on one database
        if path in FRAGMENTS:
            visit(furnished_site, "/kwic")
            browser.find("[data-choose]")[0].click()
            browser.settle()
        else:
            visit(furnished_site, path, **options)
        browser.execute_script("for (const each of document.querySelectorAll('details')) each.open = true")
        axe.inject()
        faults = axe.run(options={"resultTypes": ["violations"]})["violations"]
        serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
        found += [(path, fault["id"], fault["nodes"][0]["html"]) for fault in serious]
        found += [(path, "is too wide")] * browser.overflows()
    assert found == []


def found_submissions(client):
    """The submissions of one of each of the forms in the pages, as (method, changed field, address, values)."""
    found = {}
    for path, options in PAGES:
        page = client.whole_page(path, **options)
        for form in page.xpath("//form[@action]"):
            for changed, address, values in submissions(page, form):
                found.setdefault((changed, address, *sorted(values)), (form.method, changed, address, values))
    return list(found.values())


def is_rightly_refused(error, kind, address, changed):
    return any(
        kind in kinds.split() and re.fullmatch(what, f"{address} {changed or ''}".strip()) and why in error
        for kinds, what, why in REFUSED
    )


def contents(client, address, field):
    """The text of a file to upload in a field."""
    if address == "/do/return":
        return client.get("/download/dictionary.csv", params={"corpus": "main"}).content
    (line,) = client.database.kwic("bank", corpus="main", limit=1, show="name")
    return FILES[field].format_map(line)


def test_every_form(furnished_site, copy_site, request, monkeypatch):
    faults = []
    for method, changed, address, values in found_submissions(furnished_site)[::SAMPLED]:
        beside = BESIDE.get(address, {}) | BESIDE.get(f"{address} {changed}", {})
        fields = {name: given for name, given in values.items() if given is not None}
        fields |= {name: text for name, text in beside.items() if name != changed}
        if address == "/substitute" and changed in ("encoder", "model"):
            monkeypatch.setattr(choices, "MASKED_MODELS", [request.getfixturevalue("tiny_model")] * 2)
        if method == "POST":
            client = copy_site(furnished_site.database)
            files = {name: (f"{name}.csv", contents(client, address, name)) for name in values if values[name] is None}
            answer = client.finished(client.post(address, data=fields, files=files or None))
        else:
            answer = furnished_site.finished(furnished_site.get(address, params=fields))
        is_page = answer.headers["Content-Type"].startswith("text/html")
        page = html.fromstring(answer.text if is_page else "<p>")
        error, said = page.xpath("string(//*[@role='alert'])"), " ".join(page.xpath(f"{MESSAGES}//text()"))
        if (not answer.is_success or error) and not is_rightly_refused(error, furnished_site.kind, address, changed):
            faults.append(f"{address} {changed}: {error or answer.status_code}")
        elif FOR_A_TERMINAL.search(said):
            faults.append(f"{address} {changed}: {said}")
    assert not faults, "\n".join(faults)
