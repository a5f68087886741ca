-- Make the table `local_tokens`, the text around a target's hits, and list its features, commonest first.
-- It has the whole document of an instance that came from a labelled file, and the window of any other hit.
-- Reads `hits`, `window_tokens` and `feature_types`.
CREATE OR REPLACE TEMP TABLE local_tokens AS
WITH given_documents AS (
    SELECT scope_tokens.document FROM scope_tokens
    SEMI JOIN hits ON scope_tokens.position = hits.position AND hits.origin = 'file'
),

chosen AS (
    SELECT position FROM scope_tokens
    SEMI JOIN given_documents ON scope_tokens.document = given_documents.document
    UNION
    SELECT position FROM window_tokens
)

SELECT
    token.position,
    if($within_sentence, token.sentence, token.document) AS segment,
    feature_types.feature
FROM scope_tokens AS token
INNER JOIN chosen ON token.position = chosen.position
INNER JOIN feature_types ON token.type_id = feature_types.type_id;

SELECT feature FROM local_tokens
GROUP BY feature
ORDER BY count(*) DESC, feature ASC
