"""The examples that the manual shows, and what it shows of their output.

A `console` block holds commands after `$ `, and a `pycon` block lines of Python after `>>> `. Each
is followed by its output, in which a line with only `…` stands for lines that are left out.
`python -m tests.manual PAGE…` brings that output up to date. To show more or less, put in or take
out lines: roughly right is enough.
"""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from difflib import SequenceMatcher
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COLUMNS = "100"
_ENTRY = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
_PYTHON_ENTRY = re.compile(r"^>>> (.*)\n((?:(?!>>> ).*\n)*)", re.M)
_GAP = re.compile(r"^…\n", re.M)
_TIMED_TABLE = re.compile(r" Seconds *\n(?:.+\n)+")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    """The arguments of each, and the output that is shown."""
    for block in blocks(page, "console"):
        for command, shown in _ENTRY.findall(block):
            yield arguments_of(command), shown


def untried_commands(page):
    """The arguments of those in `sh` blocks, which are too slow to run or need a user's files."""
    for block in blocks(page, "sh"):
        for command in re.findall(r"(?m)^deckopt (?:.*\\\n)*.*", block):
            yield arguments_of(command)


def run_python(page):
    """Run all of the page's Python in order. Gives each `>>> ` line, as shown and as it prints."""
    names = {}
    for block in blocks(page, "(?:python|pycon)"):
        if not block.startswith(">>> "):
            exec(block, names)
        for line, shown in _PYTHON_ENTRY.findall(block):
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(line, page.name, "single"), names)
            yield line, shown, printed.getvalue()


def arguments_of(command):
    program, *arguments = shlex.split(command.replace("\\\n", ""), comments=True)
    assert program.endswith("deckopt"), command
    return arguments


def prepare(page, folder):
    """The examples, and each file that the page shows with its name in a comment on line 1."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    for block in blocks(page, "(?:toml|python|text)"):
        if named := re.match(r"# ([\w-]+\.\w+)\n", block):
            (folder / named[1]).write_text(block, encoding="utf-8")


def words(text):
    """Without what differs from run to run: times, speeds and the names of stored runs."""
    text = _TIMED_TABLE.sub(lambda table: re.sub(r"(?m) [\d.]+ *$", "", table[0]), text)
    varying = r"[\d.,]+ (?:m?s|min)\b|[\d.,]+ ?\w* games a second|\d{8}-\d{6}[\w-]*"
    return " ".join(re.sub(varying, "", " ".join(text.split())).split())


def agrees(shown, output):
    pattern = ".*".join(re.escape(words(part)) for part in _GAP.split(shown))
    return re.fullmatch(pattern, words(output)) is not None


def refreshed(shown, output):
    """Each stretch between gaps gives way to the lines of the output that are most like it."""
    if agrees(shown, output):
        return shown
    lines, parts, fresh = output.splitlines(keepends=True), _GAP.split(shown), []
    for at, part in enumerate(parts):
        size, is_first, is_last = part.count("\n"), at == 0, at == len(parts) - 1
        starts = [0] if is_first else range(len(lines))
        spans = [
            (start, end)
            for start in starts
            for end in ([len(lines)] if is_last else range(start + size - 1, start + size + 2))
            if end > start
        ]

        def likeness(span, part=part, lines=lines):
            return SequenceMatcher(None, part.split(), "".join(lines[slice(*span)]).split()).ratio()

        is_wanted = part or len(parts) == 1
        start, end = max(spans, key=likeness) if is_wanted and spans else (0, 0)
        fresh.append("".join(line.rstrip() + "\n" for line in lines[start:end]))
        lines = lines[end:]
    return "…\n".join(fresh)


def refresh(page, folder):
    prepare(page, folder)
    os.environ.update(
        COLUMNS=COLUMNS,
        DECKOPT_HOME=str(folder),
        DECKOPT_CARDS="",
        DECKOPT_SCRYFALL_URL="offline://",
    )
    python = run_python(page)

    def command_entry(found):
        command, shown = found.groups()
        done = subprocess.run(
            [sys.executable, "-m", "deckopt", *arguments_of(command)],
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            sys.exit(f"{page}: {command}\n{done.stderr}")
        return f"$ {command}\n{refreshed(shown, done.stdout)}"

    def python_entry(_):
        line, shown, output = next(python)
        return f">>> {line}\n{refreshed(shown, output)}"

    def block(found):
        return _PYTHON_ENTRY.sub(python_entry, _ENTRY.sub(command_entry, found[0]))

    text = page.read_text(encoding="utf-8")
    with chdir(folder):
        text = re.sub(r"(?ms)(?:(?<=^```console\n)|(?<=^```pycon\n)).*?(?=^```)", block, text)
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            refresh(Path(name).resolve(), Path(scratch))
