// Made from schemas/*.fbs by scripts/generate. Do not edit.

import { Refused } from "../index.js";
import type { CallOptions, MinorUnits, SeatStates } from "../index.js";

export class Methods {
  /** Show the server's role, sequence and size. */
  status(request?: GetStatus, options?: CallOptions): Promise<ServerStatus>;
  /**
   * Take a snapshot now, and wait for it. It holds everything that was decided before the
   * request.
   */
  takeSnapshot(request?: TakeSnapshot, options?: CallOptions): Promise<Snapshot>;
  /**
   * Store a seating plan. Under a name in use it becomes the plan for new showings, and older
   * showings keep theirs. Sending the current plan again changes nothing.
   */
  importPlan(request: ImportPlan, options?: CallOptions): Promise<Plan>;
  /**
   * Put a plan on sale for a time. Sending the same request again returns the showing; another
   * under its name is refused.
   */
  addShowing(request: AddShowing, options?: CallOptions): Promise<Showing>;
  /** Show a showing's times, prices, policy and sales. */
  showing(request: GetShowing, options?: CallOptions): Promise<Showing>;
  /** List showings by their start. They match every filter given; equal starts go by name. */
  showings(request?: ListShowings, options?: CallOptions): AsyncIterableIterator<Showing>;
  /** Show the state of every seat. */
  seatMap(request: GetSeatMap, options?: CallOptions): Promise<SeatMap>;
  /**
   * Hold seats or places for a buyer. It takes all the items or none. The same order id with
   * the same request returns the order as it now stands.
   */
  lock(request: Lock, options?: CallOptions): Promise<Order>;
  /**
   * Sell seats or places at once. It is as Lock otherwise. Without a payment nothing is owed.
   * A payment that cannot buy the order becomes a refund due.
   */
  book(request: Book, options?: CallOptions): Promise<Order>;
  /**
   * Give a lock more time. Its deadline moves to lock_time from now, if that is later. After
   * checkout it does nothing.
   */
  renew(request: Renew, options?: CallOptions): Promise<Order>;
  /** Fix an order's total and start the time to pay. It counts once. */
  checkout(request: Checkout, options?: CallOptions): Promise<Order>;
  /** Give up an unpaid order. */
  release(request: Release, options?: CallOptions): Promise<Order>;
  /**
   * Give up a booking, or return tickets. Paid ones can be returned while the policy's
   * refund_before or refund_until allows: their shares are then due back, less their fees.
   */
  cancel(request: Cancel, options?: CallOptions): Promise<Order>;
  /** Show an order. A command gives it with its history, as GetHistory does. */
  order(request: GetOrder, options?: CallOptions): Promise<Order>;
  /**
   * List orders. They match every filter given, and come oldest first for a buyer or a
   * showing, and otherwise showing by showing.
   */
  orders(request?: ListOrders, options?: CallOptions): AsyncIterableIterator<Order>;
  /**
   * Report a payment for an order. It buys the order, or pays for a booking that had no
   * payment, or the answer is refund_due. The same reference again gets the same answer.
   */
  sell(request: Sell, options?: CallOptions): Promise<Order>;
  /**
   * Take back all or some tickets of a sold order. The money is listed as due. The same refund
   * id with the same request returns the same refund. For an order that is already refunded,
   * an amount without tickets pays back money that was kept.
   */
  refundOrder(request: RefundOrder, options?: CallOptions): Promise<Refund>;
  /**
   * Record that a refund has been paid back. Once that is done, the same token with the same
   * `change` gets ok, and anyone else already_settled.
   */
  settleRefund(request: SettleRefund, options?: CallOptions): Promise<Refund>;
  /** List the refunds that are due. They come oldest first. */
  refunds(request?: ListRefunds, options?: CallOptions): AsyncIterableIterator<Refund>;
  /** Show a payment and its refunds. */
  payment(request: GetPayment, options?: CallOptions): Promise<Payment>;
  /**
   * Say what a copy of the store must fetch. That is one of the snapshots, if there is any,
   * and the journal after it. The server keeps no note of a backup, so this and the two reads
   * are safe to resend.
   */
  beginBackup(request?: BeginBackup, options?: CallOptions): Promise<BackupContents>;
  /** Read a piece of a snapshot file. */
  readSnapshot(request?: ReadSnapshot, options?: CallOptions): Promise<SnapshotPiece>;
  /**
   * Read a run of whole commits. It begins with the one that holds `first`, and goes no
   * further than the one that holds `last`. A run too long for one reply is fetched by raising
   * `offset`.
   */
  readJournal(request?: ReadJournal, options?: CallOptions): Promise<JournalPiece>;
  /**
   * Change a showing, or pause its sale. It changes what is given, all or nothing, and keeps
   * the rest. Orders keep their prices and deadlines. Asking for what already holds changes
   * nothing.
   */
  updateShowing(request: UpdateShowing, options?: CallOptions): Promise<Showing>;
  /**
   * Take seats off the public sale. It does so in all the showings or none. A seat that an
   * order holds is refused, unless it is already where this would put it.
   */
  blockSeats(request?: BlockSeats, options?: CallOptions): Promise<BlockedShowings>;
  /** Return seats to the public sale. The rules are those of BlockSeats. */
  unblockSeats(request?: UnblockSeats, options?: CallOptions): Promise<BlockedShowings>;
  /** List a showing's allocations. A name is the key to its seats, so only an admin may. */
  allocations(request?: ListAllocations, options?: CallOptions): Promise<Allocations>;
  /**
   * End a sale, and make what was paid due back. The server then releases the unpaid orders
   * and refunds the sold ones, and sets the showing's `wound_up_at` when that is done. It
   * counts once.
   */
  cancelShowing(request: CancelShowing, options?: CallOptions): Promise<Showing>;
  /**
   * Move ended or cancelled showings from memory to files. It freezes one that has ended, or
   * is wound up. The next snapshot writes its archive, and then its orders leave memory and
   * its state becomes `archived`. It counts once.
   */
  archiveShowing(request?: ArchiveShowing, options?: CallOptions): Promise<Showing>;
  /** Read one page of an archive file. */
  readArchive(request?: ReadArchive, options?: CallOptions): Promise<ArchivePage>;
  /**
   * List the payments that are in memory. They come by the time at which they were reported,
   * then by reference.
   */
  payments(request?: ListPayments, options?: CallOptions): AsyncIterableIterator<Payment>;
  /**
   * Replace an order's tickets in a showing, or change nothing. The order is locked, awaiting
   * or sold. Places that it keeps keep their prices and shares, and its deadline stays. After
   * checkout or sale its total must stay the same, and a seat swaps for its like at the price
   * paid.
   */
  swap(request: Swap, options?: CallOptions): Promise<Order>;
  /**
   * Take a place in a showing's waiting room. A buyer who has one keeps it, and one whose time
   * lapsed goes to the back. Where there is no waiting room, all are admitted and nothing is
   * stored.
   */
  joinQueue(request: JoinQueue, options?: CallOptions): Promise<QueuePlace>;
  /** Show a buyer's place, and the wait. It is not_in_queue for a buyer who has not joined. */
  queuePlace(request: GetQueuePlace, options?: CallOptions): Promise<QueuePlace>;
  /** Count who waits and who is admitted. */
  queue(request: GetQueue, options?: CallOptions): Promise<Queue>;
  /**
   * Keep a buyer or a device from seats and queues. A second ban replaces the first. Live
   * orders go on.
   */
  addBan(request?: AddBan, options?: CallOptions): Promise<Ban>;
  /** End a ban. The answer has `until_at` in the past, also if there was no such ban. */
  liftBan(request?: LiftBan, options?: CallOptions): Promise<Ban>;
  /** List the bans in force. Buyers come first and then devices, each by name. */
  bans(request?: ListBans, options?: CallOptions): AsyncIterableIterator<Ban>;
  /** Arrive for a booking, or return from stepping out. */
  checkIn(request: CheckIn, options?: CallOptions): Promise<Order>;
  /** Keep the seat during a short absence. It lasts for away_time. */
  stepOut(request: StepOut, options?: CallOptions): Promise<Order>;
  /** Complete a visit, and free its seats. */
  leave(request: Leave, options?: CallOptions): Promise<Order>;
  /**
   * Show a room's seats by the slots of a day. The slots are the showings named ROOM/DATE/...,
   * by start. It is unknown_showing if there are none.
   */
  roomDay(request: GetRoomDay, options?: CallOptions): Promise<RoomDay>;
  /**
   * List the ticket codes of a sold order. Those that were refunded apart are left out. A code
   * admits whoever shows it, so reading one needs the role that sells.
   */
  tickets(request: GetTickets, options?: CallOptions): Promise<Tickets>;
  /**
   * Give a ticket a new code, and void the old one. A resend returns the tickets as they now
   * stand.
   */
  reissueTicket(request: ReissueTicket, options?: CallOptions): Promise<Tickets>;
  /**
   * Admit a ticket, or let it out. The same scan id again gets the same answer. A second entry
   * is refused with already_scanned, unless it follows an exit and the policy's re_entry
   * allows it.
   */
  scan(request: ScanTicket, options?: CallOptions): Promise<Admission>;
  /**
   * List the shards, their engines and their venues. The answer is from a copy that is at most
   * a second old while etcd can be reached.
   */
  shardMap(request?: GetShardMap, options?: CallOptions): Promise<ShardMap>;
  /**
   * Say on which shard a venue's showings will live. A venue that nobody placed goes to the
   * shard that gets its first showing. Once placed it stays.
   */
  placeVenue(request: PlaceVenue, options?: CallOptions): Promise<ShardMap>;
  /**
   * Undo a ticket's last scan, an entry or an exit. The same id again undoes no later scan. A
   * ticket that is not scanned is refused with wrong_state.
   */
  unscan(request: UnscanTicket, options?: CallOptions): Promise<Admission>;
  /**
   * Put a cancelled showing back on sale. The orders that it gave back stay ended. It is
   * `busy` until the showing is wound up, and refused once it is archived.
   */
  reopenShowing(request?: ReopenShowing, options?: CallOptions): Promise<Showing>;
  /**
   * List the files of payments that have left memory. They come oldest first, and have the
   * payments that ListPayments no longer gives and that no showing's archive has in full.
   */
  filings(request?: ListFilings, options?: CallOptions): AsyncIterableIterator<Filing>;
  /** Give the engine's counts of requests, their latency, and its gauges. */
  metrics(request?: GetMetrics, options?: CallOptions): Promise<Metrics>;
  /**
   * List the rooms that have slots from a date on. They go by venue and then by name, and
   * cancelled slots do not count.
   */
  roomDates(request?: ListRoomDates, options?: CallOptions): AsyncIterableIterator<RoomDates>;
  /**
   * Make a voucher with a code of your own. Sending the same request again returns the
   * voucher; another under its code is refused.
   */
  addVoucher(request: AddVoucher, options?: CallOptions): Promise<Voucher>;
  /**
   * Make vouchers whose codes cannot be guessed. The same batch id with the same request
   * returns the same codes.
   */
  generateVouchers(request: GenerateVouchers, options?: CallOptions): Promise<VoucherBatch>;
  /** Show a voucher, and how often it is used. */
  voucher(request: GetVoucher, options?: CallOptions): Promise<Voucher>;
  /** List the vouchers. They come oldest first. */
  vouchers(request?: ListVouchers, options?: CallOptions): AsyncIterableIterator<Voucher>;
  /** End a voucher for good. Orders that have it keep it. */
  revokeVoucher(request: RevokeVoucher, options?: CallOptions): Promise<Voucher>;
  /**
   * Exchange sold tickets for others in the same venue. The answer is the new order, with the
   * old tickets' shares as its `credit`. If that covers it, it is sold at once and any surplus
   * is due back. Otherwise it is a lock, and the old tickets stay good until a payment of
   * `to_pay` sells it. The same new id with the same request returns the new order as it now
   * stands.
   */
  exchange(request: Exchange, options?: CallOptions): Promise<Order>;
  /**
   * Give sold tickets to another buyer. The answer is the receiver's sold order, whose tickets
   * have new codes. Refunds still go to who paid. The same new id with the same request
   * returns that order as it now stands.
   */
  transfer(request: Transfer, options?: CallOptions): Promise<Order>;
  /**
   * Sell showings together, at one price. They must have one venue, plan and currency. Sending
   * the same request again returns the season; another under its name is refused.
   */
  addSeason(request: AddSeason, options?: CallOptions): Promise<Season>;
  /** Show a season's showings and prices. */
  season(request: GetSeason, options?: CallOptions): Promise<Season>;
  /** List the seasons. They come by name. */
  seasons(request?: ListSeasons, options?: CallOptions): AsyncIterableIterator<Season>;
  /**
   * Put a season's tickets for one showing on sale. Their shares are due back once they
   * resell.
   */
  giveBack(request: GiveBack, options?: CallOptions): Promise<Order>;
  /** Take back tickets that were given back. It is seat_taken once someone else holds a seat. */
  reclaim(request: Reclaim, options?: CallOptions): Promise<Order>;
  /**
   * Wait for seats side by side, or places, that cannot be had now. A buyer who already waits
   * for the same keeps their place. It is wrong_state if the wish can be met at once.
   */
  joinWaitlist(request: JoinWaitlist, options?: CallOptions): Promise<WaitlistPlace>;
  /**
   * Show a buyer's place on a waiting list, or their offer. It is not_in_queue for a buyer who
   * has not joined.
   */
  waitlistPlace(request: GetWaitlistPlace, options?: CallOptions): Promise<WaitlistPlace>;
  /** Leave a waiting list. An open offer is released, and the entry has lapsed. */
  leaveWaitlist(request: LeaveWaitlist, options?: CallOptions): Promise<WaitlistPlace>;
  /** Count a waiting list, and list its entries. They come in the order of joining. */
  waitlist(request: GetWaitlist, options?: CallOptions): Promise<Waitlist>;
  /**
   * Describe a film or a show. It replaces the one with this id, and brings a retired one
   * back. Its showings that have not ended take a new title and new details, and keep their
   * times.
   */
  putProduction(request: PutProduction, options?: CallOptions): Promise<Production>;
  /** Show a production. */
  production(request: GetProduction, options?: CallOptions): Promise<Production>;
  /** List the productions. They come by id. */
  productions(request?: ListProductions, options?: CallOptions): AsyncIterableIterator<Production>;
  /** Take no more showings of a production. Those that it has go on. */
  retireProduction(request: RetireProduction, options?: CallOptions): Promise<Production>;
  /**
   * Name a set of prices, types and fees. It replaces the venue's list of this name. Showings
   * that have copied that list keep their prices.
   */
  putPriceList(request: PutPriceList, options?: CallOptions): Promise<PriceList>;
  /**
   * Show the price list that a venue has under a name. That is its own, or else the one for
   * all.
   */
  priceList(request: GetPriceList, options?: CallOptions): Promise<PriceList>;
  /** List the price lists. They come by name, and then by venue. */
  priceLists(request?: ListPriceLists, options?: CallOptions): AsyncIterableIterator<PriceList>;
  /** Say what each of some changes would do, after those before it. Nothing is changed. */
  checkChanges(request?: CheckChanges, options?: CallOptions): Promise<ChangeOutcomes>;
  /**
   * Add changes to a set, and begin the set if it is new. If one is refused, none of this
   * piece is staged. A set that hears nothing for 15 seconds is dropped, and a piece may be
   * empty to keep it.
   */
  stageChanges(request?: StageChanges, options?: CallOptions): Promise<ChangeSet>;
  /** Have all the changes of a set made. It is `expired` if the set was dropped, or is unknown. */
  commitChanges(request?: CommitChanges, options?: CallOptions): Promise<ChangeSet>;
  /** Give up a set that is not committed. */
  dropChanges(request?: DropChanges, options?: CallOptions): Promise<ChangeSet>;
  /** Show how far a set has come. It is kept for a day after its end. */
  changeSet(request?: GetChangeSet, options?: CallOptions): Promise<ChangeSet>;
  /**
   * Move sold tickets to other seats, or to another showing. No sale window, pause, waiting
   * room or limit applies. The tickets keep their order and their codes, and dearer seats cost
   * nothing more.
   */
  move(request: Move, options?: CallOptions): Promise<Order>;
  /** Count who has come to a showing, and who is inside. An archived one keeps its last counts. */
  attendance(request: GetAttendance, options?: CallOptions): Promise<Attendance>;
  /**
   * Keep a booking's seats for the slots that follow it. No new check-in is needed. If those
   * slots cost something, the answer is a lock of its own, with `change` as its id. Once that
   * is paid, a buyer who is there when the booking ends is checked in to it.
   */
  extend(request: Extend, options?: CallOptions): Promise<Order>;
  /**
   * Book a room on several days, all or none. Each booking is an order of its own from then
   * on.
   */
  bookSeries(request?: BookSeries, options?: CallOptions): Promise<OrderPage>;
  /**
   * Note that a buyer sets out to pay for an order. The order is checked out, or is a booking
   * that is not paid. If it has an open attempt for the same provider, way and amount, that is
   * the answer.
   */
  beginAttempt(request?: BeginAttempt, options?: CallOptions): Promise<Attempt>;
  /**
   * Keep the provider's own id for an attempt. Only then may the buyer be sent to pay. It is
   * wrong_state once the attempt is over, or if it has another.
   */
  noteAttempt(request?: NoteAttempt, options?: CallOptions): Promise<Attempt>;
  /**
   * Note that nothing more can be paid in an attempt. It is kept for an hour, or for a week if
   * its payment bought nothing.
   */
  endAttempt(request?: EndAttempt, options?: CallOptions): Promise<Attempt>;
  /** Show an attempt. */
  attempt(request?: GetAttempt, options?: CallOptions): Promise<Attempt>;
  /** List the payments that are under way at providers. They come oldest first. */
  attempts(request?: ListAttempts, options?: CallOptions): AsyncIterableIterator<Attempt>;
  /** List something for staff to look at. One that is listed under this id stays as it is. */
  raiseAlert(request?: RaiseAlert, options?: CallOptions): Promise<Alert>;
  /** List the money matters that need a person. They come oldest first. */
  alerts(request?: ListAlerts, options?: CallOptions): AsyncIterableIterator<Alert>;
  /**
   * Take an alert off the list. A refund that it held back, and that is still due, is tried
   * again.
   */
  clearAlert(request: ClearAlert, options?: CallOptions): Promise<Alert>;
  /**
   * Show an order with its history. One that was archived or forgotten with a refund due is
   * still found, until that refund has been settled and filed.
   */
  history(request?: GetHistory, options?: CallOptions): Promise<OrderHistory>;
  /**
   * Report that a payment for an order has failed. That only adds to the order's history, and
   * only while the order has something to pay. The same reference again adds nothing.
   */
  declinePayment(request: DeclinePayment, options?: CallOptions): Promise<Order>;
  /**
   * List the plans, without their seats. They come by name. A token for some venues gets those
   * that are for all, and those that its venues have imported or used.
   */
  plans(request?: ListPlans, options?: CallOptions): AsyncIterableIterator<Plan>;
  /**
   * List the halls that have a showing which is not cancelled. They go by venue and then by
   * name.
   */
  halls(request?: ListHalls, options?: CallOptions): AsyncIterableIterator<Hall>;
  /** Count the waiting lists that anyone has joined. They come by their showing's name. */
  waitlists(request?: ListWaitlists, options?: CallOptions): AsyncIterableIterator<WaitlistCounts>;
}

/** The request and the answer of each operation. */
export interface Operations {
  GetStatus: [GetStatus, ServerStatus];
  TakeSnapshot: [TakeSnapshot, Snapshot];
  ImportPlan: [ImportPlan, Plan];
  GetPlan: [GetPlan, Plan];
  AddShowing: [AddShowing, Showing];
  GetShowing: [GetShowing, Showing];
  ListShowings: [ListShowings, ShowingPage];
  GetSeatMap: [GetSeatMap, SeatMap];
  Lock: [Lock, Order];
  Book: [Book, Order];
  Renew: [Renew, Order];
  Checkout: [Checkout, Order];
  Release: [Release, Order];
  Cancel: [Cancel, Order];
  GetOrder: [GetOrder, Order];
  ListOrders: [ListOrders, OrderPage];
  Sell: [Sell, Order];
  RefundOrder: [RefundOrder, Refund];
  SettleRefund: [SettleRefund, Refund];
  ListRefunds: [ListRefunds, RefundPage];
  GetPayment: [GetPayment, Payment];
  BeginBackup: [BeginBackup, BackupContents];
  ReadSnapshot: [ReadSnapshot, SnapshotPiece];
  ReadJournal: [ReadJournal, JournalPiece];
  ReadEvents: [ReadEvents, EventPage];
  WatchSeatMap: [WatchSeatMap, SeatMapUpdate];
  UpdateShowing: [UpdateShowing, Showing];
  GetSeatPrices: [GetSeatPrices, SeatPrices];
  BlockSeats: [BlockSeats, BlockedShowings];
  UnblockSeats: [UnblockSeats, BlockedShowings];
  ListAllocations: [ListAllocations, Allocations];
  CancelShowing: [CancelShowing, Showing];
  ArchiveShowing: [ArchiveShowing, Showing];
  ReadArchive: [ReadArchive, ArchivePage];
  ListPayments: [ListPayments, PaymentPage];
  Swap: [Swap, Order];
  JoinQueue: [JoinQueue, QueuePlace];
  GetQueuePlace: [GetQueuePlace, QueuePlace];
  GetQueue: [GetQueue, Queue];
  AddBan: [AddBan, Ban];
  LiftBan: [LiftBan, Ban];
  ListBans: [ListBans, BanPage];
  CheckIn: [CheckIn, Order];
  StepOut: [StepOut, Order];
  Leave: [Leave, Order];
  GetRoomDay: [GetRoomDay, RoomDay];
  GetTickets: [GetTickets, Tickets];
  ReissueTicket: [ReissueTicket, Tickets];
  ScanTicket: [ScanTicket, Admission];
  GetShardMap: [GetShardMap, ShardMap];
  PlaceVenue: [PlaceVenue, ShardMap];
  UnscanTicket: [UnscanTicket, Admission];
  ReopenShowing: [ReopenShowing, Showing];
  ListFilings: [ListFilings, FilingPage];
  GetMetrics: [GetMetrics, Metrics];
  ListRoomDates: [ListRoomDates, RoomDatesPage];
  AddVoucher: [AddVoucher, Voucher];
  GenerateVouchers: [GenerateVouchers, VoucherBatch];
  GetVoucher: [GetVoucher, Voucher];
  ListVouchers: [ListVouchers, VoucherPage];
  RevokeVoucher: [RevokeVoucher, Voucher];
  Exchange: [Exchange, Order];
  Transfer: [Transfer, Order];
  AddSeason: [AddSeason, Season];
  GetSeason: [GetSeason, Season];
  ListSeasons: [ListSeasons, SeasonPage];
  GiveBack: [GiveBack, Order];
  Reclaim: [Reclaim, Order];
  JoinWaitlist: [JoinWaitlist, WaitlistPlace];
  GetWaitlistPlace: [GetWaitlistPlace, WaitlistPlace];
  LeaveWaitlist: [LeaveWaitlist, WaitlistPlace];
  GetWaitlist: [GetWaitlist, Waitlist];
  PutProduction: [PutProduction, Production];
  GetProduction: [GetProduction, Production];
  ListProductions: [ListProductions, ProductionPage];
  RetireProduction: [RetireProduction, Production];
  PutPriceList: [PutPriceList, PriceList];
  GetPriceList: [GetPriceList, PriceList];
  ListPriceLists: [ListPriceLists, PriceListPage];
  CheckChanges: [CheckChanges, ChangeOutcomes];
  StageChanges: [StageChanges, ChangeSet];
  CommitChanges: [CommitChanges, ChangeSet];
  DropChanges: [DropChanges, ChangeSet];
  GetChangeSet: [GetChangeSet, ChangeSet];
  Move: [Move, Order];
  GetAttendance: [GetAttendance, Attendance];
  Extend: [Extend, Order];
  BookSeries: [BookSeries, OrderPage];
  BeginAttempt: [BeginAttempt, Attempt];
  NoteAttempt: [NoteAttempt, Attempt];
  EndAttempt: [EndAttempt, Attempt];
  GetAttempt: [GetAttempt, Attempt];
  ListAttempts: [ListAttempts, AttemptPage];
  RaiseAlert: [RaiseAlert, Alert];
  ListAlerts: [ListAlerts, AlertPage];
  ClearAlert: [ClearAlert, Alert];
  GetHistory: [GetHistory, OrderHistory];
  DeclinePayment: [DeclinePayment, Order];
  ListPlans: [ListPlans, PlanPage];
  ListHalls: [ListHalls, HallPage];
  ListWaitlists: [ListWaitlists, WaitlistPage];
}

export type AttemptState = "open" | "closed" | "paid" | `unknown_${number}`;
export type ChangeSetState = "open" | "committed" | "dropped" | `unknown_${number}`;
export type EndReason = "timed_out" | "gave_up" | "showing_cancelled" | "refunded" | "returned" |
  "exchanged" | "transferred" | "no_show" | "left" | "stayed_out" | "time_over" | "not_checked_in" |
  `unknown_${number}`;
/** A consumer must ignore a type that it does not know. */
export type EventType = "plan_imported" | "showing_added" | "order_locked" | "order_booked" |
  "order_renewed" | "order_checked_out" | "order_released" | "order_expired" | "order_cancelled" |
  "order_sold" | "payment_unmatched" | "order_refunded" | "tickets_refunded" | "refund_settled" |
  "seats_blocked" | "seats_unblocked" | "seats_allocated" | "allocation_ended" | "showing_updated" |
  "showing_cancelled" | "remainder_refunded" | "showing_wound_up" | "showing_archived" |
  "order_swapped" | "order_checked_in" | "order_stepped_out" | "order_completed" | "order_no_show" |
  "payment_reminder" | "check_in_reminder" | "ticket_scanned" | "ticket_reissued" | "ban_added" |
  "ban_lifted" | "order_paid" | "ticket_unscanned" | "buyer_admitted" | "showing_reopened" |
  "order_exchanged" | "order_transferred" | "tickets_given_back" | "tickets_reclaimed" |
  "tickets_resold" | "vouchers_added" | "voucher_revoked" | "season_added" | "waitlist_joined" |
  "waitlist_offered" | "waitlist_left" | "production_put" | "production_retired" | "price_list_put"
  | "order_moved" | "order_extended" | "plan_changed" | "ticket_exited" | "alert_raised" |
  "alert_cleared" | `unknown_${number}`;
export type HistoryKind = "made" | "checked_out" | "paid" | "declined" | "payment_unmatched" |
  "refunded" | "refund_settled" | "swapped" | "moved" | "extended" | "exchanged" | "transferred" |
  "given_back" | "reclaimed" | "reissued" | "scanned" | "exited" | "scan_undone" | "checked_in" |
  "stepped_out" | "ended" | `unknown_${number}`;
export type OrderState = "locked" | "awaiting_payment" | "sold" | "released" | "expired" |
  "refunded" | "cancelled" | "no_show" | "checked_in" | "away" | "completed" | "exchanged" |
  "transferred" | `unknown_${number}`;
export type ProductionState = "coming" | "showing" | "retired" | `unknown_${number}`;
export type QueueState = "waiting" | "admitted" | "lapsed" | "sold_out" | `unknown_${number}`;
export type RefundReason = "requested" | "unknown_order" | "wrong_amount" | "second_payment" |
  "order_ended" | "late_payment" | "seat_taken" | "sold_out" | "not_on_sale" | "limit_exceeded" |
  "order_id_reused" | "showing_cancelled" | "no_seats_together" | "banned" | "not_admitted" |
  "returned" | "exchanged" | "resold" | "exchange_failed" | "voucher_refused" | "choice_refused" |
  "moved" | `unknown_${number}`;
export type RefundState = "due" | "paid_back" | "nothing" | `unknown_${number}`;
/** Why no best seats were found, where asking for fewer or asking later would not help. */
export type RefusalCause = "couple_seats" | "no_accessible_seats" | `unknown_${number}`;
/** Each of these four may do all that those before it may. A role added later need not. */
export type Role = "read" | "door" | "sales" | "admin" | `unknown_${number}`;
export type SeatKind = "standard" | "accessible" | "couple" | `unknown_${number}`;
export type SeatState = "free" | "locked" | "sold" | "blocked" | `unknown_${number}`;
export type ServerRole = "single" | "leader" | "standby" | `unknown_${number}`;
/** Of the public sale. An allocation may sell at other times. */
export type ShowingState = "upcoming" | "selling" | "sold_out" | "ended" | "cancelled" | "paused" |
  "closed" | "archiving" | "archived" | `unknown_${number}`;
export type Status = "ok" | "malformed_frame" | "frame_too_large" | "unsupported_version" |
  "too_many_connections" | "unauthorized" | "unknown_operation" | "invalid_request" |
  "internal_error" | "busy" | "at_capacity" | "unknown_plan" | "unknown_showing" | "unknown_seat" |
  "unknown_area" | "unknown_order" | "unknown_payment" | "unknown_refund" | "no_seats" |
  "repeated_seat" | "invalid_quantity" | "invalid_amount" | "invalid_plan" | "showing_exists" |
  "seat_taken" | "sold_out" | "not_on_sale" | "limit_exceeded" | "not_owner" | "expired" |
  "wrong_state" | "order_id_reused" | "payment_reused" | "refund_id_reused" | "refund_due" |
  "history_gone" | "foreign_cursor" | "history_rewound" | "timed_out" | "slow_reader" |
  "tls_required" | "unknown_allocation" | "hall_clash" | "places_held" | "no_seats_together" |
  "unpaired_seat" | "stale_version" | "price_differs" | "rate_limited" | "banned" | "not_admitted" |
  "not_in_queue" | "too_early" | "too_late" | "door_only" | "unknown_ticket" | "already_scanned" |
  "ticket_refunded" | "wrong_showing" | "not_leader" | "no_quorum" | "wrong_shard" |
  "already_settled" | "change_id_reused" | "unreachable" | "outcome_unknown" | "unknown_type" |
  "unknown_voucher" | "voucher_used_up" | "leaves_gap" | "unknown_season" | "name_in_use" |
  "plan_changed" | "unknown_production" | "unknown_price_list" | "unknown_attempt" | "unknown_alert"
  | `unknown_${number}`;
export type WaitlistState = "waiting" | "offered" | "lapsed" | "bought" | `unknown_${number}`;

export type GetStatus = Record<string, never>;

export type TakeSnapshot = Record<string, never>;

/** Other messages name a seat by its index in the plan. */
export interface SeatInput {
  id?: string | undefined;
  section?: string | undefined;
  row?: string | undefined;
  number?: string | undefined;
  /** Empty means "standard". */
  category?: string | undefined;
  kind?: SeatKind | undefined;
  x?: number | undefined;
  y?: number | undefined;
  /** This seat and the one at the next index are neighbours. */
  joinsNext?: boolean | undefined;
}

/** Places that are counted and not numbered: standing room, a ticket tier. */
export interface AreaInput {
  name?: string | undefined;
  category?: string | undefined;
  capacity?: number | undefined;
}

export interface PointInput {
  x?: number | undefined;
  y?: number | undefined;
}

export interface ImportPlan {
  /** The plan's name. */
  name: string;
  seats?: readonly SeatInput[] | undefined;
  areas?: readonly AreaInput[] | undefined;
  /** What the best seats are nearest to. */
  focus?: PointInput | null | undefined;
}

export interface GetPlan {
  /** The plan's name. */
  name?: string | undefined;
  planId?: number | undefined;
  firstSeat?: number | undefined;
}

export interface PriceInput {
  /** Without one, every category that is not named. */
  category?: string | undefined;
  /** The price. */
  amount: MinorUnits;
}

/** A category that goes on public sale at its own time, in place of the showing's `opens_at`. */
export interface StageInput {
  /** The category. */
  category: string;
  /** When its sale opens; none for when the showing's does. */
  opensAt: Date | null;
}

/** What a ticket of a type costs, in place of its seat's price. */
export interface TypePriceInput {
  /** The type, such as child. */
  type: string;
  /** Without one, every category that has no price of its own for the type. */
  category?: string | undefined;
  /** The price; none removes it. */
  amount: MinorUnits | null;
}

/** A change to an order's total, such as a fee or (below zero) a coupon. */
export interface AdjustmentInput {
  /** What it is for. */
  label: string;
  /** What it adds to the total. */
  amount: MinorUnits;
}

export interface AddShowing {
  /** The showing's name. */
  name: string;
  /** The plan's name. */
  plan: string;
  /** The start. */
  startsAt: Date | null;
  /** The end (default: after the production's length, or two hours). */
  endsAt?: Date | null | undefined;
  /** The IANA time zone, also for times without an offset (default: UTC). */
  zone?: string | undefined;
  /** The title (default: the production's, or the name). */
  title?: string | undefined;
  /** The venue (default: main). */
  venue?: string | undefined;
  /** The hall (default: the plan's name). */
  hall?: string | undefined;
  /** A group of showings, such as a tour. */
  group?: string | undefined;
  /** Prices by category (default: free). They must cover every category. */
  prices?: readonly PriceInput[] | undefined;
  /** The ISO 4217 code of the prices. Without one it is "XXX", no currency. */
  currency?: string | undefined;
  /** When the sale opens (default: now). */
  opensAt?: Date | null | undefined;
  /** When it closes (default: the end). It cannot close later. */
  closesAt?: Date | null | undefined;
  /** A preset policy: cinema, concert or study-room. */
  preset?: string | undefined;
  /** Policy keys, such as lock_time, and their values. */
  settings?: Record<string, string> | undefined;
  /** Categories that open at their own times. */
  stages?: readonly StageInput[] | undefined;
  /** Free details for clients to show, such as format. At most 32, of 16 KiB together. */
  details?: Record<string, string> | undefined;
  /** Refuse settings that give a warning. */
  strict?: boolean | undefined;
  /** Ticket types and their prices. At most 60 types. */
  types?: readonly TypePriceInput[] | undefined;
  /** Types that only staff can sell. One that has no price is free. */
  staffTypes?: readonly string[] | undefined;
  /** Fees for each ticket. */
  ticketFees?: readonly AdjustmentInput[] | undefined;
  /** Fees for each order. At most 8 fees of both kinds. */
  orderFees?: readonly AdjustmentInput[] | undefined;
  /**
   * The production whose title, length and details it takes. Its turnaround is then at least
   * 0s, unless `settings` name one.
   */
  production?: string | undefined;
  /** A price list to copy. Prices, types and fees that are given go before the list's. */
  priceList?: string | undefined;
}

export interface GetShowing {
  /** The showing's name. */
  showing: string;
}

export interface ListShowings {
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
  /** Only this venue's. */
  venue?: string;
  /**
   * Only those with this in their title, or a translation of it. Letter case does not matter,
   * and a translation is a detail such as `title_zh`.
   */
  title?: string | undefined;
  /** Showings that start from this time, and before that one. */
  fromAt?: Date | null | undefined;
  toAt?: Date | null | undefined;
  /** Only those in this state, such as upcoming, selling, sold_out or ended. */
  state?: ShowingState | null | undefined;
  /** Only this room's slots. A command's times and dates are then in its zone. */
  room?: string;
  /** Leave out the slots of rooms. */
  noSlots?: boolean | undefined;
  /** Only this production's. */
  production?: string;
}

export interface GetSeatMap {
  /** The showing's name. */
  showing: string;
  /** If the map still has this version, the answer leaves `states` out. */
  knownVersion?: bigint | number | undefined;
  /** Show only this allocation's seats. All others are blocked, and the counts are its own. */
  allocation?: string | undefined;
}

/**
 * Asks for the best free seats, side by side. Every filter that is given must hold of each
 * seat.
 */
export interface BestSeats {
  /** From 1 to 64. */
  count?: number | undefined;
  category?: string | undefined;
  section?: string | undefined;
  minPrice?: MinorUnits | undefined;
  maxPrice?: MinorUnits | null | undefined;
  /** Exactly this many of the seats are accessible ones. */
  accessible?: number | undefined;
  /** If there are not that many together, take the fewest groups. */
  allowSplit?: boolean | undefined;
  /** More showings of the same plan, in each of which the same seats are taken. */
  alsoIn?: readonly string[] | undefined;
}

/** Seats, or an area and a quantity, or (in Lock and Book) the best seats. */
export interface Item {
  showing?: string | undefined;
  seats?: readonly string[] | undefined;
  area?: string | undefined;
  quantity?: number | undefined;
  best?: BestSeats | null | undefined;
}

/** So many tickets of one type. */
export interface TypeCount {
  /** The ticket type, such as child. */
  type: string;
  /** How many tickets have it. */
  count: number;
}

export interface Lock {
  /** The order's id. */
  order?: string | undefined;
  /** The buyer's name in your shop. */
  buyer: string;
  items: readonly Item[];
  /** Fees, or below zero coupons. */
  adjustments?: readonly AdjustmentInput[] | undefined;
  /** How long (default: the policy's lock_time). It is never more than its max_lock_time. */
  durationMs?: number | undefined;
  /** Take seats that were set aside under this name. No others are taken. */
  allocation?: string | undefined;
  /** The buyer's device, for seats_per_device. */
  device?: string | undefined;
  /** An identity document's number; only a hash is kept. */
  identity?: string | undefined;
  /** The buyer's address; only a hash is kept. */
  address?: string | undefined;
  /** Ticket types, which go to the tickets in order. The rest are standard. */
  types?: readonly TypeCount[] | undefined;
  /** A voucher's code. */
  voucher?: string | undefined;
  /** Your own order number, by which the order can be found. */
  reference?: string | undefined;
  /**
   * Take the same seats for this season's showings, at its price. On the wire, each item names
   * any one of those showings.
   */
  season?: string | undefined;
  /** Staff made the choice, so it may have the types that are for staff alone. */
  staff?: boolean | undefined;
}

export interface Book {
  /** The order's id. */
  order?: string | undefined;
  /** The buyer's name in your shop. */
  buyer: string;
  items: readonly Item[];
  /** Fees, or below zero coupons. */
  adjustments?: readonly AdjustmentInput[] | undefined;
  /** The payment's reference; without one it can be paid later. */
  payment?: string | undefined;
  amount?: MinorUnits | undefined;
  currency?: string | undefined;
  /** Take seats that were set aside under this name. No others are taken. */
  allocation?: string | undefined;
  /** The buyer's device, for seats_per_device. */
  device?: string | undefined;
  /** An identity document's number; only a hash is kept. */
  identity?: string | undefined;
  /** The buyer's address; only a hash is kept. */
  address?: string | undefined;
  /** Refuse it unless every ticket is free. The status is price_differs. */
  freeOnly?: boolean | undefined;
  /**
   * A walk-in sale: no buyer limits, and its total is recorded as paid. No waiting room
   * applies. The money is taken afterwards, so a refusal records nothing. Unless given, the
   * reference is counter-ORDER and the method is "cash".
   */
  counter?: boolean | undefined;
  /** Who took the money, such as stripe. */
  provider?: string | undefined;
  /** How it was paid, such as card or cash. */
  method?: string | undefined;
  /** Which counter took the money. */
  till?: string | undefined;
  /** As in Sell. */
  reportedAmount?: string | undefined;
  /** Ticket types, which go to the tickets in order. The rest are standard. */
  types?: readonly TypeCount[] | undefined;
  /** A voucher's code. */
  voucher?: string | undefined;
  /** Your own order number, by which the order can be found. */
  reference?: string | undefined;
  /** Take the same seats for this season's showings, at its price. */
  season?: string | undefined;
  staff?: boolean | undefined;
}

export interface Renew {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
}

export interface Checkout {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /** Fees, or below zero coupons. */
  adjustments?: readonly AdjustmentInput[] | undefined;
}

export interface Release {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
}

export interface Cancel {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /** Without any, all the tickets that are left. With some, `change` is needed. */
  items?: readonly Item[];
  /** This change's id. An id that the order knows changes nothing, whatever has happened since. */
  change?: string | undefined;
}

export interface GetOrder {
  /** The order's id. */
  order: string;
}

export interface ListOrders {
  /** Only this buyer's. */
  buyer?: string;
  /** Only those for this showing. */
  showing?: string;
  /** Only the one with this payment. */
  payment?: string;
  /** Only those in this state, such as locked or sold. */
  state?: OrderState | null | undefined;
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
  /** Only those with this order number of the shop's. */
  reference?: string;
  /** Only those that hold one of these seats of the showing. */
  seats?: readonly string[];
  /**
   * Give each order's `refund_due`, `paid_back` and `end_reason`. A buyer's list then begins
   * with their orders that have left memory while money is due, and a payment finds such an
   * order too.
   */
  inFull?: boolean | undefined;
}

export interface Sell {
  /** The order's id. */
  order: string;
  /** The provider's reference. At most 255 bytes. */
  payment: string;
  amount: MinorUnits;
  /** ISO 4217 (default: the order's). */
  currency: string;
  /**
   * How many shards have said that they know neither the order nor the payment. Where there
   * are more than that, and more than one, a shard that knows neither refuses with
   * wrong_shard.
   */
  shardsAsked?: number | undefined;
  /** Who took the money, such as stripe. */
  provider?: string | undefined;
  /** How it was paid, such as card or cash. */
  method?: string | undefined;
  /**
   * The amount as the provider wrote it, if it is finer than the currency's minor unit.
   * `amount` is then rounded down, and the payment buys nothing. At most 32 digits and points.
   */
  reportedAmount?: string | undefined;
}

export interface RefundOrder {
  /** The refund's id. */
  refund?: string | undefined;
  /** The order's id. */
  order: string;
  /** With no items and no codes, all the tickets that are left. */
  items?: readonly Item[] | undefined;
  /**
   * What to pay back (default: what was paid for the tickets). That default goes only as far
   * as the payment still covers it.
   */
  amount?: MinorUnits;
  /** The very ticket to take back, by its code. Codes may come with items. */
  codes?: readonly string[] | undefined;
  /** Only if the order is at this version. It keeps a late resend from undoing a later change. */
  version?: number | undefined;
  /**
   * Says outright that no items and no codes are meant. Usher's libraries send none without
   * it.
   */
  all?: boolean | undefined;
}

export interface SettleRefund {
  /** The refund's id. */
  refund: string;
  /** An id of your own, which tells you from others with the same token. */
  change?: string | undefined;
}

export interface ListRefunds {
  /** Include those that are settled. */
  includeSettled?: boolean | undefined;
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (a command lists all if not given). */
  limit?: number | undefined;
  /** Only those made by cancelling this showing. */
  showing?: string;
  /** Only those that go to this buyer. */
  buyer?: string;
  /** Only this order's, and those of its payment. */
  order?: string;
  /** Only this payment's. */
  payment?: string;
  /** Only this venue's. */
  venue?: string;
  /** Only those for tickets of this showing, whatever their reason. */
  forShowing?: string;
  /** Only those with this in their buyer, payment, order, id or showing. */
  search?: string;
  /** Give each refund's `buyer` and `for_showing`. */
  inFull?: boolean | undefined;
}

export interface GetPayment {
  /** The provider's reference. At most 255 bytes. */
  payment: string;
}

export type BeginBackup = Record<string, never>;

export interface ReadSnapshot {
  sequence?: bigint | number | undefined;
  offset?: bigint | number | undefined;
}

export interface ReadJournal {
  first?: bigint | number | undefined;
  last?: bigint | number | undefined;
  offset?: bigint | number | undefined;
}

export interface ReadEvents {
  /**
   * The cursor of the last event handled (default: the start of the kept history). A page's
   * `next` is one too.
   */
  after?: string | undefined;
  /** Leave out all that has happened so far. The answer has no events, and a `next` for now. */
  fromNow?: boolean | undefined;
  /** The most events to give. A page has 1000 unless given, and at most 5000. */
  limit?: number | undefined;
  /** If nothing is new, how long to wait for a change. It is at most 30 seconds. */
  waitMs?: number | undefined;
}

export interface WatchSeatMap {
  showing?: string | undefined;
  /** The `map.version` and `epoch` of the update before; 0 at first. */
  knownVersion?: bigint | number | undefined;
  epoch?: bigint | number | undefined;
  /** How long to wait for a change; at most 30 seconds. */
  waitMs?: number | undefined;
  /** As in GetSeatMap. */
  allocation?: string | undefined;
}

/** Seats with a price of their own. */
export interface SeatPriceInput {
  /** Seat ids. On the wire, their indexes in the plan. */
  seats: readonly string[];
  /** The price of each; none for its category's. */
  amount: MinorUnits | null;
}

export interface AreaCapacity {
  /** The area. */
  area: string;
  /** Its places. */
  capacity: number;
}

/** A seat or an area of the old plan, and the one that takes its place in the new. */
export interface SeatMove {
  /** Its id or name in the old plan. */
  oldId: string;
  /** The same in the new plan. */
  newId: string;
}

export interface UpdateShowing {
  /** The showing's name. */
  showing: string;
  /** The title. */
  title?: string | undefined;
  /**
   * The start; the end and the sale's close move with it. Each of those that is not given
   * keeps its distance from the start.
   */
  startsAt?: Date | null | undefined;
  /** The end. Without `closes_at`, a sale that closed at the old end closes at the new one. */
  endsAt?: Date | null | undefined;
  /** When the sale opens. */
  opensAt?: Date | null | undefined;
  /** When it closes. */
  closesAt?: Date | null | undefined;
  /** Prices by category. One without a category is for all that this request does not name. */
  prices?: readonly PriceInput[] | undefined;
  /** Prices of single seats. At most 20,000 seats. */
  seatPrices?: readonly SeatPriceInput[] | undefined;
  /** A preset that replaces the whole policy. `settings` are applied after it. */
  preset?: string | undefined;
  /** Policy keys, such as lock_time, and their values. */
  settings?: Record<string, string> | undefined;
  /** Categories that open at their own times. */
  stages?: readonly StageInput[] | undefined;
  /** Free details; an empty value removes one. */
  details?: Record<string, string> | undefined;
  /** The sizes of areas in this showing. None may be below what orders hold. */
  capacities?: readonly AreaCapacity[] | undefined;
  /** Take no new orders. Live orders go on. */
  paused?: boolean | null | undefined;
  /** Refuse settings that give a warning. */
  strict?: boolean | undefined;
  /** Prices of ticket types. */
  types?: readonly TypePriceInput[] | undefined;
  /** Types that only staff can sell. One that has no price is free. */
  staffTypes?: readonly string[] | undefined;
  /** Fees for each ticket; 0 removes one. */
  ticketFees?: readonly AdjustmentInput[] | undefined;
  /** Fees for each order; 0 removes one. */
  orderFees?: readonly AdjustmentInput[] | undefined;
  /** Types that anyone can buy again. */
  publicTypes?: readonly string[] | undefined;
  /**
   * Another plan, or a plan that was imported again. Seats match by id and areas by name, and
   * take their tickets, blocks and prices along. A held place that has no match refuses the
   * change.
   */
  plan?: string | undefined;
  /** The hall (default: the same, or the new plan's name if it was the old one's). */
  hall?: string | undefined;
  /** With a plan: places that match in another way. */
  moves?: readonly SeatMove[] | undefined;
  /** Only check the request. */
  dryRun?: boolean | undefined;
}

export interface GetSeatPrices {
  /** The showing's name. */
  showing: string;
  /** The `next_seat` of the page before. */
  firstSeat?: number | undefined;
}

export interface ShowingSeats {
  showing?: string | undefined;
  seats?: readonly string[] | undefined;
  /**
   * With an allocation only. In BlockSeats, it is to have `quantity` places of this area in
   * all. In UnblockSeats, it gives up those that no order holds.
   */
  area?: string | undefined;
  quantity?: number | undefined;
}

export interface BlockSeats {
  /** At most 1000 items and 20,000 seats. To change only a window, give items without seats. */
  items?: readonly ShowingSeats[] | undefined;
  /** Sell them to those who name this. The allocation is made where it is missing. */
  allocation?: string | undefined;
  /** When the allocation opens (at first: now). */
  opensAt?: Date | null | undefined;
  /** When it closes (at first: with the sale). */
  closesAt?: Date | null | undefined;
  /** When it closes, put its unsold seats on public sale. */
  thenPublic?: boolean | null | undefined;
  /** Block seats that orders hold once they come free. Unblocking such a seat calls that off. */
  whenFree?: boolean | undefined;
}

export interface UnblockSeats {
  items?: readonly ShowingSeats[] | undefined;
  /**
   * Only this allocation's seats; without seats, end it. Its orders then keep their seats, and
   * all the others go on public sale.
   */
  allocation?: string | undefined;
  /** Says outright that no seats are meant. Usher's libraries end no allocation without it. */
  all?: boolean | undefined;
}

export interface ListAllocations {
  showing?: string | undefined;
}

export interface CancelShowing {
  /** The showing's name. */
  showing: string;
}

export interface ArchiveShowing {
  showing?: string | undefined;
}

export interface ReadArchive {
  /** A showing's or a filing's `archive`. */
  archive?: bigint | number | undefined;
  after?: string | undefined;
}

export interface ListPayments {
  /** From this time on and, unless it is 0, before that one. */
  fromAt?: Date | null | undefined;
  toAt?: Date | null | undefined;
  after?: string | undefined;
  limit?: number | undefined;
}

export interface Swap {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /**
   * Only if the order is at this version (a command reads it if not given). A resend of its
   * latest swap returns the order as it now stands.
   */
  version: number;
  /** They replace all that the order holds in each showing that they name. */
  items: readonly Item[];
  /** This change's id. An id that the order knows changes nothing, whatever has happened since. */
  change?: string | undefined;
}

export interface JoinQueue {
  /** The showing's name. */
  showing: string;
  /** The buyer's name in your shop. */
  buyer: string;
}

export interface GetQueuePlace {
  /** The showing's name. */
  showing: string;
  /** The buyer's name in your shop. */
  buyer: string;
}

export interface GetQueue {
  /** The showing's name. */
  showing: string;
}

export interface AddBan {
  /** The buyer's name in your shop. */
  buyer?: string | undefined;
  /** A device's id, in place of a buyer. */
  device?: string | undefined;
  /** When it ends (default: never). */
  untilAt?: Date | null | undefined;
  /** A note for operators; the buyer is not told. At most 200 bytes. */
  reason?: string | undefined;
}

export interface LiftBan {
  /** The buyer's name in your shop. */
  buyer?: string | undefined;
  /** A device's id, in place of a buyer. */
  device?: string | undefined;
}

export interface ListBans {
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

export interface CheckIn {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /**
   * The buyer may not be at the door. With check_in_by=door such a request is refused, as is
   * any from a token of the role sales.
   */
  remote?: boolean | undefined;
  /** Only if the order is at this version. It keeps a late resend from undoing a later change. */
  version?: number | undefined;
  /** This change's id. An id that the order knows changes nothing, whatever has happened since. */
  change?: string | undefined;
}

export interface StepOut {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /**
   * Only if the order is at this version (a command reads it if not given). A resend returns
   * the order as it now stands.
   */
  version: number;
  /** This change's id. An id that the order knows changes nothing, whatever has happened since. */
  change?: string | undefined;
}

export interface Leave {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
}

export interface GetRoomDay {
  /** The room's name. */
  room: string;
  /** The day, like 2027-01-15 (a command takes today in the room if not given). */
  date?: string | undefined;
}

export interface GetTickets {
  /** The order's id. */
  order: string;
  /** Only if the order is this buyer's. */
  buyer?: string;
}

export interface ReissueTicket {
  /** The order's id. */
  order: string;
  /** Only if the order is this buyer's. */
  buyer?: string;
  /** The code to void. */
  code: string;
}

export interface ScanTicket {
  /** The ticket's code. */
  code: string;
  /** The scan's id. */
  scan?: string | undefined;
  /**
   * Refuse tickets for any other showing. They get wrong_showing, and stay unused. Without it,
   * a season's code is for the first of its showings that has not ended.
   */
  showing?: string;
  /** The gate's name. A showing can have 250. */
  gate?: string | undefined;
  /** Its holder leaves. A ticket that is not inside is refused with wrong_state. */
  exit?: boolean | undefined;
}

export type GetShardMap = Record<string, never>;

export interface PlaceVenue {
  /** The venue's id. */
  venue: string;
  /** The shard's name. */
  shard: string;
}

export interface UnscanTicket {
  /** The ticket's code. */
  code: string;
  /** This request's id. */
  unscan?: string | undefined;
}

export interface ReopenShowing {
  showing?: string | undefined;
}

export interface ListFilings {
  /**
   * Those that may hold a payment or a refund from this time on and, unless it is 0, before
   * that.
   */
  fromAt?: Date | null | undefined;
  toAt?: Date | null | undefined;
  after?: string | undefined;
  limit?: number | undefined;
}

export type GetMetrics = Record<string, never>;

export interface ListRoomDates {
  after?: string | undefined;
  limit?: number | undefined;
  /** Only this venue's. */
  venue?: string;
  /** The first date to look at, like 2027-01-15. */
  fromDate?: string | undefined;
}

export interface AddVoucher {
  /** What buyers type. */
  code: string;
  /** Only in this venue. On shards it needs this or a showing. */
  venue?: string;
  /** Only for these showings. At most 1000. */
  showings?: readonly string[];
  /** The share of the prices that it takes off, in hundredths of a percent. */
  offShare?: number | undefined;
  /** Or the amount that it takes off each ticket, and its currency. */
  offAmount?: MinorUnits | undefined;
  /** The ISO 4217 code of an amount. */
  currency?: string | undefined;
  /** It takes seats of this allocation. */
  allocation?: string | undefined;
  /** It buys before the sale opens. */
  presale?: boolean | undefined;
  /** How many tickets can have it (default: any number). */
  uses?: number | undefined;
  /** How many of them one buyer may have (default: any number). */
  usesPerBuyer?: number | undefined;
  /** When it starts to work (default: now). */
  fromAt?: Date | null | undefined;
  /** When it stops. */
  untilAt?: Date | null | undefined;
}

export interface GenerateVouchers {
  /** This batch's id. */
  batch?: string | undefined;
  /** How many, up to a million. One operation makes at most 2,000, so a command sends several. */
  count: number;
  /** What each code begins with. At most 32 bytes. */
  prefix?: string | undefined;
  /** Only in this venue. On shards it needs this or a showing. */
  venue?: string;
  /** Only for these showings. At most 1000. */
  showings?: readonly string[];
  /** The share of the prices that it takes off, in hundredths of a percent. */
  offShare?: number | undefined;
  /** Or the amount that it takes off each ticket, and its currency. */
  offAmount?: MinorUnits | undefined;
  /** The ISO 4217 code of an amount. */
  currency?: string | undefined;
  /** It takes seats of this allocation. */
  allocation?: string | undefined;
  /** It buys before the sale opens. */
  presale?: boolean | undefined;
  /** How many tickets can have each (default 1). */
  uses?: number | undefined;
  /** How many of them one buyer may have (default: any number). */
  usesPerBuyer?: number | undefined;
  /** When it starts to work (default: now). */
  fromAt?: Date | null | undefined;
  /** When it stops. */
  untilAt?: Date | null | undefined;
}

export interface GetVoucher {
  /** The voucher's code. */
  code: string;
}

export interface ListVouchers {
  /** Only those whose code begins with this. */
  prefix?: string;
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

export interface RevokeVoucher {
  /** The voucher's code. */
  code: string;
}

export interface Exchange {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /** The new order's id. */
  newOrder?: string | undefined;
  /** The new tickets, as in Lock. */
  items?: readonly Item[] | undefined;
  /** The old ones. Without any, all that are left. */
  give?: readonly Item[];
  /** The new tickets' types (default: those of the old ones). They go to the tickets in order. */
  types?: readonly TypeCount[] | undefined;
  /** Take seats that were set aside under this name. No others are taken. */
  allocation?: string | undefined;
  /** Staff ask for it, so it may have their types, and be made after the old showing has begun. */
  staff?: boolean | undefined;
}

export interface Transfer {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /** The buyer who gets them. */
  to: string;
  /** The new order's id. */
  newOrder?: string | undefined;
  /** Without any, all the tickets that are left. */
  items?: readonly Item[];
  /** Staff ask for it, as the policy transfer=staff needs. */
  staff?: boolean | undefined;
}

export interface AddSeason {
  /** The season's name. */
  season: string;
  /** Its showings. At most 100. */
  showings: readonly string[];
  /** What a seat costs for all of them, by category. It is shared evenly over the showings. */
  prices: readonly PriceInput[];
  /** When it goes on sale, if that is before its showings do. */
  opensAt?: Date | null | undefined;
}

export interface GetSeason {
  /** The season's name. */
  season: string;
}

export interface ListSeasons {
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

export interface GiveBack {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /** The showing's name. */
  showing: string;
  /** Without any, all of the order's tickets for that showing. */
  items?: readonly Item[];
  /** This change's id. An id that the order knows changes nothing, whatever has happened since. */
  change?: string | undefined;
}

export interface Reclaim {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /** The showing's name. */
  showing: string;
  /** Without any, all that are given back for that showing. */
  items?: readonly Item[];
  /** This change's id. An id that the order knows changes nothing, whatever has happened since. */
  change?: string | undefined;
}

export interface JoinWaitlist {
  /** The showing's name. */
  showing: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /** How many seats or places. */
  quantity: number;
  /** Only seats of this category. */
  category?: string | undefined;
  /** Places in this area, and not seats. */
  area?: string | undefined;
  /**
   * This request's id. The same again does not put a buyer whose offer is over back on the
   * list.
   */
  change?: string | undefined;
}

export interface GetWaitlistPlace {
  /** The showing's name. */
  showing: string;
  /** The buyer's name in your shop. */
  buyer: string;
}

export interface LeaveWaitlist {
  /** The showing's name. */
  showing: string;
  /** The buyer's name in your shop. */
  buyer: string;
}

export interface GetWaitlist {
  /** The showing's name. */
  showing: string;
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

export interface PutProduction {
  /** The production's id. */
  production: string;
  /** The title. */
  title: string;
  /** How long a showing lasts. */
  lengthMs: number;
  /** Free details, such as poster, rating or synopsis. At most 32, of 16 KiB together. */
  details?: Record<string, string> | undefined;
  /** Its release, as a date or a time. Until then it is coming, and can have previews. */
  fromAt?: Date | null | undefined;
  /** Its last date, or the time when it retires. No showing can be added from then on. */
  untilAt?: Date | null | undefined;
}

export interface GetProduction {
  /** The production's id. */
  production: string;
}

export interface ListProductions {
  /** Only those that are coming, showing or retired. */
  state?: ProductionState | null | undefined;
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

export interface RetireProduction {
  /** The production's id. */
  production: string;
}

export interface PutPriceList {
  /** The list's name. */
  name: string;
  /** The venue (default: all that have no list of this name). */
  venue?: string;
  /** Prices by category. A showing ignores the categories that its plan lacks. */
  prices: readonly PriceInput[];
  /** The ISO 4217 code of the prices. */
  currency: string;
  /** Ticket types and their prices. */
  types?: readonly TypePriceInput[] | undefined;
  /** Types that only staff can sell. One that has no price is free. */
  staffTypes?: readonly string[] | undefined;
  /** Fees for each ticket. */
  ticketFees?: readonly AdjustmentInput[] | undefined;
  /** Fees for each order. */
  orderFees?: readonly AdjustmentInput[] | undefined;
}

export interface GetPriceList {
  /** The list's name. */
  name: string;
  /** The venue (default: the list for all venues). */
  venue?: string;
}

export interface ListPriceLists {
  /** Only this venue's, and those for all venues. */
  venue?: string;
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

/**
 * It has one of these. For one showing, `reopen` can go with `update`, and `block` with either
 * or with `add`.
 */
export interface ShowingChange {
  add?: AddShowing | null | undefined;
  /** Without a start, an end, seat prices, capacities, a plan or a hall. */
  update?: UpdateShowing | null | undefined;
  cancel?: CancelShowing | null | undefined;
  reopen?: ReopenShowing | null | undefined;
  /**
   * A seat that an order holds is refused, unless `when_free` is set. One that an order takes
   * after the staging is blocked once it comes free.
   */
  block?: ShowingSeats | null | undefined;
  whenFree?: boolean | undefined;
  unblock?: ShowingSeats | null | undefined;
}

export interface CheckChanges {
  /** That of all the changes. */
  venue?: string | undefined;
  /** At most 64. */
  changes?: readonly ShowingChange[] | undefined;
}

export interface StageChanges {
  /** A random id. */
  set?: string | undefined;
  /** That of all the changes in this piece. */
  venue?: string | undefined;
  /** At most 64, and 50,000 in a set. A set changes a showing once. */
  changes?: readonly ShowingChange[] | undefined;
}

export interface CommitChanges {
  set?: string | undefined;
  venue?: string | undefined;
}

export interface DropChanges {
  set?: string | undefined;
  venue?: string | undefined;
}

export interface GetChangeSet {
  set?: string | undefined;
  venue?: string | undefined;
}

export interface Move {
  /** The order's id. */
  order: string;
  /**
   * The new places, one for each ticket that moves. They are in the order's venue and
   * currency.
   */
  items?: readonly Item[] | undefined;
  /**
   * The tickets that move. Without any, all that the order has in the showings of `items`, or
   * in its only showing.
   */
  give?: readonly Item[];
  /** The new seats may also be of this allocation. */
  allocation?: string | undefined;
  /** Block the old seats in the same decision. It needs the role admin. */
  blockOld?: boolean | undefined;
  /** Pay back what the new seats cost less. */
  refundDifference?: boolean | undefined;
  /** Only if the order is at this version. It keeps a late resend from undoing a later change. */
  version?: number | undefined;
  /** This change's id. An id that the order knows changes nothing, whatever has happened since. */
  change?: string | undefined;
}

export interface GetAttendance {
  /** The showing's name. */
  showing: string;
}

export interface Extend {
  /** The order's id. */
  order: string;
  /** The buyer's name in your shop. */
  buyer: string;
  /** The new end, which is that of a slot. */
  toAt: Date | null;
  /** This change's id. An id that the order knows changes nothing, whatever has happened since. */
  change?: string | undefined;
}

export interface BookSeries {
  /**
   * At most 60, of one buyer in one venue, each on a later day than the one before. None has a
   * payment, a voucher or a season, or is at the counter.
   */
  bookings?: readonly Book[] | undefined;
}

export interface BeginAttempt {
  order?: string | undefined;
  /** Only if the order is this buyer's. */
  buyer?: string | undefined;
  /** A random id. */
  attempt?: string | undefined;
  provider?: string | undefined;
  /** Which of the provider's ways to pay. */
  way?: string | undefined;
}

export interface NoteAttempt {
  attempt?: string | undefined;
  /** At most 255 bytes. */
  handle?: string | undefined;
}

export interface EndAttempt {
  attempt?: string | undefined;
  /**
   * Its payment, which has been reported. It may be given for an attempt that had ended with
   * none.
   */
  payment?: string | undefined;
  /** End it only if it has no handle, so that nobody can have been sent to pay. */
  ifUnstarted?: boolean | undefined;
}

export interface GetAttempt {
  attempt?: string | undefined;
}

export interface ListAttempts {
  /** Only this order's, with those that are over. */
  order?: string;
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

export interface RaiseAlert {
  /** The same matter should always get the same id. */
  alert?: string | undefined;
  /** Without one, only tokens for all venues see it, or else it is in the token's first. */
  venue?: string | undefined;
  provider?: string | undefined;
  payment?: string | undefined;
  refund?: string | undefined;
  /** What has happened, and what to do. At most 1000 bytes. */
  message?: string | undefined;
}

export interface ListAlerts {
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

export interface ClearAlert {
  /** The alert's id. */
  alert: string;
}

export interface GetHistory {
  order?: string | undefined;
}

export interface DeclinePayment {
  /** The order's id. */
  order: string;
  /** The provider's reference. At most 255 bytes. */
  payment?: string | undefined;
  /** Who took the money, such as stripe. */
  provider?: string | undefined;
  /** How it was paid, such as card or cash. */
  method?: string | undefined;
}

export interface ListPlans {
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

export interface ListHalls {
  after?: string | undefined;
  limit?: number | undefined;
}

export interface ListWaitlists {
  /** The `next` of the listing before. */
  after?: string | undefined;
  /** The most to list (default 100). */
  limit?: number | undefined;
}

/** Other messages name a seat by its index in the plan. */
export interface Seat {
  id: string;
  section: string;
  row: string;
  number: string;
  /** Empty means "standard". */
  category: string;
  kind: SeatKind;
  x: number;
  y: number;
  /** This seat and the one at the next index are neighbours. */
  joinsNext: boolean;
}

/** Places that are counted and not numbered: standing room, a ticket tier. */
export interface Area {
  name: string;
  category: string;
  capacity: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Price {
  /** Without one, every category that is not named. */
  category: string;
  /** The price. */
  amount: MinorUnits;
}

/** A category that goes on public sale at its own time, in place of the showing's `opens_at`. */
export interface Stage {
  /** The category. */
  category: string;
  /** When its sale opens; none for when the showing's does. */
  opensAt: Date | null;
}

/** What a ticket of a type costs, in place of its seat's price. */
export interface TypePrice {
  /** The type, such as child. */
  type: string;
  /** Without one, every category that has no price of its own for the type. */
  category: string;
  /** The price; none removes it. */
  amount: MinorUnits | null;
}

/** A change to an order's total, such as a fee or (below zero) a coupon. */
export interface Adjustment {
  /** What it is for. */
  label: string;
  /** What it adds to the total. */
  amount: MinorUnits;
}

/** Seats with a price of their own. */
export interface SeatPrice {
  /** Seat ids. On the wire, their indexes in the plan. */
  seats: string[];
  /** The price of each; none for its category's. */
  amount: MinorUnits | null;
}

/** A refund's part in one ticket. */
export interface RefundedTicket {
  showing: string;
  planId: number;
  /** Its one seat, or none for a place in an area. */
  seats: string[];
  area: string | null;
  price: MinorUnits;
  share: MinorUnits;
  /** What this refund pays back for it. */
  amount: MinorUnits;
  /** This refund took it from the order. If not, the refund is of money alone. */
  taken: boolean;
  /**
   * It had been scanned, so it stays off sale: its seat is blocked, or its area has a place
   * less.
   */
  used: boolean;
  type: string;
  /** What went on to the new order, in an exchange or a transfer. */
  passedOn: MinorUnits;
}

/** A refund that was made together with another, to a further payment. */
export interface FurtherRefund {
  refund: string;
  payment: string;
  amount: MinorUnits;
}

export interface Refund {
  refund: string;
  payment: string;
  order: string | null;
  amount: MinorUnits;
  currency: string;
  reason: RefundReason;
  createdAt: Date | null;
  /** A refund of nothing is settled from the start. */
  settledAt: Date | null;
  /** The name of the token that asked for it. */
  by: string;
  /** The showing whose cancelling caused it. */
  showing: string;
  /**
   * Their amounts add up to the refund's and those of `further`. None for a payment that
   * bought nothing, for a further refund, and for one that 0.1.0 made.
   */
  tickets: RefundedTicket[];
  /** What was paid for those tickets and is still not refunded; below zero if more was given. */
  kept: MinorUnits;
  /** The name of the token that settled it. */
  settledBy: string;
  /** Its payment's, if that has one: this is the sum to pay back. */
  reportedAmount: string;
  /** If the money came from several payments: the refunds to the others. Each is due by itself. */
  further: FurtherRefund[];
  /** Empty if that is not known, as for a payment that named no order that exists. */
  venue: string;
  /**
   * Only in a listing `in_full`, and if they are known: who paid, and the first of its
   * showings.
   */
  buyer: string;
  forShowing: string;
}

/** The body of every reply whose status is not ok. */
export interface Refusal {
  /** For people. Programs use the status and the other fields. */
  message: string;
  showing: string;
  planId: number;
  seats: string[];
  area: string;
  /** The limit that was met, such as "seats_per_buyer". */
  limit: string;
  /** The limit's value. */
  allowed: bigint;
  /** When it is worth asking again; 0 if that is not known. */
  retryAfterMs: number;
  /** With refund_due and already_settled. */
  refund: Refund | null;
  /** With already_scanned: when the ticket was admitted. `seats` or `area` is its place. */
  scannedAt: Date | null;
  /** With not_leader: HOST:PORT, if one is known. */
  leader: string;
  /** With wrong_shard: the right one, if that is known. */
  shard: string;
  /** With wrong_shard for a payment: how many shards there are to ask. */
  shardCount: number;
  /** With sold_out and voucher_used_up: how many could be had. */
  available: number;
  /** With places_held: how many places orders hold. */
  held: number;
  /** With stale_version: the order's version. */
  version: number;
  /**
   * With a change of plan: the orders whose places it lacks. At most 1000. With the limit
   * overlap: the buyer's other order.
   */
  orders: string[];
  cause: RefusalCause | null;
}

export interface ServerStatus {
  role: ServerRole;
  sequence: bigint;
  serverVersion: string;
  store: string | null;
  /** Engine time, by which deadlines pass. */
  nowAt: Date | null;
  /** Wall time less engine time. */
  clockSkewMs: number;
  startedAt: Date | null;
  showings: bigint;
  orders: bigint;
  refundsDue: bigint;
  snapshotSequence: bigint;
  residentBytes: bigint;
  shard: string;
  /** HOST:PORT of the shard's leader, if one is known. */
  leader: string;
  /** The most seats that it takes in one plan. */
  planSeats: number;
  /** What counts against the limit: memory in use, and the room kept for sales and refunds. */
  promisedBytes: bigint;
  /** 0 for none. */
  memoryLimitBytes: bigint;
}

export interface Snapshot {
  sequence: bigint;
  bytes: bigint;
}

/** What an id stands for never changes, so a client may cache it while it talks to one store. */
export interface Plan {
  name: string;
  planId: number;
  seatCount: number;
  categories: string[];
  areas: Area[];
  focus: Point | null;
  /** A page that starts at the index asked for. The answer to an import has none. */
  seats: Seat[];
}

/** Seats and area places together. The four states add up to the capacity. */
export interface Counts {
  capacity: number;
  free: number;
  locked: number;
  sold: number;
  blocked: number;
}

/** How the seats of a showing's plan go to those of another. */
export interface PlanMatch {
  plan: string;
  /** Those that have a match, by id or as told. */
  matched: number;
  /** Those of the old plan that have none, and those of the new. */
  removed: number;
  added: number;
}

export interface Showing {
  name: string;
  state: ShowingState;
  plan: string;
  planId: number;
  title: string;
  venue: string;
  hall: string;
  group: string;
  zone: string;
  startsAt: Date | null;
  endsAt: Date | null;
  opensAt: Date | null;
  closesAt: Date | null;
  currency: string;
  /** One for each category of the plan. */
  prices: Price[];
  /** Every policy key. */
  policy: Record<string, string>;
  /** None once it has an archive. */
  counts: Counts | null;
  paused: boolean;
  stages: Stage[];
  /** By key. */
  details: Record<string, string>;
  /** How many seats have a price of their own. GetSeatPrices lists them. */
  pricedSeats: number;
  cancelledAt: Date | null;
  /** When the last order of a cancelled showing had been released or refunded. */
  woundUpAt: Date | null;
  /** Both are set once its archive file is durable. The number is for ReadArchive. */
  archivedAt: Date | null;
  archive: bigint;
  /**
   * Only in the answer to AddShowing and UpdateShowing: what will not work as it was asked
   * for.
   */
  warnings: string[];
  /** A type's price without a category is for those that have none of their own. */
  types: TypePrice[];
  staffTypes: string[];
  ticketFees: Adjustment[];
  orderFees: Adjustment[];
  production: string;
  /** Only in the answer to a dry run of a change of plan. */
  planMatch: PlanMatch | null;
}

export interface ShowingPage {
  showings: Showing[];
  next: string;
}

export interface AreaCounts {
  name: string;
  counts: Counts | null;
}

export interface SeatMap {
  showing: string;
  planId: number;
  /** The sequence of the last decision that changed the map. */
  version: bigint;
  seatCount: number;
  /** Seat i has the SeatState (states[i / 4] >> (i % 4 * 2)) & 3. */
  states: SeatStates | null;
  counts: Counts | null;
  areas: AreaCounts[];
}

/** The tickets of an order for the seats of one showing, or for one of its areas. */
export interface OrderItem {
  showing: string;
  planId: number;
  seats: string[];
  area: string;
  /** The number of tickets, for seats too. */
  quantity: number;
  /** One for each ticket, as they were when the order was made. */
  prices: MinorUnits[];
  /** One for each ticket: its part of the order's total, with the adjustments shared out. */
  shares: MinorUnits[];
  /** One for each ticket: what has been refunded for it. */
  refunded: MinorUnits[];
  /**
   * Each of these three has one for each ticket, or is empty if no ticket has one. An empty
   * type is the standard one.
   */
  types: string[];
  /** The part of the share that is the showing's fees. */
  fees: MinorUnits[];
  /** The part of the share that went on to another order, in an exchange or a transfer. */
  passedOn: MinorUnits[];
}

/** Money of one payment. */
export interface PaymentPart {
  payment: string;
  amount: MinorUnits;
}

export interface Order {
  order: string;
  state: OrderState;
  /** Starts at 1 and rises with each change. */
  version: number;
  buyer: string;
  items: OrderItem[];
  /** The prices of all its tickets and the adjustments. */
  total: MinorUnits;
  currency: string;
  createdAt: Date | null;
  /**
   * When its present state runs out, if it does: the time to pay, to check in or to return, or
   * the end of a visit.
   */
  expiresAt: Date | null;
  /** The shop's own, a voucher's discount as "voucher", and the showings' fees by their names. */
  adjustments: Adjustment[];
  /** The payment that was reported for it. */
  payment: string;
  /** That payment, and its credit once it is sold. */
  paid: MinorUnits;
  refunded: MinorUnits;
  /**
   * Tickets that were refunded, exchanged or transferred apart from the rest. They are no
   * longer in `items`.
   */
  refundedItems: OrderItem[];
  /** Best seats were asked for, and they are not all side by side. A swap clears it. */
  split: boolean;
  /**
   * Set while it is sold, if its policy asks for a check-in. At the second it becomes a no-
   * show.
   */
  checkInOpensAt: Date | null;
  checkInClosesAt: Date | null;
  /** When the buyer first arrived. */
  checkedInAt: Date | null;
  /** When it was completed, or became a no-show. */
  endedAt: Date | null;
  /** What a payment must be to pay for it. 0 once it is paid, or if it can take no payment. */
  toPay: MinorUnits;
  /** It was sold at the counter. */
  counter: boolean;
  /** The shop's own order number. */
  reference: string;
  /** The code of its voucher. The receiver of a transfer is not told it. */
  voucher: string;
  season: string;
  /** The part of the total that is the showings' fees. */
  fees: MinorUnits;
  /** For an exchange or a transfer: the order that had the tickets. */
  fromOrder: string | null;
  /** What those tickets bring toward the total. */
  credit: MinorUnits;
  /** The part of `paid` that went on to other orders. */
  passedOn: MinorUnits;
  /** Once money has come from another order or gone to one: all the payments behind `paid`. */
  payments: PaymentPart[];
  /** A season's tickets that are given back and not yet resold. They are in neither list above. */
  givenBackItems: OrderItem[];
  /** A waiting list made it, as an offer. */
  offer: boolean;
  /** The booking whose stay it makes longer. */
  extends: string | null;
  /**
   * Only GetHistory and a listing `in_full` give these four. The first two are set if money is
   * due back to its buyer, or has been paid back, and are the part of that which is in its
   * currency.
   */
  refundDue: MinorUnits | null;
  paidBack: MinorUnits | null;
  endReason: EndReason | null;
  /** It was archived or forgotten, and is shown as it was then. */
  archived: boolean | null;
}

export interface OrderPage {
  orders: Order[];
  next: string;
}

export interface RefundPage {
  refunds: Refund[];
  next: string;
}

export interface Payment {
  payment: string;
  order: string | null;
  amount: MinorUnits;
  currency: string;
  receivedAt: Date | null;
  /** Whether it bought its order. */
  accepted: boolean;
  refunds: Refund[];
  /** As they were reported. */
  provider: string;
  method: string;
  till: string;
  /** The name of the token that reported it. */
  by: string;
  reportedAmount: string;
  /** As in Refund. */
  venue: string;
}

export interface BackupContents {
  store: string | null;
  /** The last durable decision. It covers all that was confirmed before the request was sent. */
  sequence: bigint;
  /** The sequences of the snapshots, newest first. */
  snapshots: bigint[];
  /** Of the files and records. */
  formatVersion: number;
  blockBytes: number;
  frameBytes: number;
}

export interface SnapshotPiece {
  /** Of the whole file. */
  totalBytes: bigint;
  data: Uint8Array;
}

export interface JournalPiece {
  /** The decisions of the whole run, and the size of their records. */
  first: bigint;
  last: bigint;
  totalBytes: bigint;
  data: Uint8Array;
}

/** Seats of one showing, or places in one of its areas. */
export interface EventItem {
  showing: string;
  planId: number;
  seats: string[];
  area: string | null;
  /** For seats too. */
  quantity: number;
  /** One for each ticket. */
  prices: MinorUnits[];
  /** One for each ticket of an order: its part of the total. None in what 0.1.0 decided. */
  shares: MinorUnits[];
  /** One for each ticket, if any has a type. */
  types: string[];
  /** The part of each share that is fees, if any has some. */
  fees: MinorUnits[];
}

/** An order as the change left it. */
export interface EventOrder {
  order: string;
  state: OrderState;
  version: number;
  buyer: string;
  items: EventItem[];
  total: MinorUnits;
  currency: string;
  /** When its present state runs out: the time to pay, to check in or to return. */
  expiresAt: Date | null;
  /** Only those that this change added. */
  addedAdjustments: Adjustment[];
  /** The tickets that this change took out of an order that goes on. */
  removedItems: EventItem[];
  /** Those that it put into an order that was there before. */
  addedItems: EventItem[];
  reference: string;
  /** These four are only in the event that makes the order. A voucher is known by its number. */
  voucher: number | null;
  season: string;
  fromOrder: string | null;
  credit: MinorUnits | null;
  /** Only in the event that makes the order: the booking whose stay it makes longer. */
  extends: string | null;
}

export interface EventPayment {
  payment: string;
  order: string | null;
  amount: MinorUnits;
  currency: string;
  /** Whether it bought its order. */
  accepted: boolean;
  /** As in Payment. The event's `by` reported it. */
  provider: string;
  method: string;
  till: string;
  reportedAmount: string;
}

export interface EventRefund {
  refund: string;
  /** Empty if nothing was paid. */
  payment: string;
  order: string | null;
  amount: MinorUnits;
  currency: string;
  reason: RefundReason;
  /** As in Refund, in the event that makes the refund. */
  tickets: RefundedTicket[];
  kept: MinorUnits;
  /** Staff named the amount. */
  asked: boolean;
  reportedAmount: string;
  further: FurtherRefund[];
}

export interface EventPlan {
  name: string;
  planId: number;
  seatCount: number;
}

export interface EventCapacity {
  area: string;
  capacity: number;
}

/**
 * A showing as the change left it. When it is cancelled, reopened, wound up or archived, only
 * its name.
 */
export interface EventShowing {
  name: string;
  planId: number;
  title: string;
  venue: string;
  hall: string;
  group: string;
  zone: string;
  startsAt: Date | null;
  endsAt: Date | null;
  opensAt: Date | null;
  closesAt: Date | null;
  currency: string;
  /** One for each of the plan's categories, in their order. */
  prices: MinorUnits[];
  policy: Record<string, string>;
  paused: boolean;
  /** When each category opens, in the order of `prices`. Empty if all open at `opens_at`. */
  stages: (Date | null)[];
  details: Record<string, string>;
  /**
   * After an update: the fields that it changed, which may be `seat_prices` and `capacities`
   * too.
   */
  changed: string[];
  /** These two hold only what an update changed. */
  seatPrices: SeatPrice[];
  capacities: EventCapacity[];
  /** As in Showing. */
  types: TypePrice[];
  staffTypes: string[];
  ticketFees: Adjustment[];
  orderFees: Adjustment[];
  production: string;
}

export interface Ban {
  buyer: string;
  device: string;
  untilAt: Date | null;
  reason: string;
  /** The name of the token that added it. */
  by: string;
}

/** A buyer whom a waiting room has let in. */
export interface EventQueue {
  buyer: string;
  /** Either the showing, or the venue and the group whose showings share the waiting room. */
  showing: string;
  venue: string;
  group: string;
  /** When the buyer's time to take seats is over. */
  expiresAt: Date | null;
}

/** What the old order gave in an exchange or a transfer. */
export interface EventHandover {
  /** The old order, as this left it. */
  order: EventOrder | null;
  currency: string;
  tickets: RefundedTicket[];
  /** The money that went on to the new order. */
  payments: PaymentPart[];
}

export interface Voucher {
  /** Empty in an event. */
  code: string;
  /**
   * Events know it by this. It counts from 1. On shards, its high bits are the shard's
   * position.
   */
  number: number;
  venue: string;
  showings: string[];
  /** In hundredths of a percent. */
  offShare: number;
  offAmount: MinorUnits;
  currency: string;
  /** Empty in an event. */
  allocation: string;
  presale: boolean;
  /** In each of these two, 0 is no limit. */
  uses: number;
  usesPerBuyer: number;
  fromAt: Date | null;
  untilAt: Date | null;
  /** The tickets that have it now, or had it to the end. */
  used: number;
  revoked: boolean;
  createdAt: Date | null;
}

/** `count` vouchers, which differ from the first only in their numbers and codes. */
export interface EventVouchers {
  first: Voucher | null;
  count: number;
}

export interface Season {
  name: string;
  venue: string;
  planId: number;
  showings: string[];
  currency: string;
  /** One for each category of the plan. */
  prices: Price[];
  opensAt: Date | null;
}

export interface WaitlistPlace {
  showing: string;
  buyer: string;
  state: WaitlistState;
  quantity: number;
  category: string;
  area: string;
  /** While it waits: how many who joined before it wait too, for any seats. */
  ahead: bigint;
  joinedAt: Date | null;
  /** The lock that was offered. */
  order: string | null;
  /** While it is offered: when that lock runs out. */
  expiresAt: Date | null;
}

export interface Production {
  production: string;
  state: ProductionState;
  title: string;
  lengthMs: number;
  /** By key. */
  details: Record<string, string>;
  fromAt: Date | null;
  untilAt: Date | null;
}

export interface PriceList {
  name: string;
  /** Empty if it is for all venues. */
  venue: string;
  currency: string;
  prices: Price[];
  types: TypePrice[];
  staffTypes: string[];
  ticketFees: Adjustment[];
  orderFees: Adjustment[];
}

/**
 * So many seats, or areas, from one index in the old plan on are those from another in the
 * new.
 */
export interface EventRun {
  oldIndex: number;
  newIndex: number;
  count: number;
}

/** A held place that has another name in the new plan. */
export interface EventMove {
  oldId: string;
  newId: string;
  /** None for an area. */
  order: string | null;
}

/**
 * Tickets that hold places, blocks and seat prices have gone to their matches. So have the
 * tickets of an expired order, if all of them could. Other tickets stay in the plan that they
 * had.
 */
export interface EventPlanChange {
  oldPlanId: number;
  /** What none of these covers has no match. */
  seatRuns: EventRun[];
  areaRuns: EventRun[];
  moves: EventMove[];
}

export interface Alert {
  alert: string;
  raisedAt: Date | null;
  venue: string;
  provider: string;
  payment: string;
  refund: string | null;
  message: string;
}

export interface Event {
  /** Of its decision. It rises from event to event, and may skip numbers. */
  sequence: bigint;
  decidedAt: Date | null;
  /** Where the feed goes on after this event. */
  cursor: string;
  type: EventType;
  /** The name of the token that asked for it, if the type records that. */
  by: string;
  order: EventOrder | null;
  payment: EventPayment | null;
  refund: EventRefund | null;
  plan: EventPlan | null;
  showing: EventShowing | null;
  /**
   * The seats that were blocked, unblocked or allocated, without prices; or the ticket that
   * was scanned, unscanned or reissued. An allocation's name and a ticket's code are keys, so
   * no event has them.
   */
  items: EventItem[];
  ban: Ban | null;
  queue: EventQueue | null;
  handover: EventHandover | null;
  vouchers: EventVouchers | null;
  season: Season | null;
  /** Without its `ahead`. */
  waitlist: WaitlistPlace | null;
  production: Production | null;
  priceList: PriceList | null;
  planChange: EventPlanChange | null;
  gate: string;
  /** In an event of money that names no showing, if the venue is known. */
  venue: string;
  alert: Alert | null;
}

/** A page may be short or empty, even before the wait is over. */
export interface EventPage {
  events: Event[];
  /** Where to go on. It is never empty. */
  next: string;
  /** How many durable decisions come after `next`. */
  behind: bigint;
}

export interface SeatMapUpdate {
  /** Its counts and areas are always there, and its `states` only if `whole`. */
  map: SeatMap | null;
  /**
   * Stands for this run of the server. A version from another run is answered with the whole
   * map.
   */
  epoch: bigint;
  whole: boolean;
  /**
   * Unless `whole`: the seats that differ from the known version, rising, and a SeatState for
   * each.
   */
  changedSeats: string[];
  changedStates: SeatState[];
}

/** A page of the seats that have a price of their own, cheapest first. It may be empty. */
export interface SeatPrices {
  showing: string;
  planId: number;
  currency: string;
  prices: SeatPrice[];
  /** 0 on the last page. */
  nextSeat: number;
}

export interface ShowingCounts {
  showing: string;
  counts: Counts | null;
}

/**
 * Seats that were taken out of an allocation that the request did not name, or out of a block
 * and into an allocation.
 */
export interface MovedSeats {
  showing: string;
  planId: number;
  seats: string[];
  /** Empty if they were blocked. */
  fromAllocation: string;
}

export interface HeldSeats {
  showing: string;
  planId: number;
  seats: string[];
}

export interface BlockedShowings {
  /** One entry for each item of the request. */
  showings: ShowingCounts[];
  /** A repeated request moves nothing, and so has none. */
  moved: MovedSeats[];
  /** Those of the seats asked for that will be blocked once they come free. */
  whenFree: HeldSeats[];
  /** False if all was already as asked. */
  changed: boolean;
}

export interface Allocation {
  name: string;
  /** 0 if it has been open from the start. */
  opensAt: Date | null;
  closesAt: Date | null;
  counts: Counts | null;
  /** It ends when it closes, and its seats go on public sale. */
  thenPublic: boolean;
}

/** By name. */
export interface Allocations {
  allocations: Allocation[];
  planId: number;
  /** The seats that will be blocked once they come free. */
  whenFree: string[];
}

/** Archive files hold these pages, so nothing that one can contain may ever change its meaning. */
export interface ArchivePage {
  /** Only on the first page. */
  showing: Showing | null;
  orders: Order[];
  /** Those that bought the orders, with their refunds. */
  payments: Payment[];
  /** The refunds of orders for which nothing was paid. */
  refunds: Refund[];
  next: string;
  /** In the file of a filing: what the server finds this page by, and what it then reads. */
  keys: bigint[];
  records: Uint8Array;
}

export interface PaymentPage {
  payments: Payment[];
  next: string;
}

export interface QueuePlace {
  showing: string;
  buyer: string;
  state: QueueState;
  /**
   * False until the sale opens, and the draw with it. Until then `ahead` counts all the
   * others, and the estimate is for the middle of the line.
   */
  drawn: boolean;
  ahead: bigint;
  /** From now until admission, at the present rate and if there are seats enough. */
  estimatedWaitMs: number;
  opensAt: Date | null;
  /** Set while admitted: when the time to lock seats is over. */
  expiresAt: Date | null;
  /** Nobody is admitted to a sale that is paused, whatever the estimate says. */
  showingState: ShowingState;
}

export interface Queue {
  showing: string;
  /** Set if the group shares it. */
  group: string;
  /** 0 if there is no waiting room. */
  admitPerSecond: number;
  drawn: boolean;
  waiting: bigint;
  /** Those whose time is running. */
  admitted: bigint;
  /** Every buyer who ever joined. */
  joined: bigint;
  showingState: ShowingState;
}

export interface BanPage {
  bans: Ban[];
  next: string;
}

export interface Slot {
  showing: string;
  state: ShowingState;
  planId: number;
  startsAt: Date | null;
  endsAt: Date | null;
  /** As in SeatMap. None once the slot is archived. */
  states: SeatStates | null;
  counts: Counts | null;
}

export interface RoomDay {
  room: string;
  date: string;
  zone: string;
  slots: Slot[];
}

export interface Ticket {
  /**
   * Digits and capital letters, which suits a QR code. Either case is read, and spaces or line
   * ends round it are ignored.
   */
  code: string;
  showing: string;
  planId: number;
  /** Its one seat, or none for a place in an area. */
  seats: string[];
  area: string;
  price: MinorUnits;
  scannedAt: Date | null;
  /** Its part of the order's total. */
  share: MinorUnits;
  /** Empty for the standard type. */
  type: string;
}

export interface Tickets {
  order: string | null;
  currency: string;
  tickets: Ticket[];
}

export interface Admission {
  /** After an UnscanTicket: the scan that it undid. */
  scan: string | null;
  showing: string;
  title: string;
  startsAt: Date | null;
  planId: number;
  seats: string[];
  area: string;
  category: string;
  /** After an UnscanTicket it is 0, unless the ticket has been scanned again. */
  scannedAt: Date | null;
  type: string;
  gate: string;
  /** The scan is of an exit. */
  exit: boolean;
}

export interface Shard {
  name: string;
  store: string | null;
  /** HOST:PORT, or empty while it has none. */
  leader: string;
  /** Of its engines, the leader included. Some may be down. */
  addresses: string[];
}

export interface VenuePlace {
  venue: string;
  shard: string;
}

export interface ShardMap {
  /** Oldest first. None is ever removed, so each keeps its position. */
  shards: Shard[];
  /** By venue. */
  venues: VenuePlace[];
}

export interface Filing {
  filedAt: Date | null;
  /** For ReadArchive; 0 while its file is still to be written. */
  archive: bigint;
  /** Until then, its payments. They may come in several entries, and again in the file. */
  payments: Payment[];
}

export interface FilingPage {
  filings: Filing[];
  next: string;
}

export interface RequestCount {
  operation: string;
  status: string;
  count: bigint;
}

export interface LatencyBucket {
  leSeconds: number;
  count: bigint;
}

export interface Latency {
  count: bigint;
  sumSeconds: number;
  buckets: LatencyBucket[];
}

/** Counts and buckets are cumulative, since the server started. */
export interface Metrics {
  readAt: Date | null;
  requestsTotal: bigint;
  requests: RequestCount[];
  latency: Latency | null;
  gauges: Record<string, number>;
  /** The port on which it serves these to Prometheus; 0 for none. */
  endpointPort: number;
}

/** A date on which a room has slots, with what the first of them says. */
export interface RoomDate {
  date: string;
  title: string;
  zone: string;
  plan: string;
}

export interface RoomDates {
  venue: string;
  room: string;
  /**
   * Its first three and its last. Asked from yesterday in UTC, they include its first from
   * today in any zone.
   */
  dates: RoomDate[];
}

export interface RoomDatesPage {
  rooms: RoomDates[];
  next: string;
}

export interface VoucherBatch {
  batch: string;
  codes: string[];
}

export interface VoucherPage {
  vouchers: Voucher[];
  next: string;
}

export interface SeasonPage {
  seasons: Season[];
  next: string;
}

export interface Waitlist {
  showing: string;
  waiting: bigint;
  offered: bigint;
  lapsed: bigint;
  bought: bigint;
  entries: WaitlistPlace[];
  next: string;
}

export interface ProductionPage {
  productions: Production[];
  next: string;
}

export interface PriceListPage {
  priceLists: PriceList[];
  next: string;
}

export interface ChangeOutcome {
  showing: string;
  /** The refusal that it would get, or ok. */
  status: Status;
  /** False if it asks for what already holds. */
  changes: boolean;
  message: string;
  /** With hall_clash: the other showing, and its times. */
  other: string;
  otherStartsAt: Date | null;
  otherEndsAt: Date | null;
  warnings: string[];
}

export interface ChangeOutcomes {
  /** One for each change. */
  outcomes: ChangeOutcome[];
}

export interface ChangeSet {
  set: string;
  state: ChangeSetState;
  /** How many changes were staged, and how many of them are still to be made or let go. */
  staged: number;
  left: number;
}

export interface GateCount {
  /** Empty for the scans that named none. */
  gate: string;
  /** With the re-entries. */
  entries: number;
  exits: number;
}

export interface Attendance {
  showing: string;
  /** The tickets that were let in, also if they were refunded later. */
  admitted: number;
  /** Those of them whose last scan is an entry. */
  inside: number;
  /** Sold tickets that have not been let in. */
  toCome: number;
  /** By name. */
  gates: GateCount[];
}

export interface Attempt {
  attempt: string;
  state: AttemptState;
  order: string | null;
  buyer: string;
  venue: string;
  provider: string;
  way: string;
  /** What the order had to pay when it began. */
  amount: MinorUnits;
  currency: string;
  createdAt: Date | null;
  /** The order's deadline to pay at that time, if it had one. */
  expiresAt: Date | null;
  handle: string;
  /** It is open, and its order holds its places and still has that amount to pay. */
  wanted: boolean;
  payment: string;
  /** That payment bought the order. If not, it is due back. */
  accepted: boolean;
}

export interface AttemptPage {
  attempts: Attempt[];
  next: string;
}

export interface AlertPage {
  alerts: Alert[];
  next: string;
}

export interface HistoryTicket {
  showing: string;
  planId: number;
  /** Its one seat, or none for a place in an area. */
  seats: string[];
  area: string | null;
}

export interface HistoryEntry {
  kind: HistoryKind;
  /** A checkout's may be up to a second early. It is 0 for an end whose time was not kept. */
  at: Date | null;
  /** Of a payment or a refund, or the credit of an exchange or a transfer. */
  amount: MinorUnits | null;
  currency: string;
  reportedAmount: string;
  payment: string;
  provider: string;
  method: string;
  till: string;
  /** The name of the token that did it. */
  by: string;
  refund: string | null;
  reason: RefundReason | null;
  refundState: RefundState | null;
  settledAt: Date | null;
  /** As in Refund. */
  kept: MinorUnits | null;
  /** The tickets came by a transfer, so the refund goes to whoever paid for them. */
  toPayer: boolean | null;
  /** Those that it is about, or that the order gave up. */
  tickets: HistoryTicket[];
  newTickets: HistoryTicket[];
  /** The order that tickets came from or went to. */
  otherOrder: string | null;
  byTransfer: boolean | null;
  /** The receiver of a transfer. */
  to: string;
  gate: string;
  /** The scan was undone later. */
  undone: boolean | null;
  endReason: EndReason | null;
  /** The showing whose cancelling caused it. */
  showing: string;
}

export interface OrderHistory {
  order: Order | null;
  /** Oldest first. */
  history: HistoryEntry[];
  /** Older entries are missing: it has the latest 200 refunds, 500 scans and 64 other changes. */
  historyCut: boolean;
}

export interface PlanPage {
  plans: Plan[];
  next: string;
}

/** All but the names are those of its latest showing. */
export interface Hall {
  venue: string;
  hall: string;
  plan: string;
  zone: string;
  currency: string;
  lastStartsAt: Date | null;
  /** If that showing is a room's slot. */
  room: string;
}

export interface HallPage {
  halls: Hall[];
  next: string;
}

export interface WaitlistCounts {
  showing: string;
  waiting: bigint;
  offered: bigint;
  lapsed: bigint;
  bought: bigint;
}

export interface WaitlistPage {
  waitlists: WaitlistCounts[];
  next: string;
}

/** Not a valid request, or no hello first. Closes the connection. */
export class MalformedFrame extends Refused { status: "malformed_frame" }
/** Over `allowed` bytes. Closes the connection. */
export class FrameTooLarge extends Refused { status: "frame_too_large" }
/** The server speaks version `allowed`. Closes the connection. */
export class UnsupportedVersion extends Refused { status: "unsupported_version" }
/** Try later. Closes the connection. */
export class TooManyConnections extends Refused { status: "too_many_connections" }
/** The token lacks the role. With id 0 it is unknown or withdrawn, and the connection closes. */
export class Unauthorized extends Refused { status: "unauthorized" }
/** Only a later release knows it. */
export class UnknownOperation extends Refused { status: "unknown_operation" }
/** A field is missing or out of range. */
export class InvalidRequest extends Refused { status: "invalid_request" }
/** The server could not do it, as when a snapshot fails. */
export class InternalError extends Refused { status: "internal_error" }
/** Nothing was done; try again shortly. */
export class Busy extends Refused { status: "busy" }
/** Short of memory or disk, as `limit` says: no new orders. */
export class AtCapacity extends Refused { status: "at_capacity" }
/** No such plan. */
export class UnknownPlan extends Refused { status: "unknown_plan" }
/** No such showing. */
export class UnknownShowing extends Refused { status: "unknown_showing" }
/** The plan, or the order being refunded, lacks that seat. */
export class UnknownSeat extends Refused { status: "unknown_seat" }
/** No such area. */
export class UnknownArea extends Refused { status: "unknown_area" }
/** No such order, or it ended unsold and was forgotten, or it was archived. */
export class UnknownOrder extends Refused { status: "unknown_order" }
/** No such payment. */
export class UnknownPayment extends Refused { status: "unknown_payment" }
/** No such refund. */
export class UnknownRefund extends Refused { status: "unknown_refund" }
/** No items, or an item with neither seats nor an area. */
export class NoSeats extends Refused { status: "no_seats" }
/** A seat is named twice. */
export class RepeatedSeat extends Refused { status: "repeated_seat" }
/** A quantity is zero or out of range. */
export class InvalidQuantity extends Refused { status: "invalid_quantity" }
/** An amount or total is out of range. */
export class InvalidAmount extends Refused { status: "invalid_amount" }
/** The plan breaks a rule that the message names. */
export class InvalidPlan extends Refused { status: "invalid_plan" }
/** The name belongs to a different showing. */
export class ShowingExists extends Refused { status: "showing_exists" }
/** `seats` of `showing` are not free. */
export class SeatTaken extends Refused { status: "seat_taken" }
/** `area` has only `available` places left, or only so many seats fit a request for the best. */
export class SoldOut extends Refused { status: "sold_out" }
/** Paused, cancelled, archived, or outside the window of the showing, category or allocation. */
export class NotOnSale extends Refused { status: "not_on_sale" }
/** The policy's `limit` allows only `allowed`. */
export class LimitExceeded extends Refused { status: "limit_exceeded" }
/** The order is another buyer's. */
export class NotOwner extends Refused { status: "not_owner" }
/** The order's deadline has passed. */
export class Expired extends Refused { status: "expired" }
/** The state of the order or showing does not allow this. */
export class WrongState extends Refused { status: "wrong_state" }
/** The id belongs to a different request. */
export class OrderIdReused extends Refused { status: "order_id_reused" }
/** The reference came before with another order or amount. */
export class PaymentReused extends Refused { status: "payment_reused" }
/** The id belongs to a different refund. */
export class RefundIdReused extends Refused { status: "refund_id_reused" }
/** The payment was recorded and bought nothing; pay back `refund`. */
export class RefundDue extends Refused { status: "refund_due" }
/** That snapshot or part of the journal is no longer kept. */
export class HistoryGone extends Refused { status: "history_gone" }
/** The event cursor comes from another store, which a restored or repaired folder is too. */
export class ForeignCursor extends Refused { status: "foreign_cursor" }
/** The data folder has gone back to a copy from before the event cursor. */
export class HistoryRewound extends Refused { status: "history_rewound" }
/** The hello or a large frame took over `allowed` ms. Closes the connection. */
export class TimedOut extends Refused { status: "timed_out" }
/** Replies were left unread past `limit`, and some are lost. Closes the connection. */
export class SlowReader extends Refused { status: "slow_reader" }
/** The port takes only TLS; this one reply is sent without it. Closes the connection. */
export class TlsRequired extends Refused { status: "tls_required" }
/** `showing` has no allocation of the name given. */
export class UnknownAllocation extends Refused { status: "unknown_allocation" }
/** The other `showing` is in the hall within the `turnaround`. */
export class HallClash extends Refused { status: "hall_clash" }
/** Orders hold `held` places in `area`, more than the capacity asked for. */
export class PlacesHeld extends Refused { status: "places_held" }
/** Enough seats fit a request for the best, but not side by side. */
export class NoSeatsTogether extends Refused { status: "no_seats_together" }
/** A couple seat is named without its partner, which is in `seats`. */
export class UnpairedSeat extends Refused { status: "unpaired_seat" }
/** The order has changed; it is now at `version`. */
export class StaleVersion extends Refused { status: "stale_version" }
/** A swap would change a total that is fixed, or a `free_only` booking has a price. */
export class PriceDiffers extends Refused { status: "price_differs" }
/** The buyer met `limit`, and may ask again after `retry_after_ms`. */
export class RateLimited extends Refused { status: "rate_limited" }
/** The buyer or device is on the block list. */
export class Banned extends Refused { status: "banned" }
/** It is not the buyer's turn in the waiting room. */
export class NotAdmitted extends Refused { status: "not_admitted" }
/** The buyer has not joined the waiting room, or the waiting list. */
export class NotInQueue extends Refused { status: "not_in_queue" }
/** Check-in, or entry with the ticket, opens after `retry_after_ms`. */
export class TooEarly extends Refused { status: "too_early" }
/** The time to cancel, return, exchange, transfer or enter has passed. */
export class TooLate extends Refused { status: "too_late" }
/** Check-in must be made at the door. */
export class DoorOnly extends Refused { status: "door_only" }
/** The code was never issued, or has been replaced. */
export class UnknownTicket extends Refused { status: "unknown_ticket" }
/** The ticket was admitted at `scanned_at`; `seats` or `area` is its place. */
export class AlreadyScanned extends Refused { status: "already_scanned" }
/** The ticket was refunded, or its order cancelled. */
export class TicketRefunded extends Refused { status: "ticket_refunded" }
/** The ticket is for the other `showing`. */
export class WrongShowing extends Refused { status: "wrong_showing" }
/**
 * A standby did nothing; `leader` may say where to go. With id 0 the leader was deposed: the
 * connection closes, and unanswered requests have an unknown outcome.
 */
export class NotLeader extends Refused { status: "not_leader" }
/** The engine cannot reach a majority of etcd, and did nothing. */
export class NoQuorum extends Refused { status: "no_quorum" }
/** The venue or showing belongs to the other `shard`, or a payment's order may. */
export class WrongShard extends Refused { status: "wrong_shard" }
/** Someone else has settled the `refund`. */
export class AlreadySettled extends Refused { status: "already_settled" }
/** The `change` id belongs to a different request. */
export class ChangeIdReused extends Refused { status: "change_id_reused" }
/** `showing` does not sell that ticket type, or not for that seat, or only through staff. */
export class UnknownType extends Refused { status: "unknown_type" }
/** No such voucher, or it is revoked, outside its time, or not for this order. */
export class UnknownVoucher extends Refused { status: "unknown_voucher" }
/** The voucher has only `available` uses left, in all or for this buyer, as `limit` says. */
export class VoucherUsedUp extends Refused { status: "voucher_used_up" }
/** The choice would leave `seats` alone between others. */
export class LeavesGap extends Refused { status: "leaves_gap" }
/** No such season. */
export class UnknownSeason extends Refused { status: "unknown_season" }
/** The name, code or id belongs to a different season or voucher. */
export class NameInUse extends Refused { status: "name_in_use" }
/**
 * The seats are not known to be indexes in the plan that `showing` has now, which is
 * `plan_id`.
 */
export class PlanChanged extends Refused { status: "plan_changed" }
/** No such production. */
export class UnknownProduction extends Refused { status: "unknown_production" }
/** No such price list, for that venue or for all. */
export class UnknownPriceList extends Refused { status: "unknown_price_list" }
/** No such attempt to pay, or it has ended and was forgotten. */
export class UnknownAttempt extends Refused { status: "unknown_attempt" }
/** No such alert, or it has been cleared. */
export class UnknownAlert extends Refused { status: "unknown_alert" }
