"""Every finding has a phrase that fits its facts, in each front end's own terms."""

import ast
from string import Formatter

import pytest

import tui_perceptron as tp
from tests.support.data import ROOT
from tests.support.snapshots import assert_as_before
from tui_perceptron.base.findings import Finding
from tui_perceptron.base.stop import Stop
from tui_perceptron.experiments.diagnosis import diagnose
from tui_perceptron.report.phrases import GROUPS, PHRASES
from tui_perceptron.report.wording import FOR_COMMANDS, FOR_PYTHON
from tui_perceptron.tui.voice import FOR_APP

VOICES = {"commands": FOR_COMMANDS, "Python": FOR_PYTHON, "app": FOR_APP}
BELOW_REPORT = {"options", "table", "reader", "model", "learning", "experiments", "storage"}
CALLS = [
    (path.relative_to(ROOT).parts[1], node)
    for path in (ROOT / "tui_perceptron").rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
]


def fields_of(phrase):
    """Each fact that it uses, with its format."""
    for _, name, form, _ in Formatter().parse(phrase):
        if name and not name.startswith("--") and name.lower() != "give":
            yield name, form
        yield from fields_of(form or "")


def test_each_finding_brings_just_the_facts_that_its_phrase_uses():
    made = [
        (call.args[0].value, {keyword.arg for keyword in call.keywords})
        for package, call in CALLS
        if call.func.id in ("Finding", "refusal") and package != "base"
    ]
    assert {kind for kind, _ in made} == set(PHRASES)
    for kind, facts in made:
        assert facts == {name for name, _ in fields_of(PHRASES[kind])}, kind


def test_no_kind_is_worded_twice():
    assert sum(map(len, GROUPS)) == len(PHRASES)


def test_nothing_below_the_report_words_an_error():
    assert not {package for package, call in CALLS if call.func.id == "InputError"} & BELOW_REPORT


@pytest.mark.parametrize("voice", ["Python", "app"])
@pytest.mark.parametrize("truth", [0, 1])
def test_only_the_commands_name_flags(voice, truth):
    samples = {"list": ["a"], "lines": [1], "join": ["a"], "sentences": ["a"], "named": "speed"}
    for kind, phrase in PHRASES.items():
        forms = {name: form.partition(" ")[0] for name, form in fields_of(phrase)}
        facts = {name: samples.get(form, truth) for name, form in forms.items()}
        assert "--" not in VOICES[voice].words(Finding(kind, **facts))


def test_users_text_is_never_taken_for_a_phrase():
    name = "{give} {--rows} | {0.__class__}"
    assert name in FOR_APP.words(Finding("two_roles", column=name))


def test_how_some_findings_read(write):
    def refusal_for(data, **options):
        with pytest.raises(tp.InputError) as caught:
            tp.train(write(data) if "\n" in data else data, **options)
        return caught.value.finding

    def verdicts(source, **options):
        return diagnose(tp.train(source, **options), Stop()).verdicts

    findings = [
        refusal_for("a,b\n1,2,3\n4,5,6\n7,8,9\n"),
        refusal_for("a;b\n55;3.439\n50;1.963\n"),
        refusal_for("a,b\n1,2\n3,tree\n5,6\n"),
        refusal_for("id,b\n1,2\n3,4\n"),
        refusal_for("iris", rows=40),
        refusal_for("iris", speed=-1),
        *tp.train(write("x,ok\n1,Yes\n2,YES\n3,no\n?,no\n")).findings,
        Finding("other_kind", path="table.csv", kind=Finding("a_model")),
        Finding("sheet_chosen", sheet="A", sheets=["A", "B"], member="b.xlsx"),
        Finding("needs_pyarrow", file="t.parquet"),
        *verdicts("xor"),
        *verdicts("linnerud"),
        *verdicts("linnerud", speed=9, epsilon=0.01),
    ]
    lines = []
    for finding in findings:
        wordings = {}
        for name, voice in VOICES.items():
            wordings.setdefault(voice.words(finding), name)
        lines += [finding.kind, *(f"    {name}: {words}" for words, name in wordings.items())]
    assert_as_before("\n".join(lines) + "\n", __file__, "findings")
