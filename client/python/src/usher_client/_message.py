"""What the generated messages are built on."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar
from uuid import UUID

if TYPE_CHECKING:
    from ._schema import Role

T_co = TypeVar("T_co", covariant=True)

NO_ID = UUID(int=0)


class OpenEnum(Enum):
    """A value that only a later release knows becomes a member named like `unknown_57`."""

    @classmethod
    def _missing_(cls, value: object) -> Any:
        if not isinstance(value, int):
            return None
        member = object.__new__(cls)
        member._name_ = f"unknown_{value}"
        member._value_ = value
        return cls._value2member_map_.setdefault(value, member)

    def __reduce_ex__(self, protocol: object) -> Any:
        # By value, since such a member is not an attribute of its class.
        return type(self), (self.value,)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


class Message:
    # One word for each field, in the order of the slots. [x] is a vector, {x} a vector of pairs,
    # x? a number that may be absent, and x:y an enum that is stored as y.
    _kinds: ClassVar[str]
    # In the union Operation or Answer.
    _number: ClassVar[int]


class Request(Message, Generic[T_co]):
    """An operation of the protocol, which `call` turns into its answer."""

    _role: ClassVar[Role]
    _changes: ClassVar[bool]
    _answer: ClassVar[type[Message]]
