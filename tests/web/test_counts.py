"""Follow every kind of count to its lines, and compare the totals."""

import re
from collections import defaultdict

import pytest

BANK, EARLY = {"target": "bank"}, {"where": "year < 1918"}
PERIODS = {"where": "year >= 1918", "reference_where": "year < 1918"}
DECADES = "year // 10 * 10 AS decade"
EVERY = "plain parsed german two"
# The kinds of database, a page, its options, and the columns that must lead to lines.
COUNTS = [
    (EVERY, "/kwic", BANK | EARLY | {"by": "genre"}, "hits"),
    ("german", "/kwic", BANK | {"by": "first-edition", "near": "geld", "left": 0, "right": 2}, "hits"),
    (EVERY, "/collocates", BANK | EARLY | {"window": 2, "sense": "1"}, "frequency observed lines"),
    ("plain", "/collocates", BANK | {"by": DECADES, "window": 12, "forms": "bank,banks"}, "frequency observed lines"),
    ("parsed", "/collocates", BANK | {"pos": "N.*", "unit": "lemma-pos"}, "frequency observed lines"),
    ("parsed", "/sketch", BANK | EARLY, "observed"),
    ("parsed", "/sketch", BANK | {"sense": "1", "versus_sense": "2"}, "observed versus_observed"),
    ("german", "/neighbours", {"word": "bank"} | EARLY, "frequency"),
    (EVERY, "/frequencies", EARLY | {"ngram": 2}, "frequency"),
    ("parsed", "/frequencies", {"unit": "lemma"}, "frequency"),  # & has the lemma and, but is not counted
    (EVERY, "/senses", BANK | EARLY, "instances"),
    ("plain", "/senses", BANK | {"forms": "banks"}, "instances"),
    (EVERY, "/keywords", EARLY, "observed reference_observed"),
    ("parsed", "/keywords", PERIODS | {"pos": "N.*", "unit": "lemma"}, "observed reference_observed"),
    ("two", "/keywords", {"reference": "plays"} | EARLY, "observed reference_observed"),
    (EVERY, "/trends", {"targets": "bank, gold", "by": DECADES, "where": "genre = 'money'"}, "hits"),
    ("parsed", "/trends", {"by": DECADES, "pos": "N.*", "min_count": 5}, "hits"),
    ("german", "/change", PERIODS | {"min_count": 2, "min_documents": 2}, "frequency reference_frequency"),
    ("parsed", "/change", {"targets": "bank", "by": "year"}, "frequency reference_frequency"),
    ("two", "/change", {"targets": "bank", "where": "year >= 1918"}, "frequency reference_frequency"),
]
_HEADINGS = {"earlier frequency": "reference_frequency", "later frequency": "frequency"}


def links_by_column(page):
    """Each count that leads to a concordance, as (count, address), under the heading of its column."""
    found = defaultdict(list)
    for link in page.xpath("//td[@class='number']/a[starts-with(@href, '/kwic')]"):
        heading = link.xpath("ancestor::table//th")[len(link.xpath("../preceding-sibling::td"))].text
        found[_HEADINGS.get(heading, heading.replace(" ", "_"))].append((int(link.text), link.get("href")))
    for link in page.xpath("//h3//a[starts-with(@href, '/kwic')]"):
        found["instances"].append((int(link.text.split()[0]), link.get("href")))
    return found


def test_every_count_opens_just_its_lines(any_site):
    for kinds, path, options, columns in COUNTS:
        if any_site.kind not in kinds:
            continue
        found = links_by_column(any_site.page(path, **options))
        assert sorted(found) == sorted(columns.split()), (path, options)
        for column, counts in found.items():
            # The largest count, or for lemmas the one that is hardest to get right.
            count, address = next((each for each in counts if "%22and%22" in each[1]), None) or max(counts)
            lines = any_site.page(address + "&part=panel")
            notes = lines.xpath("string(//div[@class='notes'])")
            total = int(re.search(r"(\d+) hits? of", notes)[1])
            assert len(lines.xpath("//a[@class='match']")) == min(total, 50)
            if "observed" in column and path != "/keywords":  # it counts the collocate, which a line may hold twice
                assert len(lines.xpath("//tr[.//mark]")) == min(total, 50)
                total = int(tokens[1]) if (tokens := re.search(r"(?:hold \S+|to them:) (\d+)", notes)) else total
            assert total == count, address


@pytest.mark.parametrize("any_site", ["two"], indirect=True)
def test_a_count_in_the_second_corpus_stays_there(any_site):
    (count, address), *_ = links_by_column(any_site.page("/frequencies", corpus="plays"))["frequency"]
    assert any_site.page(address).xpath("string(//div[@class='notes'])").startswith(f"{count} hits")
