-- The query as an automaton: in state `source`, a token that passes `test` leads to `state`. It starts in state 0.
SELECT *, list_contains($final, state) AS is_final, test IS NOT DISTINCT FROM $any_test AS is_any
FROM (SELECT unnest($sources) AS source, unnest($states) AS state, unnest($tests) AS test)
