"""The Data panel: roles, reading, reloading and paging."""

from pathlib import Path

import numpy as np

from tests.support.data import as_csv
from tests.support.pilot import using
from tui_perceptron.options.reading import READING

TABLE = "a,b,c,d\n1,2,3,4\n2,1,5,6\n3,5,4,9\n4,4,9,1\n"


async def test_the_counts_and_the_roles_follow_each_other(write):
    async with using(write(TABLE)) as user:
        await user.fill("Neuron count", "2")
        await user.fill("In count", "1")
        assert user.state.roles.of_column == ("input", "ignored", "target", "target")
        await user.set_role("b", "input")
        await user.go_to_row("c")
        await user.use("classes")
        await user.set_role("d", "ignored")
        assert user.state.roles.of_column == ("input", "input", "target", "ignored")
        assert user.state.roles.classes == {2}
        assert "In count         2" in user.text
        assert "Neuron count     4" in user.text


async def test_reload_keeps_the_roles(write):
    async with using(write(TABLE)) as user:
        await user.set_role("a", "target")
        write(TABLE + "5,0,1,?\n")
        await user.do("Reload")
        assert user.status.startswith("Reloaded table.csv: 4 of 5 rows · 2 inputs → a, d")
        assert user.sees("lacking_rows", rows=1)


async def test_results_on_other_data_or_roles_are_not_passed_off_as_current(write):
    async with using(write(TABLE)) as user:
        await user.do("Start", "Sweep")
        await user.set_role("a", "ignored")
        await user.do("Use best speed")
        assert "no best speed yet" in user.status
        write(TABLE + "5,0,1,3\n")
        await user.do("Reload")
        assert "from before the change" in user.status


async def test_the_reading_can_be_changed(write):
    async with using(write("5,9\n1,2\n3,4\n")) as user:
        await user.show("Data")
        await user.use("how to read")
        await user.choose("Header", "yes")
        await user.accept()
        assert user.state.opened.table.names == ["5", "9"]


async def test_a_refused_file_can_be_tried_again_with_another_reading(write):
    async with using(write("a,b\n1,2,3\n4,5,6\n7,8,9\n")) as user:
        assert user.sees("short_header", header=1)
        assert "--" not in user.status
        await user.do("How to read")
        await user.fill("Skipped lines", "1")
        await user.accept()
        assert "3 rows · 2 inputs" in user.status


async def test_the_last_row_and_the_last_column_can_be_reached(write):
    values = np.arange(3_000 * 40).reshape(3_000, 40)
    async with using(write(as_csv(",".join(f"c{n}" for n in range(40)), values))) as user:
        await user.show("Data")
        await user.use("rows or columns")
        await user.use("last row")
        await user.use("later columns", until=lambda: "119999" in user.text)
        assert user.text.count("c39") > 1  # in the header as well as the title
        assert "119999" in user.text


async def test_cells_are_exported_as_typed_though_a_column_is_named_all(write):
    async with using(write("id,all,y\n007,1.50,0\n008,2.50,1\n")) as user:
        await user.do("Start", "Export")
        await user.pick("The table's own columns")
        await user.accept()
    *own, answer = Path("table-answers.csv").read_text().splitlines()[1].split(",")
    assert (own, round(float(answer), 9)) == (["007", "1.50", "0"], 0)


async def test_every_way_of_reading_is_in_view():
    async with using("iris") as user:
        await user.do("How to read")
        assert [each.label for each in READING.values() if each.label not in user.text] == []
