import pytest

from corpusdb import CorpusdbError


@pytest.fixture(scope="module")
def db(make_db):
    parties = {1941: "Democratic", 1942: "Democratic", 1953: "Republican"}
    return make_db(
        [
            {
                "text": f"peace in {year}",
                "year": year,
                "party": party,
                "first-edition": year - 60,
                "war": int(year < 1946),
            }
            for year, party in parties.items()
        ]
    )


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("1941", "names no column.*year = 1941"),
        ("1900-1950", "names no column.*BETWEEN 1900 AND 1950"),
        ("year = 1941 OR 1942", r"names no column.*IN \(1941, 1942\)"),
        ("party = 'Democratic' AND NOT ('Republican')", "names no column"),
        ("'first-edition' > '1880'", 'names no column.*"first-edition" > 1880'),
        ("party = Republican", "write 'Republican'. Its values are: 'Democratic', 'Republican'"),
        ('"Republican" = party', "write 'Republican'"),
        ("party = 'Democrat'", "no text has 'Democrat' as its party. Its values are: 'Democratic', 'Republican'"),
        ("party != 'republican'", "no text has 'republican'"),
        ("year > 0 AND party NOT IN ('Republican', 'Whig')", "no text has 'Whig'"),
        ("year", "not compared with anything. Its values are: 1941, 1942, 1953"),
        ("yaer = 1941", "(?s)yaer.*The columns are: .*year"),
    ],
)
def test_a_condition_that_cannot_mean_what_was_meant_is_refused(db, where, message):
    with pytest.raises(CorpusdbError, match=message):
        db.kwic("peace", where=where)


@pytest.mark.parametrize(
    ("where", "hits"),
    [("true", 3), ("1 = 1 AND war", 2), ("year = 1950", 0), ('"first-edition" > 1881', 2), ("party LIKE 'Dem%'", 2)],
)
def test_other_conditions_are_taken_as_they_are(db, where, hits):
    assert len(db.kwic("peace", where=where)) == hits
