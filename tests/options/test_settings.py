import pytest

from tests.support.findings import refused
from tui_perceptron.options.commands import SPEEDS
from tui_perceptron.options.settings import SETTINGS, Settings


@pytest.mark.parametrize(
    "name, text, value",
    [
        ("speed", "0,5", 0.5),
        ("speed", "Auto", None),
        ("b0", "\N{MINUS SIGN}1", -1),
        ("epochs", "10,000", 10_000),
        ("epochs", "1e3", 1_000),
        ("limits", "-2 0,5", (-2, 0.5)),
        ("init", "0.1,-2", ((0.1, -2),)),
        ("init", "0,1 2; 3 4", ((0.1, 2), (3, 4))),
        ("holdout", "20%", 0.2),
        ("linear_speed", "on", True),
    ],
)
def test_typed_text_is_read_and_written_back(name, text, value):
    setting = SETTINGS[name]
    assert setting.read(text) == value
    assert setting.read(setting.write(value)) == value


@pytest.mark.parametrize(
    "name, value",
    [
        *(("speed", bad) for bad in (0, -1, "nan", "inf", "fast")),
        *(("epochs", bad) for bad in (0, 1.5, 1e10)),
        *(("limits", bad) for bad in ((1, 1), (2, 1), "1")),
        ("epsilon", -0.1),
        ("holdout", 1),
        ("seed", -1),
        ("activation", "relu"),
        ("init", "1,2;3"),
    ],
)
def test_a_bad_value_is_refused_by_its_name(name, value):
    with refused("bad_value", option=name):
        Settings(**{name: value})


def test_the_defaults_shown_are_the_defaults_used():
    shown = Settings(**{name: setting.default for name, setting in SETTINGS.items()})
    assert shown == Settings(epochs=Settings().epoch_limit)


@pytest.mark.parametrize("text", ["", "0", "-1,2", "a", "1:2", "0.1:1:0", "1:0.1:0.1", "1:9:1e-9"])
def test_bad_speeds_are_refused(text):
    with refused("bad_value", option="speeds"):
        SPEEDS.read(text)
