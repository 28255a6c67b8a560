"""Each tab's panel."""

from collections.abc import Callable

from .data import DataPanel
from .lab_plots import ComparedPanel, NoisePanel, PicturesPanel, SeriesPanel, SurfacePanel
from .lab_tables import ComparePanel, ForecastPanel
from .panel import Panel
from .plots import PLOT_PANELS
from .predict import PredictPanel
from .results import ImpactPanel, OutputsPanel, TestPanel
from .runs import RunsPanel
from .step import StepPanel
from .table import TablePanel
from .weights import WeightsPanel
from .why import WhyPanel

PANELS: dict[str, Callable[[], Panel]] = {
    "weights": WeightsPanel,
    "outputs": OutputsPanel,
    "predict": PredictPanel,
    "test": TestPanel,
    "data": DataPanel,
    "runs": RunsPanel,
    "step": StepPanel,
    "why": WhyPanel,
    "impact": ImpactPanel,
    **PLOT_PANELS,
    "table": TablePanel,
    "compare": ComparePanel,
    "forecast": ForecastPanel,
    "compared": ComparedPanel,
    "series": SeriesPanel,
    "pictures": PicturesPanel,
    "noise": NoisePanel,
    "surface": SurfacePanel,
}
