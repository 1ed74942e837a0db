, (
    SELECT list(legisdb_row)
    FROM query_table(relation_name(coalesce({name}, 'legisdb_nothing'))) AS legisdb_row
)
