"""Numbers as text."""

import math

TIE = 1e-10  # 0.2 - 0.1 - 0.1 is 0 on paper, and rounding must not decide a step or a class


def brief(value: float, digits: int = 4) -> str:
    """Format a rounded number, with an exponent only where it would otherwise be long.

    >>> brief(0.164617), brief(123456.7), brief(2.5e-7), brief(-0.0)
    ('0.1646', '123457', '2.5e-7', '0')
    """
    if 10**digits <= abs(value) + 0.5 < 1e10:
        return f"{value:.0f}"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def format_exact(value: float) -> str:
    """Return the shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def round_up(value: float, digits: int) -> float:
    """Round a positive value up to `digits` significant digits."""
    step = 10.0 ** (math.floor(math.log10(value)) - digits + 1)
    return float(f"{math.ceil(value / step) * step:.{digits}g}")


def round_near(value: float, margin: float) -> float:
    """Round a value to the coarsest power of ten that is no larger than the margin.

    >>> round_near(1234.5, 30), round_near(0.0271, 0.002)
    (1230.0, 0.027)
    """
    return round(float(value), -math.floor(math.log10(margin))) + 0.0 if margin > 0 else value
