-- Reference scores (doc_id, score) from a fitted model: the ideal point of each text's speaker or
-- sponsor. Of a member's several estimates, that of the text's session is used, or else their mean.
CREATE MACRO ideal_point_refs(model, dim := 1, texts := 'documents') AS TABLE
SELECT
    a.doc_id,
    coalesce(
        list_avg(list_sort(list(p.estimate) FILTER (p.session = a.session))),
        list_avg(list_sort(list(p.estimate)))
    ) AS score
FROM document_authors(texts) a
JOIN ideal_points p ON p.legislator_id = a.legislator_id
WHERE p.model = model AND p.dim = dim AND p.estimate IS NOT NULL
GROUP BY a.doc_id;

-- Reference scores (doc_id, score) from a fitted model: the discrimination of the roll call on each
-- text, or the mean of several. Members with positive ideal points favour a text that scores above 0.
CREATE MACRO discrimination_refs(model, dim := 1) AS TABLE
SELECT r.doc_id, sorted_sum(p.discrimination) / count(*) AS score
FROM rollcall_params p JOIN rollcalls r ON r.rollcall_id = p.rollcall_id
WHERE p.model = model AND p.dim = dim AND r.doc_id IS NOT NULL AND p.discrimination IS NOT NULL
GROUP BY r.doc_id;
