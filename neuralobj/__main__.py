"""The `neuralobj` command: its arguments, and how it reports a mistake."""

import argparse
import io
import re
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from neuralobj.command.fit import run_fit
from neuralobj.command.output import say
from neuralobj.command.reuse import run_predict, run_update
lazy from neuralobj.plots import play


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # labels must survive any locale
    options = _parser().parse_args(arguments)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = partial(_show_once, set())
            options.run(options)
    except (ValueError, OSError, MemoryError) as error:
        say(f"neuralobj: {_one_line(error)}", is_complaint=True)
        return 1
    except KeyboardInterrupt:
        say("neuralobj: interrupted", is_complaint=True)
        return 130
    return 0


def _run_play(_: argparse.Namespace) -> None:
    play()


def _show_once(shown: set[str], warning: Any, *_: Any, **__: Any) -> None:
    if (line := _one_line(warning)) not in shown:
        shown.add(line)
        say(f"Warning: {line}", is_complaint=True)


def _one_line(error: Exception) -> str:
    """The library's message, with its options spelt as the command's."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    message = " ".join(str(error).splitlines()).replace("set task to", "set --task to")
    message = message or "there is not enough memory: use fewer rows, columns or neurons"
    return re.sub(r"the (\w+) option", lambda found: "--" + found[1].replace("_", "-"), message)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        hint = "files come before the options" if "required: data" in message else "see --help"
        self.exit(2, f"{self.prog}: {message} ({hint})\n")


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def _file_name(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("the file's name is empty")
    return text


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="neuralobj", description="Fit a small neural network to a table.")
    commands = parser.add_subparsers(required=True, metavar="{fit,predict,update,play}")
    fit = commands.add_parser("fit", help="fit a model, and report its error on held-out rows")
    predict = commands.add_parser("predict", help="write one row of CSV for each input row")
    update = commands.add_parser("update", help="retrain a saved model on the current window")
    commands.add_parser("play", help="watch two trainers learn").set_defaults(run=_run_play)
    fit.set_defaults(run=run_fit)
    predict.set_defaults(run=run_predict)
    update.set_defaults(run=run_update)

    for command in (predict, update):
        command.add_argument("model", help="a file from fit --save")
    for command in (fit, predict, update):
        command.add_argument("data", help="a table: CSV or the like, or a workbook")
    for command in (fit, update):
        command.add_argument("targets", nargs="?", help="the targets, if in a table of their own")

    def add_columns(command: argparse.ArgumentParser, flag: str, help: str) -> None:
        command.add_argument(
            flag, nargs="+", action="extend", default=[], metavar="COLUMN", help=help
        )

    add_columns(fit, "--target", "what to predict: names in any letter case, or numbers from 1")
    add_columns(fit, "--inputs", "what to predict it from (default: all the other columns)")
    add_columns(fit, "--ignore", "columns to leave out")
    add_columns(fit, "--text-columns", "columns that hold categories, though they look numeric")
    fit.add_argument("--task", choices=["regression", "classification"])
    fit.add_argument(
        "--lags", type=_whole_number, default=0, help="predict from this many earlier rows"
    )
    fit.add_argument(
        "--hidden",
        type=_whole_number,
        nargs="+",
        default=[20],
        help="neurons per layer; 0 is linear",
    )
    fit.add_argument("--seed", type=_whole_number, default=0)
    fit.add_argument("--save", type=_file_name, metavar="FILE", help="where to write the model")
    fit.add_argument(
        "--plot", type=_file_name, metavar="FILE", help="where to draw a report: .png, .pdf or .svg"
    )
    predict.add_argument("--interval", type=float, metavar="LEVEL", help="add bounds, as in 0.95")
    predict.add_argument("--probabilities", action="store_true", help="add one for each class")
    update.add_argument("--epochs", type=_whole_number, default=5)
    update.add_argument(
        "--save",
        type=_file_name,
        metavar="FILE",
        help="write here, and leave the old model as it is",
    )

    for command in (fit, predict, update):
        doubts = command.add_argument_group("for a table that can be read in two ways")
        doubts.add_argument("--delimiter", help='one character, or "tab"')
        doubts.add_argument("--decimal", choices=[".", ","], metavar="MARK", help=". or ,")
        doubts.add_argument("--header", choices=["yes", "no"], help="is the first row names?")
        doubts.add_argument("--na-is-text", action="store_true", help="NA is a category")
        doubts.add_argument("--time", metavar="COLUMN", help='what orders the rows, or "rows"')
        doubts.add_argument("--skip-lines", type=_whole_number, default=0, metavar="N")
        doubts.add_argument(
            "--missing", nargs="+", action="extend", default=[], metavar="CODE", help="such as -200"
        )
        doubts.add_argument("--encoding", help="such as gbk or cp1250")
        doubts.add_argument("--sheet", help="of a workbook")
    return parser


if __name__ == "__main__":
    sys.exit(main())
