"""Running the examples of a page of the manual, today's or a release's. Only the amount of play is cut down."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

BLOCK = re.compile(r"^```(console|python|pycon|toml|csv)\n(.*?)^```", re.MULTILINE | re.DOTALL)
DECIMAL = re.compile(r"\d+\.\d+")
COMMAND = re.compile(r"^\$ evopoker (.*)\n((?:[^$].*\n)*)", re.MULTILINE)


class Command(NamedTuple):
    words: str
    expected: str  # what the page shows of its output
    code: int
    printed: str

    def __str__(self):
        return f"$ evopoker {self.words}\n{self.printed[:2500]}"


class NearlyTheSame(doctest.OutputChecker):
    """A decimal may have moved by 3%, as when a solver has become more exact."""

    def check_output(self, want, got, optionflags):
        wanted, found = (list(map(float, DECIMAL.findall(text))) for text in (want, got))
        is_near = found == pytest.approx(wanted, rel=0.03) and DECIMAL.sub("", want) == DECIMAL.sub("", got)
        return is_near or super().check_output(want, got, optionflags)


def run_examples(page, evopoker, checker=None, leave_out=()):
    """In the working folder. Python must run and give what the page shows; the commands are returned to be judged.

    A command is not run if it begins with one of the texts in `leave_out`.
    """
    names, commands = {"__name__": "__main__"}, []
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if named := re.match(r"# (\S+\.\w+)\n", text):
            Path(named[1]).write_text(text)
            sys.modules.pop(Path(named[1]).stem, None)  # another page may have had a module of that name
        elif language == "csv":
            Path("class.csv").write_text(text)
        elif language == "python":
            exec(text, names)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(checker, optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed
            )
            names |= example.globs
        elif language == "console":
            for words, expected in COMMAND.findall(text):
                if words.startswith(leave_out):
                    continue
                answer = evopoker("", *shlex.split(words))
                commands.append(Command(words, expected, answer.code, answer.out + answer.err))
    if list(Path().glob("test_*.py")):
        subprocess.run([sys.executable, "-m", "pytest", "-q"], check=True, timeout=120)
    return commands
