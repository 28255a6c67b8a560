"""The bundled examples."""

from dataclasses import dataclass
from pathlib import Path

from .settings import Settings

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it at the top.
FOLDER = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"

UNTITLED = "(untitled)"
"""The source of a new table, which has no file yet."""

ARTICLE_SETTINGS = Settings(
    activation="linear-threshold",
    b0=-1,
    b1=0.1,
    rows=12,
    epochs=100,
    epsilon=0.2,
    speed=0.9,
    order="file",
    init="ramp",
)


@dataclass(frozen=True)
class Example:
    name: str
    about: str
    neurons: int = 1
    training_rows: int | None = None
    app_settings: Settings | None = None
    """The settings that the app's form opens with, instead of the defaults."""
    window: int | None = None

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.csv"


_ALL = (
    Example("article", "the original study's shape: 3 inputs, 2 targets", 2, 12, ARTICLE_SETTINGS),
    Example("and", "logical AND: one line separates it"),
    Example("or", "logical OR"),
    Example("xor", "exclusive OR: no line separates it"),
    Example("iris", "150 flowers of 3 species"),
    Example("linnerud", "20 men: 3 exercises, 3 body measurements", 3),
    Example("sine", "a wave to forecast, 120 values", window=8),
    Example("letters", "26 capitals, 5x7 pixels each"),
    Example("digits", "1,797 handwritten digits, 8x8 pixels each"),
)
EXAMPLES = {example.name: example for example in _ALL}


def find_example(source: str) -> Example | None:
    """Return the example of this name, unless the user has a file of the same name."""
    example = EXAMPLES.get(source.lower())
    return None if example is None or Path(source).is_file() else example
