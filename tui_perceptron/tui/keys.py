"""Keys as they were meant, whatever the layout, and whether or not Option is Alt."""

from textual.events import Key

_RUSSIAN = dict(zip("йцукенгшщзфывапролдячсмитьі", "qwertyuiopasdfghjklzxcvbnms", strict=True))
_RUSSIAN |= {"х": "left_square_bracket", "ъ": "right_square_bracket"}
# What macOS types for Option and a letter. The second lot are also found in people's words.
_OPTION_SIGNS = dict(zip("∑†∂√¬˚≈∆˙", "wtdvlkxjh", strict=True))
_OPTION_LETTERS = dict(zip("øπßåµΩçœ®¥©", "opsamzcqryg", strict=True))


def as_meant(event: Key, takes_words: bool) -> Key:
    """A letter alone still types itself. With Ctrl or Alt it never does."""
    sign = event.character or ""
    if letter := _OPTION_SIGNS.get(sign) or (not takes_words and _OPTION_LETTERS.get(sign)):
        return Key(f"alt+{letter}", None)
    *modifiers, name = event.key.split("+")
    if len(name) == 1 and name.isalpha():
        name = _RUSSIAN.get(name.lower(), name.lower())
        modifiers = [each for each in modifiers if each != "shift" or "ctrl" in modifiers]
    key = "+".join([*modifiers, name])
    if {"alt", "ctrl"} & {*modifiers} and event.is_printable:
        return Key(key, None)
    return event if key == event.key else Key(key, event.character)
