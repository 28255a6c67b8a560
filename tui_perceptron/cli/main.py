"""The command line: its commands, and the one place where an error becomes a message."""

import gc
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from ..base.errors import InputError
from ..base.stop import StoppedError
from ..base.text import printable
from ..options.examples import EXAMPLES
from ..report.wording import FOR_COMMANDS
from ..storage.atomic import remove_temp_files
from . import options

BAD_INPUT, INTERRUPTED = 2, 130


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Pass arguments that name no command to the app."""
        own = (*self.commands, "--help", "-h", "--version")
        # With nothing typed yet, the shell is to complete the commands too.
        is_for_app = args[0] not in own if args else not ctx.resilient_parsing
        if is_for_app:
            args = ["app", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        if incomplete.startswith("-"):
            app_flags = app.shell_complete(click.Context(app), incomplete)
            return app_flags + super().shell_complete(ctx, incomplete)
        return options.names_and_files(incomplete, [*self.commands, *EXAMPLES])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tui-perceptron")
def commands() -> None:
    """Train, test and understand a single-layer perceptron.

    Without a command it opens the app: tui-perceptron [FILE] [settings]

    FILE is a table, or an example: article, and, or, xor, iris, linnerud,
    sine, letters, digits.
    """


def _run(module: str, flags: dict[str, Any]) -> int:
    status: int = import_module(f".{module}", __package__).run(options.Flags(flags))
    return status


@commands.command()
@click.argument("file", required=False, shell_complete=options.complete_table)
@options.training
@options.ascii_only
@click.option("--fresh", is_flag=True, help="Leave earlier work on this data aside.")
def app(**flags: Any) -> int:
    """Open the app on a table or a saved model (the default)."""
    return _run("launch", flags)


@commands.command()
@options.table
@options.columns
@options.missing
@options.reading
@options.printing
@click.option("--head", type=click.IntRange(0), default=5, metavar="N", help="Rows to show.")
def inspect(**flags: Any) -> int:
    """Show how a table is read, and each column's role."""
    return _run("inspect", flags)


@commands.command()
@options.table
@options.output_file("--save", "Save the model, as JSON.")
@options.training
@options.printing
@options.plots(options.PLOTS, "error, or series")
@click.option("--axes", nargs=2, metavar="X Y", help="The two inputs for --plot line or surface.")
@options.output_file("--export-weights", "Write the weights, a row a neuron; --init reads them.")
@options.output_file("--export-outputs", "Write each row's target and output, as CSV.")
@options.worst_first
@options.export_errors
@options.output_file("--export-steps", "Write the arithmetic of each step, as CSV.")
@click.option(
    "--step-epochs",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Epochs of steps to write.",
)
@options.force
def train(**flags: Any) -> int:
    """Train a layer on a table."""
    return _run("train", flags)


@commands.command()
@options.table
@options.speeds
@options.training
@options.printing
@options.plot_file
@options.output_file("--export", "Write the sweep, as CSV.")
@options.force
def sweep(**flags: Any) -> int:
    """Find how many epochs each speed needs."""
    return _run("sweep", flags)


@commands.command()
@options.model
@options.table
@options.reading
@options.printing
@options.threshold
@options.plots(options.ANSWER_PLOTS, "none")
@options.output_file("--export", "Write each row's target and output, as CSV.")
@options.worst_first
@options.force
def test(**flags: Any) -> int:
    """Measure a saved model on a table."""
    return _run("test", flags)


# Unknown options are let through because -5 is a value.
@commands.command(context_settings={"ignore_unknown_options": True})
@options.model
@click.argument(
    "words",
    nargs=-1,
    metavar="(FILE | - | --values X1 X2 ...)",
    shell_complete=options.complete_table,
)
@click.option("--values", is_flag=True, help="What follows is one row of inputs.")
@click.option("--probabilities", is_flag=True, help="Add each class's probability.")
@click.option(
    "--keep",
    multiple=True,
    metavar="COL",
    help="Copy a column, or all, before the answers. Repeatable.",
)
@options.threshold
@options.reading
@options.printing
@options.output_file("--export", "Write the CSV to a file instead.")
@options.force
def predict(**flags: Any) -> int:
    """Answer with a saved model, for a table or for typed values."""
    words = flags["words"]
    if unknown := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    if not flags["values"] and len(words) != 1:
        raise click.UsageError("Give one FILE, - for standard input, or --values X1 X2 ...")
    return _run("predict", {**flags, "file": None if flags["values"] else words[0]})


@commands.command()
@options.model
@click.option(
    "--as",
    "language",
    type=click.Choice(["python", "sql", "c", "excel", "xlsx"], case_sensitive=False),
    help="The language. [default: by the ending of --out, else python]",
)
@click.option("--out", type=click.Path(path_type=Path), help="Write it to this file.")
@options.force
@options.printing
def export(**flags: Any) -> int:
    """Print a saved model as code that needs nothing else."""
    return _run("export", flags)


@commands.command()
@options.table
@options.report
@options.plot_file
@options.speeds
@options.training
@options.printing
@click.option("--force", is_flag=True, help="Replace the earlier report.")
def study(**flags: Any) -> int:
    """Run the three experiments and write a report."""
    return _run("study", flags)


@commands.command()
@options.table
@options.vary
@click.option(
    "--test",
    metavar="FILE",
    shell_complete=options.complete_table,
    help="A table that each run answers, and is tested on.",
)
@options.plots(("epochs", "score", *options.CURVE_PLOTS), "epochs or score, and error")
@options.report
@options.output_file("--export", "Write the table, as CSV.")
@options.export_errors
@options.training
@options.printing
@options.force
def compare(**flags: Any) -> int:
    """Train once for each value of a setting."""
    if flags["vary"] is None:
        raise click.UsageError("Say what to compare, as in --vary seed=1:5.")
    return _run("compare", flags)


@commands.command()
@options.model
@options.table
@options.steps_ahead
@options.reading
@options.printing
@options.plot_file
@options.output_file("--export", "Write the forecast, as CSV.")
@options.force
def forecast(**flags: Any) -> int:
    """Continue a series, with a model that was trained with --window."""
    return _run("forecast", flags)


@commands.command()
@click.argument("out", type=click.Path(path_type=Path, readable=False))
@options.new_inputs
@click.option("--bipolar", is_flag=True, help="Write -1 in place of 0.")
@click.option("--answers", default="", metavar="0110", help="The target, a digit for each row.")
@options.printing
@options.force
def truth(**flags: Any) -> int:
    """Write the truth table of some inputs, as CSV."""
    return _run("truth", flags)


def run(arguments: list[str]) -> int:
    try:
        return int(commands.main(arguments, "tui-perceptron", standalone_mode=False))
    except StoppedError:
        return INTERRUPTED
    except click.Abort as abort:
        if not isinstance(abort.__cause__, EOFError):  # click takes that for Ctrl+D at a prompt
            return INTERRUPTED
        message, status = FOR_COMMANDS.explain(abort.__cause__), 1
    except click.ClickException as error:
        message, status = f"{error.format_message()} See --help.", BAD_INPUT
    except Exception as error:
        message = FOR_COMMANDS.explain(error)
        status = BAD_INPUT if isinstance(error, InputError | MemoryError | OSError) else 1
    erase_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
    click.echo(f"{erase_bar}Error: {printable(message)}", err=True)
    return status


def _exit_on_signal(number: int, _frame: object) -> None:
    remove_temp_files()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def main() -> None:
    for number in signal.Signals:
        is_fatal = number.name in ("SIGHUP", "SIGTERM", "SIGQUIT")
        if is_fatal and signal.getsignal(number) == signal.SIG_DFL:  # nohup's choice stands
            signal.signal(number, _exit_on_signal)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    # Jupyter names a backend that only its own environment has, and files need none.
    os.environ.pop("MPLBACKEND", None)
    # Importing numba and pandas makes a great many objects and no garbage worth looking for.
    gc.set_threshold(50_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
