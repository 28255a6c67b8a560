"""Every action and tab: the one list behind the keys, the footer, the help and the palette."""

from dataclasses import dataclass
from enum import Enum


class Action(Enum):
    START = "Start", ("f5", "ctrl+r"), "Train with the form's settings, or stop"
    SWEEP = "Sweep", ("f6", "ctrl+g"), "Find how many epochs each speed needs"
    SAVE = "Save", ("f2", "ctrl+s", "ctrl+k"), "Save the model"
    TEST = "Test", ("f7", "ctrl+t"), "Measure the model on rows it has not seen"
    OPEN = "Open", ("f3", "ctrl+o"), "Open a table, an example or a model"
    STEP = "Step", ("f8", "ctrl+n"), "Show one row's arithmetic"
    STUDY = "Study", ("f9", "ctrl+y"), "Run the three experiments; write a report"
    USE_BEST_SPEED = "Use best speed", ("f4", "ctrl+u"), "Put the sweep's best speed in the form"
    EXACT = "Exact finish", ("ctrl+x",), "Train, then adopt the exact solution"
    IMPROVE = "Improve", ("ctrl+f",), "Fit curves and pairs, if they do better on new rows"
    DERIVE = "Derive an input", ("ctrl+d",), "Add an input such as a*b or log(price)"
    TARGET = "Choose the target", ("asterisk",), "Pick the column to learn; not in a text field"
    TEST_FILE = "Test on a file", ("alt+x",), "Test or predict on another table"
    EXPORT = "Export", ("ctrl+e",), "Write outputs, weights, runs, a plot or code"
    COPY_EQUATION = "Copy equation", ("alt+c",), "Copy the equation, over SSH too"
    CODE = "Model as code", ("alt+j",), "Save or copy it as Python, SQL, C or a formula"
    RELOAD = "Reload", ("ctrl+l",), "Read the file again, keeping the roles"
    READING = "How to read", ("alt+g",), "Set the separator, encoding, header..."
    AFRESH = "Start afresh", ("alt+n",), "Forget this data's runs and settings"
    LABS = "Labs", ("f12", "alt+q"), "Type a table, compare, forecast, hand it in..."
    NEW_TABLE = "New table", (), "Type a blank table or a truth table"
    EDIT_TABLE = "Edit the table", (), "Change its cells, names, rows and columns"
    SAVE_TABLE = "Save the table", (), "Write the edits to a file"
    COMPARE = "Compare a setting", (), "Train once for each of its values"
    COMPARE_ON_FILE = "Compare on a file", (), "Show how each marked run answers another table"
    USE_BEST_RUN = "Use best run", (), "Put the best marked run's settings in the form"
    FORECAST = "Forecast", (), "Learn a column from its past, and continue it"
    SAVE_PLOT = "Save the plot", (), "Write the plot in view as SVG, PNG or PDF"
    REPORT = "Report on the runs", (), "Write a page on the marked or chosen runs"
    ZOOM = "Maximise", ("alt+z",), "Give the focused panel the whole window"
    BACK = "Stop, or back", ("escape",), "Stop; else restore the layout, go to the form"
    HELP = "Help", ("f1", "alt+h"), "List the keys"
    QUIT = "Quit", ("ctrl+q", "f10"), "Leave; the work is kept. Ctrl+C too, when idle"
    SUSPEND = "Suspend", ("ctrl+z",), "Go to the shell until fg; in Table it undoes"
    PALETTE = "Palette", ("ctrl+p",), "Search the actions; change the theme"

    def __init__(self, title: str, keys: tuple[str, ...], help: str) -> None:
        self.title, self.keys, self.help = title, keys, help

    @property
    def binding(self) -> str:
        """The action string with which a `Binding` carries this out."""
        return f"app.do('{self.name}')"


ACTIONS = tuple(action for action in Action if action not in (Action.QUIT, Action.PALETTE))
"""The actions of the main screen. Quit and Palette work in dialogs too."""
KEYED_ACTIONS = tuple(action for action in ACTIONS if action.keys)
"""The actions that have a key. The rest are in the palette, and in Labs or a panel."""


@dataclass(frozen=True)
class Tab:
    name: str
    title: str
    letter: str
    """The letter that opens it with Alt, or empty for a tab that Labs opens."""
    help: str


RESULT_TABS = (
    Tab("table", "Table", "", "The table's cells, to type in"),
    Tab("compare", "Compare", "", "The marked runs, side by side"),
    Tab("forecast", "Forecast", "", "The values that are to come"),
    Tab("weights", "Weights", "w", "The weights and the equation"),
    Tab("outputs", "Outputs", "o", "Target and output, the worst rows first"),
    Tab("predict", "Predict", "p", "Type inputs, get the answer"),
    Tab("test", "Test", "t", "Scores on rows it has not seen"),
    Tab("data", "Data", "d", "How the file was read; column roles"),
    Tab("runs", "Runs", "r", "Earlier runs on this data"),
    Tab("step", "Step", "s", "One row's arithmetic"),
    Tab("why", "Why", "y", "The verdict and all notes"),
)
PLOT_TABS = (
    Tab("speed", "Epochs vs speed", "v", "Plot of epochs against speed"),
    Tab("error", "Error", "e", "Plot of error by epoch"),
    Tab("compared", "Compared", "", "Plot of the marked runs' epochs or scores"),
    Tab("series", "Series", "", "Plot of target and output against time"),
    Tab("pictures", "Pictures", "", "The rows as pictures"),
    Tab("templates", "Templates", "", "Each neuron's weights as a picture"),
    Tab("line", "Line", "l", "Plot of the decision line and regions"),
    Tab("fit", "Fit", "i", "Plot of output against target"),
    Tab("layer", "Layer", "", "A diagram of the inputs, weights and neurons"),
    Tab("bars", "Bars", "a", "Plot of the weights"),
    Tab("impact", "Impact", "m", "Which inputs matter most"),
    Tab("roc", "AUC", "u", "The ROC curve; move the threshold"),
    # Terminals send Alt+F and Alt+B for a move by a word.
    Tab("effects", "Effects (k)", "k", "Plot of the answer against one column"),
    Tab("noise", "Noise", "", "Plot of accuracy against flipped pixels"),
    Tab("surface", "Surface", "", "E over two weights, with the path of training"),
    Tab("scatter", "Scatter", "", "Plot of the table itself"),
)
TABS = {tab.name: tab for tab in (*RESULT_TABS, *PLOT_TABS)}
KEYED_TABS = tuple(tab for tab in TABS.values() if tab.letter)


def key_name(key: str) -> str:
    """Return a key's name as the help shows it.

    >>> key_name("ctrl+r"), key_name("escape"), key_name("n")
    ('Ctrl+R', 'Esc', 'N')
    """
    names = {
        "escape": "Esc",
        "pageup": "PgUp",
        "pagedown": "PgDn",
        "left_square_bracket": "[",
        "right_square_bracket": "]",
        "question_mark": "?",
        "slash": "/",
        "asterisk": "*",
        "plus": "+",
        "minus": "-",
        "equals_sign": "=",
    }
    return names.get(key, key.title())
