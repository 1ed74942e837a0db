-- name: contents
WITH voted AS (
    SELECT
        r.legislature, r.session, r.chamber, count(*) AS n_votes,
        count(DISTINCT v.legislator_id) AS n_members
    FROM votes AS v
    JOIN rollcalls AS r USING (rollcall_id)
    GROUP BY ALL
),

held AS (
    SELECT
        legislature, session, chamber, count(*) AS n_rollcalls,
        count(*) FILTER (is_passage) AS n_passage, min(date) AS opened, max(date) AS closed
    FROM rollcalls
    GROUP BY ALL
),

listed AS (
    SELECT
        1 AS place, 'export' AS kind, exported_at::DATE::VARCHAR AS name,
        format(
            '{} votes, {} texts', if(has_votes, 'with', 'without'), if(has_texts, 'with', 'without')
        ) AS contents
    FROM legisdb_export
    UNION ALL
    SELECT
        2, 'record',
        coalesce(nullif(concat_ws(' ', h.legislature, h.session, h.chamber), ''), '(unlabelled)'),
        concat_ws(
            ', ', format('{:,} roll calls', n_rollcalls),
            format('{:,} on passage', nullif(n_passage, 0)), format('{:,} members', n_members),
            format('{:,} votes', n_votes), format('{} to {}', opened, closed)
        )
    FROM held AS h
    LEFT JOIN voted AS v
        ON (h.legislature, h.session, h.chamber) IS NOT DISTINCT FROM (v.legislature, v.session, v.chamber)
    UNION ALL
    SELECT
        4, 'model', name,
        concat_ws(
            ', ', format('{} ({})', kind, method),
            nullif(concat_ws(' ', legislature, session, chamber), ''),
            format('{:,} members', n_legislators), format('{:,} roll calls', n_rollcalls),
            format('{:,} texts', n_documents), if(NOT converged, 'did not converge', NULL)
        )
    FROM models
    UNION ALL
    SELECT
        5, 'evaluation', e.evaluation,
        format(
            '{} by {}: accuracy {:.1f}%, log loss {:.3f} (always yea: {:.1f}%, {:.3f})',
            e.method, if(e.split = 'bills', 'bills', 'quarter'), 100 * e.accuracy, e.log_loss,
            100 * b.accuracy, b.log_loss
        )
    FROM evaluations AS e
    JOIN evaluations AS b ON e.evaluation = b.evaluation AND b.is_baseline AND NOT e.is_baseline
    WHERE e.outcome IS NULL
    UNION ALL
    SELECT
        5, 'evaluation', evaluation,
        'bills by session: AUC ' || string_agg(format('{:.3f} {}', auc, outcome), ', ' ORDER BY outcome DESC)
    FROM evaluations
    WHERE outcome IS NOT NULL AND NOT is_baseline
    GROUP BY evaluation
    UNION ALL
    SELECT 6, 'vocabulary', vocab, format('{:,} terms in {:,} texts', n_terms, n_documents)
    FROM vocabularies
    UNION ALL
    SELECT 3, 'table', name, format('{:,} rows', n_rows) FROM ({counts}) WHERE n_rows > 0 OR NOT ours
)

SELECT kind, name, contents
FROM listed
WHERE $names IS NULL OR (kind IN ('model', 'evaluation') AND list_contains($names::VARCHAR[], name))
-- So that session 99 comes before session 100.
ORDER BY place, regexp_replace(regexp_replace(name, '(\d+)', '00000\1', 'g'), '0*(\d{6})', '\1', 'g');

-- name: count
SELECT {name} AS name, {ours} AS ours, count(*) AS n_rows FROM {table}

-- name: tables
SELECT table_name FROM duckdb_tables()
WHERE database_name = current_database() AND schema_name = 'main';

-- name: recorded
SELECT 'model', name, stale FROM models UNION SELECT 'evaluation', evaluation, stale FROM evaluations;

-- name: partial
SELECT 1 FROM legisdb_export WHERE NOT (has_votes AND has_texts);
