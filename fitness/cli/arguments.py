"""The commands and their options. A handler is `module:function` in this package."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from fitness.language import DEFAULT_LANGUAGE, LANGUAGES, refusal, text
from fitness.standard.grades import STAGES

METHODS = ("stacking", "adaboost", "bagging", "gradient-boosting")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise refusal("cli.bad_arguments", reason=message, command=self.prog)


def chosen_language(argv: Sequence[str]) -> str:
    """Known before parsing, since help and errors need it too."""
    spelled = " ".join(argv).replace("--lang=", "--lang ")
    return next((lang for lang in LANGUAGES if f"--lang {lang}" in spelled), DEFAULT_LANGUAGE)


def _readable(typed: str) -> str:
    """Under a locale that is not UTF-8, Chinese arrives as escaped bytes."""
    return typed.encode(errors="surrogateescape").decode(errors="replace")


def _pair(typed: str) -> tuple[str, str]:
    name, equals, value = _readable(typed).partition("=")
    if not (name and equals and value):
        raise argparse.ArgumentTypeError(f"{typed}: NAME=VALUE")
    return name, value


def _option(parser: Any, lang: str, *names: str, topic: str = "", **settings: Any) -> None:
    topic = topic or names[-1].lstrip("-").replace("-", "_")
    parser.add_argument(*names, help=text(f"cli.help_{topic}", lang), **settings)


def _sheet_options(command: argparse.ArgumentParser, lang: str) -> None:
    _option(command, lang, "files", nargs="+", metavar="FILE")
    group = command.add_argument_group(text("cli.help_reading", lang))
    for name in ("--grade", "--sex", "--year"):
        _option(group, lang, name, type=_readable)
    _option(group, lang, "--stage", type=_readable, metavar="|".join(STAGES))
    _option(group, lang, "--table", metavar="FILE")
    _option(group, lang, "--columns", choices=["national"])
    for name, shape in {"--map": "COLUMN=FIELD[:UNIT]", "--set": "FIELD=VALUE", "--only": "FIELD=VALUE"}.items():
        _option(group, lang, name, action="append", default=[], type=_pair, metavar=shape)
    _option(group, lang, "--header-row", type=int, metavar="N")
    _option(group, lang, "--skip-sheet", action="append", type=_readable, metavar="NAME")
    _option(group, lang, "--missing", choices=["zero"])


def parser(lang: str) -> argparse.ArgumentParser:
    root = _Parser(prog="fitness", description=text("cli.help_fitness", lang))
    _option(root, lang, "--lang", choices=LANGUAGES)
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, handler: str, output: str = "", first: str = "") -> argparse.ArgumentParser:
        about = text(f"cli.help_{name}", lang)
        added = commands.add_parser(name, help=about, description=about)
        added.set_defaults(handler=handler)
        _option(added, lang, "--lang", choices=LANGUAGES, default=lang)
        if first:
            _option(added, lang, first, metavar=first.upper())
        if name != "app":
            _sheet_options(added, lang)
        if output:
            _option(added, lang, "-o", "--output", required=True, metavar=output)
        return added

    app = command("app", "serving:app")
    _option(app, lang, "--port", type=int, metavar="N")
    _option(app, lang, "--no-browser", action="store_true")
    _option(app, lang, "--data", metavar="DIR")

    _option(command("score", "scores:score", "OUT.csv|.xlsx"), lang, "--problems", metavar="P.csv")
    command("explain", "scores:explain")

    train = command("train", "prediction:train", "MODEL.npz")
    _option(train, lang, "--task", required=True, choices=["missing", "next-year"])
    _option(train, lang, "--method", choices=METHODS, default=METHODS[0])
    predict = command("predict", "prediction:predict", "OUT.csv|.xlsx")
    _option(predict, lang, "--model", required=True, metavar="MODEL.npz")
    _option(predict, lang, "--hide", action="append", default=[], type=_readable, metavar="ITEM")

    command("targets", "handouts:targets", "OUT.csv|.xlsx")
    command("graduation", "handouts:graduation", "OUT.csv|.xlsx")
    _option(command("lists", "handouts:lists", "LISTS.xlsx"), lang, "--blank", action="store_true")
    cards = command("cards", "handouts:cards", "DIR")
    _option(cards, lang, "--print", action="store_true")
    _option(cards, lang, "--official", action="store_true")
    command("report", "handouts:report", "REPORT.docx")
    fill = command("fill", "handouts:fill", "FILLED.xlsx", first="template")
    _option(fill, lang, "--overwrite", action="store_true")
    _option(fill, lang, "--problems", metavar="P.csv")
    return root
