"""The page that sets a word's collocates in each period side by side."""

from corpusdb.errors import CorpusdbError
from corpusdb.web.declarations import Database, Shown, Values, View
from corpusdb.web.forms import only


def _periods(database: Database, values: Values) -> Shown:
    if not (by := values.get("by") or database.periods(**only(values, "corpus where"))):
        raise CorpusdbError("These texts have no dates, or only one year. Choose other groups under --by.")
    return {"table": database.collocates(**{**values, "by": by}), "by": by}


VIEWS: dict[str, View] = {
    "/periods": View(
        "collocates",
        "target by corpus where",
        "per_group window measure sense forms match_case unit pos min_count stop_words",
        labels={"per_group": "Words for each period"},
        title="Collocates by period",
        hint="Type a word, to see how its company changes. The periods are decades or years, unless you choose groups.",
        defaults={"stop_words": "auto"},
        load=_periods,
        rows=300,
        assets="entries.css",
    ),
}
