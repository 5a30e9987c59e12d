// Made from schemas/*.fbs by scripts/generate. Do not edit.
package usher.client;

import usher.client.Messages.*;
import usher.client.UsherException.Refused;

/** The exception for each status. */
@SuppressWarnings("serial")
public final class Refusals {
  private Refusals() {}

  static Refused of(int code, Refusal facts) {
    return switch (code) {
      case 1 -> new MalformedFrame(facts);
      case 2 -> new FrameTooLarge(facts);
      case 3 -> new UnsupportedVersion(facts);
      case 4 -> new TooManyConnections(facts);
      case 5 -> new Unauthorized(facts);
      case 6 -> new UnknownOperation(facts);
      case 7 -> new InvalidRequest(facts);
      case 8 -> new InternalError(facts);
      case 9 -> new Busy(facts);
      case 10 -> new AtCapacity(facts);
      case 11 -> new UnknownPlan(facts);
      case 12 -> new UnknownShowing(facts);
      case 13 -> new UnknownSeat(facts);
      case 14 -> new UnknownArea(facts);
      case 15 -> new UnknownOrder(facts);
      case 16 -> new UnknownPayment(facts);
      case 17 -> new UnknownRefund(facts);
      case 18 -> new NoSeats(facts);
      case 19 -> new RepeatedSeat(facts);
      case 20 -> new InvalidQuantity(facts);
      case 21 -> new InvalidAmount(facts);
      case 22 -> new InvalidPlan(facts);
      case 23 -> new ShowingExists(facts);
      case 24 -> new SeatTaken(facts);
      case 25 -> new SoldOut(facts);
      case 26 -> new NotOnSale(facts);
      case 27 -> new LimitExceeded(facts);
      case 28 -> new NotOwner(facts);
      case 29 -> new Expired(facts);
      case 30 -> new WrongState(facts);
      case 31 -> new OrderIdReused(facts);
      case 32 -> new PaymentReused(facts);
      case 33 -> new RefundIdReused(facts);
      case 34 -> new RefundDue(facts);
      case 35 -> new HistoryGone(facts);
      case 36 -> new ForeignCursor(facts);
      case 37 -> new HistoryRewound(facts);
      case 38 -> new TimedOut(facts);
      case 39 -> new SlowReader(facts);
      case 40 -> new TlsRequired(facts);
      case 41 -> new UnknownAllocation(facts);
      case 42 -> new HallClash(facts);
      case 43 -> new PlacesHeld(facts);
      case 44 -> new NoSeatsTogether(facts);
      case 45 -> new UnpairedSeat(facts);
      case 46 -> new StaleVersion(facts);
      case 47 -> new PriceDiffers(facts);
      case 48 -> new RateLimited(facts);
      case 49 -> new Banned(facts);
      case 50 -> new NotAdmitted(facts);
      case 51 -> new NotInQueue(facts);
      case 52 -> new TooEarly(facts);
      case 53 -> new TooLate(facts);
      case 54 -> new DoorOnly(facts);
      case 55 -> new UnknownTicket(facts);
      case 56 -> new AlreadyScanned(facts);
      case 57 -> new TicketRefunded(facts);
      case 58 -> new WrongShowing(facts);
      case 59 -> new NotLeader(facts);
      case 60 -> new NoQuorum(facts);
      case 61 -> new WrongShard(facts);
      case 62 -> new AlreadySettled(facts);
      case 63 -> new ChangeIdReused(facts);
      case 66 -> new UnknownType(facts);
      case 67 -> new UnknownVoucher(facts);
      case 68 -> new VoucherUsedUp(facts);
      case 69 -> new LeavesGap(facts);
      case 70 -> new UnknownSeason(facts);
      case 71 -> new NameInUse(facts);
      case 72 -> new PlanChanged(facts);
      case 73 -> new UnknownProduction(facts);
      case 74 -> new UnknownPriceList(facts);
      case 75 -> new UnknownAttempt(facts);
      case 76 -> new UnknownAlert(facts);
      default -> new Refused(code, facts);
    };
  }

  /** Not a valid request, or no hello first. Closes the connection. */
  public static final class MalformedFrame extends Refused {
    public MalformedFrame(Refusal facts) { super(1, facts); }
  }

  /** Over {@code allowed} bytes. Closes the connection. */
  public static final class FrameTooLarge extends Refused {
    public FrameTooLarge(Refusal facts) { super(2, facts); }
  }

  /** The server speaks version {@code allowed}. Closes the connection. */
  public static final class UnsupportedVersion extends Refused {
    public UnsupportedVersion(Refusal facts) { super(3, facts); }
  }

  /** Try later. Closes the connection. */
  public static final class TooManyConnections extends Refused {
    public TooManyConnections(Refusal facts) { super(4, facts); }
  }

  /** The token lacks the role. With id 0 it is unknown or withdrawn, and the connection closes. */
  public static final class Unauthorized extends Refused {
    public Unauthorized(Refusal facts) { super(5, facts); }
  }

  /** Only a later release knows it. */
  public static final class UnknownOperation extends Refused {
    public UnknownOperation(Refusal facts) { super(6, facts); }
  }

  /** A field is missing or out of range. */
  public static final class InvalidRequest extends Refused {
    public InvalidRequest(Refusal facts) { super(7, facts); }
  }

  /** The server could not do it, as when a snapshot fails. */
  public static final class InternalError extends Refused {
    public InternalError(Refusal facts) { super(8, facts); }
  }

  /** Nothing was done; try again shortly. */
  public static final class Busy extends Refused {
    public Busy(Refusal facts) { super(9, facts); }
  }

  /** Short of memory or disk, as {@code limit} says: no new orders. */
  public static final class AtCapacity extends Refused {
    public AtCapacity(Refusal facts) { super(10, facts); }
  }

  /** No such plan. */
  public static final class UnknownPlan extends Refused {
    public UnknownPlan(Refusal facts) { super(11, facts); }
  }

  /** No such showing. */
  public static final class UnknownShowing extends Refused {
    public UnknownShowing(Refusal facts) { super(12, facts); }
  }

  /** The plan, or the order being refunded, lacks that seat. */
  public static final class UnknownSeat extends Refused {
    public UnknownSeat(Refusal facts) { super(13, facts); }
  }

  /** No such area. */
  public static final class UnknownArea extends Refused {
    public UnknownArea(Refusal facts) { super(14, facts); }
  }

  /** No such order, or it ended unsold and was forgotten, or it was archived. */
  public static final class UnknownOrder extends Refused {
    public UnknownOrder(Refusal facts) { super(15, facts); }
  }

  /** No such payment. */
  public static final class UnknownPayment extends Refused {
    public UnknownPayment(Refusal facts) { super(16, facts); }
  }

  /** No such refund. */
  public static final class UnknownRefund extends Refused {
    public UnknownRefund(Refusal facts) { super(17, facts); }
  }

  /** No items, or an item with neither seats nor an area. */
  public static final class NoSeats extends Refused {
    public NoSeats(Refusal facts) { super(18, facts); }
  }

  /** A seat is named twice. */
  public static final class RepeatedSeat extends Refused {
    public RepeatedSeat(Refusal facts) { super(19, facts); }
  }

  /** A quantity is zero or out of range. */
  public static final class InvalidQuantity extends Refused {
    public InvalidQuantity(Refusal facts) { super(20, facts); }
  }

  /** An amount or total is out of range. */
  public static final class InvalidAmount extends Refused {
    public InvalidAmount(Refusal facts) { super(21, facts); }
  }

  /** The plan breaks a rule that the message names. */
  public static final class InvalidPlan extends Refused {
    public InvalidPlan(Refusal facts) { super(22, facts); }
  }

  /** The name belongs to a different showing. */
  public static final class ShowingExists extends Refused {
    public ShowingExists(Refusal facts) { super(23, facts); }
  }

  /** {@code seats} of {@code showing} are not free. */
  public static final class SeatTaken extends Refused {
    public SeatTaken(Refusal facts) { super(24, facts); }
  }

  /**
   * {@code area} has only {@code available} places left, or only so many seats fit a request
   * for the best.
   */
  public static final class SoldOut extends Refused {
    public SoldOut(Refusal facts) { super(25, facts); }
  }

  /** Paused, cancelled, archived, or outside the window of the showing, category or allocation. */
  public static final class NotOnSale extends Refused {
    public NotOnSale(Refusal facts) { super(26, facts); }
  }

  /** The policy's {@code limit} allows only {@code allowed}. */
  public static final class LimitExceeded extends Refused {
    public LimitExceeded(Refusal facts) { super(27, facts); }
  }

  /** The order is another buyer's. */
  public static final class NotOwner extends Refused {
    public NotOwner(Refusal facts) { super(28, facts); }
  }

  /** The order's deadline has passed. */
  public static final class Expired extends Refused {
    public Expired(Refusal facts) { super(29, facts); }
  }

  /** The state of the order or showing does not allow this. */
  public static final class WrongState extends Refused {
    public WrongState(Refusal facts) { super(30, facts); }
  }

  /** The id belongs to a different request. */
  public static final class OrderIdReused extends Refused {
    public OrderIdReused(Refusal facts) { super(31, facts); }
  }

  /** The reference came before with another order or amount. */
  public static final class PaymentReused extends Refused {
    public PaymentReused(Refusal facts) { super(32, facts); }
  }

  /** The id belongs to a different refund. */
  public static final class RefundIdReused extends Refused {
    public RefundIdReused(Refusal facts) { super(33, facts); }
  }

  /** The payment was recorded and bought nothing; pay back {@code refund}. */
  public static final class RefundDue extends Refused {
    public RefundDue(Refusal facts) { super(34, facts); }
  }

  /** That snapshot or part of the journal is no longer kept. */
  public static final class HistoryGone extends Refused {
    public HistoryGone(Refusal facts) { super(35, facts); }
  }

  /** The event cursor comes from another store, which a restored or repaired folder is too. */
  public static final class ForeignCursor extends Refused {
    public ForeignCursor(Refusal facts) { super(36, facts); }
  }

  /** The data folder has gone back to a copy from before the event cursor. */
  public static final class HistoryRewound extends Refused {
    public HistoryRewound(Refusal facts) { super(37, facts); }
  }

  /** The hello or a large frame took over {@code allowed} ms. Closes the connection. */
  public static final class TimedOut extends Refused {
    public TimedOut(Refusal facts) { super(38, facts); }
  }

  /** Replies were left unread past {@code limit}, and some are lost. Closes the connection. */
  public static final class SlowReader extends Refused {
    public SlowReader(Refusal facts) { super(39, facts); }
  }

  /** The port takes only TLS; this one reply is sent without it. Closes the connection. */
  public static final class TlsRequired extends Refused {
    public TlsRequired(Refusal facts) { super(40, facts); }
  }

  /** {@code showing} has no allocation of the name given. */
  public static final class UnknownAllocation extends Refused {
    public UnknownAllocation(Refusal facts) { super(41, facts); }
  }

  /** The other {@code showing} is in the hall within the {@code turnaround}. */
  public static final class HallClash extends Refused {
    public HallClash(Refusal facts) { super(42, facts); }
  }

  /** Orders hold {@code held} places in {@code area}, more than the capacity asked for. */
  public static final class PlacesHeld extends Refused {
    public PlacesHeld(Refusal facts) { super(43, facts); }
  }

  /** Enough seats fit a request for the best, but not side by side. */
  public static final class NoSeatsTogether extends Refused {
    public NoSeatsTogether(Refusal facts) { super(44, facts); }
  }

  /** A couple seat is named without its partner, which is in {@code seats}. */
  public static final class UnpairedSeat extends Refused {
    public UnpairedSeat(Refusal facts) { super(45, facts); }
  }

  /** The order has changed; it is now at {@code version}. */
  public static final class StaleVersion extends Refused {
    public StaleVersion(Refusal facts) { super(46, facts); }
  }

  /** A swap would change a total that is fixed, or a {@code freeOnly} booking has a price. */
  public static final class PriceDiffers extends Refused {
    public PriceDiffers(Refusal facts) { super(47, facts); }
  }

  /** The buyer met {@code limit}, and may ask again after {@code retryAfterMs}. */
  public static final class RateLimited extends Refused {
    public RateLimited(Refusal facts) { super(48, facts); }
  }

  /** The buyer or device is on the block list. */
  public static final class Banned extends Refused {
    public Banned(Refusal facts) { super(49, facts); }
  }

  /** It is not the buyer's turn in the waiting room. */
  public static final class NotAdmitted extends Refused {
    public NotAdmitted(Refusal facts) { super(50, facts); }
  }

  /** The buyer has not joined the waiting room, or the waiting list. */
  public static final class NotInQueue extends Refused {
    public NotInQueue(Refusal facts) { super(51, facts); }
  }

  /** Check-in, or entry with the ticket, opens after {@code retryAfterMs}. */
  public static final class TooEarly extends Refused {
    public TooEarly(Refusal facts) { super(52, facts); }
  }

  /** The time to cancel, return, exchange, transfer or enter has passed. */
  public static final class TooLate extends Refused {
    public TooLate(Refusal facts) { super(53, facts); }
  }

  /** Check-in must be made at the door. */
  public static final class DoorOnly extends Refused {
    public DoorOnly(Refusal facts) { super(54, facts); }
  }

  /** The code was never issued, or has been replaced. */
  public static final class UnknownTicket extends Refused {
    public UnknownTicket(Refusal facts) { super(55, facts); }
  }

  /** The ticket was admitted at {@code scannedAt}; {@code seats} or {@code area} is its place. */
  public static final class AlreadyScanned extends Refused {
    public AlreadyScanned(Refusal facts) { super(56, facts); }
  }

  /** The ticket was refunded, or its order cancelled. */
  public static final class TicketRefunded extends Refused {
    public TicketRefunded(Refusal facts) { super(57, facts); }
  }

  /** The ticket is for the other {@code showing}. */
  public static final class WrongShowing extends Refused {
    public WrongShowing(Refusal facts) { super(58, facts); }
  }

  /**
   * A standby did nothing; {@code leader} may say where to go. With id 0 the leader was
   * deposed: the connection closes, and unanswered requests have an unknown outcome.
   */
  public static final class NotLeader extends Refused {
    public NotLeader(Refusal facts) { super(59, facts); }
  }

  /** The engine cannot reach a majority of etcd, and did nothing. */
  public static final class NoQuorum extends Refused {
    public NoQuorum(Refusal facts) { super(60, facts); }
  }

  /** The venue or showing belongs to the other {@code shard}, or a payment's order may. */
  public static final class WrongShard extends Refused {
    public WrongShard(Refusal facts) { super(61, facts); }
  }

  /** Someone else has settled the {@code refund}. */
  public static final class AlreadySettled extends Refused {
    public AlreadySettled(Refusal facts) { super(62, facts); }
  }

  /** The {@code change} id belongs to a different request. */
  public static final class ChangeIdReused extends Refused {
    public ChangeIdReused(Refusal facts) { super(63, facts); }
  }

  /**
   * {@code showing} does not sell that ticket type, or not for that seat, or only through
   * staff.
   */
  public static final class UnknownType extends Refused {
    public UnknownType(Refusal facts) { super(66, facts); }
  }

  /** No such voucher, or it is revoked, outside its time, or not for this order. */
  public static final class UnknownVoucher extends Refused {
    public UnknownVoucher(Refusal facts) { super(67, facts); }
  }

  /**
   * The voucher has only {@code available} uses left, in all or for this buyer, as {@code
   * limit} says.
   */
  public static final class VoucherUsedUp extends Refused {
    public VoucherUsedUp(Refusal facts) { super(68, facts); }
  }

  /** The choice would leave {@code seats} alone between others. */
  public static final class LeavesGap extends Refused {
    public LeavesGap(Refusal facts) { super(69, facts); }
  }

  /** No such season. */
  public static final class UnknownSeason extends Refused {
    public UnknownSeason(Refusal facts) { super(70, facts); }
  }

  /** The name, code or id belongs to a different season or voucher. */
  public static final class NameInUse extends Refused {
    public NameInUse(Refusal facts) { super(71, facts); }
  }

  /**
   * The seats are not known to be indexes in the plan that {@code showing} has now, which is
   * {@code planId}.
   */
  public static final class PlanChanged extends Refused {
    public PlanChanged(Refusal facts) { super(72, facts); }
  }

  /** No such production. */
  public static final class UnknownProduction extends Refused {
    public UnknownProduction(Refusal facts) { super(73, facts); }
  }

  /** No such price list, for that venue or for all. */
  public static final class UnknownPriceList extends Refused {
    public UnknownPriceList(Refusal facts) { super(74, facts); }
  }

  /** No such attempt to pay, or it has ended and was forgotten. */
  public static final class UnknownAttempt extends Refused {
    public UnknownAttempt(Refusal facts) { super(75, facts); }
  }

  /** No such alert, or it has been cleared. */
  public static final class UnknownAlert extends Refused {
    public UnknownAlert(Refusal facts) { super(76, facts); }
  }
}
