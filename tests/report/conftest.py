from functools import partial

import pytest

from tests.support.engines import postgresql, run_duckdb, run_query, run_sqlite
from tests.support.exported import run_c, run_python


@pytest.fixture(scope="session")
def server():
    with postgresql() as connection:
        yield connection


@pytest.fixture
def run_exported(request, cli):
    """Exports m.json for an engine, and gives its answers to rows."""

    def run(engine, rows):
        runners = {"python": run_python, "c": run_c, "sqlite": run_sqlite, "duckdb": run_duckdb}
        runner = runners.get(engine) or partial(run_query, request.getfixturevalue("server"))
        language = engine if engine in ("python", "c") else "sql"
        return runner(cli("export m.json --as", language).out, rows)

    return run
