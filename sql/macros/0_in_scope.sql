-- Whether a value passes a filter, where a NULL filter passes everything.
CREATE MACRO in_scope(actual, wanted) AS (wanted IS NULL OR actual = wanted);
