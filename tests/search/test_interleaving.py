from corpusdb.explore.concordance import Concordance
from corpusdb.search.occurrences import Occurrences


def test_two_searches_on_one_database_do_not_disturb_each_other(make_db):
    db = make_db([{"text": "an owl saw an owl", "year": 1900}, {"text": "a fox saw an owl", "year": 2000}])
    with db._store.read() as session:
        owls = Occurrences(session, "owl", where="year = 1900").store()
        foxes = Occurrences(session, "fox").store()
        assert db.kwic("saw")["position"] == [2, 7]
        assert Concordance(owls).page()["position"] == [1, 4]
        assert Concordance(foxes).page()["position"] == [6]
        assert (owls.scope.tokens, foxes.scope.tokens) == (5, 10)
