"""The names by which the user drops a term of Improve's model."""

from collections.abc import Collection
from itertools import permutations

from ..base.errors import refusal
from ..base.text import fold
from .date_term import CYCLE_LABELS
from .lookup import PAIR_SIGN
from .recipe import Recipe


def is_listed(texts: Collection[str], *names: str) -> bool:
    """Tell whether a text names this column, or this pair in either order, with * or a times sign.

    >>> is_listed(["Smoker*bmi"], "bmi", "smoker"), is_listed(["smoker*bmi"], "bmi")
    (True, False)
    """
    orders = permutations(names) if texts else ()
    return any(_key(PAIR_SIGN.join(order)) in map(_key, texts) for order in orders)


def require_known_terms(texts: Collection[str], inputs: Recipe, targets: Recipe) -> None:
    columns = [each.name for each in inputs.plain_variables]
    cycles = [
        f"{it}({each.name})" for each in inputs.variables if each.calendar for it in CYCLE_LABELS
    ]
    sides = {*map(_key, columns + cycles)}
    whole = {*map(_key, columns), *(_key(f"log({each.name})") for each in targets.variables)}
    for text in texts:
        key = _key(text)
        cuts = (at for at, character in enumerate(key) if character == "*")
        if key not in whole and not any({key[:at], key[at + 1 :]} <= sides for at in cuts):
            raise refusal("no_term", term=text, inputs=columns)
    if texts and not inputs.derived and all(is_listed(texts, name) for name in columns):
        raise refusal("no_term_left")


def _key(text: str) -> str:
    return "*".join(map(fold, text.replace(PAIR_SIGN.strip(), "*").split("*")))
