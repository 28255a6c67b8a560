"""The manual says what the program does."""

import doctest
import re
import shlex

import pytest

from tests.support.data import ROOT
from tui_perceptron.cli.main import commands
from tui_perceptron.options.settings import SETTINGS
from tui_perceptron.tui.actions import ACTIONS, key_name

PAGES = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md")}


@pytest.mark.parametrize("page", ["labs.md", "commands.md"])
def test_commands_print_what_is_shown(cli, page):
    examples = re.findall(r"^\$ tui-perceptron (.*)\n((?:[^$`\n].*\n)+)", PAGES[page], re.MULTILINE)
    assert len(examples) == PAGES[page].count("$ ") > 0
    for command, shown in examples:
        ran = cli("", *shlex.split(command))
        assert ran.status == 0
        for line in shown.splitlines():
            assert line in ran.out + ran.err


def test_the_python_example():
    result = doctest.testfile(
        str(ROOT / "docs/commands.md"), module_relative=False, encoding="utf-8"
    )
    assert result.attempted > result.failed == 0


def test_the_settings_table_is_the_programs_own():
    for each in SETTINGS.values():
        row = f"| {each.label} | `{each.flag}` | {each.default} | {each.allowed} | {each.help} |"
        assert row.replace("*", r"\*") in PAGES["method.md"]


def test_the_keys_table_is_the_programs_own():
    for each in ACTIONS:
        keys = ", ".join(map(key_name, each.keys)) or "None"
        assert f"| {keys} | {each.title} | {each.help} |" in PAGES["terminals.md"]


def test_every_flag_is_mentioned():
    flags = {
        flag
        for each in commands.commands.values()
        for option in each.params
        for flag in option.opts
    }
    mentioned = set(re.findall(r"--[\w-]+", "".join(PAGES.values())))
    assert {flag for flag in flags if flag.startswith("--")} <= mentioned
