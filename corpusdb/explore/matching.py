"""Running a pattern in SQL: look up its rarest token, test the tokens near it, and walk the automaton over them."""

from corpusdb.explore.automaton import Automaton, rarest_anchors
from corpusdb.explore.conditions import Compiler
from corpusdb.explore.pattern import Pattern, Token
from corpusdb.store.session import Session
from corpusdb.store.sql import sql_text


def match_pattern(session: Session, corpus: str, pattern: Pattern) -> None:
    """Make `matches` (position, length): the shortest match from each position, whatever boundaries it crosses."""
    automaton = Automaton(pattern)
    tests = {token: number for number, token in enumerate(dict.fromkeys(automaton.tokens.values()))}
    compiler = Compiler(session, corpus)

    def run_compiled(step: str, condition: str, token: Token) -> None:
        session.execute(sql_text(step).replace("$condition", condition), {**compiler.values, "test": tests[token]})

    session.run("explore/cql/begin")
    for token in tests:
        if token.condition is not None:
            run_compiled("explore/cql/add_test_types", compiler.on_types(token.condition), token)
    counts = dict(session.rows("explore/cql/test_frequencies"))
    size = session.manifest.corpora[corpus].info["tokens"]
    frequency = {token: counts.get(test, 0) if token.condition else size + 1 for token, test in tests.items()}
    anchors = rarest_anchors(pattern, frequency)
    reach = automaton.longest - 1
    if Token() in anchors:
        session.run("explore/cql/add_all_blocks")
    else:
        session.run("explore/cql/add_anchor_blocks", tests=[tests[token] for token in anchors], reach=reach)

    for token, test in tests.items():
        if token.condition is None:
            session.run("explore/cql/pass_any", test=test)
        elif compiler.needs_tokens(token.condition):
            run_compiled("explore/cql/pass_tokens", compiler.on_tokens(token.condition), token)
        else:
            session.run("explore/cql/pass_types", test=test)

    sources, states = map(list, zip(*sorted(automaton.moves), strict=True))
    session.make(
        "explore/cql/moves",
        sources=sources,
        states=states,
        tests=[tests[automaton.tokens[state]] for state in states],
        final=sorted(automaton.final),
    )
    session.make("explore/cql/matches", longest=automaton.longest)
