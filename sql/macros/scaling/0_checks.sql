-- A sum that does not depend on the order of the rows, and so not on the number of threads.
CREATE MACRO sorted_sum(x) AS list_sum(list_sort(list(x)));

-- What is wrong with a text-scaling option that has a fixed set of values, or NULL.
CREATE MACRO choice_problem(label, given, choices) AS
CASE WHEN NOT coalesce(list_contains(choices, lower(given::VARCHAR)), false) THEN format(
    '{} must be one of {}, not ''{}''.',
    label, array_to_string(choices, ', '), coalesce(given::VARCHAR, 'NULL')
) END;

-- What is wrong with a smoothing constant, or NULL.
CREATE MACRO smooth_problem(given) AS
CASE WHEN NOT coalesce(try_cast(given AS DOUBLE) BETWEEN 0 AND 1e12, false) THEN format(
    'smooth must be a number from 0 to 1e12, not {}.', coalesce(given::VARCHAR, 'NULL')
) END;

-- True if there is no problem; otherwise it raises the problem as an error. Use it in a WHERE,
-- since an error in a column that nobody selects is never raised.
CREATE MACRO no_problem(problem) AS
CASE WHEN problem IS NULL THEN true ELSE error(problem) END;

-- How much of a text a model could use, or why it could use none; NULL if it used all.
CREATE MACRO coverage_note(n_scored, n_tokens) AS
CASE
    WHEN n_tokens = 0 THEN 'not scored: the text has no words'
    WHEN n_scored = 0 THEN format(
        'not scored: the model knows none of its words (0 of {:.0f} tokens scored)', n_tokens::DOUBLE
    )
    WHEN n_scored < n_tokens THEN format(
        '{:.0f} of {:.0f} tokens scored', n_scored::DOUBLE, n_tokens::DOUBLE
    )
END;
