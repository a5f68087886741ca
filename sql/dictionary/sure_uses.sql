-- The uses whose confidence is at least $sure, and the likeliest use of each sense. Reads audited_uses.
SELECT * FROM audited_uses
QUALIFY confidence >= least($sure, max(confidence) OVER (PARTITION BY sense))
ORDER BY position
