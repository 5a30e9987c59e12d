"""Writes the man page and the shells' completion: write.py EXECUTABLE FOLDER."""

import gzip
import sys
from datetime import date
from pathlib import Path

from commands import ask, read_commands
from completion import bash_completion, zsh_completion
from man_page import man_page


def main(executable: str, folder: Path) -> None:
    commands = read_commands(executable)
    built = date.fromtimestamp(Path(executable).stat().st_mtime)
    page = man_page(commands, ask(executable, "--version")["version"], built)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "usher.1.gz").write_bytes(gzip.compress(page.encode(), mtime=0))
    (folder / "usher.bash").write_text(bash_completion(commands), encoding="utf-8")
    (folder / "_usher").write_text(zsh_completion(commands), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
