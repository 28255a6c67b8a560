"""Each tab's panel."""

from collections.abc import Callable

from .data import DataPanel
from .lab_plots import (
    ComparedPanel,
    NoisePanel,
    PicturesPanel,
    SeriesPanel,
    SurfacePanel,
    TemplatesPanel,
)
from .panel import Panel
from .plots import (
    EffectsPanel,
    ErrorPanel,
    FitPanel,
    ImpactPanel,
    LayerPanel,
    LinePanel,
    RocPanel,
    ScatterPanel,
    SpeedPanel,
    WeightBarsPanel,
)
from .predict import PredictPanel
from .results import ComparePanel, ForecastPanel, OutputsPanel, TestPanel
from .runs import RunsPanel, WhyPanel
from .step import StepPanel
from .table import TablePanel
from .weights import WeightsPanel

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
    "speed": SpeedPanel,
    "error": ErrorPanel,
    "fit": FitPanel,
    "line": LinePanel,
    "effects": EffectsPanel,
    "bars": WeightBarsPanel,
    "roc": RocPanel,
    "layer": LayerPanel,
    "scatter": ScatterPanel,
    "templates": TemplatesPanel,
    "table": TablePanel,
    "compare": ComparePanel,
    "forecast": ForecastPanel,
    "compared": ComparedPanel,
    "series": SeriesPanel,
    "pictures": PicturesPanel,
    "noise": NoisePanel,
    "surface": SurfacePanel,
}
