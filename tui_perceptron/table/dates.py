"""Reads dates as people write them, into days since 1970-01-01.

A cell is first reduced to numbers between spaces, so `5 Jan 2020` becomes `5 m1 2020`. pandas then
parses that by a strptime format, which is called the column's layout.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Indices, subsample

MONTH_STEMS = (
    ("jan", "jän", "ene", "янв"),
    ("feb", "fév", "фев"),
    ("mar", "mär", "mrz", "мар"),
    ("apr", "avr", "abr", "апр"),
    ("may", "mai", "май", "мая"),
    ("jun", "juin", "июн"),
    ("jul", "juil", "июл"),
    ("aug", "aoû", "ago", "авг"),
    ("sep", "сен"),
    ("oct", "okt", "окт"),
    ("nov", "ноя"),
    ("dec", "dez", "déc", "dic", "дек"),
)
MONTH_NAMES = tuple(stems[0].title() for stems in MONTH_STEMS)
ISO, COMPACT, COMPACT_MONTH, CLOCK = "%Y %m %d", "%Y%m%d", "%Y%m", "%H %M %S"
SERIAL = "serial"  # a spreadsheet's days since 1899-12-30
SERIAL_OF_1970, SERIALS = 25_569, range(20_000, 60_000)
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
# Only layouts on one line compete. In them, m marks a month's name and q a quarter.
_RIVALS = (
    (ISO, COMPACT),
    ("%d %m %Y", "%m %d %Y"),
    ("%d %m %y", "%m %d %y"),
    ("%d m%m %Y", "m%m %d %Y", "%Y m%m %d", "%d m%m %y", "m%m %d %y"),
    ("%Y %m", "%m %Y", "%Y m%m", "m%m %Y", "m%m %y", "%Y q%m", "q%m %Y", "q%m %y"),
    (COMPACT_MONTH,),
    (CLOCK,),
    ("%y %m %d",),
)
LAYOUTS = frozenset(layout for rivals in _RIVALS for layout in rivals) | {SERIAL}

SECONDS_A_DAY, DAYS_A_YEAR = 86_400, 365.2425
MIN_READABLE = 0.95  # of a column's different cells
MAX_TRIED_CELLS = 300
MAX_YEARS_FROM_1970 = 300
PIVOT_YEAR = 45  # from which a year of two digits is in the 1900s
MIN_DATES_FOR_STRAYS, MAX_STRAYS = 30, 0.02  # different dates, and their share at either end
CLEARLY_MORE_EVEN = 4  # times as long a longest gap, beside the usual one

_MARKS = str.maketrans(dict.fromkeys("-./:,+'_", " "))
_WORD = re.compile(r"[^\W\d]+")
_FILLER = re.compile(
    r"[tzmг]|utc|gmt|[ap]m|st|nd|rd|th|of|de|года?|(mon|tue|wed|thu|fri|sat|sun)([a-z]{0,3}day)?"
)
_QUARTER = re.compile(r"q(?:tr)? *([1-4])(?!\d)|(?<!\d)([1-4]) *(?:q|кв[а-я]*)")
_NUMBERS = re.compile(r"\d{8}( \d{6})?|(19|20)\d{4}|[mq]?\d{1,4}( [mq]?\d{1,9}){1,8}")
_FRACTION = re.compile(r":\d\d:\d\d[.,](\d+)")
_TIME_OF_DAY = re.compile(r"\d\d?(:\d\d|\.\d\d\.\d\d)")


@dataclass(frozen=True, eq=False)
class Dates:
    """The different cells of a column of dates, or of times of day."""

    texts: Sequence[str]
    days_by_layout: dict[str, Floats]
    """The layouts that read them, the likeliest first. There are two if day and month may swap."""
    is_settled: bool = True
    """Whether the first layout is the only one, or spaces the dates much more evenly."""
    is_half_converted: bool = False
    """Whether a spreadsheet that expects the other order has rewritten those that it could."""

    @property
    def layout(self) -> str:
        return next(iter(self.days_by_layout))

    def days(self, preferred: str = "") -> Floats:
        """Return each cell's days, by the `preferred` layout if that is one of its own."""
        return self.days_by_layout.get(preferred, self.days_by_layout[self.layout])

    @cached_property
    def gaps(self) -> frozenset[str]:
        """The cells that are no dates, or lie as far from all the others as those span."""
        days = self.days()
        low, high = -np.inf, np.inf
        if len(known := np.sort(days[~np.isnan(days)])) >= MIN_DATES_FOR_STRAYS:
            ends = math.ceil(MAX_STRAYS * len(known))
            leaps = np.flatnonzero(np.diff(known) > max(known[-1 - ends] - known[ends], 365))
            low = known[leaps[leaps < ends] + 1].max(initial=low)
            high = known[leaps[leaps >= ends]].min(initial=high)
        are_gaps = ~((days >= low) & (days <= high))
        return frozenset(self.texts[at] for at in np.flatnonzero(are_gaps).tolist())

    @property
    def may_be_days_of_a_year(self) -> bool:
        """Whether `Jan 20` is likelier a day, as it would not space months evenly."""
        if self.layout != "m%m %y":
            return False
        months = np.unique(months_since_1970(self.days()[~np.isnan(self.days())]))
        if len(months) < 3 or not np.all((months >= 12 * 31) & (months < 12 * 62)):  # 01 to 31
            return False
        steps = np.diff(months)
        return bool(np.ptp(months) > 12 * 29 or steps.max() > 6 or np.median(steps) > 3)


def read_dates(texts: Sequence[str]) -> Dates | None:
    """Find the layouts of these different cells, or return None if they are no dates."""
    tried = [texts[at] for at in subsample(np.arange(len(texts)), MAX_TRIED_CELLS)]
    shaped = [text for text in to_numbers(tried) if _NUMBERS.fullmatch(text)]
    if 2 * len(shaped) <= len(tried):
        return None
    for rivals in _RIVALS:
        if rivals == (CLOCK,) and not _TIME_OF_DAY.match(tried[len(tried) // 2]):
            continue
        if layouts := [each for each in rivals if _is_readable(_parse(tried, each), 0.5)]:
            dates = _choose_layout(texts, layouts)
            if _is_readable(dates.days(), MIN_READABLE):
                return dates
    return None


def parse_dates(texts: Sequence[str], layout: str) -> Floats:
    """Return the days of each cell, or NaN. Under any layout of dates, 2024-01-31 is read too."""
    days = _parse(texts, layout)
    if layout not in (ISO, CLOCK) and len(unread := np.flatnonzero(np.isnan(days))):
        days[unread] = _parse([texts[at] for at in unread.tolist()], ISO)
    return days


def month_of(word: str) -> int | None:
    """Return the number of the month that a word names.

    >>> month_of("September"), month_of("мая"), month_of("monday")
    (9, 5, None)
    """
    named = (at for at, stems in enumerate(MONTH_STEMS, 1) if word.lower().startswith(stems))
    return next(named, None)


def months_since_1970(days: Floats) -> Indices:
    return np.floor(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def date_axis(name: str, low: float, high: float, layout: str) -> tuple[str, float, float]:
    """Choose how to plot dates. Return the title, and the origin and unit of the axis in days."""
    if layout == CLOCK:
        return f"{name}, hour", 0.0, 1 / 24
    if high - low > 4 * DAYS_A_YEAR:
        return name, -1970 * DAYS_A_YEAR, DAYS_A_YEAR
    return f"days since {format_dates([math.floor(low)])[0]}", math.floor(low), 1.0


def first_days(months: Indices) -> Floats:
    """Return the first day of each of these months since 1970."""
    return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.float64)


def format_dates(days: Floats | Sequence[float], layout: str = ISO) -> list[str]:
    """Write dates as ISO 8601 does, with no more of the time of day than any of them needs.

    >>> format_dates([0, 1]), format_dates([0.5]), format_dates([0.75], CLOCK)
    (['1970-01-01', '1970-01-02'], ['1970-01-01 12:00'], ['18:00'])
    """
    ticks = np.round(np.multiply(days, 1_000 * SECONDS_A_DAY)).astype(np.int64)
    units = {" 00:00": 1_000 * SECONDS_A_DAY, ":00": 60_000, ".000": 1_000}
    needed = [part for part, unit in units.items() if (ticks % unit).any()]
    start, length = 0, len("1970-01-01" + "".join(needed))
    if layout == CLOCK:
        start, length = len("1970-01-01 "), max(length, len("1970-01-01 00:00"))
    texts = np.datetime_as_string(ticks.astype("datetime64[ms]")).tolist()
    return [text.replace("T", " ")[start:length] for text in texts]


def _choose_layout(texts: Sequence[str], layouts: list[str]) -> Dates:
    """Keep the layouts that read the most cells, and order them by how evenly they space those."""
    days = {layout: parse_dates(texts, layout) for layout in layouts}
    unread = {layout: np.count_nonzero(np.isnan(its)) for layout, its in days.items()}
    layouts = [each for each in layouts if unread[each] == min(unread.values())]
    is_dotted = layouts[0] in _DAY_FIRST and re.match(r"\d+\.", texts[len(texts) // 2])
    is_plain = layouts[0] not in _DAY_FIRST or np.array_equal(
        days[layouts[0]], days[layouts[-1]], equal_nan=True
    )
    if len(layouts) == 1 and _is_half_converted(texts, layouts[0], days[layouts[0]]):
        return Dates(texts, {layouts[0]: days[layouts[0]]}, False, True)
    if is_dotted or is_plain:  # nobody writes the month first between dots
        return Dates(texts, {layouts[0]: days[layouts[0]]})
    unevenness = {layout: _unevenness(days[layout]) for layout in layouts}
    best, other = sorted(layouts, key=unevenness.__getitem__)
    is_settled = CLEARLY_MORE_EVEN * unevenness[best] < unevenness[other]
    return Dates(texts, {best: days[best], other: days[other]}, is_settled)


def _is_half_converted(texts: Sequence[str], layout: str, days: Floats) -> bool:
    """Tell whether the cells with a day up to 12, and no others, have the year first."""
    if not layout.startswith(("%d %m", "%m %d")):
        return False
    known = ~np.isnan(days)
    is_iso = np.array([text[:4].isdecimal() for text in texts])[known]
    is_early = days[known] - first_days(months_since_1970(days[known])) < 12
    return 3 <= is_iso.sum() < len(is_iso) and np.array_equal(is_iso, is_early)


def _unevenness(days: Floats) -> float:
    gaps = np.diff(np.unique(np.floor(days[~np.isnan(days)])))
    return float(gaps.max() / np.median(gaps)) if len(gaps) else 1.0


def _is_readable(days: Floats, share: float) -> bool:
    """Tell whether this share of the cells are dates, or all but one of at least three."""
    read = np.count_nonzero(~np.isnan(days))
    return bool(read >= min(share * len(days), max(2, len(days) - 1)))


def _parse(texts: Sequence[str], layout: str) -> Floats:
    if layout == SERIAL:
        serials = (int(text) if re.fullmatch("[0-9]{5}", text) else 0 for text in texts)
        return np.array([it - SERIAL_OF_1970 if it in SERIALS else np.nan for it in serials], float)
    seconds = np.full(len(texts), np.nan)
    if layout == ISO:  # as it stands, pandas reads this form many times as fast
        seconds = _seconds([text[:19].replace("T", " ") for text in texts], "%Y-%m-%d %H:%M:%S")
    # Zeros stand in for what a cell lacks of the time. What follows that, as a zone, is not read.
    time, zeros = ("%H%M%S", "000000") if layout == COMPACT else (CLOCK, "0 0 0")
    pattern = layout if layout == CLOCK else f"{layout} {time if '%d' in layout else zeros}"
    unread = np.flatnonzero(np.isnan(seconds))
    cells = (f"@{text} {zeros} " for text in to_numbers([texts[at] for at in unread.tolist()]))
    seconds[unread] = _seconds([*cells], f"@{pattern} ", exact=False)
    if "%y" in layout:  # strptime would go on to 2068, which births and old series never mean
        is_far = seconds >= first_days(np.array(12 * (30 + PIVOT_YEAR))) * SECONDS_A_DAY
        seconds -= is_far * 36_525.0 * SECONDS_A_DAY
    joined = "\n".join(texts).lower()
    if "am" in joined or "pm" in joined:
        is_am, is_pm = (np.array([word in it.lower() for it in texts]) for word in ("am", "pm"))
        is_afternoon = seconds % SECONDS_A_DAY >= SECONDS_A_DAY / 2
        seconds += SECONDS_A_DAY / 2 * (1.0 * (is_pm & ~is_afternoon) - (is_am & is_afternoon))
    if _FRACTION.search(joined):
        seconds += [
            float(f"0.{found[1]}") if found else 0 for found in map(_FRACTION.search, texts)
        ]
    days: Floats = (seconds % SECONDS_A_DAY if layout == CLOCK else seconds) / SECONDS_A_DAY
    return np.where(np.abs(days) < 365 * MAX_YEARS_FROM_1970, days, np.nan)


def _seconds(cells: list[str], pattern: str, exact: bool = True) -> Floats:
    import pandas as pd  # slow to import

    stamps = pd.to_datetime(cells, format=pattern, exact=exact, errors="coerce", cache=False)
    return np.asarray((stamps.to_numpy("M8[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def to_numbers(texts: Sequence[str]) -> list[str]:
    """Reduce cells to their numbers. A word that is no part of a date stays, and spoils it.

    >>> to_numbers(["Sunday, 5th Jan. 2020", "2020-Q3", "2020-01-05T10:30Z", "lot 7"])
    ['5 m1 2020', '2020 q7', '2020 01 05 10 30', 'lot 7']
    """

    def respell(word: re.Match[str]) -> str:
        if month := month_of(word[0]):
            return f" m{month} "
        return " " if _FILLER.fullmatch(word[0]) else word[0]

    text = "\n".join(texts).lower().translate(_MARKS)
    text = _QUARTER.sub(lambda quarter: f" q{3 * int(quarter[1] or quarter[2]) - 2} ", text)
    return [" ".join(line.split()) for line in _WORD.sub(respell, text).split("\n")][: len(texts)]


def cycle_values(cycle: str, days: Floats) -> Indices:
    """Return the weekday from Monday, the month from January or the hour, each from 0."""
    days = np.nan_to_num(days)
    if cycle == "month":
        return months_since_1970(days) % 12
    counts = np.floor(days) + 3 if cycle == "weekday" else np.floor(24 * days + 1e-6)
    return counts.astype(np.int64) % (7 if cycle == "weekday" else 24)


def with_cycle_value(cycle: str, days: Floats, values: Floats) -> Floats:
    """Move dates to these values of a cycle, within their own day, week or year."""
    steps = values - cycle_values(cycle, days)
    if cycle != "month":
        return days + steps / (24 if cycle == "hour" else 1)
    months = (months_since_1970(days) + steps).astype(np.int64).astype("datetime64[M]")
    return np.asarray(months.astype("datetime64[D]").astype(np.float64) + days % 28)
