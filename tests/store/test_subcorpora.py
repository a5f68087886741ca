import pickle

import pytest

from corpusdb import CorpusdbError

YEARS = range(1900, 1920)


@pytest.fixture
def speeches(make_db):
    parties = ["Whig", "O'Neill's", None]
    return make_db(
        [{"text": f"Bank {'loan ' * (y % 4)}{y}.", "year": y, "party": parties[y % 3], "from": y % 2} for y in YEARS]
    )


def years(db, where):
    return db.kwic("bank", where=where, show="year")["year"]


def test_a_name_stands_for_its_condition_wherever_one_is_taken(speeches, make_db):
    saved = speeches.subcorpus("Cold War", where="year < 1905 OR year > 1917")
    assert (saved["subcorpus"], saved["documents"]) == (["Cold War"], [7])
    chosen = [year for year in YEARS if year < 1905 or year > 1917]
    assert years(speeches, "cold war") == chosen
    assert years(speeches, "Cold War AND party = 'Whig'") == [year for year in chosen if year % 3 == 0]
    assert years(speeches, "NOT Cold War") == [year for year in YEARS if year not in chosen]
    assert years(speeches, "concat('(Cold War)', year) = '(Cold War)1901'") == [1901]
    assert speeches.keywords(where="Cold War").to_list() == speeches.keywords(where=saved["condition"][0]).to_list()
    sides = speeches.change("bank", where="Cold War")[0]
    assert (sides["frequency"], sides["reference_frequency"]) == (7, 13)
    with pytest.raises(CorpusdbError, match="named subcorpora are: Cold War"):
        years(speeches, "Cold Wr")
    make_db([{"text": "A bank.", "year": 1990}], db=speeches)
    assert years(speeches, "Cold War") == [*chosen, 1990]


def test_a_name_is_replaced_or_removed_only_when_asked_and_a_space_keeps_its_own_condition(speeches):
    before = speeches.subcorpus("early", where="year < 1905").provenance.fingerprint
    speeches.count("old", where="early")
    with pytest.raises(CorpusdbError, match="--overwrite"):
        speeches.subcorpus("Early", where="year < 1910")
    for name in ("year", "1900", "not", "a'b"):
        with pytest.raises(CorpusdbError, match="cannot name"):
            speeches.subcorpus(name, where="year < 1910")
    assert speeches.subcorpus("early", where="year < 1910", overwrite=True)["documents"] == [10]
    assert speeches.space("old").settings["where"] == "year < 1905"
    speeches.remove(space="old", subcorpus="EARLY")
    assert len(speeches.subcorpus()) == 0
    assert speeches.subcorpus().provenance.fingerprint != before
    speeches.undo()
    speeches.metadata(set="year=NULL")
    assert speeches.subcorpus()["documents"] == [None]


def test_each_facet_and_grouping_is_sql_that_gives_its_size(speeches):
    facets = [row for row in speeches.facets() if row["column"] != "name"]
    assert [row["value"] for row in facets if row["column"] == "party"] == ["O'Neill's", "Whig", None]
    for row in facets[:2] + facets[-5:]:
        size = speeches.subcorpus(where=row["condition"] or f"{row['lower']} AND {row['upper']}")
        assert (size["documents"], size["tokens"]) == ([row["documents"]], [row["tokens"]])
    by = {caption: by for by, caption in speeches.groupings().items()}
    assert speeches.groups(by["decade"])["decade"] == [1900, 1910]
    assert speeches.groups(by["from"])["documents"] == [10, 10]


def test_a_table_keeps_the_queries_behind_its_counts(speeches):
    table = pickle.loads(pickle.dumps(speeches.collocates("bank", where="year < 1910", below_chance=True)[:1]))
    lines = speeches.kwic(**table.behind(table[0])["lines"])
    assert (table[0]["word"], lines.total) == ("loan", sum(year % 4 > 0 for year in range(1900, 1910)))
