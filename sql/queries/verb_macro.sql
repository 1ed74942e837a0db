-- A verb as SQL sees it: one call of its UDF, with each table argument handed over as a list of
-- rows, since the UDF's own cursor cannot see the caller's temporary tables.
CREATE TEMP VIEW IF NOT EXISTS legisdb_nothing AS SELECT NULL AS nothing WHERE false;
CREATE OR REPLACE TEMP MACRO {verb}({parameters}) AS TABLE
SELECT unnest(legisdb_{verb}(struct_pack({arguments}){relations}), max_depth := 2);
