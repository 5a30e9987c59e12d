"""The generator refuses a catalogue that leaves something unsaid."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCHEMAS = Path(__file__).parents[2] / "schemas"


def generate(folder, old="", new=""):
    shutil.copytree(SCHEMAS, folder / "schemas")
    tickets = folder / "schemas/tickets.fbs"
    assert old in tickets.read_text()
    tickets.write_text(tickets.read_text().replace(old, new, 1))
    command = [sys.executable, "-B", folder / "schemas/generator/generate.py", "build", folder]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    "old, new, message",
    [
        (
            'ReissueTicket (role: "sales", ',
            "ReissueTicket (",
            "ReissueTicket needs the attribute `role`",
        ),
        ('answer: "Admission", ', "", "ScanTicket needs the attribute `answer`"),
        ('reads, route: "order",', "reads,", "GetTickets needs the attribute `route`"),
        (' unknown: "unknown_ticket",\n', "\n", "UnscanTicket needs the attribute `unknown`"),
        (
            'reissue", audience: "buyers"',
            'reissue"',
            "ReissueTicket needs the attribute `audience`",
        ),
        ('audience: "buyers"', 'audience: "all"', "GetTickets: the audience is one of"),
        ('http: "POST /v1/scans", ', "", "ScanTicket needs the attribute `http`"),
        ('price: long (unit: "money")', "price: long", "Ticket.price needs the attribute `unit`"),
        ("  /// The code to void.\n", "", "ReissueTicket.code needs a comment"),
        ("/v1/scans/undo", "/v1/scans/{id}", "UnscanTicket needs exactly one argument named id"),
        (', venues: "named"', "", "GetTickets needs the attribute `venues`"),
        ('venues: "named"', 'venues: "all"', "GetTickets: `venues` is one of"),
        ('venues: "named"', 'venues: "shared"', "GetTickets cannot be `shared`"),
        (', names: "ticket"', "", "ScanTicket.code needs the attribute `names`"),
        ("  gate: string;", "  to_showing: string;", "to_showing needs the attribute `names`"),
        ('order: Uuid (arg: "subject"', 'order: Uuid (names: "nothing"', "cannot be `named`"),
    ],
)
def test_what_is_missing_fails_the_build_by_name(tmp_path, old, new, message):
    result = generate(tmp_path, old, new)
    assert result.returncode != 0
    assert message in result.stderr
    assert not (tmp_path / "api").exists()


def test_a_new_field_is_for_staff_until_it_is_opened(tmp_path):
    last = "codes are found.\n"
    assert generate(tmp_path, last, last + "  /// Why.\n  note: string;\n").returncode == 0
    rows = (tmp_path / "api/catalogue.cpp").read_text().splitlines()
    assert [".is_open" in row for row in rows if '"note"' in row] == [False]
    assert [".is_open" in row for row in rows if "The code to void" in row] == [True]
