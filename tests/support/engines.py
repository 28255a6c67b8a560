"""Real databases and a real spreadsheet, started privately, to run exported code in."""

import csv
import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import psycopg
from openpyxl import load_workbook
from openpyxl.formula.translate import Translator
from openpyxl.utils import get_column_letter

from tests.support.programs import program

DATABASE_ERRORS = (sqlite3.Error, duckdb.Error, psycopg.Error)
_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE PRECISION", str: "VARCHAR"}


@contextmanager
def postgresql():
    """Yield a connection to a server that listens only on a socket in a folder of its own."""
    programs = Path(program("initdb")).resolve().parent
    user = "postgres" if os.getuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            subprocess.run(["chown", user, folder], check=True)

        def call(name, *arguments):
            command = [programs / name, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        call("initdb", "--no-sync", "--username=tester", "--encoding=UTF8", "--locale=C")
        call("pg_ctl", "start", "-o", f"-k {folder} -c listen_addresses='' -c fsync=off")
        try:
            with psycopg.connect(host=folder, user="tester", dbname="postgres") as connection:
                connection.autocommit = True
                yield connection
        finally:
            call("pg_ctl", "stop", "--mode=immediate")


def run_sqlite(code, rows):
    with closing(sqlite3.connect(":memory:")) as connection:
        return run_query(connection, code, rows)


def run_duckdb(code, rows):
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        return run_query(connection, code, rows)


def run_query(connection, code, rows):
    """Each column gets the SQL type of its cells."""

    def declared(name):
        kind = next((type(row[name]) for row in rows if row[name] is not None), str)
        return '"' + name.replace('"', '""') + f'" {_TYPES[kind]}'

    def literal(cell):
        if cell is None or isinstance(cell, bool):
            return {None: "NULL", True: "TRUE", False: "FALSE"}[cell]
        return "'" + str(cell).replace("'", "''") + "'"

    listed = (", ".join(map(literal, [at, *row.values()])) for at, row in enumerate(rows))
    connection.execute("DROP TABLE IF EXISTS data")
    connection.execute(f"CREATE TABLE data (place INT, {', '.join(map(declared, rows[0]))})")
    connection.execute(f"INSERT INTO data VALUES ({'), ('.join(listed)})")
    found = sorted(connection.execute(code).fetchall())
    return [
        [it if it is None or isinstance(it, str) else float(it) for it in row[1 + len(rows[0]) :]]
        for row in found
    ]


def fill_down(sheet, formulas, first_row, first_column):
    for column, formula in enumerate(formulas, first_column):
        letters = get_column_letter(column)
        copier = Translator(formula, f"{letters}{first_row}")
        for row in range(first_row, sheet.max_row + 1):
            sheet.cell(row, column, copier.translate_formula(f"{letters}{row}"))


def fill_workbook(path, rows):
    """Put rows, each a dict by column, into an exported workbook, and fill its formulas down."""
    sheet = (book := load_workbook(path)).active
    formulas = [cell.value for cell in sheet[2] if cell.data_type == "f"]
    for line, row in enumerate(rows, 2):
        for column, cell in enumerate(row.values(), 1):
            sheet.cell(line, column).value = cell
    fill_down(sheet, formulas, 2, sheet.max_column - len(formulas) + 1)
    book.save(path)


def recalculated(paths, folder, language="en_US"):
    """Open each file in LibreOffice, and return its rows as they come out, by the file's stem."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    as_csv = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false"
    command = [program("soffice"), profile, "--headless", "--convert-to", as_csv]
    subprocess.run(
        [*command, "--outdir", folder / "out", *paths],
        env=os.environ | {"LC_ALL": f"{language}.UTF-8"},
        check=True,
        capture_output=True,
    )
    found = {}
    for path in paths:
        with (folder / "out" / f"{path.stem}.csv").open(newline="", encoding="utf-8") as file:
            found[path.stem] = list(csv.reader(file))
    return found
