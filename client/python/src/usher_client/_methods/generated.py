"""The methods that both clients share.

Made from schemas/*.fbs, which describe each field, by scripts/generate. Do not edit.
"""

# flake8: noqa: E501, F401
from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from uuid import UUID


from .. import _schema as wire
from .._base import Base, Id, listing, narrowing, narrowing_list, operation, or_random
from .._message import NO_ID
from .._streams import Pager


class GeneratedMethods(Base):
    @operation
    def status(self) -> wire.GetStatus:
        """Show the server's role, sequence and size."""
        return wire.GetStatus()

    @operation
    def take_snapshot(self) -> wire.TakeSnapshot:
        """Take a snapshot now, and wait for it. It holds everything that was decided before the
        request."""
        return wire.TakeSnapshot()

    @operation
    def showing(self, showing: str) -> wire.GetShowing:
        """Show a showing's times, prices, policy and sales."""
        return wire.GetShowing(showing=showing)

    @listing
    def showings(
        self,
        *,
        venue: str | None = None,
        title: str = "",
        from_at: datetime | None = None,
        to_at: datetime | None = None,
        state: wire.ShowingState | None = None,
        room: str | None = None,
        no_slots: bool = False,
        production: str | None = None,
    ) -> Pager[wire.Showing]:
        """List showings by their start. They match every filter given; equal starts go by name."""
        return Pager(
            wire.ListShowings(
                venue=narrowing("venue", venue),
                title=title,
                from_at=from_at,
                to_at=to_at,
                state=state,
                room=narrowing("room", room),
                no_slots=no_slots,
                production=narrowing("production", production),
            ),
            "showings",
        )

    @operation
    def seat_map(self, showing: str, *, allocation: str = "") -> wire.GetSeatMap:
        """Show the state of every seat."""
        return wire.GetSeatMap(showing=showing, allocation=allocation)

    @operation
    def renew(self, order: Id, *, buyer: str) -> wire.Renew:
        """Give a lock more time. Its deadline moves to lock_time from now, if that is later.
        After checkout it does nothing."""
        return wire.Renew(order=order, buyer=buyer)

    @operation
    def checkout(
        self, order: Id, *, buyer: str, adjustments: Sequence[wire.Adjustment] = ()
    ) -> wire.Checkout:
        """Fix an order's total and start the time to pay. It counts once."""
        return wire.Checkout(order=order, buyer=buyer, adjustments=adjustments)

    @operation
    def release(self, order: Id, *, buyer: str) -> wire.Release:
        """Give up an unpaid order."""
        return wire.Release(order=order, buyer=buyer)

    @operation
    def order(self, order: Id) -> wire.GetOrder:
        """Show an order. A command gives it with its history, as GetHistory does."""
        return wire.GetOrder(order=order)

    @listing
    def orders(
        self,
        *,
        buyer: str | None = None,
        showing: str | None = None,
        payment: str | None = None,
        state: wire.OrderState | None = None,
        reference: str | None = None,
        seats: Sequence[str] | None = None,
    ) -> Pager[wire.Order]:
        """List orders. They match every filter given, and come oldest first for a buyer or a
        showing, and otherwise showing by showing."""
        return Pager(
            wire.ListOrders(
                buyer=narrowing("buyer", buyer),
                showing=narrowing("showing", showing),
                payment=narrowing("payment", payment),
                state=state,
                reference=narrowing("reference", reference),
                seats=narrowing_list("seats", seats),
            ),
            "orders",
        )

    @operation
    def settle_refund(self, refund: Id, *, change: Id | None = None) -> wire.SettleRefund:
        """Record that a refund has been paid back. Once that is done, the same token with the
        same `change` gets ok, and anyone else already_settled."""
        return wire.SettleRefund(refund=refund, change=NO_ID if change is None else change)

    @listing
    def refunds(
        self,
        *,
        include_settled: bool = False,
        showing: str | None = None,
        buyer: str | None = None,
        order: Id | None = None,
        payment: str | None = None,
        venue: str | None = None,
        for_showing: str | None = None,
        search: str | None = None,
    ) -> Pager[wire.Refund]:
        """List the refunds that are due. They come oldest first."""
        return Pager(
            wire.ListRefunds(
                include_settled=include_settled,
                showing=narrowing("showing", showing),
                buyer=narrowing("buyer", buyer),
                order=NO_ID if order is None else order,
                payment=narrowing("payment", payment),
                venue=narrowing("venue", venue),
                for_showing=narrowing("for_showing", for_showing),
                search=narrowing("search", search),
            ),
            "refunds",
        )

    @operation
    def payment(self, payment: str) -> wire.GetPayment:
        """Show a payment and its refunds."""
        return wire.GetPayment(payment=payment)

    @operation
    def cancel_showing(self, showing: str) -> wire.CancelShowing:
        """End a sale, and make what was paid due back. The server then releases the unpaid
        orders and refunds the sold ones, and sets the showing's `wound_up_at` when that is
        done. It counts once."""
        return wire.CancelShowing(showing=showing)

    @listing
    def payments(
        self, *, from_at: datetime | None = None, to_at: datetime | None = None
    ) -> Pager[wire.Payment]:
        """List the payments that are in memory. They come by the time at which they were
        reported, then by reference."""
        return Pager(wire.ListPayments(from_at=from_at, to_at=to_at), "payments")

    @operation
    def join_queue(self, showing: str, *, buyer: str) -> wire.JoinQueue:
        """Take a place in a showing's waiting room. A buyer who has one keeps it, and one whose
        time lapsed goes to the back. Where there is no waiting room, all are admitted and
        nothing is stored."""
        return wire.JoinQueue(showing=showing, buyer=buyer)

    @operation
    def queue_place(self, showing: str, *, buyer: str) -> wire.GetQueuePlace:
        """Show a buyer's place, and the wait. It is not_in_queue for a buyer who has not
        joined."""
        return wire.GetQueuePlace(showing=showing, buyer=buyer)

    @operation
    def queue(self, showing: str) -> wire.GetQueue:
        """Count who waits and who is admitted."""
        return wire.GetQueue(showing=showing)

    @operation
    def add_ban(
        self,
        *,
        buyer: str = "",
        device: str = "",
        until_at: datetime | None = None,
        reason: str = "",
    ) -> wire.AddBan:
        """Keep a buyer or a device from seats and queues. A second ban replaces the first. Live
        orders go on."""
        return wire.AddBan(buyer=buyer, device=device, until_at=until_at, reason=reason)

    @operation
    def lift_ban(self, *, buyer: str = "", device: str = "") -> wire.LiftBan:
        """End a ban. The answer has `until_at` in the past, also if there was no such ban."""
        return wire.LiftBan(buyer=buyer, device=device)

    @listing
    def bans(self) -> Pager[wire.Ban]:
        """List the bans in force. Buyers come first and then devices, each by name."""
        return Pager(wire.ListBans(), "bans")

    @operation
    def check_in(
        self,
        order: Id,
        *,
        buyer: str,
        remote: bool = False,
        version: int = 0,
        change: Id | None = None,
    ) -> wire.CheckIn:
        """Arrive for a booking, or return from stepping out."""
        return wire.CheckIn(
            order=order, buyer=buyer, remote=remote, version=version, change=or_random(change)
        )

    @operation
    def leave(self, order: Id, *, buyer: str) -> wire.Leave:
        """Complete a visit, and free its seats."""
        return wire.Leave(order=order, buyer=buyer)

    @operation
    def tickets(self, order: Id, *, buyer: str | None = None) -> wire.GetTickets:
        """List the ticket codes of a sold order. Those that were refunded apart are left out. A
        code admits whoever shows it, so reading one needs the role that sells."""
        return wire.GetTickets(order=order, buyer=narrowing("buyer", buyer))

    @operation
    def reissue_ticket(
        self, order: Id, code: str, *, buyer: str | None = None
    ) -> wire.ReissueTicket:
        """Give a ticket a new code, and void the old one. A resend returns the tickets as they
        now stand."""
        return wire.ReissueTicket(order=order, buyer=narrowing("buyer", buyer), code=code)

    @operation
    def scan(
        self,
        code: str,
        *,
        scan: Id | None = None,
        showing: str | None = None,
        gate: str = "",
        exit: bool = False,
    ) -> wire.ScanTicket:
        """Admit a ticket, or let it out. The same scan id again gets the same answer. A second
        entry is refused with already_scanned, unless it follows an exit and the policy's
        re_entry allows it."""
        return wire.ScanTicket(
            code=code,
            scan=or_random(scan),
            showing=narrowing("showing", showing),
            gate=gate,
            exit=exit,
        )

    @operation
    def shard_map(self) -> wire.GetShardMap:
        """List the shards, their engines and their venues. The answer is from a copy that is at
        most a second old while etcd can be reached."""
        return wire.GetShardMap()

    @operation
    def place_venue(self, venue: str, *, shard: str) -> wire.PlaceVenue:
        """Say on which shard a venue's showings will live. A venue that nobody placed goes to
        the shard that gets its first showing. Once placed it stays."""
        return wire.PlaceVenue(venue=venue, shard=shard)

    @operation
    def unscan(self, code: str, *, unscan: Id | None = None) -> wire.UnscanTicket:
        """Undo a ticket's last scan, an entry or an exit. The same id again undoes no later
        scan. A ticket that is not scanned is refused with wrong_state."""
        return wire.UnscanTicket(code=code, unscan=or_random(unscan))

    @listing
    def filings(
        self, *, from_at: datetime | None = None, to_at: datetime | None = None
    ) -> Pager[wire.Filing]:
        """List the files of payments that have left memory. They come oldest first, and have
        the payments that ListPayments no longer gives and that no showing's archive has in
        full."""
        return Pager(wire.ListFilings(from_at=from_at, to_at=to_at), "filings")

    @operation
    def metrics(self) -> wire.GetMetrics:
        """Give the engine's counts of requests, their latency, and its gauges."""
        return wire.GetMetrics()

    @listing
    def room_dates(self, *, venue: str | None = None, from_date: str = "") -> Pager[wire.RoomDates]:
        """List the rooms that have slots from a date on. They go by venue and then by name, and
        cancelled slots do not count."""
        return Pager(
            wire.ListRoomDates(venue=narrowing("venue", venue), from_date=from_date), "rooms"
        )

    @operation
    def voucher(self, code: str) -> wire.GetVoucher:
        """Show a voucher, and how often it is used."""
        return wire.GetVoucher(code=code)

    @listing
    def vouchers(self, *, prefix: str | None = None) -> Pager[wire.Voucher]:
        """List the vouchers. They come oldest first."""
        return Pager(wire.ListVouchers(prefix=narrowing("prefix", prefix)), "vouchers")

    @operation
    def revoke_voucher(self, code: str) -> wire.RevokeVoucher:
        """End a voucher for good. Orders that have it keep it."""
        return wire.RevokeVoucher(code=code)

    @operation
    def add_season(
        self,
        season: str,
        showings: Sequence[str],
        *,
        prices: Mapping[str, Decimal | str],
        opens_at: datetime | None = None,
    ) -> wire.AddSeason:
        """Sell showings together, at one price. They must have one venue, plan and currency.
        Sending the same request again returns the season; another under its name is refused.
        """
        return wire.AddSeason(season=season, showings=showings, prices=prices, opens_at=opens_at)

    @operation
    def season(self, season: str) -> wire.GetSeason:
        """Show a season's showings and prices."""
        return wire.GetSeason(season=season)

    @listing
    def seasons(self) -> Pager[wire.Season]:
        """List the seasons. They come by name."""
        return Pager(wire.ListSeasons(), "seasons")

    @operation
    def join_waitlist(
        self,
        showing: str,
        quantity: int,
        *,
        buyer: str,
        category: str = "",
        area: str = "",
        change: Id | None = None,
    ) -> wire.JoinWaitlist:
        """Wait for seats side by side, or places, that cannot be had now. A buyer who already
        waits for the same keeps their place. It is wrong_state if the wish can be met at once.
        """
        return wire.JoinWaitlist(
            showing=showing,
            buyer=buyer,
            quantity=quantity,
            category=category,
            area=area,
            change=or_random(change),
        )

    @operation
    def waitlist_place(self, showing: str, *, buyer: str) -> wire.GetWaitlistPlace:
        """Show a buyer's place on a waiting list, or their offer. It is not_in_queue for a
        buyer who has not joined."""
        return wire.GetWaitlistPlace(showing=showing, buyer=buyer)

    @operation
    def leave_waitlist(self, showing: str, *, buyer: str) -> wire.LeaveWaitlist:
        """Leave a waiting list. An open offer is released, and the entry has lapsed."""
        return wire.LeaveWaitlist(showing=showing, buyer=buyer)

    @operation
    def waitlist(self, showing: str, *, after: str = "", limit: int = 0) -> wire.GetWaitlist:
        """Count a waiting list, and list its entries. They come in the order of joining."""
        return wire.GetWaitlist(showing=showing, after=after, limit=limit)

    @operation
    def put_production(
        self,
        production: str,
        *,
        title: str,
        length: timedelta,
        details: Mapping[str, str] | None = None,
        from_at: datetime | None = None,
        until_at: datetime | None = None,
    ) -> wire.PutProduction:
        """Describe a film or a show. It replaces the one with this id, and brings a retired one
        back. Its showings that have not ended take a new title and new details, and keep their
        times."""
        return wire.PutProduction(
            production=production,
            title=title,
            length=length,
            details=details or {},
            from_at=from_at,
            until_at=until_at,
        )

    @operation
    def production(self, production: str) -> wire.GetProduction:
        """Show a production."""
        return wire.GetProduction(production=production)

    @listing
    def productions(self, *, state: wire.ProductionState | None = None) -> Pager[wire.Production]:
        """List the productions. They come by id."""
        return Pager(wire.ListProductions(state=state), "productions")

    @operation
    def retire_production(self, production: str) -> wire.RetireProduction:
        """Take no more showings of a production. Those that it has go on."""
        return wire.RetireProduction(production=production)

    @operation
    def put_price_list(
        self,
        name: str,
        *,
        venue: str | None = None,
        prices: Mapping[str, Decimal | str],
        currency: str,
        types: Sequence[wire.TypePrice] = (),
        staff_types: Sequence[str] = (),
        ticket_fees: Sequence[wire.Adjustment] = (),
        order_fees: Sequence[wire.Adjustment] = (),
    ) -> wire.PutPriceList:
        """Name a set of prices, types and fees. It replaces the venue's list of this name.
        Showings that have copied that list keep their prices."""
        return wire.PutPriceList(
            name=name,
            venue=narrowing("venue", venue),
            prices=prices,
            currency=currency,
            types=types,
            staff_types=staff_types,
            ticket_fees=ticket_fees,
            order_fees=order_fees,
        )

    @operation
    def price_list(self, name: str, *, venue: str | None = None) -> wire.GetPriceList:
        """Show the price list that a venue has under a name. That is its own, or else the one
        for all."""
        return wire.GetPriceList(name=name, venue=narrowing("venue", venue))

    @listing
    def price_lists(self, *, venue: str | None = None) -> Pager[wire.PriceList]:
        """List the price lists. They come by name, and then by venue."""
        return Pager(wire.ListPriceLists(venue=narrowing("venue", venue)), "price_lists")

    @operation
    def attendance(self, showing: str) -> wire.GetAttendance:
        """Count who has come to a showing, and who is inside. An archived one keeps its last
        counts."""
        return wire.GetAttendance(showing=showing)

    @operation
    def extend(
        self, order: Id, to_at: datetime | None, *, buyer: str, change: Id | None = None
    ) -> wire.Extend:
        """Keep a booking's seats for the slots that follow it. No new check-in is needed. If
        those slots cost something, the answer is a lock of its own, with `change` as its id.
        Once that is paid, a buyer who is there when the booking ends is checked in to it."""
        return wire.Extend(order=order, buyer=buyer, to_at=to_at, change=or_random(change))

    @listing
    def attempts(self, *, order: Id | None = None) -> Pager[wire.Attempt]:
        """List the payments that are under way at providers. They come oldest first."""
        return Pager(wire.ListAttempts(order=NO_ID if order is None else order), "attempts")

    @listing
    def alerts(self) -> Pager[wire.Alert]:
        """List the money matters that need a person. They come oldest first."""
        return Pager(wire.ListAlerts(), "alerts")

    @operation
    def clear_alert(self, alert: Id) -> wire.ClearAlert:
        """Take an alert off the list. A refund that it held back, and that is still due, is
        tried again."""
        return wire.ClearAlert(alert=alert)

    @operation
    def decline_payment(
        self, order: Id, *, payment: str = "", provider: str = "", method: str = ""
    ) -> wire.DeclinePayment:
        """Report that a payment for an order has failed. That only adds to the order's history,
        and only while the order has something to pay. The same reference again adds nothing.
        """
        return wire.DeclinePayment(order=order, payment=payment, provider=provider, method=method)

    @listing
    def plans(self) -> Pager[wire.Plan]:
        """List the plans, without their seats. They come by name. A token for some venues gets
        those that are for all, and those that its venues have imported or used."""
        return Pager(wire.ListPlans(), "plans")

    @listing
    def halls(self) -> Pager[wire.Hall]:
        """List the halls that have a showing which is not cancelled. They go by venue and then
        by name."""
        return Pager(wire.ListHalls(), "halls")

    @listing
    def waitlists(self) -> Pager[wire.WaitlistCounts]:
        """Count the waiting lists that anyone has joined. They come by their showing's name."""
        return Pager(wire.ListWaitlists(), "waitlists")
