"""Plots as files, and reports as pages."""

import base64
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

HOSTILE = "<script>x</script>,cost $a_$ 甲,_y\n" + "".join(
    f"{row},{row * row % 7},{2 * row + row % 3}\n" for row in range(20)
)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.pictures = set(), "", []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        for name, value in attributes:
            if name in ("src", "href"):
                data = re.fullmatch(r"data:image/svg\+xml;base64,(.*)", value)[1]
                self.pictures.append(
                    "".join(ElementTree.fromstring(base64.b64decode(data)).itertext())
                )

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("command", ["study", "compare --vary decay=0,0.1"])
def test_a_page_holds_its_pictures_and_users_text_stays_text(cli, write, command):
    page = Page(cli(command, write(HOSTILE), "--format", "html", "--json").json["report"])
    assert "script" not in page.tags and "<script>x</script>" in page.text
    assert len(page.pictures) >= 3 and any("target _y" in each for each in page.pictures)
    for part in ("The data", "The method", "S = w0", "Conclusions", "To repeat it"):
        assert part in page.text


def test_the_ending_decides_the_format_and_an_earlier_report_stays(cli):
    command = "compare and --vary seed=1:2 --json --out"
    assert Path(cli(command, "r.md").json["report"]).read_text().startswith("# ")
    assert cli(command, "r.md").json["report"] == "r-2.md"
    assert Path(cli(command, "r.HTML").json["report"]).read_text().startswith("<!DOCTYPE html>")
    assert cli(command, "r.md", "--format", "html").status == 2


@pytest.mark.parametrize(
    "ending, start", [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_a_plot_is_saved_and_replaces_only_another(cli, write, ending, start):
    command = f"train and --plot-file p.{ending} --json"
    assert (cli(command).status, cli(command).status) == (0, 0)
    assert Path(f"p.{ending}").read_bytes().startswith(start)
    write(start + b" a photograph", f"p.{ending}")
    assert cli(command).refuses("other_kind")


def test_every_plot_can_be_saved(cli, write):
    cli("train sine --save m.json")
    for command, word in (
        (f"train {write(HOSTILE)} --plot all", "cost $a_$ 甲"),
        ("train letters --without-lines 5-27 --plot pictures --plot noise", "pixels flipped"),
        ("sweep and", "speed"),
        ("test m.json sine", "output"),
        ("forecast m.json sine", "forecast"),
        ("compare and --vary update --plot all", "mistakes"),
    ):
        assert cli(command, "--plot-file", "p.svg").status == 0
        assert word in "".join(ElementTree.parse("p.svg").getroot().itertext())


def test_a_bad_ending_is_refused_before_training(cli):
    assert cli("train and --epsilon 0 --epochs 1e9 --plot-file p.jpg").refuses("wrong_ending")


def test_a_plot_that_does_not_apply_says_why(cli):
    ran = cli("train linnerud --plot mistakes --plot series --plot noise --plot-file p.png")
    assert ran.says("mistakes_need_classes") and ran.says("no_window") and ran.says("no_pictures")
    assert not Path("p.png").exists()


def test_the_terminal_does_without_matplotlib():
    code = (
        "import sys; from tui_perceptron.cli.main import run; import tui_perceptron.tui.presenter;"
        "run('compare and --vary seed=1:2 --out r.md'.split());"
        "run('train and --plot all'.split());"
        "sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
