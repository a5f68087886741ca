-- The position of each partner of the lines in shown (line, position, length). Reads row_partners.
SELECT
    shown.line,
    row_partners.partner
FROM shown
INNER JOIN row_partners ON shown.position = row_partners.position AND shown.length = row_partners.length
ORDER BY shown.line, row_partners.partner
