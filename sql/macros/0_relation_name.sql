-- A table's name as query_table wants it: quoted, unless it is plain, qualified or quoted already.
CREATE MACRO relation_name(given) AS
CASE
    WHEN regexp_full_match(given, '(\w+|"([^"]|"")+")(\.(\w+|"([^"]|"")+"))*') THEN given
    ELSE '"' || replace(given, '"', '""') || '"'
END;
