"""Clients for the Usher seat reservation engine: `Client` blocks, and `AsyncClient` is awaited.

    usher = Client("127.0.0.1:7400")
    order = usher.lock(Item("gala", ["A-1", "A-2"]), buyer="li")
    usher.sell(order.order, payment="pi_123", amount="90.00", currency="CNY")

Every message of the protocol, and an exception for each refusal, is imported from here too.
"""

# flake8: noqa: F401, F403
from ._async_client import AsyncClient as AsyncClient
from ._client import Client as Client
from ._errors import NotDone as NotDone
from ._errors import OutcomeUnknown as OutcomeUnknown
from ._errors import Refused as Refused
from ._errors import UsherError as UsherError
from ._message import Request as Request
from ._money import from_minor as from_minor
from ._money import to_minor as to_minor
from ._schema import *
from ._streams import AsyncStream as AsyncStream
from ._streams import Stream as Stream
