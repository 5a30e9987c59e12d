"""The commands and flags of a built `usher`, as its own help describes them."""

import json
import subprocess
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Flag:
    name: str
    help: str
    value: str = ""
    required: bool = False
    repeatable: bool = False
    environment: str = ""

    @property
    def is_positional(self) -> bool:
        return not self.name.startswith("-")

    @property
    def takes_path(self) -> bool:
        return (self.name if self.is_positional else self.value) in ("FILE", "DIR", "PATH")


@dataclass(frozen=True)
class Command:
    words: str
    summary: str
    flags: list[Flag]


# Every command takes these without declaring them.
COMMON_FLAGS = [Flag("--json", "Print one JSON object"), Flag("--help", "List the command's flags")]


def ask(executable: str, word: str) -> Any:
    return json.loads(subprocess.check_output([executable, word, "--json"]))


def read_commands(executable: str) -> list[Command]:
    return [
        Command(each["words"], each["summary"], [Flag(**flag) for flag in each["flags"]])
        for each in ask(executable, "help")["commands"]
    ]
