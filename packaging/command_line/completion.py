"""Completion for bash and zsh: the tables that usher.bash.in and usher.zsh.in look things up in."""

import re
from pathlib import Path
from shlex import join, quote

from commands import COMMON_FLAGS, Command, Flag


def fill(template: str, flags: dict[str, str], next_words: dict[str, str]) -> str:
    """Each table becomes the branches of a `case` on the command's words so far."""
    text = Path(__file__).with_name(template).read_text(encoding="utf-8")
    for mark, table in (("@flags@", flags), ("@next_words@", next_words)):
        branches = [f"    {quote(words)}) {body} ;;" for words, body in table.items()]
        text = text.replace(f"    # {mark}", "\n".join(branches))
    return text


def following_words(commands: list[Command]) -> dict[str, dict[str, str]]:
    """The words that may follow nothing, or a first word, each with its description."""
    following: dict[str, dict[str, str]] = {"": {}}
    for command in commands:
        first, _, second = command.words.partition(" ")
        if second:
            following.setdefault(first, {})[second] = command.summary
        else:
            following[""][first] = command.summary
    for first, seconds in following.items():
        if first:
            following[""].setdefault(first, ", ".join(seconds))
    return following


def bash_flags(command: Command) -> str:
    options = [flag for flag in command.flags + COMMON_FLAGS if not flag.is_positional]
    lists = {
        "flags": [flag.name for flag in options],
        "with_value": [flag.name for flag in options if flag.value],
        "with_path": [flag.name for flag in options if flag.takes_path],
        "path_arguments": [f.name for f in command.flags if f.is_positional and f.takes_path],
    }
    return " ".join(f"{name}={quote(' '.join(words))}" for name, words in lists.items() if words)


def bash_completion(commands: list[Command]) -> str:
    return fill(
        "usher.bash.in",
        {command.words: bash_flags(command) for command in commands},
        {at: f"next={quote(' '.join(words))}" for at, words in following_words(commands).items()},
    )


def zsh_spec(flag: Flag) -> str:
    """As _arguments takes it; see zshcompsys(1)."""

    def escape(text: str) -> str:
        return re.sub(r"([][:\\])", r"\\\1", text)

    many = "*" if flag.repeatable else ""
    action = "_files" if flag.takes_path else " "
    if flag.is_positional:
        return f"{many}:{escape(flag.name)}:{action}"
    if not flag.value:
        return f"{flag.name}[{escape(flag.help)}]"
    return f"{many}{flag.name}=[{escape(flag.help)}]:{escape(flag.value)}:{action}"


def zsh_completion(commands: list[Command]) -> str:
    return fill(
        "usher.zsh.in",
        {c.words: f"specs=({join(map(zsh_spec, c.flags + COMMON_FLAGS))})" for c in commands},
        {
            at: f"next=({join(f'{word}:{text}' for word, text in words.items())})"
            for at, words in following_words(commands).items()
        },
    )
