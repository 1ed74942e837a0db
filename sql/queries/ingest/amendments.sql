-- name: links
SELECT rollcall_id, amendment_id FROM rollcall_amendments;

-- name: measures
-- Those that a publisher's roll call brought, and that still lack what the bill can give.
SELECT a.amendment_id, b.title AS purpose, s.legislator_id
FROM amendments AS a
JOIN bills AS b ON a.amendment_id = b.bill_id || '.measure'
LEFT JOIN (
    SELECT bill_id, min(legislator_id) AS legislator_id
    FROM sponsors
    WHERE role = 'sponsor' AND bill_id IN (SELECT amendment_id[:-9] FROM amendments WHERE suffix(amendment_id, '.measure'))
    GROUP BY bill_id
) AS s ON b.bill_id = s.bill_id
WHERE a.amendment_id IN (SELECT row_key FROM provenance WHERE table_name = 'amendments')
    AND ((a.purpose IS NULL AND b.title IS NOT NULL) OR (a.legislator_id IS NULL AND s.legislator_id IS NOT NULL))
ORDER BY ALL;
