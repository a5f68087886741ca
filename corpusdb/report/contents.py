"""Gather what the page about a target shows."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from corpusdb.counts.window import Window
from corpusdb.explore import lines as texts
from corpusdb.explore.collocates import collocates
from corpusdb.explore.groups import list_groups
from corpusdb.explore.sketch import relation_source, sketch
from corpusdb.explore.trends import target_trends
from corpusdb.report.charts import Row, grouped, sense_colours, trend_chart, with_conditions
from corpusdb.search.occurrences import Occurrences
from corpusdb.search.spans import Spans
from corpusdb.search.windows import whole_sentences, windows
from corpusdb.senses import description
from corpusdb.senses.citations import Citations
from corpusdb.senses.labelling import Labelling
from corpusdb.senses.projection import sense_map
from corpusdb.senses.settings import Settings

TYPICAL_LINES = 3
MAP_POINTS = 600
SLICES = 120
COLLOCATES = 24
COLLOCATE_WINDOW = 5
PER_RELATION = 8


def page_contents(
    labelling: Labelling, settings: Settings, *, by: str | Sequence[str] | None, sample: int
) -> dict[str, Any]:
    """Compute the senses, map, collocates and concordance of a report, as a dict for templates/page.html."""
    hits = labelling.hits
    described = description.Description(labelling, settings.stop_words)
    senses = described.summary(TYPICAL_LINES).to_pylist()
    points = sense_map(labelling, settings, min(MAP_POINTS, sample)).to_pylist()
    collocations = _collocations(hits, described.stop_words)
    names, mapped = [sense["sense"] for sense in senses], [point["position"] for point in points]
    typical = [line["position"] for sense in senses for line in sense["typical_lines"]]
    hits.scope.put("hit_senses", labelling.assigned())
    lines = hits.scope.table("report/concordance", sample=sample, seed=settings.seed, mapped=mapped, typical=typical)
    dispersion = hits.scope.table("report/dispersion", slices=SLICES, size=hits.scope.tokens, senses=names)
    return {
        "target": hits,
        "notes": [description.provenance(labelling), *description.cautions(labelling)],
        "documents": hits.scope.value("SELECT count(DISTINCT document) FROM hits"),
        "all_documents": hits.scope.value("SELECT count(*) FROM scope_documents"),
        "senses": senses,
        "colours": sense_colours({name: n for name, n in labelling.inventory.numbers().items() if name in names}),
        "points": points,
        "groups": None if by is None else _groups(labelling, by),
        "slices": SLICES,
        "dispersion": dispersion.to_pylist(),
        "lines": _lines(hits, labelling.with_lines(lines), has_sketch=collocations["relation_source"] is not None),
        **collocations,
    }


def _lines(hits: Occurrences, rows: pa.Table, has_sketch: bool) -> list[Row]:
    """The report's concordance lines, each with its sentence, its citation, and words and relations to filter by."""
    spans, text = Spans.of(rows.select(["position", "length"])), hits.text
    near = windows(text, spans, COLLOCATE_WINDOW, COLLOCATE_WINDOW)
    columns = {
        "sentence": texts.written(text, spans, whole_sentences(text, spans)).to_struct_array(),
        "before": texts.joined_words(text, near.start, spans.start - near.start, " "),
        "after": texts.joined_words(text, spans.stop, near.stop - spans.stop, " "),
        "cited": pa.array(Citations(hits.scope).of(spans.start.tolist())),
    }
    if has_sketch:
        columns["relations"] = hits.scope.table("report/relations", hits=rows["hit"].to_pylist())["relations"]
    return pa.table({name: rows[name] for name in rows.column_names} | columns).to_pylist()


def _groups(labelling: Labelling, by: str | Sequence[str]) -> dict[str, Any]:
    """A dict of the senses' `shares` in each group of `by`, the grouping's `name`, and a trend `chart` or None."""
    hits, chart = labelling.hits, None
    groups = list_groups(hits.scope, by)
    if any(place is not None for place in groups["place"]):
        # Trends read `instances`. On this connection it must show the page's senses, which may not be saved.
        query = "SELECT $corpus AS corpus, $target AS target, position, sense FROM hit_senses"
        hits.scope.put("instances", hits.scope.query(query, {"corpus": hits.scope.corpus, "target": hits.name}))
        chart = trend_chart(with_conditions(target_trends([hits], by).table(), groups))
    shares = with_conditions(description.shares_by(labelling, by).to_pylist(), groups)
    name = ", ".join(groups.columns[: groups.columns.index("documents")])
    return {"name": name, "shares": grouped(shares, "group"), "chart": chart}


def _collocations(hits: Occurrences, stop_words: list[str]) -> dict[str, Any]:
    """A dict of the report's collocates and word sketch. Without tags, adjacent words replace the sketch."""
    min_count = 3 if hits.count >= 500 else 2 if hits.count >= 100 else 1

    def near(left: int, right: int, limit: int) -> list[Row]:
        return collocates(
            hits, Window(left, right), min_count=min_count, stop_words=stop_words, limit=limit
        ).to_pylist()

    source = relation_source(hits.scope)
    return {
        "min_count": min_count,
        "collocates": near(COLLOCATE_WINDOW, COLLOCATE_WINDOW, COLLOCATES),
        "collocate_window": COLLOCATE_WINDOW,
        "relation_source": source,
        "sketch": sketch(hits, min_count=min_count, per_relation=PER_RELATION).to_pylist() if source else [],
        "beside": {} if source else {"before": near(1, 0, PER_RELATION), "after": near(0, 1, PER_RELATION)},
    }
