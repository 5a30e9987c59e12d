"""Decimal amounts and the minor units of the wire. Neither way rounds, in any decimal context."""

from __future__ import annotations

import re
from decimal import Decimal, InvalidOperation

MAX_MINOR = 10**12
_LONGEST_REPORTED = 32

# The same table as in base/money.cpp. Every other currency has two.
_DIGITS = {
    **dict.fromkeys("BIF CLP DJF GNF ISK JPY KMF KRW PYG".split(), 0),
    **dict.fromkeys("RWF UGX UYI VND VUV XAF XOF XPF".split(), 0),
    **dict.fromkeys("BHD IQD JOD KWD LYD OMR TND".split(), 3),
    **dict.fromkeys("CLF UYW".split(), 4),
}


def from_minor(minor: int, currency: str) -> Decimal:
    """4500 is 45.00 in CNY, and 4500 in JPY."""
    return Decimal(f"{minor:d}e-{_DIGITS.get(currency.upper(), 2)}")


def refuse_ambiguous(amount: object, currency: str) -> None:
    """Raises ValueError for text like "10.000", which is ten thousand in some countries."""
    found = isinstance(amount, str) and re.fullmatch(r"([+-]?[1-9]\d{0,2})([.,])(\d{3})", amount)
    if not found or (found[2] == "." and _DIGITS.get(currency.upper()) == 3):
        return
    small = f"{found[1]}.{found[3]}".rstrip("0").rstrip(".")
    raise ValueError(
        f"{amount!r} is ambiguous: it can be read as {found[1]}{found[3]} or as {small}."
        " Write the one that you mean, or give a Decimal"
    )


def as_discount(off: Decimal | str | None, currency: str) -> tuple[int, Decimal | str]:
    """A voucher's `off_share` and `off_amount`, from text like "12.5%" or an amount."""
    if off is None:
        return 0, Decimal(0)
    if isinstance(off, str) and "%" in off:
        parts = re.fullmatch(r"([0-9]{1,3})(?:\.([0-9]{1,2}))? ?%", off)
        if not parts:
            raise ValueError(f"{off!r} is not a share: write it like '12.5%', to two decimals")
        return int(parts[1] + (parts[2] or "").ljust(2, "0")), Decimal(0)
    if not currency:
        raise ValueError(f"off={off!r} needs a currency, or a % if it is a share")
    return 0, off


def as_reported(amount: Decimal | str, currency: str) -> tuple[Decimal | str, str]:
    """A payment's `amount` and `reported_amount`: money has moved, even if the sum is too fine."""
    digits = _DIGITS.get(currency.upper(), 2)
    text = str(amount) if isinstance(amount, Decimal) else amount
    if not isinstance(text, str) or len(text) > _LONGEST_REPORTED:
        return amount, ""
    parts = re.fullmatch(rf"([0-9]+\.[0-9]{{{digits}}})[0-9]*[1-9]0*", text)
    return (parts[1], text.rstrip("0")) if parts else (amount, "")


def to_minor(amount: Decimal | str, currency: str) -> int:
    """45.00 is 4500 in CNY. Raises ValueError for an amount that the currency cannot express."""
    # A float is inexact, and an int might be meant as either unit.
    if not isinstance(amount, (Decimal, str)):
        raise TypeError(f"{amount!r} is not an amount: give a Decimal, or text like '45.00'")
    try:
        number = Decimal(amount)
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite():
        raise ValueError(f"{amount!r} is not an amount: write it like '45.00'")
    if not number:
        return 0
    limit = from_minor(MAX_MINOR, currency)
    if number.copy_abs() > limit:
        raise ValueError(f"the amount {amount} is over the limit of {limit}")
    digits = _DIGITS.get(currency.upper(), 2)
    # Asked first, since the ratio of a number like 1e-999999999 would fill the memory.
    if number.adjusted() >= -digits:
        numerator, denominator = number.as_integer_ratio()
        minor, rest = divmod(numerator * 10**digits, denominator)
        if rest == 0:
            return int(minor)
    raise ValueError(f"{amount} has more than the {digits} decimals of its currency")
