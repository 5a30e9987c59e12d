"""usher(1), in the macros of man(7)."""

from datetime import date
from pathlib import Path
from string import Template

from commands import COMMON_FLAGS, Command, Flag

# Unescaped, some of these are typeset as signs that a shell does not take.
ESCAPES = str.maketrans({"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", '"': r"\(dq"})


def roff(text: str) -> str:
    # A line that begins with a full stop would be a request.
    return r"\&" + text.translate(ESCAPES)


def describe_flag(flag: Flag) -> str:
    term = rf"\fI{roff(flag.name)}\fR"
    if not flag.is_positional:
        term = rf"\fB{roff(flag.name)}\fR" + (rf" \fI{roff(flag.value)}\fR" if flag.value else "")
    sentences = [flag.help]
    if flag.required:
        sentences.append("Required")
    if flag.repeatable:
        sentences.append("May be repeated")
    if flag.environment:
        sentences.append(f"Or set {flag.environment}")
    return f".TP\n{term}\n{roff('. '.join(filter(None, sentences)))}.\n"


def describe_command(command: Command, server_flags: list[Flag]) -> str:
    usage = f"usher {command.words}"
    for flag in command.flags:
        if flag.is_positional:
            name = flag.name + ("..." if flag.repeatable else "")
            usage += f" {name}" if flag.required else f" [{name}]"
    summary, flags = command.summary + ".", command.flags
    if all(flag in flags for flag in server_flags):
        summary += " It takes the server flags."
        flags = [flag for flag in flags if flag not in server_flags]
    return f'.SS "{roff(usage)}"\n{roff(summary)}\n' + "".join(map(describe_flag, flags))


def man_page(commands: list[Command], version: str, day: date) -> str:
    # What most commands have is said once.
    flags = [flag for command in commands for flag in command.flags]
    server_flags = [flag for flag in dict.fromkeys(flags) if flags.count(flag) > len(commands) / 2]
    return Template(Path(__file__).with_name("usher.1.in").read_text(encoding="utf-8")).substitute(
        version=version,
        day=day.isoformat(),
        common_flags="".join(map(describe_flag, COMMON_FLAGS)).rstrip(),
        server_flags="".join(map(describe_flag, server_flags)).rstrip(),
        commands="".join(describe_command(each, server_flags) for each in commands).rstrip(),
    )
