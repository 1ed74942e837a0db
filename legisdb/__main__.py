"""`python -m legisdb`."""

from legisdb.cli import main

main(prog_name="legisdb")
