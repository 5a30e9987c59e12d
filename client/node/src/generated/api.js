// Made from schemas/*.fbs by scripts/generate. Do not edit.

import { Refused } from "../errors.js";

export class Methods {
  status(request, options) { return this.call("GetStatus", request, options); }
  takeSnapshot(request, options) { return this.call("TakeSnapshot", request, options); }
  importPlan(request, options) { return this.call("ImportPlan", request, options); }
  addShowing(request, options) { return this.call("AddShowing", request, options); }
  showing(request, options) { return this.call("GetShowing", request, options); }
  showings(request, options) { return this.list("ListShowings", request, options); }
  seatMap(request, options) { return this.call("GetSeatMap", request, options); }
  lock(request, options) { return this.call("Lock", request, options); }
  book(request, options) { return this.call("Book", request, options); }
  renew(request, options) { return this.call("Renew", request, options); }
  checkout(request, options) { return this.call("Checkout", request, options); }
  release(request, options) { return this.call("Release", request, options); }
  cancel(request, options) { return this.call("Cancel", request, options); }
  order(request, options) { return this.call("GetOrder", request, options); }
  orders(request, options) { return this.list("ListOrders", request, options); }
  sell(request, options) { return this.call("Sell", request, options); }
  refundOrder(request, options) { return this.call("RefundOrder", request, options); }
  settleRefund(request, options) { return this.call("SettleRefund", request, options); }
  refunds(request, options) { return this.list("ListRefunds", request, options); }
  payment(request, options) { return this.call("GetPayment", request, options); }
  beginBackup(request, options) { return this.call("BeginBackup", request, options); }
  readSnapshot(request, options) { return this.call("ReadSnapshot", request, options); }
  readJournal(request, options) { return this.call("ReadJournal", request, options); }
  updateShowing(request, options) { return this.call("UpdateShowing", request, options); }
  blockSeats(request, options) { return this.call("BlockSeats", request, options); }
  unblockSeats(request, options) { return this.call("UnblockSeats", request, options); }
  allocations(request, options) { return this.call("ListAllocations", request, options); }
  cancelShowing(request, options) { return this.call("CancelShowing", request, options); }
  archiveShowing(request, options) { return this.call("ArchiveShowing", request, options); }
  readArchive(request, options) { return this.call("ReadArchive", request, options); }
  payments(request, options) { return this.list("ListPayments", request, options); }
  swap(request, options) { return this.call("Swap", request, options); }
  joinQueue(request, options) { return this.call("JoinQueue", request, options); }
  queuePlace(request, options) { return this.call("GetQueuePlace", request, options); }
  queue(request, options) { return this.call("GetQueue", request, options); }
  addBan(request, options) { return this.call("AddBan", request, options); }
  liftBan(request, options) { return this.call("LiftBan", request, options); }
  bans(request, options) { return this.list("ListBans", request, options); }
  checkIn(request, options) { return this.call("CheckIn", request, options); }
  stepOut(request, options) { return this.call("StepOut", request, options); }
  leave(request, options) { return this.call("Leave", request, options); }
  roomDay(request, options) { return this.call("GetRoomDay", request, options); }
  tickets(request, options) { return this.call("GetTickets", request, options); }
  reissueTicket(request, options) { return this.call("ReissueTicket", request, options); }
  scan(request, options) { return this.call("ScanTicket", request, options); }
  shardMap(request, options) { return this.call("GetShardMap", request, options); }
  placeVenue(request, options) { return this.call("PlaceVenue", request, options); }
  unscan(request, options) { return this.call("UnscanTicket", request, options); }
  reopenShowing(request, options) { return this.call("ReopenShowing", request, options); }
  filings(request, options) { return this.list("ListFilings", request, options); }
  metrics(request, options) { return this.call("GetMetrics", request, options); }
  roomDates(request, options) { return this.list("ListRoomDates", request, options); }
  addVoucher(request, options) { return this.call("AddVoucher", request, options); }
  generateVouchers(request, options) { return this.call("GenerateVouchers", request, options); }
  voucher(request, options) { return this.call("GetVoucher", request, options); }
  vouchers(request, options) { return this.list("ListVouchers", request, options); }
  revokeVoucher(request, options) { return this.call("RevokeVoucher", request, options); }
  exchange(request, options) { return this.call("Exchange", request, options); }
  transfer(request, options) { return this.call("Transfer", request, options); }
  addSeason(request, options) { return this.call("AddSeason", request, options); }
  season(request, options) { return this.call("GetSeason", request, options); }
  seasons(request, options) { return this.list("ListSeasons", request, options); }
  giveBack(request, options) { return this.call("GiveBack", request, options); }
  reclaim(request, options) { return this.call("Reclaim", request, options); }
  joinWaitlist(request, options) { return this.call("JoinWaitlist", request, options); }
  waitlistPlace(request, options) { return this.call("GetWaitlistPlace", request, options); }
  leaveWaitlist(request, options) { return this.call("LeaveWaitlist", request, options); }
  waitlist(request, options) { return this.call("GetWaitlist", request, options); }
  putProduction(request, options) { return this.call("PutProduction", request, options); }
  production(request, options) { return this.call("GetProduction", request, options); }
  productions(request, options) { return this.list("ListProductions", request, options); }
  retireProduction(request, options) { return this.call("RetireProduction", request, options); }
  putPriceList(request, options) { return this.call("PutPriceList", request, options); }
  priceList(request, options) { return this.call("GetPriceList", request, options); }
  priceLists(request, options) { return this.list("ListPriceLists", request, options); }
  checkChanges(request, options) { return this.call("CheckChanges", request, options); }
  stageChanges(request, options) { return this.call("StageChanges", request, options); }
  commitChanges(request, options) { return this.call("CommitChanges", request, options); }
  dropChanges(request, options) { return this.call("DropChanges", request, options); }
  changeSet(request, options) { return this.call("GetChangeSet", request, options); }
  move(request, options) { return this.call("Move", request, options); }
  attendance(request, options) { return this.call("GetAttendance", request, options); }
  extend(request, options) { return this.call("Extend", request, options); }
  bookSeries(request, options) { return this.call("BookSeries", request, options); }
  beginAttempt(request, options) { return this.call("BeginAttempt", request, options); }
  noteAttempt(request, options) { return this.call("NoteAttempt", request, options); }
  endAttempt(request, options) { return this.call("EndAttempt", request, options); }
  attempt(request, options) { return this.call("GetAttempt", request, options); }
  attempts(request, options) { return this.list("ListAttempts", request, options); }
  raiseAlert(request, options) { return this.call("RaiseAlert", request, options); }
  alerts(request, options) { return this.list("ListAlerts", request, options); }
  clearAlert(request, options) { return this.call("ClearAlert", request, options); }
  history(request, options) { return this.call("GetHistory", request, options); }
  declinePayment(request, options) { return this.call("DeclinePayment", request, options); }
  plans(request, options) { return this.list("ListPlans", request, options); }
  halls(request, options) { return this.list("ListHalls", request, options); }
  waitlists(request, options) { return this.list("ListWaitlists", request, options); }
}

export class MalformedFrame extends Refused {}
export class FrameTooLarge extends Refused {}
export class UnsupportedVersion extends Refused {}
export class TooManyConnections extends Refused {}
export class Unauthorized extends Refused {}
export class UnknownOperation extends Refused {}
export class InvalidRequest extends Refused {}
export class InternalError extends Refused {}
export class Busy extends Refused {}
export class AtCapacity extends Refused {}
export class UnknownPlan extends Refused {}
export class UnknownShowing extends Refused {}
export class UnknownSeat extends Refused {}
export class UnknownArea extends Refused {}
export class UnknownOrder extends Refused {}
export class UnknownPayment extends Refused {}
export class UnknownRefund extends Refused {}
export class NoSeats extends Refused {}
export class RepeatedSeat extends Refused {}
export class InvalidQuantity extends Refused {}
export class InvalidAmount extends Refused {}
export class InvalidPlan extends Refused {}
export class ShowingExists extends Refused {}
export class SeatTaken extends Refused {}
export class SoldOut extends Refused {}
export class NotOnSale extends Refused {}
export class LimitExceeded extends Refused {}
export class NotOwner extends Refused {}
export class Expired extends Refused {}
export class WrongState extends Refused {}
export class OrderIdReused extends Refused {}
export class PaymentReused extends Refused {}
export class RefundIdReused extends Refused {}
export class RefundDue extends Refused {}
export class HistoryGone extends Refused {}
export class ForeignCursor extends Refused {}
export class HistoryRewound extends Refused {}
export class TimedOut extends Refused {}
export class SlowReader extends Refused {}
export class TlsRequired extends Refused {}
export class UnknownAllocation extends Refused {}
export class HallClash extends Refused {}
export class PlacesHeld extends Refused {}
export class NoSeatsTogether extends Refused {}
export class UnpairedSeat extends Refused {}
export class StaleVersion extends Refused {}
export class PriceDiffers extends Refused {}
export class RateLimited extends Refused {}
export class Banned extends Refused {}
export class NotAdmitted extends Refused {}
export class NotInQueue extends Refused {}
export class TooEarly extends Refused {}
export class TooLate extends Refused {}
export class DoorOnly extends Refused {}
export class UnknownTicket extends Refused {}
export class AlreadyScanned extends Refused {}
export class TicketRefunded extends Refused {}
export class WrongShowing extends Refused {}
export class NotLeader extends Refused {}
export class NoQuorum extends Refused {}
export class WrongShard extends Refused {}
export class AlreadySettled extends Refused {}
export class ChangeIdReused extends Refused {}
export class UnknownType extends Refused {}
export class UnknownVoucher extends Refused {}
export class VoucherUsedUp extends Refused {}
export class LeavesGap extends Refused {}
export class UnknownSeason extends Refused {}
export class NameInUse extends Refused {}
export class PlanChanged extends Refused {}
export class UnknownProduction extends Refused {}
export class UnknownPriceList extends Refused {}
export class UnknownAttempt extends Refused {}
export class UnknownAlert extends Refused {}
