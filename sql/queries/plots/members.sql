-- Members' shifts by issue.

-- name: shifts
-- The clearest first: by how far the interval lies from zero.
SELECT
    legislator_id, coalesce(party, 'No party') AS party, issue, shift AS x,
    shift - 1.96 * se AS ci_low, shift + 1.96 * se AS ci_high
FROM issue_departures
WHERE model = $model
ORDER BY abs(shift) - 1.96 * coalesce(se, 0) DESC, legislator_id, party, issue;
