-- One cell's share of the likelihood-ratio statistic.
CREATE MACRO cell_deviance(observed, expected) AS
CASE WHEN observed > 0 AND expected > 0 THEN 2 * observed * ln(observed / expected) ELSE 0 END;

-- Dunning's likelihood ratio for a phrase seen `together` times among `total` words, whose two
-- parts are seen `a` and `b` times. It is 0 unless the parts attract each other.
CREATE MACRO likelihood_ratio(together, a, b, total) AS
CASE
    WHEN together <= a / total * b THEN 0
    ELSE
        cell_deviance(together, a / total * b)
        + cell_deviance(a - together, a / total * (total - b))
        + cell_deviance(b - together, (total - a) / total * b)
        + cell_deviance(total - a - b + together, (total - a) / total * (total - b))
END;

-- Pointwise mutual information, in bits, of the same phrase.
CREATE MACRO mutual_information(together, a, b, total) AS log2(together / (a / total * b));
