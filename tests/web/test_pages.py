import csv
import io
import json
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from browsing import SCRIPT
from lxml import html
from typer.testing import CliRunner

from corpusdb.cli.app import app
from corpusdb.web.views import VIEWS

BANK, SIDES = {"target": "bank"}, {"where": "year = 1900", "reference_where": "year > 1900"}
PAGES = [
    ("/", {}),
    ("/metadata", {}),
    ("/history", {}),
    ("/kwic", BANK | {"sort": "right", "show": "genre", "sense": SCRIPT}),
    ("/kwic", BANK | {"by": "genre, year"}),
    ("/kwic", BANK | {"whole_sentence": "on"}),
    ("/text", {"position": 3}),
    ("/collocates", BANK | {"window": 3, "where": "year > 1900"}),
    ("/collocates", BANK | {"by": "year"}),
    ("/neighbours", {"word": "cash"}),
    ("/frequencies", {"ngram": 2}),
    ("/senses", BANK),
    ("/correct", BANK),
    ("/examples", BANK),
    ("/keywords", SIDES),
    ("/trends", {"targets": "bank", "by": "year"}),
    ("/change", SIDES | {"targets": "bank"}),
    ("/sql", {"query": "SELECT genre, title, year FROM documents ORDER BY document"}),
]


@pytest.mark.parametrize(("path", "options"), PAGES)
def test_a_view_keeps_text_as_text_and_downloads_what_its_command_prints(site, path, options):
    page = site.page(path, **options)
    assert page.xpath("//img | //script[not(@src)] | //@onerror | //@style") == []
    command = shlex.split(page.xpath("string(//p[contains(@class, 'settings')]/code)"))
    printed = CliRunner().invoke(app, [*command[1:], "--format", "csv"], catch_exceptions=False).stdout
    download = site.get(page.xpath("//a[.='Download CSV']/@href")[0])
    assert download.headers["Content-Disposition"].rstrip('"').endswith(".csv")
    expected, got = (
        list(csv.DictReader(io.StringIO(text))) for text in (printed, download.content.decode("utf-8-sig"))
    )
    assert expected
    assert [{name: row[name] for name in expected[0]} for row in got] == expected


def test_pages_of_a_concordance_follow_on(site):
    positions, page = [], site.page("/kwic", **BANK, sort="left")
    while True:
        positions += [int(link.rpartition("=")[2]) for link in page.xpath("//a[@class='match']/@href")]
        if not (following := page.xpath("//a[@rel='next']/@href")):
            break
        page = site.page(following[0])
    assert positions == site.database.kwic("bank", sort="left", window=8)["position"]
    assert len(positions) == 130


def test_a_new_database_says_what_to_do_on_every_page(new_site):
    for path in VIEWS:
        assert "Add " in new_site.page(path).xpath("string(//div[@class='empty'])")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": "wide"}, "“Window” must be a number"),
        ({"by": "year", "window": 3}, "“Window”"),
        ({"where": "yaer > 1"}, "“Subcorpus”"),
        ({"colour": "red"}, "no field 'colour'"),
        ({"page": "1.5"}, "whole number"),
    ],
)
def test_an_error_names_the_field(site, options, message):
    assert message in site.page("/kwic", 400, **BANK, **options).xpath("string(//p[@role='alert'])")


def test_long_work_blocks_no_other_page_and_can_be_cancelled(site):
    working = site.get("/sql", params={"query": "SELECT max(hash(range)) FROM range(1000000000000)"})
    assert working.status_code == 202
    assert len(site.page("/kwic", target="cash").xpath("//a[@class='match']")) == 50
    site.post(html.fromstring(working.text).xpath("//@data-cancel")[0])
    assert "Cancelled" in site.finished(working).text


def test_an_entry_and_a_report_download(site):
    assert len(json.loads(site.get("/download/entry.json", params=BANK).content)["entries"][0]["senses"]) == 2
    assert site.get("/download/report.html", params=BANK).text.count("<tr hidden") == 130


def test_a_pages_own_writes_never_hide_anothers_change_from_it(copy_site, databases):
    site = copy_site(databases("plain"))
    seen = {"target": "bank", "page": "mine", "seen": json.dumps(site.database.sense_state("bank"))}
    site.do("name", sense="1", name="one", **seen)
    site.database.senses("bank", name={"2": "two"})
    site.do("take-back", 400, target="bank", page="mine")
    assert "have changed" in site.do("name", 400, sense="one", name="first", **seen)
    assert site.database.sense_names("bank") == ["one", "two"]


def test_writes_from_two_tabs_and_from_outside_all_stay(new_site):
    new_site.do("ingest", files={"paths": ("owls.txt", "An owl flew. The owl slept. One owl ate. That owl sang.")})
    db = new_site.database
    *mine, theirs = db.review("owl")

    def move(line, status=200):
        return new_site.do("move", status, target="owl", sense=f"s{line['position']}", position=line["position"])

    with ThreadPoolExecutor() as pool:
        moves = pool.map(move, mine)
        db.label("owl", [theirs["position"]], sense="outside")
        list(moves)
    assert sorted(db.review("owl")["sense"]) == sorted([*(f"s{line['position']}" for line in mine), "outside"])

    state = db.state
    assert "last step" in new_site.do("undo", 400, step=db.history()["step"][-2])
    move({"position": theirs["position"] + 1}, 400)
    assert db.state == state
