// Made from schemas/*.fbs by scripts/generate. Do not edit.
package usher.client;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import usher.client.Messages.*;
import usher.client.internal.Checks;

/** The operations, giving futures. A listing gives one page. */
public interface AsyncUsherOperations {
  /** Sends any request, and gives its answer. */
  <A> CompletableFuture<A> call(Request<A> request);

  /** Show the server's role, sequence and size. */
  default CompletableFuture<ServerStatus> status() {
    return call(GetStatus.builder().build());
  }

  /**
   * Take a snapshot now, and wait for it. It holds everything that was decided before the
   * request.
   */
  default CompletableFuture<Snapshot> takeSnapshot() {
    return call(TakeSnapshot.builder().build());
  }

  /**
   * Store a seating plan. Under a name in use it becomes the plan for new showings, and older
   * showings keep theirs. Sending the current plan again changes nothing.
   */
  default CompletableFuture<Plan> importPlan(Consumer<ImportPlan.Builder> request) {
    return call(Checks.filled(ImportPlan.builder(), request).build());
  }

  /**
   * Put a plan on sale for a time. Sending the same request again returns the showing; another
   * under its name is refused.
   */
  default CompletableFuture<Showing> addShowing(String name, String plan, Instant startsAt) {
    return call(AddShowing.builder().name(name).plan(plan).startsAt(startsAt).build());
  }

  /**
   * Put a plan on sale for a time. Sending the same request again returns the showing; another
   * under its name is refused.
   */
  default CompletableFuture<Showing> addShowing(Consumer<AddShowing.Builder> request) {
    return call(Checks.filled(AddShowing.builder(), request).build());
  }

  /** Show a showing's times, prices, policy and sales. */
  default CompletableFuture<Showing> showing(String showing) {
    return call(GetShowing.builder().showing(showing).build());
  }

  /** List showings by their start. They match every filter given; equal starts go by name. */
  default CompletableFuture<ShowingPage> showings() {
    return call(ListShowings.builder().build());
  }

  /** List showings by their start. They match every filter given; equal starts go by name. */
  default CompletableFuture<ShowingPage> showings(Consumer<ListShowings.Builder> request) {
    return call(Checks.filled(ListShowings.builder(), request).build());
  }

  /** Show the state of every seat. */
  default CompletableFuture<SeatMap> seatMap(String showing) {
    return call(GetSeatMap.builder().showing(showing).build());
  }

  /** Show the state of every seat. */
  default CompletableFuture<SeatMap> seatMap(Consumer<GetSeatMap.Builder> request) {
    return call(Checks.filled(GetSeatMap.builder(), request).build());
  }

  /**
   * Hold seats or places for a buyer. It takes all the items or none. The same order id with
   * the same request returns the order as it now stands.
   */
  default CompletableFuture<Order> lock(String buyer, Item... items) {
    return call(Lock.builder().buyer(buyer).items(items).build());
  }

  /**
   * Hold seats or places for a buyer. It takes all the items or none. The same order id with
   * the same request returns the order as it now stands.
   */
  default CompletableFuture<Order> lock(Consumer<Lock.Builder> request) {
    return call(Checks.filled(Lock.builder(), request).build());
  }

  /**
   * Sell seats or places at once. It is as Lock otherwise. Without a payment nothing is owed. A
   * payment that cannot buy the order becomes a refund due.
   */
  default CompletableFuture<Order> book(String buyer, Item... items) {
    return call(Book.builder().buyer(buyer).items(items).build());
  }

  /**
   * Sell seats or places at once. It is as Lock otherwise. Without a payment nothing is owed. A
   * payment that cannot buy the order becomes a refund due.
   */
  default CompletableFuture<Order> book(Consumer<Book.Builder> request) {
    return call(Checks.filled(Book.builder(), request).build());
  }

  /**
   * Give a lock more time. Its deadline moves to lock_time from now, if that is later. After
   * checkout it does nothing.
   */
  default CompletableFuture<Order> renew(UUID order, String buyer) {
    return call(Renew.builder().order(order).buyer(buyer).build());
  }

  /** Fix an order's total and start the time to pay. It counts once. */
  default CompletableFuture<Order> checkout(UUID order, String buyer) {
    return call(Checkout.builder().order(order).buyer(buyer).build());
  }

  /** Fix an order's total and start the time to pay. It counts once. */
  default CompletableFuture<Order> checkout(Consumer<Checkout.Builder> request) {
    return call(Checks.filled(Checkout.builder(), request).build());
  }

  /** Give up an unpaid order. */
  default CompletableFuture<Order> release(UUID order, String buyer) {
    return call(Release.builder().order(order).buyer(buyer).build());
  }

  /**
   * Give up a booking, or return tickets. Paid ones can be returned while the policy's
   * refund_before or refund_until allows: their shares are then due back, less their fees.
   */
  default CompletableFuture<Order> cancel(UUID order, String buyer) {
    return call(Cancel.builder().order(order).buyer(buyer).build());
  }

  /**
   * Give up a booking, or return tickets. Paid ones can be returned while the policy's
   * refund_before or refund_until allows: their shares are then due back, less their fees.
   */
  default CompletableFuture<Order> cancel(Consumer<Cancel.Builder> request) {
    return call(Checks.filled(Cancel.builder(), request).build());
  }

  /** Show an order. A command gives it with its history, as GetHistory does. */
  default CompletableFuture<Order> order(UUID order) {
    return call(GetOrder.builder().order(order).build());
  }

  /**
   * List orders. They match every filter given, and come oldest first for a buyer or a showing,
   * and otherwise showing by showing.
   */
  default CompletableFuture<OrderPage> orders() {
    return call(ListOrders.builder().build());
  }

  /**
   * List orders. They match every filter given, and come oldest first for a buyer or a showing,
   * and otherwise showing by showing.
   */
  default CompletableFuture<OrderPage> orders(Consumer<ListOrders.Builder> request) {
    return call(Checks.filled(ListOrders.builder(), request).build());
  }

  /**
   * Report a payment for an order. It buys the order, or pays for a booking that had no
   * payment, or the answer is refund_due. The same reference again gets the same answer.
   */
  default CompletableFuture<Order> sell(UUID order, String payment, BigDecimal amount,
      String currency) {
    return call(Sell.builder().order(order).payment(payment).amount(amount).currency(currency)
        .build());
  }

  /**
   * Report a payment for an order. It buys the order, or pays for a booking that had no
   * payment, or the answer is refund_due. The same reference again gets the same answer.
   */
  default CompletableFuture<Order> sell(Consumer<Sell.Builder> request) {
    return call(Checks.filled(Sell.builder(), request).build());
  }

  /**
   * Take back all or some tickets of a sold order. The money is listed as due. The same refund
   * id with the same request returns the same refund. For an order that is already refunded, an
   * amount without tickets pays back money that was kept.
   */
  default CompletableFuture<Refund> refundOrder(UUID order, Item... items) {
    return call(RefundOrder.builder().order(order).items(items).build());
  }

  /**
   * Take back all or some tickets of a sold order. The money is listed as due. The same refund
   * id with the same request returns the same refund. For an order that is already refunded, an
   * amount without tickets pays back money that was kept.
   */
  default CompletableFuture<Refund> refundOrder(Consumer<RefundOrder.Builder> request) {
    return call(Checks.filled(RefundOrder.builder(), request).build());
  }

  /**
   * Record that a refund has been paid back. Once that is done, the same token with the same
   * {@code change} gets ok, and anyone else already_settled.
   */
  default CompletableFuture<Refund> settleRefund(UUID refund) {
    return call(SettleRefund.builder().refund(refund).build());
  }

  /**
   * Record that a refund has been paid back. Once that is done, the same token with the same
   * {@code change} gets ok, and anyone else already_settled.
   */
  default CompletableFuture<Refund> settleRefund(Consumer<SettleRefund.Builder> request) {
    return call(Checks.filled(SettleRefund.builder(), request).build());
  }

  /** List the refunds that are due. They come oldest first. */
  default CompletableFuture<RefundPage> refunds() {
    return call(ListRefunds.builder().build());
  }

  /** List the refunds that are due. They come oldest first. */
  default CompletableFuture<RefundPage> refunds(Consumer<ListRefunds.Builder> request) {
    return call(Checks.filled(ListRefunds.builder(), request).build());
  }

  /** Show a payment and its refunds. */
  default CompletableFuture<Payment> payment(String payment) {
    return call(GetPayment.builder().payment(payment).build());
  }

  /**
   * Say what a copy of the store must fetch. That is one of the snapshots, if there is any, and
   * the journal after it. The server keeps no note of a backup, so this and the two reads are
   * safe to resend.
   */
  default CompletableFuture<BackupContents> beginBackup() {
    return call(BeginBackup.builder().build());
  }

  /** Read a piece of a snapshot file. */
  default CompletableFuture<SnapshotPiece> readSnapshot(Consumer<ReadSnapshot.Builder> request) {
    return call(Checks.filled(ReadSnapshot.builder(), request).build());
  }

  /**
   * Read a run of whole commits. It begins with the one that holds {@code first}, and goes no
   * further than the one that holds {@code last}. A run too long for one reply is fetched by
   * raising {@code offset}.
   */
  default CompletableFuture<JournalPiece> readJournal(Consumer<ReadJournal.Builder> request) {
    return call(Checks.filled(ReadJournal.builder(), request).build());
  }

  /** Read the feed of durable changes. The events come oldest first. */
  default CompletableFuture<EventPage> readEvents(Consumer<ReadEvents.Builder> request) {
    return call(Checks.filled(ReadEvents.builder(), request).build());
  }

  /**
   * Wait until a showing's map differs from the version that the client has. All who wait are
   * answered together, at most every 50 ms.
   */
  default CompletableFuture<SeatMapUpdate> watchSeatMap(Consumer<WatchSeatMap.Builder> request) {
    return call(Checks.filled(WatchSeatMap.builder(), request).build());
  }

  /**
   * Change a showing, or pause its sale. It changes what is given, all or nothing, and keeps
   * the rest. Orders keep their prices and deadlines. Asking for what already holds changes
   * nothing.
   */
  default CompletableFuture<Showing> updateShowing(Consumer<UpdateShowing.Builder> request) {
    return call(Checks.filled(UpdateShowing.builder(), request).build());
  }

  /**
   * Take seats off the public sale. It does so in all the showings or none. A seat that an
   * order holds is refused, unless it is already where this would put it.
   */
  default CompletableFuture<BlockedShowings> blockSeats(List<ShowingSeats> items) {
    return call(BlockSeats.builder().items(items).build());
  }

  /**
   * Take seats off the public sale. It does so in all the showings or none. A seat that an
   * order holds is refused, unless it is already where this would put it.
   */
  default CompletableFuture<BlockedShowings> blockSeats(Consumer<BlockSeats.Builder> request) {
    return call(Checks.filled(BlockSeats.builder(), request).build());
  }

  /** Return seats to the public sale. The rules are those of BlockSeats. */
  default CompletableFuture<BlockedShowings> unblockSeats(List<ShowingSeats> items) {
    return call(UnblockSeats.builder().items(items).build());
  }

  /** Return seats to the public sale. The rules are those of BlockSeats. */
  default CompletableFuture<BlockedShowings> unblockSeats(Consumer<UnblockSeats.Builder> request) {
    return call(Checks.filled(UnblockSeats.builder(), request).build());
  }

  /** List a showing's allocations. A name is the key to its seats, so only an admin may. */
  default CompletableFuture<Allocations> allocations(Consumer<ListAllocations.Builder> request) {
    return call(Checks.filled(ListAllocations.builder(), request).build());
  }

  /**
   * End a sale, and make what was paid due back. The server then releases the unpaid orders and
   * refunds the sold ones, and sets the showing's {@code woundUpAt} when that is done. It
   * counts once.
   */
  default CompletableFuture<Showing> cancelShowing(String showing) {
    return call(CancelShowing.builder().showing(showing).build());
  }

  /**
   * Move ended or cancelled showings from memory to files. It freezes one that has ended, or is
   * wound up. The next snapshot writes its archive, and then its orders leave memory and its
   * state becomes {@code archived}. It counts once.
   */
  default CompletableFuture<Showing> archiveShowing(Consumer<ArchiveShowing.Builder> request) {
    return call(Checks.filled(ArchiveShowing.builder(), request).build());
  }

  /** Read one page of an archive file. */
  default CompletableFuture<ArchivePage> readArchive(Consumer<ReadArchive.Builder> request) {
    return call(Checks.filled(ReadArchive.builder(), request).build());
  }

  /**
   * List the payments that are in memory. They come by the time at which they were reported,
   * then by reference.
   */
  default CompletableFuture<PaymentPage> payments() {
    return call(ListPayments.builder().build());
  }

  /**
   * List the payments that are in memory. They come by the time at which they were reported,
   * then by reference.
   */
  default CompletableFuture<PaymentPage> payments(Consumer<ListPayments.Builder> request) {
    return call(Checks.filled(ListPayments.builder(), request).build());
  }

  /**
   * Replace an order's tickets in a showing, or change nothing. The order is locked, awaiting
   * or sold. Places that it keeps keep their prices and shares, and its deadline stays. After
   * checkout or sale its total must stay the same, and a seat swaps for its like at the price
   * paid.
   */
  default CompletableFuture<Order> swap(Consumer<Swap.Builder> request) {
    return call(Checks.filled(Swap.builder(), request).build());
  }

  /**
   * Take a place in a showing's waiting room. A buyer who has one keeps it, and one whose time
   * lapsed goes to the back. Where there is no waiting room, all are admitted and nothing is
   * stored.
   */
  default CompletableFuture<QueuePlace> joinQueue(String showing, String buyer) {
    return call(JoinQueue.builder().showing(showing).buyer(buyer).build());
  }

  /** Show a buyer's place, and the wait. It is not_in_queue for a buyer who has not joined. */
  default CompletableFuture<QueuePlace> queuePlace(String showing, String buyer) {
    return call(GetQueuePlace.builder().showing(showing).buyer(buyer).build());
  }

  /** Count who waits and who is admitted. */
  default CompletableFuture<Queue> queue(String showing) {
    return call(GetQueue.builder().showing(showing).build());
  }

  /**
   * Keep a buyer or a device from seats and queues. A second ban replaces the first. Live
   * orders go on.
   */
  default CompletableFuture<Ban> addBan(Consumer<AddBan.Builder> request) {
    return call(Checks.filled(AddBan.builder(), request).build());
  }

  /** End a ban. The answer has {@code untilAt} in the past, also if there was no such ban. */
  default CompletableFuture<Ban> liftBan(Consumer<LiftBan.Builder> request) {
    return call(Checks.filled(LiftBan.builder(), request).build());
  }

  /** List the bans in force. Buyers come first and then devices, each by name. */
  default CompletableFuture<BanPage> bans() {
    return call(ListBans.builder().build());
  }

  /** List the bans in force. Buyers come first and then devices, each by name. */
  default CompletableFuture<BanPage> bans(Consumer<ListBans.Builder> request) {
    return call(Checks.filled(ListBans.builder(), request).build());
  }

  /** Arrive for a booking, or return from stepping out. */
  default CompletableFuture<Order> checkIn(UUID order, String buyer) {
    return call(CheckIn.builder().order(order).buyer(buyer).build());
  }

  /** Arrive for a booking, or return from stepping out. */
  default CompletableFuture<Order> checkIn(Consumer<CheckIn.Builder> request) {
    return call(Checks.filled(CheckIn.builder(), request).build());
  }

  /** Keep the seat during a short absence. It lasts for away_time. */
  default CompletableFuture<Order> stepOut(Consumer<StepOut.Builder> request) {
    return call(Checks.filled(StepOut.builder(), request).build());
  }

  /** Complete a visit, and free its seats. */
  default CompletableFuture<Order> leave(UUID order, String buyer) {
    return call(Leave.builder().order(order).buyer(buyer).build());
  }

  /**
   * Show a room's seats by the slots of a day. The slots are the showings named ROOM/DATE/...,
   * by start. It is unknown_showing if there are none.
   */
  default CompletableFuture<RoomDay> roomDay(String room) {
    return call(GetRoomDay.builder().room(room).build());
  }

  /**
   * Show a room's seats by the slots of a day. The slots are the showings named ROOM/DATE/...,
   * by start. It is unknown_showing if there are none.
   */
  default CompletableFuture<RoomDay> roomDay(Consumer<GetRoomDay.Builder> request) {
    return call(Checks.filled(GetRoomDay.builder(), request).build());
  }

  /**
   * List the ticket codes of a sold order. Those that were refunded apart are left out. A code
   * admits whoever shows it, so reading one needs the role that sells.
   */
  default CompletableFuture<Tickets> tickets(UUID order) {
    return call(GetTickets.builder().order(order).build());
  }

  /**
   * List the ticket codes of a sold order. Those that were refunded apart are left out. A code
   * admits whoever shows it, so reading one needs the role that sells.
   */
  default CompletableFuture<Tickets> tickets(Consumer<GetTickets.Builder> request) {
    return call(Checks.filled(GetTickets.builder(), request).build());
  }

  /**
   * Give a ticket a new code, and void the old one. A resend returns the tickets as they now
   * stand.
   */
  default CompletableFuture<Tickets> reissueTicket(UUID order, String code) {
    return call(ReissueTicket.builder().order(order).code(code).build());
  }

  /**
   * Give a ticket a new code, and void the old one. A resend returns the tickets as they now
   * stand.
   */
  default CompletableFuture<Tickets> reissueTicket(Consumer<ReissueTicket.Builder> request) {
    return call(Checks.filled(ReissueTicket.builder(), request).build());
  }

  /**
   * Admit a ticket, or let it out. The same scan id again gets the same answer. A second entry
   * is refused with already_scanned, unless it follows an exit and the policy's re_entry allows
   * it.
   */
  default CompletableFuture<Admission> scan(String code) {
    return call(ScanTicket.builder().code(code).build());
  }

  /**
   * Admit a ticket, or let it out. The same scan id again gets the same answer. A second entry
   * is refused with already_scanned, unless it follows an exit and the policy's re_entry allows
   * it.
   */
  default CompletableFuture<Admission> scan(Consumer<ScanTicket.Builder> request) {
    return call(Checks.filled(ScanTicket.builder(), request).build());
  }

  /**
   * List the shards, their engines and their venues. The answer is from a copy that is at most
   * a second old while etcd can be reached.
   */
  default CompletableFuture<ShardMap> shardMap() {
    return call(GetShardMap.builder().build());
  }

  /**
   * Say on which shard a venue's showings will live. A venue that nobody placed goes to the
   * shard that gets its first showing. Once placed it stays.
   */
  default CompletableFuture<ShardMap> placeVenue(String venue, String shard) {
    return call(PlaceVenue.builder().venue(venue).shard(shard).build());
  }

  /**
   * Undo a ticket's last scan, an entry or an exit. The same id again undoes no later scan. A
   * ticket that is not scanned is refused with wrong_state.
   */
  default CompletableFuture<Admission> unscan(String code) {
    return call(UnscanTicket.builder().code(code).build());
  }

  /**
   * Undo a ticket's last scan, an entry or an exit. The same id again undoes no later scan. A
   * ticket that is not scanned is refused with wrong_state.
   */
  default CompletableFuture<Admission> unscan(Consumer<UnscanTicket.Builder> request) {
    return call(Checks.filled(UnscanTicket.builder(), request).build());
  }

  /**
   * Put a cancelled showing back on sale. The orders that it gave back stay ended. It is {@code
   * busy} until the showing is wound up, and refused once it is archived.
   */
  default CompletableFuture<Showing> reopenShowing(Consumer<ReopenShowing.Builder> request) {
    return call(Checks.filled(ReopenShowing.builder(), request).build());
  }

  /**
   * List the files of payments that have left memory. They come oldest first, and have the
   * payments that ListPayments no longer gives and that no showing's archive has in full.
   */
  default CompletableFuture<FilingPage> filings() {
    return call(ListFilings.builder().build());
  }

  /**
   * List the files of payments that have left memory. They come oldest first, and have the
   * payments that ListPayments no longer gives and that no showing's archive has in full.
   */
  default CompletableFuture<FilingPage> filings(Consumer<ListFilings.Builder> request) {
    return call(Checks.filled(ListFilings.builder(), request).build());
  }

  /** Give the engine's counts of requests, their latency, and its gauges. */
  default CompletableFuture<Metrics> metrics() {
    return call(GetMetrics.builder().build());
  }

  /**
   * List the rooms that have slots from a date on. They go by venue and then by name, and
   * cancelled slots do not count.
   */
  default CompletableFuture<RoomDatesPage> roomDates() {
    return call(ListRoomDates.builder().build());
  }

  /**
   * List the rooms that have slots from a date on. They go by venue and then by name, and
   * cancelled slots do not count.
   */
  default CompletableFuture<RoomDatesPage> roomDates(Consumer<ListRoomDates.Builder> request) {
    return call(Checks.filled(ListRoomDates.builder(), request).build());
  }

  /**
   * Make a voucher with a code of your own. Sending the same request again returns the voucher;
   * another under its code is refused.
   */
  default CompletableFuture<Voucher> addVoucher(String code) {
    return call(AddVoucher.builder().code(code).build());
  }

  /**
   * Make a voucher with a code of your own. Sending the same request again returns the voucher;
   * another under its code is refused.
   */
  default CompletableFuture<Voucher> addVoucher(Consumer<AddVoucher.Builder> request) {
    return call(Checks.filled(AddVoucher.builder(), request).build());
  }

  /**
   * Make vouchers whose codes cannot be guessed. The same batch id with the same request
   * returns the same codes.
   */
  default CompletableFuture<VoucherBatch> generateVouchers(int count) {
    return call(GenerateVouchers.builder().count(count).build());
  }

  /**
   * Make vouchers whose codes cannot be guessed. The same batch id with the same request
   * returns the same codes.
   */
  default CompletableFuture<VoucherBatch> generateVouchers(
      Consumer<GenerateVouchers.Builder> request) {
    return call(Checks.filled(GenerateVouchers.builder(), request).build());
  }

  /** Show a voucher, and how often it is used. */
  default CompletableFuture<Voucher> voucher(String code) {
    return call(GetVoucher.builder().code(code).build());
  }

  /** List the vouchers. They come oldest first. */
  default CompletableFuture<VoucherPage> vouchers() {
    return call(ListVouchers.builder().build());
  }

  /** List the vouchers. They come oldest first. */
  default CompletableFuture<VoucherPage> vouchers(Consumer<ListVouchers.Builder> request) {
    return call(Checks.filled(ListVouchers.builder(), request).build());
  }

  /** End a voucher for good. Orders that have it keep it. */
  default CompletableFuture<Voucher> revokeVoucher(String code) {
    return call(RevokeVoucher.builder().code(code).build());
  }

  /**
   * Exchange sold tickets for others in the same venue. The answer is the new order, with the
   * old tickets' shares as its {@code credit}. If that covers it, it is sold at once and any
   * surplus is due back. Otherwise it is a lock, and the old tickets stay good until a payment
   * of {@code toPay} sells it. The same new id with the same request returns the new order as
   * it now stands.
   */
  default CompletableFuture<Order> exchange(Consumer<Exchange.Builder> request) {
    return call(Checks.filled(Exchange.builder(), request).build());
  }

  /**
   * Give sold tickets to another buyer. The answer is the receiver's sold order, whose tickets
   * have new codes. Refunds still go to who paid. The same new id with the same request returns
   * that order as it now stands.
   */
  default CompletableFuture<Order> transfer(Consumer<Transfer.Builder> request) {
    return call(Checks.filled(Transfer.builder(), request).build());
  }

  /**
   * Sell showings together, at one price. They must have one venue, plan and currency. Sending
   * the same request again returns the season; another under its name is refused.
   */
  default CompletableFuture<Season> addSeason(String season, List<String> showings,
      Map<String, BigDecimal> prices) {
    return call(AddSeason.builder().season(season).showings(showings).prices(prices).build());
  }

  /**
   * Sell showings together, at one price. They must have one venue, plan and currency. Sending
   * the same request again returns the season; another under its name is refused.
   */
  default CompletableFuture<Season> addSeason(Consumer<AddSeason.Builder> request) {
    return call(Checks.filled(AddSeason.builder(), request).build());
  }

  /** Show a season's showings and prices. */
  default CompletableFuture<Season> season(String season) {
    return call(GetSeason.builder().season(season).build());
  }

  /** List the seasons. They come by name. */
  default CompletableFuture<SeasonPage> seasons() {
    return call(ListSeasons.builder().build());
  }

  /** List the seasons. They come by name. */
  default CompletableFuture<SeasonPage> seasons(Consumer<ListSeasons.Builder> request) {
    return call(Checks.filled(ListSeasons.builder(), request).build());
  }

  /** Put a season's tickets for one showing on sale. Their shares are due back once they resell. */
  default CompletableFuture<Order> giveBack(Consumer<GiveBack.Builder> request) {
    return call(Checks.filled(GiveBack.builder(), request).build());
  }

  /** Take back tickets that were given back. It is seat_taken once someone else holds a seat. */
  default CompletableFuture<Order> reclaim(Consumer<Reclaim.Builder> request) {
    return call(Checks.filled(Reclaim.builder(), request).build());
  }

  /**
   * Wait for seats side by side, or places, that cannot be had now. A buyer who already waits
   * for the same keeps their place. It is wrong_state if the wish can be met at once.
   */
  default CompletableFuture<WaitlistPlace> joinWaitlist(String showing, String buyer,
      int quantity) {
    return call(JoinWaitlist.builder().showing(showing).buyer(buyer).quantity(quantity).build());
  }

  /**
   * Wait for seats side by side, or places, that cannot be had now. A buyer who already waits
   * for the same keeps their place. It is wrong_state if the wish can be met at once.
   */
  default CompletableFuture<WaitlistPlace> joinWaitlist(Consumer<JoinWaitlist.Builder> request) {
    return call(Checks.filled(JoinWaitlist.builder(), request).build());
  }

  /**
   * Show a buyer's place on a waiting list, or their offer. It is not_in_queue for a buyer who
   * has not joined.
   */
  default CompletableFuture<WaitlistPlace> waitlistPlace(String showing, String buyer) {
    return call(GetWaitlistPlace.builder().showing(showing).buyer(buyer).build());
  }

  /** Leave a waiting list. An open offer is released, and the entry has lapsed. */
  default CompletableFuture<WaitlistPlace> leaveWaitlist(String showing, String buyer) {
    return call(LeaveWaitlist.builder().showing(showing).buyer(buyer).build());
  }

  /** Count a waiting list, and list its entries. They come in the order of joining. */
  default CompletableFuture<Waitlist> waitlist(String showing) {
    return call(GetWaitlist.builder().showing(showing).build());
  }

  /** Count a waiting list, and list its entries. They come in the order of joining. */
  default CompletableFuture<Waitlist> waitlist(Consumer<GetWaitlist.Builder> request) {
    return call(Checks.filled(GetWaitlist.builder(), request).build());
  }

  /**
   * Describe a film or a show. It replaces the one with this id, and brings a retired one back.
   * Its showings that have not ended take a new title and new details, and keep their times.
   */
  default CompletableFuture<Production> putProduction(String production, String title,
      Duration length) {
    return call(PutProduction.builder().production(production).title(title).length(length).build());
  }

  /**
   * Describe a film or a show. It replaces the one with this id, and brings a retired one back.
   * Its showings that have not ended take a new title and new details, and keep their times.
   */
  default CompletableFuture<Production> putProduction(Consumer<PutProduction.Builder> request) {
    return call(Checks.filled(PutProduction.builder(), request).build());
  }

  /** Show a production. */
  default CompletableFuture<Production> production(String production) {
    return call(GetProduction.builder().production(production).build());
  }

  /** List the productions. They come by id. */
  default CompletableFuture<ProductionPage> productions() {
    return call(ListProductions.builder().build());
  }

  /** List the productions. They come by id. */
  default CompletableFuture<ProductionPage> productions(Consumer<ListProductions.Builder> request) {
    return call(Checks.filled(ListProductions.builder(), request).build());
  }

  /** Take no more showings of a production. Those that it has go on. */
  default CompletableFuture<Production> retireProduction(String production) {
    return call(RetireProduction.builder().production(production).build());
  }

  /**
   * Name a set of prices, types and fees. It replaces the venue's list of this name. Showings
   * that have copied that list keep their prices.
   */
  default CompletableFuture<PriceList> putPriceList(String name, Map<String, BigDecimal> prices,
      String currency) {
    return call(PutPriceList.builder().name(name).prices(prices).currency(currency).build());
  }

  /**
   * Name a set of prices, types and fees. It replaces the venue's list of this name. Showings
   * that have copied that list keep their prices.
   */
  default CompletableFuture<PriceList> putPriceList(Consumer<PutPriceList.Builder> request) {
    return call(Checks.filled(PutPriceList.builder(), request).build());
  }

  /**
   * Show the price list that a venue has under a name. That is its own, or else the one for
   * all.
   */
  default CompletableFuture<PriceList> priceList(String name) {
    return call(GetPriceList.builder().name(name).build());
  }

  /**
   * Show the price list that a venue has under a name. That is its own, or else the one for
   * all.
   */
  default CompletableFuture<PriceList> priceList(Consumer<GetPriceList.Builder> request) {
    return call(Checks.filled(GetPriceList.builder(), request).build());
  }

  /** List the price lists. They come by name, and then by venue. */
  default CompletableFuture<PriceListPage> priceLists() {
    return call(ListPriceLists.builder().build());
  }

  /** List the price lists. They come by name, and then by venue. */
  default CompletableFuture<PriceListPage> priceLists(Consumer<ListPriceLists.Builder> request) {
    return call(Checks.filled(ListPriceLists.builder(), request).build());
  }

  /** Say what each of some changes would do, after those before it. Nothing is changed. */
  default CompletableFuture<ChangeOutcomes> checkChanges(Consumer<CheckChanges.Builder> request) {
    return call(Checks.filled(CheckChanges.builder(), request).build());
  }

  /**
   * Add changes to a set, and begin the set if it is new. If one is refused, none of this piece
   * is staged. A set that hears nothing for 15 seconds is dropped, and a piece may be empty to
   * keep it.
   */
  default CompletableFuture<ChangeSet> stageChanges(Consumer<StageChanges.Builder> request) {
    return call(Checks.filled(StageChanges.builder(), request).build());
  }

  /**
   * Have all the changes of a set made. It is {@code expired} if the set was dropped, or is
   * unknown.
   */
  default CompletableFuture<ChangeSet> commitChanges(Consumer<CommitChanges.Builder> request) {
    return call(Checks.filled(CommitChanges.builder(), request).build());
  }

  /** Give up a set that is not committed. */
  default CompletableFuture<ChangeSet> dropChanges(Consumer<DropChanges.Builder> request) {
    return call(Checks.filled(DropChanges.builder(), request).build());
  }

  /** Show how far a set has come. It is kept for a day after its end. */
  default CompletableFuture<ChangeSet> changeSet(Consumer<GetChangeSet.Builder> request) {
    return call(Checks.filled(GetChangeSet.builder(), request).build());
  }

  /**
   * Move sold tickets to other seats, or to another showing. No sale window, pause, waiting
   * room or limit applies. The tickets keep their order and their codes, and dearer seats cost
   * nothing more.
   */
  default CompletableFuture<Order> move(UUID order, Item... items) {
    return call(Move.builder().order(order).items(items).build());
  }

  /**
   * Move sold tickets to other seats, or to another showing. No sale window, pause, waiting
   * room or limit applies. The tickets keep their order and their codes, and dearer seats cost
   * nothing more.
   */
  default CompletableFuture<Order> move(Consumer<Move.Builder> request) {
    return call(Checks.filled(Move.builder(), request).build());
  }

  /** Count who has come to a showing, and who is inside. An archived one keeps its last counts. */
  default CompletableFuture<Attendance> attendance(String showing) {
    return call(GetAttendance.builder().showing(showing).build());
  }

  /**
   * Keep a booking's seats for the slots that follow it. No new check-in is needed. If those
   * slots cost something, the answer is a lock of its own, with {@code change} as its id. Once
   * that is paid, a buyer who is there when the booking ends is checked in to it.
   */
  default CompletableFuture<Order> extend(UUID order, String buyer, Instant toAt) {
    return call(Extend.builder().order(order).buyer(buyer).toAt(toAt).build());
  }

  /**
   * Keep a booking's seats for the slots that follow it. No new check-in is needed. If those
   * slots cost something, the answer is a lock of its own, with {@code change} as its id. Once
   * that is paid, a buyer who is there when the booking ends is checked in to it.
   */
  default CompletableFuture<Order> extend(Consumer<Extend.Builder> request) {
    return call(Checks.filled(Extend.builder(), request).build());
  }

  /** Book a room on several days, all or none. Each booking is an order of its own from then on. */
  default CompletableFuture<OrderPage> bookSeries(Consumer<BookSeries.Builder> request) {
    return call(Checks.filled(BookSeries.builder(), request).build());
  }

  /**
   * Note that a buyer sets out to pay for an order. The order is checked out, or is a booking
   * that is not paid. If it has an open attempt for the same provider, way and amount, that is
   * the answer.
   */
  default CompletableFuture<Attempt> beginAttempt(Consumer<BeginAttempt.Builder> request) {
    return call(Checks.filled(BeginAttempt.builder(), request).build());
  }

  /**
   * Keep the provider's own id for an attempt. Only then may the buyer be sent to pay. It is
   * wrong_state once the attempt is over, or if it has another.
   */
  default CompletableFuture<Attempt> noteAttempt(Consumer<NoteAttempt.Builder> request) {
    return call(Checks.filled(NoteAttempt.builder(), request).build());
  }

  /**
   * Note that nothing more can be paid in an attempt. It is kept for an hour, or for a week if
   * its payment bought nothing.
   */
  default CompletableFuture<Attempt> endAttempt(Consumer<EndAttempt.Builder> request) {
    return call(Checks.filled(EndAttempt.builder(), request).build());
  }

  /** Show an attempt. */
  default CompletableFuture<Attempt> attempt(Consumer<GetAttempt.Builder> request) {
    return call(Checks.filled(GetAttempt.builder(), request).build());
  }

  /** List the payments that are under way at providers. They come oldest first. */
  default CompletableFuture<AttemptPage> attempts() {
    return call(ListAttempts.builder().build());
  }

  /** List the payments that are under way at providers. They come oldest first. */
  default CompletableFuture<AttemptPage> attempts(Consumer<ListAttempts.Builder> request) {
    return call(Checks.filled(ListAttempts.builder(), request).build());
  }

  /** List something for staff to look at. One that is listed under this id stays as it is. */
  default CompletableFuture<Alert> raiseAlert(Consumer<RaiseAlert.Builder> request) {
    return call(Checks.filled(RaiseAlert.builder(), request).build());
  }

  /** List the money matters that need a person. They come oldest first. */
  default CompletableFuture<AlertPage> alerts() {
    return call(ListAlerts.builder().build());
  }

  /** List the money matters that need a person. They come oldest first. */
  default CompletableFuture<AlertPage> alerts(Consumer<ListAlerts.Builder> request) {
    return call(Checks.filled(ListAlerts.builder(), request).build());
  }

  /**
   * Take an alert off the list. A refund that it held back, and that is still due, is tried
   * again.
   */
  default CompletableFuture<Alert> clearAlert(UUID alert) {
    return call(ClearAlert.builder().alert(alert).build());
  }

  /**
   * Show an order with its history. One that was archived or forgotten with a refund due is
   * still found, until that refund has been settled and filed.
   */
  default CompletableFuture<OrderHistory> history(Consumer<GetHistory.Builder> request) {
    return call(Checks.filled(GetHistory.builder(), request).build());
  }

  /**
   * Report that a payment for an order has failed. That only adds to the order's history, and
   * only while the order has something to pay. The same reference again adds nothing.
   */
  default CompletableFuture<Order> declinePayment(UUID order) {
    return call(DeclinePayment.builder().order(order).build());
  }

  /**
   * Report that a payment for an order has failed. That only adds to the order's history, and
   * only while the order has something to pay. The same reference again adds nothing.
   */
  default CompletableFuture<Order> declinePayment(Consumer<DeclinePayment.Builder> request) {
    return call(Checks.filled(DeclinePayment.builder(), request).build());
  }

  /**
   * List the plans, without their seats. They come by name. A token for some venues gets those
   * that are for all, and those that its venues have imported or used.
   */
  default CompletableFuture<PlanPage> plans() {
    return call(ListPlans.builder().build());
  }

  /**
   * List the plans, without their seats. They come by name. A token for some venues gets those
   * that are for all, and those that its venues have imported or used.
   */
  default CompletableFuture<PlanPage> plans(Consumer<ListPlans.Builder> request) {
    return call(Checks.filled(ListPlans.builder(), request).build());
  }

  /**
   * List the halls that have a showing which is not cancelled. They go by venue and then by
   * name.
   */
  default CompletableFuture<HallPage> halls() {
    return call(ListHalls.builder().build());
  }

  /**
   * List the halls that have a showing which is not cancelled. They go by venue and then by
   * name.
   */
  default CompletableFuture<HallPage> halls(Consumer<ListHalls.Builder> request) {
    return call(Checks.filled(ListHalls.builder(), request).build());
  }

  /** Count the waiting lists that anyone has joined. They come by their showing's name. */
  default CompletableFuture<WaitlistPage> waitlists() {
    return call(ListWaitlists.builder().build());
  }

  /** Count the waiting lists that anyone has joined. They come by their showing's name. */
  default CompletableFuture<WaitlistPage> waitlists(Consumer<ListWaitlists.Builder> request) {
    return call(Checks.filled(ListWaitlists.builder(), request).build());
  }
}
