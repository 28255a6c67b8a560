"""Columns of dates in many forms, and a target that follows the calendar."""

import numpy as np
import pandas as pd

RUSSIAN = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
FORMS = {
    "%Y-%m-%d": "3D",
    "%d.%m.%Y": "3D",
    "%m/%d/%Y": "3D",
    "%d/%m/%y": "3D",
    "%Y%m%d": "3D",
    "%d-%b-%y": "3D",
    "%A, %B %d, %Y": "3D",
    "russian": "3D",
    "serial": "3D",
    "%Y-%m-%dT%H:%M:%S.000Z": "5h",
    "%Y%m%dT%H%M%S": "5h",
    "%d/%m/%Y %H:%M": "5h",
    "%m/%d/%Y %I:%M %p": "5h",
    "%Y-%m": "MS",
    "%Y%m": "MS",
    "%m/%Y": "MS",
    "%B %Y": "MS",
    "%b-%y": "MS",
    "%d/%m/%Y": "MS",
    "%Y Q#": "QS",
    "Q#-%Y": "QS",
    "#Q%Y": "QS",
}
WEEK = np.array([3, 1, 4, 1, 5, 9, 2])


def written(form, rows=200):
    dates = pd.date_range("1995-01-01", periods=rows, freq=FORMS[form])
    if form == "serial":
        return dates, [str((it - pd.Timestamp("1899-12-30")).days) for it in dates]
    if form == "russian":
        return dates, [f"{it.day} {RUSSIAN.split()[it.month - 1]} {it.year} г." for it in dates]
    return dates, [it.strftime(form).replace("#", str(it.quarter)) for it in dates]


def sales(dates):
    """A trend, and an effect of each weekday, month and hour."""
    days = (dates - dates[0]) / pd.Timedelta(days=1)
    by_week = WEEK[dates.day_of_week] * (dates[1] - dates[0] < pd.Timedelta(days=7))
    return np.array(
        0.05 * days + by_week + 4 * np.cos(dates.month) * (days[-1] > 366) + dates.hour % 5
    )
