// Made from schemas/*.fbs by scripts/generate. Do not edit.
package usher.client;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import usher.client.internal.Checks;

/** The requests and answers. An absent time, id or table is null; text and lists never are. */
public final class Messages {
  private Messages() {}

  public enum AttemptState {
    OPEN,
    CLOSED,
    PAID,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final AttemptState[] ALL = values();

    static AttemptState of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum ChangeSetState {
    OPEN,
    COMMITTED,
    DROPPED,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final ChangeSetState[] ALL = values();

    static ChangeSetState of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum EndReason {
    /** The time to pay ran out. */
    TIMED_OUT,
    /** The buyer released it. */
    GAVE_UP,
    /** The venue cancelled its showing, or closed its room for that time. */
    SHOWING_CANCELLED,
    /** Staff refunded it. */
    REFUNDED,
    /** The buyer cancelled it, or returned its tickets. */
    RETURNED,
    EXCHANGED,
    TRANSFERRED,
    NO_SHOW,
    /** The buyer ended the visit. */
    LEFT,
    /** The buyer stepped out, and did not return in time. */
    STAYED_OUT,
    /** The visit ran to its end. */
    TIME_OVER,
    /** The buyer never came, but had too little time to count as a no-show. */
    NOT_CHECKED_IN,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final EndReason[] ALL = values();

    static EndReason of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  /** A consumer must ignore a type that it does not know. */
  public enum EventType {
    PLAN_IMPORTED,
    SHOWING_ADDED,
    ORDER_LOCKED,
    ORDER_BOOKED,
    ORDER_RENEWED,
    ORDER_CHECKED_OUT,
    ORDER_RELEASED,
    ORDER_EXPIRED,
    ORDER_CANCELLED,
    ORDER_SOLD,
    PAYMENT_UNMATCHED,
    ORDER_REFUNDED,
    TICKETS_REFUNDED,
    REFUND_SETTLED,
    SEATS_BLOCKED,
    SEATS_UNBLOCKED,
    SEATS_ALLOCATED,
    ALLOCATION_ENDED,
    SHOWING_UPDATED,
    SHOWING_CANCELLED,
    REMAINDER_REFUNDED,
    SHOWING_WOUND_UP,
    SHOWING_ARCHIVED,
    ORDER_SWAPPED,
    ORDER_CHECKED_IN,
    ORDER_STEPPED_OUT,
    ORDER_COMPLETED,
    ORDER_NO_SHOW,
    PAYMENT_REMINDER,
    CHECK_IN_REMINDER,
    TICKET_SCANNED,
    TICKET_REISSUED,
    BAN_ADDED,
    BAN_LIFTED,
    ORDER_PAID,
    TICKET_UNSCANNED,
    BUYER_ADMITTED,
    SHOWING_REOPENED,
    ORDER_EXCHANGED,
    ORDER_TRANSFERRED,
    TICKETS_GIVEN_BACK,
    TICKETS_RECLAIMED,
    TICKETS_RESOLD,
    VOUCHERS_ADDED,
    VOUCHER_REVOKED,
    SEASON_ADDED,
    WAITLIST_JOINED,
    WAITLIST_OFFERED,
    WAITLIST_LEFT,
    PRODUCTION_PUT,
    PRODUCTION_RETIRED,
    PRICE_LIST_PUT,
    ORDER_MOVED,
    ORDER_EXTENDED,
    PLAN_CHANGED,
    TICKET_EXITED,
    ALERT_RAISED,
    ALERT_CLEARED,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final EventType[] ALL = values();

    static EventType of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum HistoryKind {
    MADE,
    CHECKED_OUT,
    PAID,
    DECLINED,
    /** A payment bought nothing, and is refunded whole. */
    PAYMENT_UNMATCHED,
    REFUNDED,
    REFUND_SETTLED,
    SWAPPED,
    MOVED,
    EXTENDED,
    EXCHANGED,
    TRANSFERRED,
    GIVEN_BACK,
    RECLAIMED,
    REISSUED,
    SCANNED,
    EXITED,
    SCAN_UNDONE,
    /** On arrival, and on each return. */
    CHECKED_IN,
    STEPPED_OUT,
    /** After {@code timedOut}, a late payment may still buy the order. */
    ENDED,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final HistoryKind[] ALL = values();

    static HistoryKind of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum OrderState {
    LOCKED,
    AWAITING_PAYMENT,
    SOLD,
    RELEASED,
    EXPIRED,
    REFUNDED,
    CANCELLED,
    NO_SHOW,
    CHECKED_IN,
    AWAY,
    COMPLETED,
    /** Its last tickets were exchanged for those of another order. */
    EXCHANGED,
    /** Its last tickets went to another buyer. */
    TRANSFERRED,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final OrderState[] ALL = values();

    static OrderState of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum ProductionState {
    COMING,
    SHOWING,
    RETIRED,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final ProductionState[] ALL = values();

    static ProductionState of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum QueueState {
    WAITING,
    ADMITTED,
    LAPSED,
    /** Nothing is free or locked. The buyer keeps their place, in case seats come back. */
    SOLD_OUT,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final QueueState[] ALL = values();

    static QueueState of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum RefundReason {
    REQUESTED,
    UNKNOWN_ORDER,
    WRONG_AMOUNT,
    SECOND_PAYMENT,
    /** The order had been released, refunded or cancelled. */
    ORDER_ENDED,
    /** The order had expired, and the policy is to refund late payments. */
    LATE_PAYMENT,
    SEAT_TAKEN,
    SOLD_OUT,
    NOT_ON_SALE,
    LIMIT_EXCEEDED,
    ORDER_ID_REUSED,
    SHOWING_CANCELLED,
    NO_SEATS_TOGETHER,
    BANNED,
    NOT_ADMITTED,
    /** The buyer returned the tickets. */
    RETURNED,
    /** The surplus of an exchange. */
    EXCHANGED,
    /** A season's ticket that was given back has been sold again. */
    RESOLD,
    /** The tickets to give in an exchange were scanned, refunded or changed before it was paid. */
    EXCHANGE_FAILED,
    /** The voucher was unknown or used up. */
    VOUCHER_REFUSED,
    /** A ticket type was unknown, or the seats left a gap. */
    CHOICE_REFUSED,
    /** Staff moved the buyer to cheaper seats. */
    MOVED,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final RefundReason[] ALL = values();

    static RefundReason of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum RefundState {
    DUE,
    PAID_BACK,
    /** Its amount is 0. */
    NOTHING,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final RefundState[] ALL = values();

    static RefundState of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  /** Why no best seats were found, where asking for fewer or asking later would not help. */
  public enum RefusalCause {
    /** What is free sells in pairs. */
    COUPLE_SEATS,
    /** The category or section does not have that many accessible seats. */
    NO_ACCESSIBLE_SEATS,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final RefusalCause[] ALL = values();

    static RefusalCause of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  /** Each of these four may do all that those before it may. A role added later need not. */
  public enum Role {
    READ,
    DOOR,
    SALES,
    ADMIN,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final Role[] ALL = values();

    static Role of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum SeatKind {
    STANDARD,
    ACCESSIBLE,
    COUPLE,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final SeatKind[] ALL = values();

    static SeatKind of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum SeatState {
    FREE,
    LOCKED,
    SOLD,
    BLOCKED,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final SeatState[] ALL = values();

    static SeatState of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum ServerRole {
    SINGLE,
    LEADER,
    STANDBY,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final ServerRole[] ALL = values();

    static ServerRole of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  /** Of the public sale. An allocation may sell at other times. */
  public enum ShowingState {
    UPCOMING,
    SELLING,
    SOLD_OUT,
    /** The showing is over, and so is its sale. */
    ENDED,
    CANCELLED,
    PAUSED,
    /** The sale is over, but the showing is not. */
    CLOSED,
    /** It is frozen, and its orders are on their way to a file. */
    ARCHIVING,
    ARCHIVED,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final ShowingState[] ALL = values();

    static ShowingState of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum Status {
    /** The body is the operation's answer. */
    OK,
    /** Not a valid request, or no hello first. Closes the connection. */
    MALFORMED_FRAME,
    /** Over {@code allowed} bytes. Closes the connection. */
    FRAME_TOO_LARGE,
    /** The server speaks version {@code allowed}. Closes the connection. */
    UNSUPPORTED_VERSION,
    /** Try later. Closes the connection. */
    TOO_MANY_CONNECTIONS,
    /**
     * The token lacks the role. With id 0 it is unknown or withdrawn, and the connection
     * closes.
     */
    UNAUTHORIZED,
    /** Only a later release knows it. */
    UNKNOWN_OPERATION,
    /** A field is missing or out of range. */
    INVALID_REQUEST,
    /** The server could not do it, as when a snapshot fails. */
    INTERNAL_ERROR,
    /** Nothing was done; try again shortly. */
    BUSY,
    /** Short of memory or disk, as {@code limit} says: no new orders. */
    AT_CAPACITY,
    /** No such plan. */
    UNKNOWN_PLAN,
    /** No such showing. */
    UNKNOWN_SHOWING,
    /** The plan, or the order being refunded, lacks that seat. */
    UNKNOWN_SEAT,
    /** No such area. */
    UNKNOWN_AREA,
    /** No such order, or it ended unsold and was forgotten, or it was archived. */
    UNKNOWN_ORDER,
    /** No such payment. */
    UNKNOWN_PAYMENT,
    /** No such refund. */
    UNKNOWN_REFUND,
    /** No items, or an item with neither seats nor an area. */
    NO_SEATS,
    /** A seat is named twice. */
    REPEATED_SEAT,
    /** A quantity is zero or out of range. */
    INVALID_QUANTITY,
    /** An amount or total is out of range. */
    INVALID_AMOUNT,
    /** The plan breaks a rule that the message names. */
    INVALID_PLAN,
    /** The name belongs to a different showing. */
    SHOWING_EXISTS,
    /** {@code seats} of {@code showing} are not free. */
    SEAT_TAKEN,
    /**
     * {@code area} has only {@code available} places left, or only so many seats fit a request
     * for the best.
     */
    SOLD_OUT,
    /**
     * Paused, cancelled, archived, or outside the window of the showing, category or
     * allocation.
     */
    NOT_ON_SALE,
    /** The policy's {@code limit} allows only {@code allowed}. */
    LIMIT_EXCEEDED,
    /** The order is another buyer's. */
    NOT_OWNER,
    /** The order's deadline has passed. */
    EXPIRED,
    /** The state of the order or showing does not allow this. */
    WRONG_STATE,
    /** The id belongs to a different request. */
    ORDER_ID_REUSED,
    /** The reference came before with another order or amount. */
    PAYMENT_REUSED,
    /** The id belongs to a different refund. */
    REFUND_ID_REUSED,
    /** The payment was recorded and bought nothing; pay back {@code refund}. */
    REFUND_DUE,
    /** That snapshot or part of the journal is no longer kept. */
    HISTORY_GONE,
    /** The event cursor comes from another store, which a restored or repaired folder is too. */
    FOREIGN_CURSOR,
    /** The data folder has gone back to a copy from before the event cursor. */
    HISTORY_REWOUND,
    /** The hello or a large frame took over {@code allowed} ms. Closes the connection. */
    TIMED_OUT,
    /** Replies were left unread past {@code limit}, and some are lost. Closes the connection. */
    SLOW_READER,
    /** The port takes only TLS; this one reply is sent without it. Closes the connection. */
    TLS_REQUIRED,
    /** {@code showing} has no allocation of the name given. */
    UNKNOWN_ALLOCATION,
    /** The other {@code showing} is in the hall within the {@code turnaround}. */
    HALL_CLASH,
    /** Orders hold {@code held} places in {@code area}, more than the capacity asked for. */
    PLACES_HELD,
    /** Enough seats fit a request for the best, but not side by side. */
    NO_SEATS_TOGETHER,
    /** A couple seat is named without its partner, which is in {@code seats}. */
    UNPAIRED_SEAT,
    /** The order has changed; it is now at {@code version}. */
    STALE_VERSION,
    /** A swap would change a total that is fixed, or a {@code freeOnly} booking has a price. */
    PRICE_DIFFERS,
    /** The buyer met {@code limit}, and may ask again after {@code retryAfterMs}. */
    RATE_LIMITED,
    /** The buyer or device is on the block list. */
    BANNED,
    /** It is not the buyer's turn in the waiting room. */
    NOT_ADMITTED,
    /** The buyer has not joined the waiting room, or the waiting list. */
    NOT_IN_QUEUE,
    /** Check-in, or entry with the ticket, opens after {@code retryAfterMs}. */
    TOO_EARLY,
    /** The time to cancel, return, exchange, transfer or enter has passed. */
    TOO_LATE,
    /** Check-in must be made at the door. */
    DOOR_ONLY,
    /** The code was never issued, or has been replaced. */
    UNKNOWN_TICKET,
    /** The ticket was admitted at {@code scannedAt}; {@code seats} or {@code area} is its place. */
    ALREADY_SCANNED,
    /** The ticket was refunded, or its order cancelled. */
    TICKET_REFUNDED,
    /** The ticket is for the other {@code showing}. */
    WRONG_SHOWING,
    /**
     * A standby did nothing; {@code leader} may say where to go. With id 0 the leader was
     * deposed: the connection closes, and unanswered requests have an unknown outcome.
     */
    NOT_LEADER,
    /** The engine cannot reach a majority of etcd, and did nothing. */
    NO_QUORUM,
    /** The venue or showing belongs to the other {@code shard}, or a payment's order may. */
    WRONG_SHARD,
    /** Someone else has settled the {@code refund}. */
    ALREADY_SETTLED,
    /** The {@code change} id belongs to a different request. */
    CHANGE_ID_REUSED,
    /** On a routed connection: a shard gave no answer in time, and nothing was done. */
    UNREACHABLE,
    /** On a routed connection: a shard was sent the change and gave no answer. Send it again. */
    OUTCOME_UNKNOWN,
    /**
     * {@code showing} does not sell that ticket type, or not for that seat, or only through
     * staff.
     */
    UNKNOWN_TYPE,
    /** No such voucher, or it is revoked, outside its time, or not for this order. */
    UNKNOWN_VOUCHER,
    /**
     * The voucher has only {@code available} uses left, in all or for this buyer, as {@code
     * limit} says.
     */
    VOUCHER_USED_UP,
    /** The choice would leave {@code seats} alone between others. */
    LEAVES_GAP,
    /** No such season. */
    UNKNOWN_SEASON,
    /** The name, code or id belongs to a different season or voucher. */
    NAME_IN_USE,
    /**
     * The seats are not known to be indexes in the plan that {@code showing} has now, which is
     * {@code planId}.
     */
    PLAN_CHANGED,
    /** No such production. */
    UNKNOWN_PRODUCTION,
    /** No such price list, for that venue or for all. */
    UNKNOWN_PRICE_LIST,
    /** No such attempt to pay, or it has ended and was forgotten. */
    UNKNOWN_ATTEMPT,
    /** No such alert, or it has been cleared. */
    UNKNOWN_ALERT,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final Status[] ALL = values();

    static Status of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  public enum WaitlistState {
    WAITING,
    OFFERED,
    /** The buyer left, or let the offer go, or could not be given one for a limit or a ban. */
    LAPSED,
    BOUGHT,
    /** Any that a later release has added. */
    UNRECOGNIZED;

    private static final WaitlistState[] ALL = values();

    static WaitlistState of(int code) { return ALL[Math.min(code, ALL.length - 1)]; }
  }

  /**
   * Keep a buyer or a device from seats and queues. A second ban replaces the first. Live
   * orders go on.
   */
  public record AddBan(String buyer, String device, Instant untilAt, String reason)
      implements Request<Ban> {
    private static final Operation<Ban> ROW = new Operation<>(41, Role.ADMIN, true,
        (it, out) -> ((AddBan) it).write(out), Ban.NUMBER, Ban::read);

    @Override public Operation<Ban> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String buyer = "";
      private String device = "";
      private Instant untilAt;
      private String reason = "";

      private Builder() {}

      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** A device's id, in place of a buyer. */
      public Builder device(String value) { device = Checks.given("device", value); return this; }
      /** When it ends (default: never). */
      public Builder untilAt(Instant value) {
          untilAt = Checks.given("untilAt", value); return this; }
      /** A note for operators; the buyer is not told. At most 200 bytes. */
      public Builder reason(String value) { reason = Checks.given("reason", value); return this; }

      public AddBan build() { return new AddBan(buyer, device, untilAt, reason); }
    }

    int write(Encoder out) {
      return out.begin().string(0, buyer).string(1, device).time(2, untilAt, false)
          .string(3, reason).end();
    }
  }

  /**
   * Sell showings together, at one price. They must have one venue, plan and currency. Sending
   * the same request again returns the season; another under its name is refused.
   */
  public record AddSeason(String season, List<String> showings, Map<String, BigDecimal> prices,
      Instant opensAt) implements Request<Season> {
    private static final Operation<Season> ROW = new Operation<>(65, Role.ADMIN, true,
        (it, out) -> ((AddSeason) it).write(out), Season.NUMBER, Season::read);

    @Override public Operation<Season> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String season = "";
      private List<String> showings = List.of();
      private Map<String, BigDecimal> prices = Map.of();
      private Instant opensAt;

      private Builder() {}

      /** The season's name. */
      public Builder season(String value) { season = Checks.given("season", value); return this; }
      /** Its showings. At most 100. */
      public Builder showings(List<String> value) {
          showings = Checks.list("showings", value); return this; }
      public Builder showings(String... values) { return showings(List.of(values)); }
      /** What a seat costs for all of them, by category. It is shared evenly over the showings. */
      public Builder prices(Map<String, BigDecimal> value) {
          prices = Checks.map("prices", value); return this; }
      /** When it goes on sale, if that is before its showings do. */
      public Builder opensAt(Instant value) {
          opensAt = Checks.given("opensAt", value); return this; }

      public AddSeason build() { return new AddSeason(season, showings, prices, opensAt); }
    }

    int write(Encoder out) {
      return out.begin().season(0, season).showings(1, showings)
          .map(2, prices, (pair, value) -> pair.amount(1, value, false)).time(3, opensAt, false)
          .end();
    }
  }

  /**
   * Put a plan on sale for a time. Sending the same request again returns the showing; another
   * under its name is refused.
   */
  public record AddShowing(String name, String plan, Instant startsAt, Instant endsAt, String zone,
      String title, String venue, String hall, String group, Map<String, BigDecimal> prices,
      String currency, Instant opensAt, Instant closesAt, String preset,
      Map<String, String> settings, Map<String, Instant> stages, Map<String, String> details,
      boolean strict, List<TypePrice> types, List<String> staffTypes, List<Adjustment> ticketFees,
      List<Adjustment> orderFees, String production, String priceList) implements Request<Showing> {
    private static final Operation<Showing> ROW = new Operation<>(6, Role.ADMIN, true,
        (it, out) -> ((AddShowing) it).write(out), Showing.NUMBER, Showing::read);

    @Override public Operation<Showing> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String name = "";
      private String plan = "";
      private Instant startsAt;
      private Instant endsAt;
      private String zone = "";
      private String title = "";
      private String venue = "";
      private String hall = "";
      private String group = "";
      private Map<String, BigDecimal> prices = Map.of();
      private String currency = "";
      private Instant opensAt;
      private Instant closesAt;
      private String preset = "";
      private Map<String, String> settings = Map.of();
      private Map<String, Instant> stages = Map.of();
      private Map<String, String> details = Map.of();
      private boolean strict;
      private List<TypePrice> types = List.of();
      private List<String> staffTypes = List.of();
      private List<Adjustment> ticketFees = List.of();
      private List<Adjustment> orderFees = List.of();
      private String production = "";
      private String priceList = "";

      private Builder() {}

      /** The showing's name. */
      public Builder name(String value) { name = Checks.given("name", value); return this; }
      /** The plan's name. */
      public Builder plan(String value) { plan = Checks.given("plan", value); return this; }
      /** The start. */
      public Builder startsAt(Instant value) {
          startsAt = Checks.given("startsAt", value); return this; }
      /** The end (default: after the production's length, or two hours). */
      public Builder endsAt(Instant value) { endsAt = Checks.given("endsAt", value); return this; }
      /** The IANA time zone, also for times without an offset (default: UTC). */
      public Builder zone(String value) { zone = Checks.given("zone", value); return this; }
      /** The title (default: the production's, or the name). */
      public Builder title(String value) { title = Checks.given("title", value); return this; }
      /** The venue (default: main). */
      public Builder venue(String value) { venue = Checks.given("venue", value); return this; }
      /** The hall (default: the plan's name). */
      public Builder hall(String value) { hall = Checks.given("hall", value); return this; }
      /** A group of showings, such as a tour. */
      public Builder group(String value) { group = Checks.given("group", value); return this; }
      /** Prices by category (default: free). They must cover every category. */
      public Builder prices(Map<String, BigDecimal> value) {
          prices = Checks.map("prices", value); return this; }
      /** The ISO 4217 code of the prices. Without one it is "XXX", no currency. */
      public Builder currency(String value) {
          currency = Checks.given("currency", value); return this; }
      /** When the sale opens (default: now). */
      public Builder opensAt(Instant value) {
          opensAt = Checks.given("opensAt", value); return this; }
      /** When it closes (default: the end). It cannot close later. */
      public Builder closesAt(Instant value) {
          closesAt = Checks.given("closesAt", value); return this; }
      /** A preset policy: cinema, concert or study-room. */
      public Builder preset(String value) { preset = Checks.given("preset", value); return this; }
      /** Policy keys, such as lock_time, and their values. */
      public Builder settings(Map<String, String> value) {
          settings = Checks.map("settings", value); return this; }
      /** Categories that open at their own times. */
      public Builder stages(Map<String, Instant> value) {
          stages = Checks.map("stages", value); return this; }
      /** Free details for clients to show, such as format. At most 32, of 16 KiB together. */
      public Builder details(Map<String, String> value) {
          details = Checks.map("details", value); return this; }
      /** Refuse settings that give a warning. */
      public Builder strict(boolean value) { strict = value; return this; }
      /** Ticket types and their prices. At most 60 types. */
      public Builder types(List<TypePrice> value) {
          types = Checks.list("types", value); return this; }
      public Builder types(TypePrice... values) { return types(List.of(values)); }
      /** Types that only staff can sell. One that has no price is free. */
      public Builder staffTypes(List<String> value) {
          staffTypes = Checks.list("staffTypes", value); return this; }
      public Builder staffTypes(String... values) { return staffTypes(List.of(values)); }
      /** Fees for each ticket. */
      public Builder ticketFees(List<Adjustment> value) {
          ticketFees = Checks.list("ticketFees", value); return this; }
      public Builder ticketFees(Adjustment... values) { return ticketFees(List.of(values)); }
      /** Fees for each order. At most 8 fees of both kinds. */
      public Builder orderFees(List<Adjustment> value) {
          orderFees = Checks.list("orderFees", value); return this; }
      public Builder orderFees(Adjustment... values) { return orderFees(List.of(values)); }
      /**
       * The production whose title, length and details it takes. Its turnaround is then at
       * least 0s, unless {@code settings} name one.
       */
      public Builder production(String value) {
          production = Checks.given("production", value); return this; }
      /** A price list to copy. Prices, types and fees that are given go before the list's. */
      public Builder priceList(String value) {
          priceList = Checks.given("priceList", value); return this; }

      public AddShowing build() { return new AddShowing(name, plan, startsAt, endsAt, zone, title,
          venue, hall, group, prices, currency, opensAt, closesAt, preset, settings, stages,
          details, strict, types, staffTypes, ticketFees, orderFees, production, priceList); }
    }

    int write(Encoder out) {
      return out.begin().plan(1, plan).currency(10, currency).adds(name, plan, priceList, venue)
          .string(0, name).time(2, startsAt, false).time(3, endsAt, false).string(4, zone)
          .string(5, title).string(6, venue).string(7, hall).string(8, group)
          .map(9, prices, (pair, value) -> pair.amount(1, value, false)).time(11, opensAt, false)
          .time(12, closesAt, false).string(13, preset)
          .map(14, settings, (pair, value) -> pair.string(1, value))
          .map(15, stages, (pair, value) -> pair.time(1, value, false))
          .map(16, details, (pair, value) -> pair.string(1, value)).bool(17, strict, false)
          .tables(18, types, TypePrice::write).strings(19, staffTypes)
          .tables(20, ticketFees, Adjustment::write).tables(21, orderFees, Adjustment::write)
          .string(22, production).string(23, priceList).end();
    }
  }

  /**
   * Make a voucher with a code of your own. Sending the same request again returns the voucher;
   * another under its code is refused.
   */
  public record AddVoucher(String code, String venue, List<String> showings, int offShare,
      BigDecimal offAmount, String currency, String allocation, boolean presale, int uses,
      int usesPerBuyer, Instant fromAt, Instant untilAt) implements Request<Voucher> {
    private static final Operation<Voucher> ROW = new Operation<>(58, Role.ADMIN, true,
        (it, out) -> ((AddVoucher) it).write(out), Voucher.NUMBER, Voucher::read);

    @Override public Operation<Voucher> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String code = "";
      private String venue = "";
      private List<String> showings = List.of();
      private int offShare;
      private BigDecimal offAmount = BigDecimal.ZERO;
      private String currency = "";
      private String allocation = "";
      private boolean presale;
      private int uses;
      private int usesPerBuyer;
      private Instant fromAt;
      private Instant untilAt;

      private Builder() {}

      /** What buyers type. */
      public Builder code(String value) { code = Checks.given("code", value); return this; }
      /** Only in this venue. On shards it needs this or a showing. */
      public Builder venue(String value) { venue = Checks.filter("venue", value); return this; }
      /** Only for these showings. At most 1000. */
      public Builder showings(List<String> value) {
          showings = Checks.filter("showings", value); return this; }
      public Builder showings(String... values) { return showings(List.of(values)); }
      /** The share of the prices that it takes off, in hundredths of a percent. */
      public Builder offShare(int value) { offShare = value; return this; }
      /** Or the amount that it takes off each ticket, and its currency. */
      public Builder offAmount(BigDecimal value) {
          offAmount = Checks.given("offAmount", value); return this; }
      /** The ISO 4217 code of an amount. */
      public Builder currency(String value) {
          currency = Checks.given("currency", value); return this; }
      /** It takes seats of this allocation. */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }
      /** It buys before the sale opens. */
      public Builder presale(boolean value) { presale = value; return this; }
      /** How many tickets can have it (default: any number). */
      public Builder uses(int value) { uses = value; return this; }
      /** How many of them one buyer may have (default: any number). */
      public Builder usesPerBuyer(int value) { usesPerBuyer = value; return this; }
      /** When it starts to work (default: now). */
      public Builder fromAt(Instant value) { fromAt = Checks.given("fromAt", value); return this; }
      /** When it stops. */
      public Builder untilAt(Instant value) {
          untilAt = Checks.given("untilAt", value); return this; }

      public AddVoucher build() { return new AddVoucher(code, venue, showings, offShare, offAmount,
          currency, allocation, presale, uses, usesPerBuyer, fromAt, untilAt); }
    }

    int write(Encoder out) {
      return out.begin().showings(2, showings).currency(5, currency).string(0, code)
          .string(1, venue).number(3, offShare, 4, false).amount(4, offAmount, false)
          .string(6, allocation).bool(7, presale, false).number(8, uses, 4, false)
          .number(9, usesPerBuyer, 4, false).time(10, fromAt, false).time(11, untilAt, false).end();
    }
  }

  /**
   * A change to an order's total, such as a fee or (below zero) a coupon.
   * @param label What it is for.
   * @param amount What it adds to the total.
   */
  public record Adjustment(String label, BigDecimal amount) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String label = "";
      private BigDecimal amount = BigDecimal.ZERO;

      private Builder() {}

      /** What it is for. */
      public Builder label(String value) { label = Checks.given("label", value); return this; }
      /** What it adds to the total. */
      public Builder amount(BigDecimal value) {
          amount = Checks.given("amount", value); return this; }

      public Adjustment build() { return new Adjustment(label, amount); }
    }

    int write(Encoder out) {
      return out.begin().string(0, label).amount(1, amount, false).end();
    }

    static Adjustment read(Decoder in) {
      return new Adjustment(in.text(in.at(0)), in.amount(in.at(1)));
    }
  }

  /**
   * @param scan After an UnscanTicket: the scan that it undid.
   * @param scannedAt After an UnscanTicket it is 0, unless the ticket has been scanned again.
   * @param exit The scan is of an exit.
   */
  public record Admission(UUID scan, String showing, String title, Instant startsAt, int planId,
      List<String> seats, String area, String category, Instant scannedAt, String type,
      String gate, boolean exit) {
    static final int NUMBER = 30;

    static Admission read(Decoder in) {
      in.notePlan(4);
      return new Admission(in.uuid(in.at(0)), in.text(in.at(1)), in.text(in.at(2)),
          in.time(in.at(3)), in.number(in.at(4), 4), in.list(in.at(5), 4, at -> in.seat(at)),
          in.text(in.at(6)), in.text(in.at(7)), in.time(in.at(8)), in.text(in.at(9)),
          in.text(in.at(10)), in.bool(in.at(11)));
    }
  }

  public record Alert(UUID alert, Instant raisedAt, String venue, String provider, String payment,
      UUID refund, String message) {
    static final int NUMBER = 51;

    static Alert read(Decoder in) {
      return new Alert(in.uuid(in.at(0)), in.time(in.at(1)), in.text(in.at(2)), in.text(in.at(3)),
          in.text(in.at(4)), in.uuid(in.at(5)), in.text(in.at(6)));
    }
  }

  public record AlertPage(List<Alert> alerts, String next) {
    static final int NUMBER = 52;

    static AlertPage read(Decoder in) {
      return new AlertPage(in.tables(in.at(0), Alert::read), in.text(in.at(1)));
    }
  }

  /**
   * @param opensAt 0 if it has been open from the start.
   * @param thenPublic It ends when it closes, and its seats go on public sale.
   */
  public record Allocation(String name, Instant opensAt, Instant closesAt, Counts counts,
      boolean thenPublic) {
    static Allocation read(Decoder in) {
      return new Allocation(in.text(in.at(0)), in.time(in.at(1)), in.time(in.at(2)),
          in.table(in.at(3), Counts::read), in.bool(in.at(4)));
    }
  }

  /**
   * By name.
   * @param whenFree The seats that will be blocked once they come free.
   */
  public record Allocations(List<Allocation> allocations, int planId, List<String> whenFree) {
    static final int NUMBER = 21;

    static Allocations read(Decoder in) {
      in.notePlan(1);
      return new Allocations(in.tables(in.at(0), Allocation::read), in.number(in.at(1), 4),
          in.list(in.at(2), 4, at -> in.seat(at)));
    }
  }

  /**
   * Archive files hold these pages, so nothing that one can contain may ever change its
   * meaning.
   * @param showing Only on the first page.
   * @param payments Those that bought the orders, with their refunds.
   * @param refunds The refunds of orders for which nothing was paid.
   * @param keys In the file of a filing: what the server finds this page by, and what it then
   * reads.
   */
  public record ArchivePage(Showing showing, List<Order> orders, List<Payment> payments,
      List<Refund> refunds, String next, List<Long> keys, byte[] records) {
    static final int NUMBER = 22;

    static ArchivePage read(Decoder in) {
      return new ArchivePage(in.table(in.at(0), Showing::read), in.tables(in.at(1), Order::read),
          in.tables(in.at(2), Payment::read), in.tables(in.at(3), Refund::read), in.text(in.at(4)),
          in.list(in.at(5), 8, at -> in.ulong(at)), in.raw(in.at(6)));
    }
  }

  /**
   * Move ended or cancelled showings from memory to files. It freezes one that has ended, or is
   * wound up. The next snapshot writes its archive, and then its orders leave memory and its
   * state becomes {@code archived}. It counts once.
   */
  public record ArchiveShowing(String showing) implements Request<Showing> {
    private static final Operation<Showing> ROW = new Operation<>(34, Role.ADMIN, true,
        (it, out) -> ((ArchiveShowing) it).write(out), Showing.NUMBER, Showing::read);

    @Override public Operation<Showing> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";

      private Builder() {}

      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }

      public ArchiveShowing build() { return new ArchiveShowing(showing); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).end();
    }
  }

  /** Places that are counted and not numbered: standing room, a ticket tier. */
  public record Area(String name, String category, int capacity) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String name = "";
      private String category = "";
      private int capacity;

      private Builder() {}

      public Builder name(String value) { name = Checks.given("name", value); return this; }
      public Builder category(String value) {
          category = Checks.given("category", value); return this; }
      public Builder capacity(int value) { capacity = value; return this; }

      public Area build() { return new Area(name, category, capacity); }
    }

    int write(Encoder out) {
      return out.begin().string(0, name).string(1, category).number(2, capacity, 4, false).end();
    }

    static Area read(Decoder in) {
      return new Area(in.text(in.at(0)), in.text(in.at(1)), in.number(in.at(2), 4));
    }
  }

  public record AreaCounts(String name, Counts counts) {
    static AreaCounts read(Decoder in) {
      return new AreaCounts(in.text(in.at(0)), in.table(in.at(1), Counts::read));
    }
  }

  /**
   * @param amount What the order had to pay when it began.
   * @param expiresAt The order's deadline to pay at that time, if it had one.
   * @param wanted It is open, and its order holds its places and still has that amount to pay.
   * @param accepted That payment bought the order. If not, it is due back.
   */
  public record Attempt(UUID attempt, AttemptState state, UUID order, String buyer, String venue,
      String provider, String way, BigDecimal amount, String currency, Instant createdAt,
      Instant expiresAt, String handle, boolean wanted, String payment, boolean accepted) {
    static final int NUMBER = 49;

    static Attempt read(Decoder in) {
      in.noteCurrency(8);
      return new Attempt(in.uuid(in.at(0)), AttemptState.of(in.number(in.at(1), 1)),
          in.uuid(in.at(2)), in.text(in.at(3)), in.text(in.at(4)), in.text(in.at(5)),
          in.text(in.at(6)), in.amount(in.at(7)), in.text(in.at(8)), in.time(in.at(9)),
          in.time(in.at(10)), in.text(in.at(11)), in.bool(in.at(12)), in.text(in.at(13)),
          in.bool(in.at(14)));
    }
  }

  public record AttemptPage(List<Attempt> attempts, String next) {
    static final int NUMBER = 50;

    static AttemptPage read(Decoder in) {
      return new AttemptPage(in.tables(in.at(0), Attempt::read), in.text(in.at(1)));
    }
  }

  /**
   * @param admitted The tickets that were let in, also if they were refunded later.
   * @param inside Those of them whose last scan is an entry.
   * @param toCome Sold tickets that have not been let in.
   * @param gates By name.
   */
  public record Attendance(String showing, int admitted, int inside, int toCome,
      List<GateCount> gates) {
    static final int NUMBER = 48;

    static Attendance read(Decoder in) {
      return new Attendance(in.text(in.at(0)), in.number(in.at(1), 4), in.number(in.at(2), 4),
          in.number(in.at(3), 4), in.tables(in.at(4), GateCount::read));
    }
  }

  /**
   * @param sequence The last durable decision. It covers all that was confirmed before the
   * request was sent.
   * @param snapshots The sequences of the snapshots, newest first.
   * @param formatVersion Of the files and records.
   */
  public record BackupContents(UUID store, long sequence, List<Long> snapshots, int formatVersion,
      int blockBytes, int frameBytes) {
    static final int NUMBER = 14;

    static BackupContents read(Decoder in) {
      return new BackupContents(in.uuid(in.at(0)), in.ulong(in.at(1)),
          in.list(in.at(2), 8, at -> in.ulong(at)), in.number(in.at(3), 4), in.number(in.at(4), 4),
          in.number(in.at(5), 4));
    }
  }

  /** @param by The name of the token that added it. */
  public record Ban(String buyer, String device, Instant untilAt, String reason, String by) {
    static final int NUMBER = 26;

    static Ban read(Decoder in) {
      return new Ban(in.text(in.at(0)), in.text(in.at(1)), in.time(in.at(2)), in.text(in.at(3)),
          in.text(in.at(4)));
    }
  }

  public record BanPage(List<Ban> bans, String next) {
    static final int NUMBER = 27;

    static BanPage read(Decoder in) {
      return new BanPage(in.tables(in.at(0), Ban::read), in.text(in.at(1)));
    }
  }

  /**
   * Note that a buyer sets out to pay for an order. The order is checked out, or is a booking
   * that is not paid. If it has an open attempt for the same provider, way and amount, that is
   * the answer.
   */
  public record BeginAttempt(UUID order, String buyer, UUID attempt, String provider, String way)
      implements Request<Attempt> {
    private static final Operation<Attempt> ROW = new Operation<>(90, Role.SALES, true,
        (it, out) -> ((BeginAttempt) it).write(out), Attempt.NUMBER, Attempt::read);

    @Override public Operation<Attempt> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private UUID attempt;
      private String provider = "";
      private String way = "";

      private Builder() {}

      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** Only if the order is this buyer's. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** A random id. */
      public Builder attempt(UUID value) { attempt = Checks.given("attempt", value); return this; }
      public Builder provider(String value) {
          provider = Checks.given("provider", value); return this; }
      /** Which of the provider's ways to pay. */
      public Builder way(String value) { way = Checks.given("way", value); return this; }

      public BeginAttempt build() { return new BeginAttempt(order, buyer, attempt, provider, way); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, order).string(1, buyer).uuid(2, attempt).string(3, provider)
          .string(4, way).end();
    }
  }

  /**
   * Say what a copy of the store must fetch. That is one of the snapshots, if there is any, and
   * the journal after it. The server keeps no note of a backup, so this and the two reads are
   * safe to resend.
   */
  public record BeginBackup() implements Request<BackupContents> {
    private static final Operation<BackupContents> ROW = new Operation<>(23, Role.ADMIN, false,
        (it, out) -> ((BeginBackup) it).write(out), BackupContents.NUMBER, BackupContents::read);

    @Override public Operation<BackupContents> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {

      private Builder() {}


      public BeginBackup build() { return new BeginBackup(); }
    }

    int write(Encoder out) {
      return out.begin().end();
    }
  }

  /**
   * Asks for the best free seats, side by side. Every filter that is given must hold of each
   * seat.
   */
  public record BestSeats(int count, String category, String section, BigDecimal minPrice,
      BigDecimal maxPrice, int accessible, boolean allowSplit, List<String> alsoIn) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private int count;
      private String category = "";
      private String section = "";
      private BigDecimal minPrice = BigDecimal.ZERO;
      private BigDecimal maxPrice;
      private int accessible;
      private boolean allowSplit;
      private List<String> alsoIn = List.of();

      private Builder() {}

      /** From 1 to 64. */
      public Builder count(int value) { count = value; return this; }
      public Builder category(String value) {
          category = Checks.given("category", value); return this; }
      public Builder section(String value) {
          section = Checks.given("section", value); return this; }
      public Builder minPrice(BigDecimal value) {
          minPrice = Checks.given("minPrice", value); return this; }
      public Builder maxPrice(BigDecimal value) {
          maxPrice = Checks.given("maxPrice", value); return this; }
      /** Exactly this many of the seats are accessible ones. */
      public Builder accessible(int value) { accessible = value; return this; }
      /** If there are not that many together, take the fewest groups. */
      public Builder allowSplit(boolean value) { allowSplit = value; return this; }
      /** More showings of the same plan, in each of which the same seats are taken. */
      public Builder alsoIn(List<String> value) {
          alsoIn = Checks.list("alsoIn", value); return this; }
      public Builder alsoIn(String... values) { return alsoIn(List.of(values)); }

      public BestSeats build() { return new BestSeats(count, category, section, minPrice, maxPrice,
          accessible, allowSplit, alsoIn); }
    }

    int write(Encoder out) {
      return out.begin().number(0, count, 4, false).string(1, category).string(2, section)
          .amount(3, minPrice, false).amount(4, maxPrice, true).number(5, accessible, 4, false)
          .bool(6, allowSplit, false).strings(7, alsoIn).end();
    }
  }

  /**
   * Take seats off the public sale. It does so in all the showings or none. A seat that an
   * order holds is refused, unless it is already where this would put it.
   */
  public record BlockSeats(List<ShowingSeats> items, String allocation, Instant opensAt,
      Instant closesAt, Boolean thenPublic, boolean whenFree) implements Request<BlockedShowings> {
    private static final Operation<BlockedShowings> ROW = new Operation<>(30, Role.ADMIN, true,
        (it, out) -> ((BlockSeats) it).write(out), BlockedShowings.NUMBER, BlockedShowings::read);

    @Override public Operation<BlockedShowings> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private List<ShowingSeats> items = List.of();
      private String allocation = "";
      private Instant opensAt;
      private Instant closesAt;
      private Boolean thenPublic;
      private boolean whenFree;

      private Builder() {}

      /** At most 1000 items and 20,000 seats. To change only a window, give items without seats. */
      public Builder items(List<ShowingSeats> value) {
          items = Checks.list("items", value); return this; }
      public Builder items(ShowingSeats... values) { return items(List.of(values)); }
      /** Sell them to those who name this. The allocation is made where it is missing. */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }
      /** When the allocation opens (at first: now). */
      public Builder opensAt(Instant value) {
          opensAt = Checks.given("opensAt", value); return this; }
      /** When it closes (at first: with the sale). */
      public Builder closesAt(Instant value) {
          closesAt = Checks.given("closesAt", value); return this; }
      /** When it closes, put its unsold seats on public sale. */
      public Builder thenPublic(Boolean value) {
          thenPublic = Checks.given("thenPublic", value); return this; }
      /**
       * Block seats that orders hold once they come free. Unblocking such a seat calls that
       * off.
       */
      public Builder whenFree(boolean value) { whenFree = value; return this; }

      public BlockSeats build() { return new BlockSeats(items, allocation, opensAt, closesAt,
          thenPublic, whenFree); }
    }

    int write(Encoder out) {
      return out.begin().tables(0, items, ShowingSeats::write).string(1, allocation)
          .time(2, opensAt, false).time(3, closesAt, false).bool(4, thenPublic, true)
          .bool(5, whenFree, false).end();
    }
  }

  /**
   * @param showings One entry for each item of the request.
   * @param moved A repeated request moves nothing, and so has none.
   * @param whenFree Those of the seats asked for that will be blocked once they come free.
   * @param changed False if all was already as asked.
   */
  public record BlockedShowings(List<ShowingCounts> showings, List<MovedSeats> moved,
      List<HeldSeats> whenFree, boolean changed) {
    static final int NUMBER = 20;

    static BlockedShowings read(Decoder in) {
      return new BlockedShowings(in.tables(in.at(0), ShowingCounts::read),
          in.tables(in.at(1), MovedSeats::read), in.tables(in.at(2), HeldSeats::read),
          in.bool(in.at(3)));
    }
  }

  /**
   * Sell seats or places at once. It is as Lock otherwise. Without a payment nothing is owed. A
   * payment that cannot buy the order becomes a refund due.
   */
  public record Book(UUID order, String buyer, List<Item> items, List<Adjustment> adjustments,
      String payment, BigDecimal amount, String currency, String allocation, String device,
      String identity, String address, boolean freeOnly, boolean counter, String provider,
      String method, String till, String reportedAmount, List<TypeCount> types, String voucher,
      String reference, String season, boolean staff) implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(11, Role.SALES, true,
        (it, out) -> ((Book) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private List<Item> items = List.of();
      private List<Adjustment> adjustments = List.of();
      private String payment = "";
      private BigDecimal amount = BigDecimal.ZERO;
      private String currency = "";
      private String allocation = "";
      private String device = "";
      private String identity = "";
      private String address = "";
      private boolean freeOnly;
      private boolean counter;
      private String provider = "";
      private String method = "";
      private String till = "";
      private String reportedAmount = "";
      private List<TypeCount> types = List.of();
      private String voucher = "";
      private String reference = "";
      private String season = "";
      private boolean staff;

      private Builder() {}

      /** The order's id. It is random unless set, and makes a resend safe. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      public Builder items(List<Item> value) { items = Checks.list("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /** Fees, or below zero coupons. */
      public Builder adjustments(List<Adjustment> value) {
          adjustments = Checks.list("adjustments", value); return this; }
      public Builder adjustments(Adjustment... values) { return adjustments(List.of(values)); }
      /** The payment's reference; without one it can be paid later. */
      public Builder payment(String value) {
          payment = Checks.given("payment", value); return this; }
      public Builder amount(BigDecimal value) {
          amount = Checks.given("amount", value); return this; }
      public Builder currency(String value) {
          currency = Checks.given("currency", value); return this; }
      /** Take seats that were set aside under this name. No others are taken. */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }
      /** The buyer's device, for seats_per_device. */
      public Builder device(String value) { device = Checks.given("device", value); return this; }
      /** An identity document's number; only a hash is kept. */
      public Builder identity(String value) {
          identity = Checks.given("identity", value); return this; }
      /** The buyer's address; only a hash is kept. */
      public Builder address(String value) {
          address = Checks.given("address", value); return this; }
      /** Refuse it unless every ticket is free. The status is price_differs. */
      public Builder freeOnly(boolean value) { freeOnly = value; return this; }
      /**
       * A walk-in sale: no buyer limits, and its total is recorded as paid. No waiting room
       * applies. The money is taken afterwards, so a refusal records nothing. Unless given, the
       * reference is counter-ORDER and the method is "cash".
       */
      public Builder counter(boolean value) { counter = value; return this; }
      /** Who took the money, such as stripe. */
      public Builder provider(String value) {
          provider = Checks.given("provider", value); return this; }
      /** How it was paid, such as card or cash. */
      public Builder method(String value) { method = Checks.given("method", value); return this; }
      /** Which counter took the money. */
      public Builder till(String value) { till = Checks.given("till", value); return this; }
      /** As in Sell. */
      public Builder reportedAmount(String value) {
          reportedAmount = Checks.given("reportedAmount", value); return this; }
      /** Ticket types, which go to the tickets in order. The rest are standard. */
      public Builder types(List<TypeCount> value) {
          types = Checks.list("types", value); return this; }
      public Builder types(TypeCount... values) { return types(List.of(values)); }
      /** A voucher's code. */
      public Builder voucher(String value) {
          voucher = Checks.given("voucher", value); return this; }
      /** Your own order number, by which the order can be found. */
      public Builder reference(String value) {
          reference = Checks.given("reference", value); return this; }
      /** Take the same seats for this season's showings, at its price. */
      public Builder season(String value) { season = Checks.given("season", value); return this; }
      public Builder staff(boolean value) { staff = value; return this; }

      public Book build() { return new Book(order == null ? UUID.randomUUID() : order, buyer,
          items, adjustments, payment, amount, currency, allocation, device, identity, address,
          freeOnly, counter, provider, method, till, reportedAmount, types, voucher, reference,
          season, staff); }
    }

    int write(Encoder out) {
      return out.begin().payment(4, payment).currency(6, currency).season(20, season).uuid(0, order)
          .string(1, buyer).tables(2, items, Item::write).tables(3, adjustments, Adjustment::write)
          .paid(5, amount, 16, reportedAmount).string(7, allocation).string(8, device)
          .string(9, identity).string(10, address).bool(11, freeOnly, false)
          .bool(12, counter, false).string(13, provider).string(14, method).string(15, till)
          .tables(17, types, TypeCount::write).string(18, voucher).string(19, reference)
          .bool(21, staff, false).end();
    }
  }

  /** Book a room on several days, all or none. Each booking is an order of its own from then on. */
  public record BookSeries(List<Book> bookings) implements Request<OrderPage> {
    private static final Operation<OrderPage> ROW = new Operation<>(89, Role.SALES, true,
        (it, out) -> ((BookSeries) it).write(out), OrderPage.NUMBER, OrderPage::read);

    @Override public Operation<OrderPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private List<Book> bookings = List.of();

      private Builder() {}

      /**
       * At most 60, of one buyer in one venue, each on a later day than the one before. None
       * has a payment, a voucher or a season, or is at the counter.
       */
      public Builder bookings(List<Book> value) {
          bookings = Checks.list("bookings", value); return this; }
      public Builder bookings(Book... values) { return bookings(List.of(values)); }

      public BookSeries build() { return new BookSeries(bookings); }
    }

    int write(Encoder out) {
      return out.begin().tables(0, bookings, Book::write).end();
    }
  }

  /**
   * Give up a booking, or return tickets. Paid ones can be returned while the policy's
   * refund_before or refund_until allows: their shares are then due back, less their fees.
   */
  public record Cancel(UUID order, String buyer, List<Item> items, UUID change)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(15, Role.SALES, true,
        (it, out) -> ((Cancel) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private List<Item> items = List.of();
      private UUID change;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** Without any, all the tickets that are left. With some, {@code change} is needed. */
      public Builder items(List<Item> value) { items = Checks.filter("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /**
       * This change's id. An id that the order knows changes nothing, whatever has happened
       * since. It is random unless set, and makes a resend safe.
       */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public Cancel build() { return new Cancel(order, buyer, items,
          change == null ? UUID.randomUUID() : change); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).tables(2, items, Item::write)
          .uuid(3, change).end();
    }
  }

  /**
   * End a sale, and make what was paid due back. The server then releases the unpaid orders and
   * refunds the sold ones, and sets the showing's {@code woundUpAt} when that is done. It
   * counts once.
   */
  public record CancelShowing(String showing) implements Request<Showing> {
    private static final Operation<Showing> ROW = new Operation<>(33, Role.ADMIN, true,
        (it, out) -> ((CancelShowing) it).write(out), Showing.NUMBER, Showing::read);

    @Override public Operation<Showing> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }

      public CancelShowing build() { return new CancelShowing(showing); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).end();
    }
  }

  /**
   * @param status The refusal that it would get, or ok.
   * @param changes False if it asks for what already holds.
   * @param other With hall_clash: the other showing, and its times.
   */
  public record ChangeOutcome(String showing, Status status, boolean changes, String message,
      String other, Instant otherStartsAt, Instant otherEndsAt, List<String> warnings) {
    static ChangeOutcome read(Decoder in) {
      return new ChangeOutcome(in.text(in.at(0)), Status.of(in.number(in.at(1), 2)),
          in.bool(in.at(2)), in.text(in.at(3)), in.text(in.at(4)), in.time(in.at(5)),
          in.time(in.at(6)), in.list(in.at(7), 4, at -> in.text(at)));
    }
  }

  /** @param outcomes One for each change. */
  public record ChangeOutcomes(List<ChangeOutcome> outcomes) {
    static final int NUMBER = 46;

    static ChangeOutcomes read(Decoder in) {
      return new ChangeOutcomes(in.tables(in.at(0), ChangeOutcome::read));
    }
  }

  /**
   * @param staged How many changes were staged, and how many of them are still to be made or
   * let go.
   */
  public record ChangeSet(UUID set, ChangeSetState state, int staged, int left) {
    static final int NUMBER = 47;

    static ChangeSet read(Decoder in) {
      return new ChangeSet(in.uuid(in.at(0)), ChangeSetState.of(in.number(in.at(1), 1)),
          in.number(in.at(2), 4), in.number(in.at(3), 4));
    }
  }

  /** Say what each of some changes would do, after those before it. Nothing is changed. */
  public record CheckChanges(String venue, List<ShowingChange> changes)
      implements Request<ChangeOutcomes> {
    private static final Operation<ChangeOutcomes> ROW = new Operation<>(81, Role.ADMIN, false,
        (it, out) -> ((CheckChanges) it).write(out), ChangeOutcomes.NUMBER, ChangeOutcomes::read);

    @Override public Operation<ChangeOutcomes> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String venue = "";
      private List<ShowingChange> changes = List.of();

      private Builder() {}

      /** That of all the changes. */
      public Builder venue(String value) { venue = Checks.given("venue", value); return this; }
      /** At most 64. */
      public Builder changes(List<ShowingChange> value) {
          changes = Checks.list("changes", value); return this; }
      public Builder changes(ShowingChange... values) { return changes(List.of(values)); }

      public CheckChanges build() { return new CheckChanges(venue, changes); }
    }

    int write(Encoder out) {
      return out.begin().string(0, venue).tables(1, changes, ShowingChange::write).end();
    }
  }

  /** Arrive for a booking, or return from stepping out. */
  public record CheckIn(UUID order, String buyer, boolean remote, int version, UUID change)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(44, Role.DOOR, true,
        (it, out) -> ((CheckIn) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private boolean remote;
      private int version;
      private UUID change;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /**
       * The buyer may not be at the door. With check_in_by=door such a request is refused, as
       * is any from a token of the role sales.
       */
      public Builder remote(boolean value) { remote = value; return this; }
      /**
       * Only if the order is at this version. It keeps a late resend from undoing a later
       * change.
       */
      public Builder version(int value) { version = value; return this; }
      /**
       * This change's id. An id that the order knows changes nothing, whatever has happened
       * since. It is random unless set, and makes a resend safe.
       */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public CheckIn build() { return new CheckIn(order, buyer, remote, version,
          change == null ? UUID.randomUUID() : change); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).bool(2, remote, false)
          .number(3, version, 4, false).uuid(4, change).end();
    }
  }

  /** Fix an order's total and start the time to pay. It counts once. */
  public record Checkout(UUID order, String buyer, List<Adjustment> adjustments)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(13, Role.SALES, true,
        (it, out) -> ((Checkout) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private List<Adjustment> adjustments = List.of();

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** Fees, or below zero coupons. */
      public Builder adjustments(List<Adjustment> value) {
          adjustments = Checks.list("adjustments", value); return this; }
      public Builder adjustments(Adjustment... values) { return adjustments(List.of(values)); }

      public Checkout build() { return new Checkout(order, buyer, adjustments); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).tables(2, adjustments, Adjustment::write)
          .end();
    }
  }

  /**
   * Take an alert off the list. A refund that it held back, and that is still due, is tried
   * again.
   */
  public record ClearAlert(UUID alert) implements Request<Alert> {
    private static final Operation<Alert> ROW = new Operation<>(97, Role.SALES, true,
        (it, out) -> ((ClearAlert) it).write(out), Alert.NUMBER, Alert::read);

    @Override public Operation<Alert> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID alert;

      private Builder() {}

      /** The alert's id. */
      public Builder alert(UUID value) { alert = Checks.given("alert", value); return this; }

      public ClearAlert build() { return new ClearAlert(alert); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, alert).end();
    }
  }

  /**
   * Have all the changes of a set made. It is {@code expired} if the set was dropped, or is
   * unknown.
   */
  public record CommitChanges(UUID set, String venue) implements Request<ChangeSet> {
    private static final Operation<ChangeSet> ROW = new Operation<>(83, Role.ADMIN, true,
        (it, out) -> ((CommitChanges) it).write(out), ChangeSet.NUMBER, ChangeSet::read);

    @Override public Operation<ChangeSet> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID set;
      private String venue = "";

      private Builder() {}

      public Builder set(UUID value) { set = Checks.given("set", value); return this; }
      public Builder venue(String value) { venue = Checks.given("venue", value); return this; }

      public CommitChanges build() { return new CommitChanges(set, venue); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, set).string(1, venue).end();
    }
  }

  /** Seats and area places together. The four states add up to the capacity. */
  public record Counts(int capacity, int free, int locked, int sold, int blocked) {
    static Counts read(Decoder in) {
      return new Counts(in.number(in.at(0), 4), in.number(in.at(1), 4), in.number(in.at(2), 4),
          in.number(in.at(3), 4), in.number(in.at(4), 4));
    }
  }

  /**
   * Report that a payment for an order has failed. That only adds to the order's history, and
   * only while the order has something to pay. The same reference again adds nothing.
   */
  public record DeclinePayment(UUID order, String payment, String provider, String method)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(99, Role.SALES, true,
        (it, out) -> ((DeclinePayment) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String payment = "";
      private String provider = "";
      private String method = "";

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The provider's reference. At most 255 bytes. */
      public Builder payment(String value) {
          payment = Checks.given("payment", value); return this; }
      /** Who took the money, such as stripe. */
      public Builder provider(String value) {
          provider = Checks.given("provider", value); return this; }
      /** How it was paid, such as card or cash. */
      public Builder method(String value) { method = Checks.given("method", value); return this; }

      public DeclinePayment build() { return new DeclinePayment(order, payment, provider, method); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).payment(1, payment).string(2, provider).string(3, method)
          .end();
    }
  }

  /** Give up a set that is not committed. */
  public record DropChanges(UUID set, String venue) implements Request<ChangeSet> {
    private static final Operation<ChangeSet> ROW = new Operation<>(84, Role.ADMIN, true,
        (it, out) -> ((DropChanges) it).write(out), ChangeSet.NUMBER, ChangeSet::read);

    @Override public Operation<ChangeSet> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID set;
      private String venue = "";

      private Builder() {}

      public Builder set(UUID value) { set = Checks.given("set", value); return this; }
      public Builder venue(String value) { venue = Checks.given("venue", value); return this; }

      public DropChanges build() { return new DropChanges(set, venue); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, set).string(1, venue).end();
    }
  }

  /**
   * Note that nothing more can be paid in an attempt. It is kept for an hour, or for a week if
   * its payment bought nothing.
   */
  public record EndAttempt(UUID attempt, String payment, boolean ifUnstarted)
      implements Request<Attempt> {
    private static final Operation<Attempt> ROW = new Operation<>(92, Role.SALES, true,
        (it, out) -> ((EndAttempt) it).write(out), Attempt.NUMBER, Attempt::read);

    @Override public Operation<Attempt> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID attempt;
      private String payment = "";
      private boolean ifUnstarted;

      private Builder() {}

      public Builder attempt(UUID value) { attempt = Checks.given("attempt", value); return this; }
      /**
       * Its payment, which has been reported. It may be given for an attempt that had ended
       * with none.
       */
      public Builder payment(String value) {
          payment = Checks.given("payment", value); return this; }
      /** End it only if it has no handle, so that nobody can have been sent to pay. */
      public Builder ifUnstarted(boolean value) { ifUnstarted = value; return this; }

      public EndAttempt build() { return new EndAttempt(attempt, payment, ifUnstarted); }
    }

    int write(Encoder out) {
      return out.begin().payment(1, payment).uuid(0, attempt).bool(2, ifUnstarted, false).end();
    }
  }

  /**
   * @param sequence Of its decision. It rises from event to event, and may skip numbers.
   * @param cursor Where the feed goes on after this event.
   * @param by The name of the token that asked for it, if the type records that.
   * @param items The seats that were blocked, unblocked or allocated, without prices; or the
   * ticket that was scanned, unscanned or reissued. An allocation's name and a ticket's code
   * are keys, so no event has them.
   * @param waitlist Without its {@code ahead}.
   * @param venue In an event of money that names no showing, if the venue is known.
   */
  public record Event(long sequence, Instant decidedAt, String cursor, EventType type, String by,
      EventOrder order, EventPayment payment, EventRefund refund, EventPlan plan,
      EventShowing showing, List<EventItem> items, Ban ban, EventQueue queue,
      EventHandover handover, EventVouchers vouchers, Season season, WaitlistPlace waitlist,
      Production production, PriceList priceList, EventPlanChange planChange, String gate,
      String venue, Alert alert) {
    static Event read(Decoder in) {
      return new Event(in.ulong(in.at(0)), in.time(in.at(1)), in.text(in.at(2)),
          EventType.of(in.number(in.at(3), 2)), in.text(in.at(4)),
          in.table(in.at(5), EventOrder::read), in.table(in.at(6), EventPayment::read),
          in.table(in.at(7), EventRefund::read), in.table(in.at(8), EventPlan::read),
          in.table(in.at(9), EventShowing::read), in.tables(in.at(10), EventItem::read),
          in.table(in.at(11), Ban::read), in.table(in.at(12), EventQueue::read),
          in.table(in.at(13), EventHandover::read), in.table(in.at(14), EventVouchers::read),
          in.table(in.at(15), Season::read), in.table(in.at(16), WaitlistPlace::read),
          in.table(in.at(17), Production::read), in.table(in.at(18), PriceList::read),
          in.table(in.at(19), EventPlanChange::read), in.text(in.at(20)), in.text(in.at(21)),
          in.table(in.at(22), Alert::read));
    }
  }

  public record EventCapacity(String area, int capacity) {
    static EventCapacity read(Decoder in) {
      return new EventCapacity(in.area(in.at(0)), in.number(in.at(1), 4));
    }
  }

  /**
   * What the old order gave in an exchange or a transfer.
   * @param order The old order, as this left it.
   * @param payments The money that went on to the new order.
   */
  public record EventHandover(EventOrder order, String currency, List<RefundedTicket> tickets,
      List<PaymentPart> payments) {
    static EventHandover read(Decoder in) {
      in.noteCurrency(1);
      return new EventHandover(in.table(in.at(0), EventOrder::read), in.text(in.at(1)),
          in.tables(in.at(2), RefundedTicket::read), in.tables(in.at(3), PaymentPart::read));
    }
  }

  /**
   * Seats of one showing, or places in one of its areas.
   * @param quantity For seats too.
   * @param prices One for each ticket.
   * @param shares One for each ticket of an order: its part of the total. None in what 0.1.0
   * decided.
   * @param types One for each ticket, if any has a type.
   * @param fees The part of each share that is fees, if any has some.
   */
  public record EventItem(String showing, int planId, List<String> seats, String area,
      int quantity, List<BigDecimal> prices, List<BigDecimal> shares, List<String> types,
      List<BigDecimal> fees) {
    static EventItem read(Decoder in) {
      in.notePlan(1);
      return new EventItem(in.text(in.at(0)), in.number(in.at(1), 4),
          in.list(in.at(2), 4, at -> in.seat(at)), in.at(3) == 0 ? null : in.area(in.at(3)),
          in.number(in.at(4), 4), in.list(in.at(5), 8, at -> in.amount(at)),
          in.list(in.at(6), 8, at -> in.amount(at)), in.list(in.at(7), 4, at -> in.text(at)),
          in.list(in.at(8), 8, at -> in.amount(at)));
    }
  }

  /**
   * A held place that has another name in the new plan.
   * @param order None for an area.
   */
  public record EventMove(String oldId, String newId, UUID order) {
    static EventMove read(Decoder in) {
      return new EventMove(in.text(in.at(0)), in.text(in.at(1)), in.uuid(in.at(2)));
    }
  }

  /**
   * An order as the change left it.
   * @param expiresAt When its present state runs out: the time to pay, to check in or to
   * return.
   * @param addedAdjustments Only those that this change added.
   * @param removedItems The tickets that this change took out of an order that goes on.
   * @param addedItems Those that it put into an order that was there before.
   * @param voucher These four are only in the event that makes the order. A voucher is known by
   * its number.
   * @param extendsId Only in the event that makes the order: the booking whose stay it makes
   * longer.
   */
  public record EventOrder(UUID order, OrderState state, int version, String buyer,
      List<EventItem> items, BigDecimal total, String currency, Instant expiresAt,
      List<Adjustment> addedAdjustments, List<EventItem> removedItems, List<EventItem> addedItems,
      String reference, Integer voucher, String season, UUID fromOrder, BigDecimal credit,
      UUID extendsId) {
    static EventOrder read(Decoder in) {
      in.noteCurrency(6);
      return new EventOrder(in.uuid(in.at(0)), OrderState.of(in.number(in.at(1), 1)),
          in.number(in.at(2), 4), in.text(in.at(3)), in.tables(in.at(4), EventItem::read),
          in.amount(in.at(5)), in.text(in.at(6)), in.time(in.at(7)),
          in.tables(in.at(8), Adjustment::read), in.tables(in.at(9), EventItem::read),
          in.tables(in.at(10), EventItem::read), in.text(in.at(11)),
          in.at(12) == 0 ? null : in.number(in.at(12), 4), in.text(in.at(13)), in.uuid(in.at(14)),
          in.at(15) == 0 ? null : in.amount(in.at(15)), in.uuid(in.at(16)));
    }
  }

  /**
   * A page may be short or empty, even before the wait is over.
   * @param next Where to go on. It is never empty.
   * @param behind How many durable decisions come after {@code next}.
   */
  public record EventPage(List<Event> events, String next, long behind) {
    static final int NUMBER = 17;

    static EventPage read(Decoder in) {
      return new EventPage(in.tables(in.at(0), Event::read), in.text(in.at(1)), in.ulong(in.at(2)));
    }
  }

  /**
   * @param accepted Whether it bought its order.
   * @param provider As in Payment. The event's {@code by} reported it.
   */
  public record EventPayment(String payment, UUID order, BigDecimal amount, String currency,
      boolean accepted, String provider, String method, String till, String reportedAmount) {
    static EventPayment read(Decoder in) {
      in.noteCurrency(3);
      return new EventPayment(in.text(in.at(0)), in.uuid(in.at(1)), in.amount(in.at(2)),
          in.text(in.at(3)), in.bool(in.at(4)), in.text(in.at(5)), in.text(in.at(6)),
          in.text(in.at(7)), in.text(in.at(8)));
    }
  }

  public record EventPlan(String name, int planId, int seatCount) {
    static EventPlan read(Decoder in) {
      in.notePlan(1);
      return new EventPlan(in.text(in.at(0)), in.number(in.at(1), 4), in.number(in.at(2), 4));
    }
  }

  /**
   * Tickets that hold places, blocks and seat prices have gone to their matches. So have the
   * tickets of an expired order, if all of them could. Other tickets stay in the plan that they
   * had.
   * @param seatRuns What none of these covers has no match.
   */
  public record EventPlanChange(int oldPlanId, List<EventRun> seatRuns, List<EventRun> areaRuns,
      List<EventMove> moves) {
    static EventPlanChange read(Decoder in) {
      return new EventPlanChange(in.number(in.at(0), 4), in.tables(in.at(1), EventRun::read),
          in.tables(in.at(2), EventRun::read), in.tables(in.at(3), EventMove::read));
    }
  }

  /**
   * A buyer whom a waiting room has let in.
   * @param showing Either the showing, or the venue and the group whose showings share the
   * waiting room.
   * @param expiresAt When the buyer's time to take seats is over.
   */
  public record EventQueue(String buyer, String showing, String venue, String group,
      Instant expiresAt) {
    static EventQueue read(Decoder in) {
      return new EventQueue(in.text(in.at(0)), in.text(in.at(1)), in.text(in.at(2)),
          in.text(in.at(3)), in.time(in.at(4)));
    }
  }

  /**
   * @param payment Empty if nothing was paid.
   * @param tickets As in Refund, in the event that makes the refund.
   * @param asked Staff named the amount.
   */
  public record EventRefund(UUID refund, String payment, UUID order, BigDecimal amount,
      String currency, RefundReason reason, List<RefundedTicket> tickets, BigDecimal kept,
      boolean asked, String reportedAmount, List<FurtherRefund> further) {
    static EventRefund read(Decoder in) {
      in.noteCurrency(4);
      return new EventRefund(in.uuid(in.at(0)), in.text(in.at(1)), in.uuid(in.at(2)),
          in.amount(in.at(3)), in.text(in.at(4)), RefundReason.of(in.number(in.at(5), 1)),
          in.tables(in.at(6), RefundedTicket::read), in.amount(in.at(7)), in.bool(in.at(8)),
          in.text(in.at(9)), in.tables(in.at(10), FurtherRefund::read));
    }
  }

  /**
   * So many seats, or areas, from one index in the old plan on are those from another in the
   * new.
   */
  public record EventRun(int oldIndex, int newIndex, int count) {
    static EventRun read(Decoder in) {
      return new EventRun(in.number(in.at(0), 4), in.number(in.at(1), 4), in.number(in.at(2), 4));
    }
  }

  /**
   * A showing as the change left it. When it is cancelled, reopened, wound up or archived, only
   * its name.
   * @param prices One for each of the plan's categories, in their order.
   * @param stages When each category opens, in the order of {@code prices}. Empty if all open
   * at {@code opensAt}.
   * @param changed After an update: the fields that it changed, which may be {@code seatPrices}
   * and {@code capacities} too.
   * @param seatPrices These two hold only what an update changed.
   * @param types As in Showing.
   */
  public record EventShowing(String name, int planId, String title, String venue, String hall,
      String group, String zone, Instant startsAt, Instant endsAt, Instant opensAt,
      Instant closesAt, String currency, List<BigDecimal> prices, Map<String, String> policy,
      boolean paused, List<Instant> stages, Map<String, String> details, List<String> changed,
      List<SeatPrice> seatPrices, List<EventCapacity> capacities, List<TypePrice> types,
      List<String> staffTypes, List<Adjustment> ticketFees, List<Adjustment> orderFees,
      String production) {
    static EventShowing read(Decoder in) {
      in.notePlan(1);
      in.noteCurrency(11);
      return new EventShowing(in.text(in.at(0)), in.number(in.at(1), 4), in.text(in.at(2)),
          in.text(in.at(3)), in.text(in.at(4)), in.text(in.at(5)), in.text(in.at(6)),
          in.time(in.at(7)), in.time(in.at(8)), in.time(in.at(9)), in.time(in.at(10)),
          in.text(in.at(11)), in.list(in.at(12), 8, at -> in.amount(at)),
          in.map(in.at(13), at -> in.text(at)), in.bool(in.at(14)),
          in.list(in.at(15), 8, at -> in.time(at)), in.map(in.at(16), at -> in.text(at)),
          in.list(in.at(17), 4, at -> in.text(at)), in.tables(in.at(18), SeatPrice::read),
          in.tables(in.at(19), EventCapacity::read), in.tables(in.at(20), TypePrice::read),
          in.list(in.at(21), 4, at -> in.text(at)), in.tables(in.at(22), Adjustment::read),
          in.tables(in.at(23), Adjustment::read), in.text(in.at(24)));
    }
  }

  /** {@code count} vouchers, which differ from the first only in their numbers and codes. */
  public record EventVouchers(Voucher first, int count) {
    static EventVouchers read(Decoder in) {
      return new EventVouchers(in.table(in.at(0), Voucher::read), in.number(in.at(1), 4));
    }
  }

  /**
   * Exchange sold tickets for others in the same venue. The answer is the new order, with the
   * old tickets' shares as its {@code credit}. If that covers it, it is sold at once and any
   * surplus is due back. Otherwise it is a lock, and the old tickets stay good until a payment
   * of {@code toPay} sells it. The same new id with the same request returns the new order as
   * it now stands.
   */
  public record Exchange(UUID order, String buyer, UUID newOrder, List<Item> items,
      List<Item> give, List<TypeCount> types, String allocation, boolean staff)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(63, Role.SALES, true,
        (it, out) -> ((Exchange) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private UUID newOrder;
      private List<Item> items = List.of();
      private List<Item> give = List.of();
      private List<TypeCount> types = List.of();
      private String allocation = "";
      private boolean staff;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** The new order's id. It is random unless set, and makes a resend safe. */
      public Builder newOrder(UUID value) {
          newOrder = Checks.given("newOrder", value); return this; }
      /** The new tickets, as in Lock. */
      public Builder items(List<Item> value) { items = Checks.list("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /** The old ones. Without any, all that are left. */
      public Builder give(List<Item> value) { give = Checks.filter("give", value); return this; }
      public Builder give(Item... values) { return give(List.of(values)); }
      /**
       * The new tickets' types (default: those of the old ones). They go to the tickets in
       * order.
       */
      public Builder types(List<TypeCount> value) {
          types = Checks.list("types", value); return this; }
      public Builder types(TypeCount... values) { return types(List.of(values)); }
      /** Take seats that were set aside under this name. No others are taken. */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }
      /**
       * Staff ask for it, so it may have their types, and be made after the old showing has
       * begun.
       */
      public Builder staff(boolean value) { staff = value; return this; }

      public Exchange build() { return new Exchange(order, buyer,
          newOrder == null ? UUID.randomUUID() : newOrder, items, give, types, allocation, staff); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).uuid(2, newOrder)
          .tables(3, items, Item::write).tables(4, give, Item::write)
          .tables(5, types, TypeCount::write).string(6, allocation).bool(7, staff, false).end();
    }
  }

  /**
   * Keep a booking's seats for the slots that follow it. No new check-in is needed. If those
   * slots cost something, the answer is a lock of its own, with {@code change} as its id. Once
   * that is paid, a buyer who is there when the booking ends is checked in to it.
   */
  public record Extend(UUID order, String buyer, Instant toAt, UUID change)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(88, Role.SALES, true,
        (it, out) -> ((Extend) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private Instant toAt;
      private UUID change;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** The new end, which is that of a slot. */
      public Builder toAt(Instant value) { toAt = Checks.given("toAt", value); return this; }
      /**
       * This change's id. An id that the order knows changes nothing, whatever has happened
       * since. It is random unless set, and makes a resend safe.
       */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public Extend build() { return new Extend(order, buyer, toAt,
          change == null ? UUID.randomUUID() : change); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).time(2, toAt, false).uuid(3, change)
          .end();
    }
  }

  /**
   * @param archive For ReadArchive; 0 while its file is still to be written.
   * @param payments Until then, its payments. They may come in several entries, and again in
   * the file.
   */
  public record Filing(Instant filedAt, long archive, List<Payment> payments) {
    static Filing read(Decoder in) {
      return new Filing(in.time(in.at(0)), in.ulong(in.at(1)), in.tables(in.at(2), Payment::read));
    }
  }

  public record FilingPage(List<Filing> filings, String next) {
    static final int NUMBER = 32;

    static FilingPage read(Decoder in) {
      return new FilingPage(in.tables(in.at(0), Filing::read), in.text(in.at(1)));
    }
  }

  /** A refund that was made together with another, to a further payment. */
  public record FurtherRefund(UUID refund, String payment, BigDecimal amount) {
    static FurtherRefund read(Decoder in) {
      return new FurtherRefund(in.uuid(in.at(0)), in.text(in.at(1)), in.amount(in.at(2)));
    }
  }

  /**
   * @param gate Empty for the scans that named none.
   * @param entries With the re-entries.
   */
  public record GateCount(String gate, int entries, int exits) {
    static GateCount read(Decoder in) {
      return new GateCount(in.text(in.at(0)), in.number(in.at(1), 4), in.number(in.at(2), 4));
    }
  }

  public record GaugeValue(String name, double value) {
    static GaugeValue read(Decoder in) {
      return new GaugeValue(in.text(in.at(0)), in.float64(in.at(1)));
    }
  }

  /**
   * Make vouchers whose codes cannot be guessed. The same batch id with the same request
   * returns the same codes.
   */
  public record GenerateVouchers(UUID batch, int count, String prefix, String venue,
      List<String> showings, int offShare, BigDecimal offAmount, String currency,
      String allocation, boolean presale, int uses, int usesPerBuyer, Instant fromAt,
      Instant untilAt) implements Request<VoucherBatch> {
    private static final Operation<VoucherBatch> ROW = new Operation<>(59, Role.ADMIN, true,
        (it, out) -> ((GenerateVouchers) it).write(out), VoucherBatch.NUMBER, VoucherBatch::read);

    @Override public Operation<VoucherBatch> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID batch;
      private int count;
      private String prefix = "";
      private String venue = "";
      private List<String> showings = List.of();
      private int offShare;
      private BigDecimal offAmount = BigDecimal.ZERO;
      private String currency = "";
      private String allocation = "";
      private boolean presale;
      private int uses;
      private int usesPerBuyer;
      private Instant fromAt;
      private Instant untilAt;

      private Builder() {}

      /** This batch's id. It is random unless set, and makes a resend safe. */
      public Builder batch(UUID value) { batch = Checks.given("batch", value); return this; }
      /**
       * How many, up to a million. One operation makes at most 2,000, so a command sends
       * several.
       */
      public Builder count(int value) { count = value; return this; }
      /** What each code begins with. At most 32 bytes. */
      public Builder prefix(String value) { prefix = Checks.given("prefix", value); return this; }
      /** Only in this venue. On shards it needs this or a showing. */
      public Builder venue(String value) { venue = Checks.filter("venue", value); return this; }
      /** Only for these showings. At most 1000. */
      public Builder showings(List<String> value) {
          showings = Checks.filter("showings", value); return this; }
      public Builder showings(String... values) { return showings(List.of(values)); }
      /** The share of the prices that it takes off, in hundredths of a percent. */
      public Builder offShare(int value) { offShare = value; return this; }
      /** Or the amount that it takes off each ticket, and its currency. */
      public Builder offAmount(BigDecimal value) {
          offAmount = Checks.given("offAmount", value); return this; }
      /** The ISO 4217 code of an amount. */
      public Builder currency(String value) {
          currency = Checks.given("currency", value); return this; }
      /** It takes seats of this allocation. */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }
      /** It buys before the sale opens. */
      public Builder presale(boolean value) { presale = value; return this; }
      /** How many tickets can have each (default 1). */
      public Builder uses(int value) { uses = value; return this; }
      /** How many of them one buyer may have (default: any number). */
      public Builder usesPerBuyer(int value) { usesPerBuyer = value; return this; }
      /** When it starts to work (default: now). */
      public Builder fromAt(Instant value) { fromAt = Checks.given("fromAt", value); return this; }
      /** When it stops. */
      public Builder untilAt(Instant value) {
          untilAt = Checks.given("untilAt", value); return this; }

      public GenerateVouchers build() {
          return new GenerateVouchers(batch == null ? UUID.randomUUID() : batch, count, prefix,
          venue, showings, offShare, offAmount, currency, allocation, presale, uses, usesPerBuyer,
          fromAt, untilAt); }
    }

    int write(Encoder out) {
      return out.begin().showings(4, showings).currency(7, currency).uuid(0, batch)
          .number(1, count, 4, false).string(2, prefix).string(3, venue)
          .number(5, offShare, 4, false).amount(6, offAmount, false).string(8, allocation)
          .bool(9, presale, false).number(10, uses, 4, false).number(11, usesPerBuyer, 4, false)
          .time(12, fromAt, false).time(13, untilAt, false).end();
    }
  }

  /** Show an attempt. */
  public record GetAttempt(UUID attempt) implements Request<Attempt> {
    private static final Operation<Attempt> ROW = new Operation<>(93, Role.SALES, false,
        (it, out) -> ((GetAttempt) it).write(out), Attempt.NUMBER, Attempt::read);

    @Override public Operation<Attempt> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID attempt;

      private Builder() {}

      public Builder attempt(UUID value) { attempt = Checks.given("attempt", value); return this; }

      public GetAttempt build() { return new GetAttempt(attempt); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, attempt).end();
    }
  }

  /** Count who has come to a showing, and who is inside. An archived one keeps its last counts. */
  public record GetAttendance(String showing) implements Request<Attendance> {
    private static final Operation<Attendance> ROW = new Operation<>(87, Role.READ, false,
        (it, out) -> ((GetAttendance) it).write(out), Attendance.NUMBER, Attendance::read);

    @Override public Operation<Attendance> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }

      public GetAttendance build() { return new GetAttendance(showing); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).end();
    }
  }

  /** Show how far a set has come. It is kept for a day after its end. */
  public record GetChangeSet(UUID set, String venue) implements Request<ChangeSet> {
    private static final Operation<ChangeSet> ROW = new Operation<>(85, Role.ADMIN, false,
        (it, out) -> ((GetChangeSet) it).write(out), ChangeSet.NUMBER, ChangeSet::read);

    @Override public Operation<ChangeSet> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID set;
      private String venue = "";

      private Builder() {}

      public Builder set(UUID value) { set = Checks.given("set", value); return this; }
      public Builder venue(String value) { venue = Checks.given("venue", value); return this; }

      public GetChangeSet build() { return new GetChangeSet(set, venue); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, set).string(1, venue).end();
    }
  }

  /**
   * Show an order with its history. One that was archived or forgotten with a refund due is
   * still found, until that refund has been settled and filed.
   */
  public record GetHistory(UUID order) implements Request<OrderHistory> {
    private static final Operation<OrderHistory> ROW = new Operation<>(98, Role.READ, false,
        (it, out) -> ((GetHistory) it).write(out), OrderHistory.NUMBER, OrderHistory::read);

    @Override public Operation<OrderHistory> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;

      private Builder() {}

      public Builder order(UUID value) { order = Checks.given("order", value); return this; }

      public GetHistory build() { return new GetHistory(order); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, order).end();
    }
  }

  /** Give the engine's counts of requests, their latency, and its gauges. */
  public record GetMetrics() implements Request<Metrics> {
    private static final Operation<Metrics> ROW = new Operation<>(56, Role.READ, false,
        (it, out) -> ((GetMetrics) it).write(out), Metrics.NUMBER, Metrics::read);

    @Override public Operation<Metrics> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {

      private Builder() {}


      public GetMetrics build() { return new GetMetrics(); }
    }

    int write(Encoder out) {
      return out.begin().end();
    }
  }

  /** Show an order. A command gives it with its history, as GetHistory does. */
  public record GetOrder(UUID order) implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(16, Role.READ, false,
        (it, out) -> ((GetOrder) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }

      public GetOrder build() { return new GetOrder(order); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).end();
    }
  }

  /** Show a payment and its refunds. */
  public record GetPayment(String payment) implements Request<Payment> {
    private static final Operation<Payment> ROW = new Operation<>(22, Role.READ, false,
        (it, out) -> ((GetPayment) it).write(out), Payment.NUMBER, Payment::read);

    @Override public Operation<Payment> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String payment = "";

      private Builder() {}

      /** The provider's reference. At most 255 bytes. */
      public Builder payment(String value) {
          payment = Checks.given("payment", value); return this; }

      public GetPayment build() { return new GetPayment(payment); }
    }

    int write(Encoder out) {
      return out.begin().payment(0, payment).end();
    }
  }

  /** List a plan's seats and areas. It reads one page, by id, or by name if the id is 0. */
  public record GetPlan(String name, int planId, int firstSeat) implements Request<Plan> {
    private static final Operation<Plan> ROW = new Operation<>(5, Role.READ, false,
        (it, out) -> ((GetPlan) it).write(out), Plan.NUMBER, Plan::read);

    @Override public Operation<Plan> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String name = "";
      private int planId;
      private int firstSeat;

      private Builder() {}

      /** The plan's name. */
      public Builder name(String value) { name = Checks.given("name", value); return this; }
      public Builder planId(int value) { planId = value; return this; }
      public Builder firstSeat(int value) { firstSeat = value; return this; }

      public GetPlan build() { return new GetPlan(name, planId, firstSeat); }
    }

    int write(Encoder out) {
      return out.begin().string(0, name).number(2, firstSeat, 4, false).planId(1, planId).end();
    }
  }

  /**
   * Show the price list that a venue has under a name. That is its own, or else the one for
   * all.
   */
  public record GetPriceList(String name, String venue) implements Request<PriceList> {
    private static final Operation<PriceList> ROW = new Operation<>(79, Role.READ, false,
        (it, out) -> ((GetPriceList) it).write(out), PriceList.NUMBER, PriceList::read);

    @Override public Operation<PriceList> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String name = "";
      private String venue = "";

      private Builder() {}

      /** The list's name. */
      public Builder name(String value) { name = Checks.given("name", value); return this; }
      /** The venue (default: the list for all venues). */
      public Builder venue(String value) { venue = Checks.filter("venue", value); return this; }

      public GetPriceList build() { return new GetPriceList(name, venue); }
    }

    int write(Encoder out) {
      return out.begin().string(0, name).string(1, venue).end();
    }
  }

  /** Show a production. */
  public record GetProduction(String production) implements Request<Production> {
    private static final Operation<Production> ROW = new Operation<>(75, Role.READ, false,
        (it, out) -> ((GetProduction) it).write(out), Production.NUMBER, Production::read);

    @Override public Operation<Production> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String production = "";

      private Builder() {}

      /** The production's id. */
      public Builder production(String value) {
          production = Checks.given("production", value); return this; }

      public GetProduction build() { return new GetProduction(production); }
    }

    int write(Encoder out) {
      return out.begin().string(0, production).end();
    }
  }

  /** Count who waits and who is admitted. */
  public record GetQueue(String showing) implements Request<Queue> {
    private static final Operation<Queue> ROW = new Operation<>(40, Role.READ, false,
        (it, out) -> ((GetQueue) it).write(out), Queue.NUMBER, Queue::read);

    @Override public Operation<Queue> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }

      public GetQueue build() { return new GetQueue(showing); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).end();
    }
  }

  /** Show a buyer's place, and the wait. It is not_in_queue for a buyer who has not joined. */
  public record GetQueuePlace(String showing, String buyer) implements Request<QueuePlace> {
    private static final Operation<QueuePlace> ROW = new Operation<>(39, Role.READ, false,
        (it, out) -> ((GetQueuePlace) it).write(out), QueuePlace.NUMBER, QueuePlace::read);

    @Override public Operation<QueuePlace> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private String buyer = "";

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }

      public GetQueuePlace build() { return new GetQueuePlace(showing, buyer); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).string(1, buyer).end();
    }
  }

  /**
   * Show a room's seats by the slots of a day. The slots are the showings named ROOM/DATE/...,
   * by start. It is unknown_showing if there are none.
   */
  public record GetRoomDay(String room, String date) implements Request<RoomDay> {
    private static final Operation<RoomDay> ROW = new Operation<>(47, Role.READ, false,
        (it, out) -> ((GetRoomDay) it).write(out), RoomDay.NUMBER, RoomDay::read);

    @Override public Operation<RoomDay> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String room = "";
      private String date = "";

      private Builder() {}

      /** The room's name. */
      public Builder room(String value) { room = Checks.given("room", value); return this; }
      /** The day, like 2027-01-15 (a command takes today in the room if not given). */
      public Builder date(String value) { date = Checks.given("date", value); return this; }

      public GetRoomDay build() { return new GetRoomDay(room, date); }
    }

    int write(Encoder out) {
      return out.begin().string(0, room).string(1, date).end();
    }
  }

  /** Show a season's showings and prices. */
  public record GetSeason(String season) implements Request<Season> {
    private static final Operation<Season> ROW = new Operation<>(66, Role.READ, false,
        (it, out) -> ((GetSeason) it).write(out), Season.NUMBER, Season::read);

    @Override public Operation<Season> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String season = "";

      private Builder() {}

      /** The season's name. */
      public Builder season(String value) { season = Checks.given("season", value); return this; }

      public GetSeason build() { return new GetSeason(season); }
    }

    int write(Encoder out) {
      return out.begin().season(0, season).end();
    }
  }

  /** Show the state of every seat. */
  public record GetSeatMap(String showing, long knownVersion, String allocation)
      implements Request<SeatMap> {
    private static final Operation<SeatMap> ROW = new Operation<>(9, Role.READ, false,
        (it, out) -> ((GetSeatMap) it).write(out), SeatMap.NUMBER, SeatMap::read);

    @Override public Operation<SeatMap> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private long knownVersion;
      private String allocation = "";

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** If the map still has this version, the answer leaves {@code states} out. */
      public Builder knownVersion(long value) { knownVersion = value; return this; }
      /** Show only this allocation's seats. All others are blocked, and the counts are its own. */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }

      public GetSeatMap build() { return new GetSeatMap(showing, knownVersion, allocation); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).ulong(1, knownVersion, false).string(2, allocation)
          .end();
    }
  }

  /**
   * List the prices of categories and of single seats. The operation gives a page of the
   * latter.
   */
  public record GetSeatPrices(String showing, int firstSeat) implements Request<SeatPrices> {
    private static final Operation<SeatPrices> ROW = new Operation<>(29, Role.READ, false,
        (it, out) -> ((GetSeatPrices) it).write(out), SeatPrices.NUMBER, SeatPrices::read);

    @Override public Operation<SeatPrices> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private int firstSeat;

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** The {@code nextSeat} of the page before. */
      public Builder firstSeat(int value) { firstSeat = value; return this; }

      public GetSeatPrices build() { return new GetSeatPrices(showing, firstSeat); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).number(1, firstSeat, 4, false).end();
    }
  }

  /**
   * List the shards, their engines and their venues. The answer is from a copy that is at most
   * a second old while etcd can be reached.
   */
  public record GetShardMap() implements Request<ShardMap> {
    private static final Operation<ShardMap> ROW = new Operation<>(51, Role.READ, false,
        (it, out) -> ((GetShardMap) it).write(out), ShardMap.NUMBER, ShardMap::read);

    @Override public Operation<ShardMap> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {

      private Builder() {}


      public GetShardMap build() { return new GetShardMap(); }
    }

    int write(Encoder out) {
      return out.begin().end();
    }
  }

  /** Show a showing's times, prices, policy and sales. */
  public record GetShowing(String showing) implements Request<Showing> {
    private static final Operation<Showing> ROW = new Operation<>(7, Role.READ, false,
        (it, out) -> ((GetShowing) it).write(out), Showing.NUMBER, Showing::read);

    @Override public Operation<Showing> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }

      public GetShowing build() { return new GetShowing(showing); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).end();
    }
  }

  /** Show the server's role, sequence and size. */
  public record GetStatus() implements Request<ServerStatus> {
    private static final Operation<ServerStatus> ROW = new Operation<>(2, Role.READ, false,
        (it, out) -> ((GetStatus) it).write(out), ServerStatus.NUMBER, ServerStatus::read);

    @Override public Operation<ServerStatus> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {

      private Builder() {}


      public GetStatus build() { return new GetStatus(); }
    }

    int write(Encoder out) {
      return out.begin().end();
    }
  }

  /**
   * List the ticket codes of a sold order. Those that were refunded apart are left out. A code
   * admits whoever shows it, so reading one needs the role that sells.
   */
  public record GetTickets(UUID order, String buyer) implements Request<Tickets> {
    private static final Operation<Tickets> ROW = new Operation<>(48, Role.SALES, false,
        (it, out) -> ((GetTickets) it).write(out), Tickets.NUMBER, Tickets::read);

    @Override public Operation<Tickets> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** Only if the order is this buyer's. */
      public Builder buyer(String value) { buyer = Checks.filter("buyer", value); return this; }

      public GetTickets build() { return new GetTickets(order, buyer); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).end();
    }
  }

  /** Show a voucher, and how often it is used. */
  public record GetVoucher(String code) implements Request<Voucher> {
    private static final Operation<Voucher> ROW = new Operation<>(60, Role.ADMIN, false,
        (it, out) -> ((GetVoucher) it).write(out), Voucher.NUMBER, Voucher::read);

    @Override public Operation<Voucher> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String code = "";

      private Builder() {}

      /** The voucher's code. */
      public Builder code(String value) { code = Checks.given("code", value); return this; }

      public GetVoucher build() { return new GetVoucher(code); }
    }

    int write(Encoder out) {
      return out.begin().string(0, code).end();
    }
  }

  /** Count a waiting list, and list its entries. They come in the order of joining. */
  public record GetWaitlist(String showing, String after, int limit) implements Request<Waitlist> {
    private static final Operation<Waitlist> ROW = new Operation<>(73, Role.READ, false,
        (it, out) -> ((GetWaitlist) it).write(out), Waitlist.NUMBER, Waitlist::read);

    @Override public Operation<Waitlist> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private String after = "";
      private int limit;

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public GetWaitlist build() { return new GetWaitlist(showing, after, limit); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).string(1, after).number(2, limit, 4, false).end();
    }
  }

  /**
   * Show a buyer's place on a waiting list, or their offer. It is not_in_queue for a buyer who
   * has not joined.
   */
  public record GetWaitlistPlace(String showing, String buyer) implements Request<WaitlistPlace> {
    private static final Operation<WaitlistPlace> ROW = new Operation<>(71, Role.READ, false,
        (it, out) -> ((GetWaitlistPlace) it).write(out), WaitlistPlace.NUMBER, WaitlistPlace::read);

    @Override public Operation<WaitlistPlace> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private String buyer = "";

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }

      public GetWaitlistPlace build() { return new GetWaitlistPlace(showing, buyer); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).string(1, buyer).end();
    }
  }

  /** Put a season's tickets for one showing on sale. Their shares are due back once they resell. */
  public record GiveBack(UUID order, String buyer, String showing, List<Item> items, UUID change)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(68, Role.SALES, true,
        (it, out) -> ((GiveBack) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private String showing = "";
      private List<Item> items = List.of();
      private UUID change;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** Without any, all of the order's tickets for that showing. */
      public Builder items(List<Item> value) { items = Checks.filter("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /**
       * This change's id. An id that the order knows changes nothing, whatever has happened
       * since. It is random unless set, and makes a resend safe.
       */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public GiveBack build() { return new GiveBack(order, buyer, showing, items,
          change == null ? UUID.randomUUID() : change); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).showing(2, showing).string(1, buyer)
          .tables(3, items, Item::write).uuid(4, change).end();
    }
  }

  /**
   * All but the names are those of its latest showing.
   * @param room If that showing is a room's slot.
   */
  public record Hall(String venue, String hall, String plan, String zone, String currency,
      Instant lastStartsAt, String room) {
    static Hall read(Decoder in) {
      in.noteCurrency(4);
      return new Hall(in.text(in.at(0)), in.text(in.at(1)), in.text(in.at(2)), in.text(in.at(3)),
          in.text(in.at(4)), in.time(in.at(5)), in.text(in.at(6)));
    }
  }

  public record HallPage(List<Hall> halls, String next) {
    static final int NUMBER = 55;

    static HallPage read(Decoder in) {
      return new HallPage(in.tables(in.at(0), Hall::read), in.text(in.at(1)));
    }
  }

  public record HeldSeats(String showing, int planId, List<String> seats) {
    static HeldSeats read(Decoder in) {
      in.notePlan(1);
      return new HeldSeats(in.text(in.at(0)), in.number(in.at(1), 4),
          in.list(in.at(2), 4, at -> in.seat(at)));
    }
  }

  /** Open the connection. It is the first request on each. */
  record Hello(int protocolVersion, String token, UUID session, int attempt, boolean route,
      String home) implements Request<Welcome> {
    private static final Operation<Welcome> ROW = new Operation<>(1, Role.READ, false,
        (it, out) -> ((Hello) it).write(out), Welcome.NUMBER, Welcome::read);

    @Override public Operation<Welcome> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private int protocolVersion;
      private String token = "";
      private UUID session;
      private int attempt;
      private boolean route;
      private String home = "";

      private Builder() {}

      public Builder protocolVersion(int value) { protocolVersion = value; return this; }
      public Builder token(String value) { token = Checks.given("token", value); return this; }
      /**
       * A random id that a client keeps across reconnections. The server closes the session's
       * older connection, and what it had not yet taken from that one is never decided.
       */
      public Builder session(UUID value) { session = Checks.given("session", value); return this; }
      /**
       * Rises with each connection of the session, so that a delayed hello cannot displace a
       * newer one.
       */
      public Builder attempt(int value) { attempt = value; return this; }
      /** Asks an engine of a shard to take each request to the shards that it is for. */
      public Builder route(boolean value) { route = value; return this; }
      /** With {@code route}: the shard for snapshots and backups, if not this engine's. */
      public Builder home(String value) { home = Checks.given("home", value); return this; }

      public Hello build() { return new Hello(protocolVersion, token, session, attempt, route,
          home); }
    }

    int write(Encoder out) {
      return out.begin().number(0, protocolVersion, 4, false).string(1, token).uuid(2, session)
          .number(3, attempt, 4, false).bool(4, route, false).string(5, home).end();
    }
  }

  /**
   * @param at A checkout's may be up to a second early. It is 0 for an end whose time was not
   * kept.
   * @param amount Of a payment or a refund, or the credit of an exchange or a transfer.
   * @param by The name of the token that did it.
   * @param kept As in Refund.
   * @param toPayer The tickets came by a transfer, so the refund goes to whoever paid for them.
   * @param tickets Those that it is about, or that the order gave up.
   * @param otherOrder The order that tickets came from or went to.
   * @param to The receiver of a transfer.
   * @param undone The scan was undone later.
   * @param showing The showing whose cancelling caused it.
   */
  public record HistoryEntry(HistoryKind kind, Instant at, BigDecimal amount, String currency,
      String reportedAmount, String payment, String provider, String method, String till,
      String by, UUID refund, RefundReason reason, RefundState refundState, Instant settledAt,
      BigDecimal kept, Boolean toPayer, List<HistoryTicket> tickets,
      List<HistoryTicket> newTickets, UUID otherOrder, Boolean byTransfer, String to, String gate,
      Boolean undone, EndReason endReason, String showing) {
    static HistoryEntry read(Decoder in) {
      in.noteCurrency(3);
      return new HistoryEntry(HistoryKind.of(in.number(in.at(0), 1)), in.time(in.at(1)),
          in.at(2) == 0 ? null : in.amount(in.at(2)), in.text(in.at(3)), in.text(in.at(4)),
          in.text(in.at(5)), in.text(in.at(6)), in.text(in.at(7)), in.text(in.at(8)),
          in.text(in.at(9)), in.uuid(in.at(10)),
          in.at(11) == 0 ? null : RefundReason.of(in.number(in.at(11), 1)),
          in.at(12) == 0 ? null : RefundState.of(in.number(in.at(12), 1)), in.time(in.at(13)),
          in.at(14) == 0 ? null : in.amount(in.at(14)), in.at(15) == 0 ? null : in.bool(in.at(15)),
          in.tables(in.at(16), HistoryTicket::read), in.tables(in.at(17), HistoryTicket::read),
          in.uuid(in.at(18)), in.at(19) == 0 ? null : in.bool(in.at(19)), in.text(in.at(20)),
          in.text(in.at(21)), in.at(22) == 0 ? null : in.bool(in.at(22)),
          in.at(23) == 0 ? null : EndReason.of(in.number(in.at(23), 1)), in.text(in.at(24)));
    }
  }

  /** @param seats Its one seat, or none for a place in an area. */
  public record HistoryTicket(String showing, int planId, List<String> seats, String area) {
    static HistoryTicket read(Decoder in) {
      in.notePlan(1);
      return new HistoryTicket(in.text(in.at(0)), in.number(in.at(1), 4),
          in.list(in.at(2), 4, at -> in.seat(at)), in.at(3) == 0 ? null : in.area(in.at(3)));
    }
  }

  /**
   * Store a seating plan. Under a name in use it becomes the plan for new showings, and older
   * showings keep theirs. Sending the current plan again changes nothing.
   */
  public record ImportPlan(String name, List<Seat> seats, List<Area> areas, Point focus)
      implements Request<Plan> {
    private static final Operation<Plan> ROW = new Operation<>(4, Role.ADMIN, true,
        (it, out) -> ((ImportPlan) it).write(out), Plan.NUMBER, Plan::read);

    @Override public Operation<Plan> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String name = "";
      private List<Seat> seats = List.of();
      private List<Area> areas = List.of();
      private Point focus;

      private Builder() {}

      /** The plan's name. */
      public Builder name(String value) { name = Checks.given("name", value); return this; }
      public Builder seats(List<Seat> value) { seats = Checks.list("seats", value); return this; }
      public Builder seats(Seat... values) { return seats(List.of(values)); }
      public Builder areas(List<Area> value) { areas = Checks.list("areas", value); return this; }
      public Builder areas(Area... values) { return areas(List.of(values)); }
      /** What the best seats are nearest to. */
      public Builder focus(Point value) { focus = Checks.given("focus", value); return this; }

      public ImportPlan build() { return new ImportPlan(name, seats, areas, focus); }
    }

    int write(Encoder out) {
      return out.begin().string(0, name).tables(1, seats, Seat::write).tables(2, areas, Area::write)
          .table(3, focus, Point::write).end();
    }
  }

  /** Seats, or an area and a quantity, or (in Lock and Book) the best seats. */
  public record Item(String showing, List<String> seats, String area, int quantity, BestSeats best,
      int planId) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private List<String> seats = List.of();
      private String area = "";
      private int quantity;
      private BestSeats best;
      private int planId;

      private Builder() {}

      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      public Builder seats(List<String> value) { seats = Checks.list("seats", value); return this; }
      public Builder seats(String... values) { return seats(List.of(values)); }
      public Builder area(String value) { area = Checks.given("area", value); return this; }
      public Builder quantity(int value) { quantity = value; return this; }
      public Builder best(BestSeats value) { best = Checks.given("best", value); return this; }
      /**
       * The plan that {@code seats} are indexes in. Without it, those that a change of plan has
       * given another meaning are refused with plan_changed.
       */
      public Builder planId(int value) { planId = value; return this; }

      public Item build() { return new Item(showing, seats, area, quantity, best, planId); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).seats(1, seats).string(2, area)
          .number(3, quantity, 4, false).table(4, best, BestSeats::write).planId(5, planId).end();
    }
  }

  /**
   * Take a place in a showing's waiting room. A buyer who has one keeps it, and one whose time
   * lapsed goes to the back. Where there is no waiting room, all are admitted and nothing is
   * stored.
   */
  public record JoinQueue(String showing, String buyer) implements Request<QueuePlace> {
    private static final Operation<QueuePlace> ROW = new Operation<>(38, Role.SALES, true,
        (it, out) -> ((JoinQueue) it).write(out), QueuePlace.NUMBER, QueuePlace::read);

    @Override public Operation<QueuePlace> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private String buyer = "";

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }

      public JoinQueue build() { return new JoinQueue(showing, buyer); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).string(1, buyer).end();
    }
  }

  /**
   * Wait for seats side by side, or places, that cannot be had now. A buyer who already waits
   * for the same keeps their place. It is wrong_state if the wish can be met at once.
   */
  public record JoinWaitlist(String showing, String buyer, int quantity, String category,
      String area, UUID change) implements Request<WaitlistPlace> {
    private static final Operation<WaitlistPlace> ROW = new Operation<>(70, Role.SALES, true,
        (it, out) -> ((JoinWaitlist) it).write(out), WaitlistPlace.NUMBER, WaitlistPlace::read);

    @Override public Operation<WaitlistPlace> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private String buyer = "";
      private int quantity;
      private String category = "";
      private String area = "";
      private UUID change;

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** How many seats or places. */
      public Builder quantity(int value) { quantity = value; return this; }
      /** Only seats of this category. */
      public Builder category(String value) {
          category = Checks.given("category", value); return this; }
      /** Places in this area, and not seats. */
      public Builder area(String value) { area = Checks.given("area", value); return this; }
      /**
       * This request's id. The same again does not put a buyer whose offer is over back on the
       * list. It is random unless set, and makes a resend safe.
       */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public JoinWaitlist build() { return new JoinWaitlist(showing, buyer, quantity, category,
          area, change == null ? UUID.randomUUID() : change); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).string(1, buyer).number(2, quantity, 4, false)
          .string(3, category).string(4, area).uuid(5, change).end();
    }
  }

  /** @param first The decisions of the whole run, and the size of their records. */
  public record JournalPiece(long first, long last, long totalBytes, byte[] data) {
    static final int NUMBER = 16;

    static JournalPiece read(Decoder in) {
      return new JournalPiece(in.ulong(in.at(0)), in.ulong(in.at(1)), in.ulong(in.at(2)),
          in.raw(in.at(3)));
    }
  }

  public record Latency(long count, double sumSeconds, List<LatencyBucket> buckets) {
    static Latency read(Decoder in) {
      return new Latency(in.ulong(in.at(0)), in.float64(in.at(1)),
          in.tables(in.at(2), LatencyBucket::read));
    }
  }

  public record LatencyBucket(double leSeconds, long count) {
    static LatencyBucket read(Decoder in) {
      return new LatencyBucket(in.float64(in.at(0)), in.ulong(in.at(1)));
    }
  }

  /** Complete a visit, and free its seats. */
  public record Leave(UUID order, String buyer) implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(46, Role.DOOR, true,
        (it, out) -> ((Leave) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }

      public Leave build() { return new Leave(order, buyer); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).end();
    }
  }

  /** Leave a waiting list. An open offer is released, and the entry has lapsed. */
  public record LeaveWaitlist(String showing, String buyer) implements Request<WaitlistPlace> {
    private static final Operation<WaitlistPlace> ROW = new Operation<>(72, Role.SALES, true,
        (it, out) -> ((LeaveWaitlist) it).write(out), WaitlistPlace.NUMBER, WaitlistPlace::read);

    @Override public Operation<WaitlistPlace> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private String buyer = "";

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }

      public LeaveWaitlist build() { return new LeaveWaitlist(showing, buyer); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).string(1, buyer).end();
    }
  }

  /** End a ban. The answer has {@code untilAt} in the past, also if there was no such ban. */
  public record LiftBan(String buyer, String device) implements Request<Ban> {
    private static final Operation<Ban> ROW = new Operation<>(42, Role.ADMIN, true,
        (it, out) -> ((LiftBan) it).write(out), Ban.NUMBER, Ban::read);

    @Override public Operation<Ban> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String buyer = "";
      private String device = "";

      private Builder() {}

      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** A device's id, in place of a buyer. */
      public Builder device(String value) { device = Checks.given("device", value); return this; }

      public LiftBan build() { return new LiftBan(buyer, device); }
    }

    int write(Encoder out) {
      return out.begin().string(0, buyer).string(1, device).end();
    }
  }

  /** List the money matters that need a person. They come oldest first. */
  public record ListAlerts(String after, int limit) implements Request<AlertPage> {
    private static final Operation<AlertPage> ROW = new Operation<>(96, Role.READ, false,
        (it, out) -> ((ListAlerts) it).write(out), AlertPage.NUMBER, AlertPage::read);

    @Override public Operation<AlertPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String after = "";
      private int limit;

      private Builder() {}

      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public ListAlerts build() { return new ListAlerts(after, limit); }
    }

    int write(Encoder out) {
      return out.begin().string(0, after).number(1, limit, 4, false).end();
    }
  }

  /** List a showing's allocations. A name is the key to its seats, so only an admin may. */
  public record ListAllocations(String showing) implements Request<Allocations> {
    private static final Operation<Allocations> ROW = new Operation<>(32, Role.ADMIN, false,
        (it, out) -> ((ListAllocations) it).write(out), Allocations.NUMBER, Allocations::read);

    @Override public Operation<Allocations> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";

      private Builder() {}

      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }

      public ListAllocations build() { return new ListAllocations(showing); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).end();
    }
  }

  /** List the payments that are under way at providers. They come oldest first. */
  public record ListAttempts(UUID order, String after, int limit) implements Request<AttemptPage> {
    private static final Operation<AttemptPage> ROW = new Operation<>(94, Role.SALES, false,
        (it, out) -> ((ListAttempts) it).write(out), AttemptPage.NUMBER, AttemptPage::read);

    @Override public Operation<AttemptPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String after = "";
      private int limit;

      private Builder() {}

      /** Only this order's, with those that are over. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public ListAttempts build() { return new ListAttempts(order, after, limit); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, order).string(1, after).number(2, limit, 4, false).end();
    }
  }

  /** List the bans in force. Buyers come first and then devices, each by name. */
  public record ListBans(String after, int limit) implements Request<BanPage> {
    private static final Operation<BanPage> ROW = new Operation<>(43, Role.ADMIN, false,
        (it, out) -> ((ListBans) it).write(out), BanPage.NUMBER, BanPage::read);

    @Override public Operation<BanPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String after = "";
      private int limit;

      private Builder() {}

      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public ListBans build() { return new ListBans(after, limit); }
    }

    int write(Encoder out) {
      return out.begin().string(0, after).number(1, limit, 4, false).end();
    }
  }

  /**
   * List the files of payments that have left memory. They come oldest first, and have the
   * payments that ListPayments no longer gives and that no showing's archive has in full.
   */
  public record ListFilings(Instant fromAt, Instant toAt, String after, int limit)
      implements Request<FilingPage> {
    private static final Operation<FilingPage> ROW = new Operation<>(55, Role.READ, false,
        (it, out) -> ((ListFilings) it).write(out), FilingPage.NUMBER, FilingPage::read);

    @Override public Operation<FilingPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private Instant fromAt;
      private Instant toAt;
      private String after = "";
      private int limit;

      private Builder() {}

      /**
       * Those that may hold a payment or a refund from this time on and, unless it is 0, before
       * that.
       */
      public Builder fromAt(Instant value) { fromAt = Checks.given("fromAt", value); return this; }
      public Builder toAt(Instant value) { toAt = Checks.given("toAt", value); return this; }
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      public Builder limit(int value) { limit = value; return this; }

      public ListFilings build() { return new ListFilings(fromAt, toAt, after, limit); }
    }

    int write(Encoder out) {
      return out.begin().time(0, fromAt, false).time(1, toAt, false).string(2, after)
          .number(3, limit, 4, false).end();
    }
  }

  /**
   * List the halls that have a showing which is not cancelled. They go by venue and then by
   * name.
   */
  public record ListHalls(String after, int limit) implements Request<HallPage> {
    private static final Operation<HallPage> ROW = new Operation<>(101, Role.READ, false,
        (it, out) -> ((ListHalls) it).write(out), HallPage.NUMBER, HallPage::read);

    @Override public Operation<HallPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String after = "";
      private int limit;

      private Builder() {}

      public Builder after(String value) { after = Checks.given("after", value); return this; }
      public Builder limit(int value) { limit = value; return this; }

      public ListHalls build() { return new ListHalls(after, limit); }
    }

    int write(Encoder out) {
      return out.begin().string(0, after).number(1, limit, 4, false).end();
    }
  }

  /**
   * List orders. They match every filter given, and come oldest first for a buyer or a showing,
   * and otherwise showing by showing.
   */
  public record ListOrders(String buyer, String showing, String payment, OrderState state,
      String after, int limit, String reference, List<String> seats, int planId, boolean inFull)
      implements Request<OrderPage> {
    private static final Operation<OrderPage> ROW = new Operation<>(17, Role.READ, false,
        (it, out) -> ((ListOrders) it).write(out), OrderPage.NUMBER, OrderPage::read);

    @Override public Operation<OrderPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String buyer = "";
      private String showing = "";
      private String payment = "";
      private OrderState state;
      private String after = "";
      private int limit;
      private String reference = "";
      private List<String> seats = List.of();
      private int planId;
      private boolean inFull;

      private Builder() {}

      /** Only this buyer's. */
      public Builder buyer(String value) { buyer = Checks.filter("buyer", value); return this; }
      /** Only those for this showing. */
      public Builder showing(String value) {
          showing = Checks.filter("showing", value); return this; }
      /** Only the one with this payment. */
      public Builder payment(String value) {
          payment = Checks.filter("payment", value); return this; }
      /** Only those in this state, such as locked or sold. */
      public Builder state(OrderState value) { state = Checks.given("state", value); return this; }
      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }
      /** Only those with this order number of the shop's. */
      public Builder reference(String value) {
          reference = Checks.filter("reference", value); return this; }
      /** Only those that hold one of these seats of the showing. */
      public Builder seats(List<String> value) {
          seats = Checks.filter("seats", value); return this; }
      public Builder seats(String... values) { return seats(List.of(values)); }
      /** As in Item. */
      public Builder planId(int value) { planId = value; return this; }
      /**
       * Give each order's {@code refundDue}, {@code paidBack} and {@code endReason}. A buyer's
       * list then begins with their orders that have left memory while money is due, and a
       * payment finds such an order too.
       */
      public Builder inFull(boolean value) { inFull = value; return this; }

      public ListOrders build() { return new ListOrders(buyer, showing, payment, state, after,
          limit, reference, seats, planId, inFull); }
    }

    int write(Encoder out) {
      return out.begin().showing(1, showing).payment(2, payment).string(0, buyer)
          .choice(3, state, 1, true).string(4, after).number(5, limit, 4, false)
          .string(6, reference).seats(7, seats).bool(9, inFull, false).planId(8, planId).end();
    }
  }

  /**
   * List the payments that are in memory. They come by the time at which they were reported,
   * then by reference.
   */
  public record ListPayments(Instant fromAt, Instant toAt, String after, int limit)
      implements Request<PaymentPage> {
    private static final Operation<PaymentPage> ROW = new Operation<>(36, Role.READ, false,
        (it, out) -> ((ListPayments) it).write(out), PaymentPage.NUMBER, PaymentPage::read);

    @Override public Operation<PaymentPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private Instant fromAt;
      private Instant toAt;
      private String after = "";
      private int limit;

      private Builder() {}

      /** From this time on and, unless it is 0, before that one. */
      public Builder fromAt(Instant value) { fromAt = Checks.given("fromAt", value); return this; }
      public Builder toAt(Instant value) { toAt = Checks.given("toAt", value); return this; }
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      public Builder limit(int value) { limit = value; return this; }

      public ListPayments build() { return new ListPayments(fromAt, toAt, after, limit); }
    }

    int write(Encoder out) {
      return out.begin().time(0, fromAt, false).time(1, toAt, false).string(2, after)
          .number(3, limit, 4, false).end();
    }
  }

  /**
   * List the plans, without their seats. They come by name. A token for some venues gets those
   * that are for all, and those that its venues have imported or used.
   */
  public record ListPlans(String after, int limit) implements Request<PlanPage> {
    private static final Operation<PlanPage> ROW = new Operation<>(100, Role.READ, false,
        (it, out) -> ((ListPlans) it).write(out), PlanPage.NUMBER, PlanPage::read);

    @Override public Operation<PlanPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String after = "";
      private int limit;

      private Builder() {}

      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public ListPlans build() { return new ListPlans(after, limit); }
    }

    int write(Encoder out) {
      return out.begin().string(0, after).number(1, limit, 4, false).end();
    }
  }

  /** List the price lists. They come by name, and then by venue. */
  public record ListPriceLists(String venue, String after, int limit)
      implements Request<PriceListPage> {
    private static final Operation<PriceListPage> ROW = new Operation<>(80, Role.READ, false,
        (it, out) -> ((ListPriceLists) it).write(out), PriceListPage.NUMBER, PriceListPage::read);

    @Override public Operation<PriceListPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String venue = "";
      private String after = "";
      private int limit;

      private Builder() {}

      /** Only this venue's, and those for all venues. */
      public Builder venue(String value) { venue = Checks.filter("venue", value); return this; }
      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public ListPriceLists build() { return new ListPriceLists(venue, after, limit); }
    }

    int write(Encoder out) {
      return out.begin().string(0, venue).string(1, after).number(2, limit, 4, false).end();
    }
  }

  /** List the productions. They come by id. */
  public record ListProductions(ProductionState state, String after, int limit)
      implements Request<ProductionPage> {
    private static final Operation<ProductionPage> ROW = new Operation<>(76, Role.READ, false,
        (it, out) -> ((ListProductions) it).write(out), ProductionPage.NUMBER,
        ProductionPage::read);

    @Override public Operation<ProductionPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private ProductionState state;
      private String after = "";
      private int limit;

      private Builder() {}

      /** Only those that are coming, showing or retired. */
      public Builder state(ProductionState value) {
          state = Checks.given("state", value); return this; }
      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public ListProductions build() { return new ListProductions(state, after, limit); }
    }

    int write(Encoder out) {
      return out.begin().choice(0, state, 1, true).string(1, after).number(2, limit, 4, false)
          .end();
    }
  }

  /** List the refunds that are due. They come oldest first. */
  public record ListRefunds(boolean includeSettled, String after, int limit, String showing,
      String buyer, UUID order, String payment, String venue, String forShowing, String search,
      boolean inFull) implements Request<RefundPage> {
    private static final Operation<RefundPage> ROW = new Operation<>(21, Role.READ, false,
        (it, out) -> ((ListRefunds) it).write(out), RefundPage.NUMBER, RefundPage::read);

    @Override public Operation<RefundPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private boolean includeSettled;
      private String after = "";
      private int limit;
      private String showing = "";
      private String buyer = "";
      private UUID order;
      private String payment = "";
      private String venue = "";
      private String forShowing = "";
      private String search = "";
      private boolean inFull;

      private Builder() {}

      /** Include those that are settled. */
      public Builder includeSettled(boolean value) { includeSettled = value; return this; }
      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (a command lists all if not given). */
      public Builder limit(int value) { limit = value; return this; }
      /** Only those made by cancelling this showing. */
      public Builder showing(String value) {
          showing = Checks.filter("showing", value); return this; }
      /** Only those that go to this buyer. */
      public Builder buyer(String value) { buyer = Checks.filter("buyer", value); return this; }
      /** Only this order's, and those of its payment. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** Only this payment's. */
      public Builder payment(String value) {
          payment = Checks.filter("payment", value); return this; }
      /** Only this venue's. */
      public Builder venue(String value) { venue = Checks.filter("venue", value); return this; }
      /** Only those for tickets of this showing, whatever their reason. */
      public Builder forShowing(String value) {
          forShowing = Checks.filter("forShowing", value); return this; }
      /** Only those with this in their buyer, payment, order, id or showing. */
      public Builder search(String value) { search = Checks.filter("search", value); return this; }
      /** Give each refund's {@code buyer} and {@code forShowing}. */
      public Builder inFull(boolean value) { inFull = value; return this; }

      public ListRefunds build() { return new ListRefunds(includeSettled, after, limit, showing,
          buyer, order, payment, venue, forShowing, search, inFull); }
    }

    int write(Encoder out) {
      return out.begin().showing(3, showing).payment(6, payment).bool(0, includeSettled, false)
          .string(1, after).number(2, limit, 4, false).string(4, buyer).uuid(5, order)
          .string(7, venue).string(8, forShowing).string(9, search).bool(10, inFull, false).end();
    }
  }

  /**
   * List the rooms that have slots from a date on. They go by venue and then by name, and
   * cancelled slots do not count.
   */
  public record ListRoomDates(String after, int limit, String venue, String fromDate)
      implements Request<RoomDatesPage> {
    private static final Operation<RoomDatesPage> ROW = new Operation<>(57, Role.READ, false,
        (it, out) -> ((ListRoomDates) it).write(out), RoomDatesPage.NUMBER, RoomDatesPage::read);

    @Override public Operation<RoomDatesPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String after = "";
      private int limit;
      private String venue = "";
      private String fromDate = "";

      private Builder() {}

      public Builder after(String value) { after = Checks.given("after", value); return this; }
      public Builder limit(int value) { limit = value; return this; }
      /** Only this venue's. */
      public Builder venue(String value) { venue = Checks.filter("venue", value); return this; }
      /** The first date to look at, like 2027-01-15. */
      public Builder fromDate(String value) {
          fromDate = Checks.given("fromDate", value); return this; }

      public ListRoomDates build() { return new ListRoomDates(after, limit, venue, fromDate); }
    }

    int write(Encoder out) {
      return out.begin().string(0, after).number(1, limit, 4, false).string(2, venue)
          .string(3, fromDate).end();
    }
  }

  /** List the seasons. They come by name. */
  public record ListSeasons(String after, int limit) implements Request<SeasonPage> {
    private static final Operation<SeasonPage> ROW = new Operation<>(67, Role.READ, false,
        (it, out) -> ((ListSeasons) it).write(out), SeasonPage.NUMBER, SeasonPage::read);

    @Override public Operation<SeasonPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String after = "";
      private int limit;

      private Builder() {}

      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public ListSeasons build() { return new ListSeasons(after, limit); }
    }

    int write(Encoder out) {
      return out.begin().string(0, after).number(1, limit, 4, false).end();
    }
  }

  /** List showings by their start. They match every filter given; equal starts go by name. */
  public record ListShowings(String after, int limit, String venue, String title, Instant fromAt,
      Instant toAt, ShowingState state, String room, boolean noSlots, String production)
      implements Request<ShowingPage> {
    private static final Operation<ShowingPage> ROW = new Operation<>(8, Role.READ, false,
        (it, out) -> ((ListShowings) it).write(out), ShowingPage.NUMBER, ShowingPage::read);

    @Override public Operation<ShowingPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String after = "";
      private int limit;
      private String venue = "";
      private String title = "";
      private Instant fromAt;
      private Instant toAt;
      private ShowingState state;
      private String room = "";
      private boolean noSlots;
      private String production = "";

      private Builder() {}

      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }
      /** Only this venue's. */
      public Builder venue(String value) { venue = Checks.filter("venue", value); return this; }
      /**
       * Only those with this in their title, or a translation of it. Letter case does not
       * matter, and a translation is a detail such as {@code titleZh}.
       */
      public Builder title(String value) { title = Checks.given("title", value); return this; }
      /** Showings that start from this time, and before that one. */
      public Builder fromAt(Instant value) { fromAt = Checks.given("fromAt", value); return this; }
      public Builder toAt(Instant value) { toAt = Checks.given("toAt", value); return this; }
      /** Only those in this state, such as upcoming, selling, sold_out or ended. */
      public Builder state(ShowingState value) {
          state = Checks.given("state", value); return this; }
      /** Only this room's slots. A command's times and dates are then in its zone. */
      public Builder room(String value) { room = Checks.filter("room", value); return this; }
      /** Leave out the slots of rooms. */
      public Builder noSlots(boolean value) { noSlots = value; return this; }
      /** Only this production's. */
      public Builder production(String value) {
          production = Checks.filter("production", value); return this; }

      public ListShowings build() { return new ListShowings(after, limit, venue, title, fromAt,
          toAt, state, room, noSlots, production); }
    }

    int write(Encoder out) {
      return out.begin().string(0, after).number(1, limit, 4, false).string(2, venue)
          .string(3, title).time(4, fromAt, false).time(5, toAt, false).choice(6, state, 1, true)
          .string(7, room).bool(8, noSlots, false).string(9, production).end();
    }
  }

  /** List the vouchers. They come oldest first. */
  public record ListVouchers(String prefix, String after, int limit)
      implements Request<VoucherPage> {
    private static final Operation<VoucherPage> ROW = new Operation<>(61, Role.ADMIN, false,
        (it, out) -> ((ListVouchers) it).write(out), VoucherPage.NUMBER, VoucherPage::read);

    @Override public Operation<VoucherPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String prefix = "";
      private String after = "";
      private int limit;

      private Builder() {}

      /** Only those whose code begins with this. */
      public Builder prefix(String value) { prefix = Checks.filter("prefix", value); return this; }
      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public ListVouchers build() { return new ListVouchers(prefix, after, limit); }
    }

    int write(Encoder out) {
      return out.begin().string(0, prefix).string(1, after).number(2, limit, 4, false).end();
    }
  }

  /** Count the waiting lists that anyone has joined. They come by their showing's name. */
  public record ListWaitlists(String after, int limit) implements Request<WaitlistPage> {
    private static final Operation<WaitlistPage> ROW = new Operation<>(102, Role.READ, false,
        (it, out) -> ((ListWaitlists) it).write(out), WaitlistPage.NUMBER, WaitlistPage::read);

    @Override public Operation<WaitlistPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String after = "";
      private int limit;

      private Builder() {}

      /** The {@code next} of the listing before. */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /** The most to list (default 100). */
      public Builder limit(int value) { limit = value; return this; }

      public ListWaitlists build() { return new ListWaitlists(after, limit); }
    }

    int write(Encoder out) {
      return out.begin().string(0, after).number(1, limit, 4, false).end();
    }
  }

  /**
   * Hold seats or places for a buyer. It takes all the items or none. The same order id with
   * the same request returns the order as it now stands.
   */
  public record Lock(UUID order, String buyer, List<Item> items, List<Adjustment> adjustments,
      Duration duration, String allocation, String device, String identity, String address,
      List<TypeCount> types, String voucher, String reference, String season, boolean staff)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(10, Role.SALES, true,
        (it, out) -> ((Lock) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private List<Item> items = List.of();
      private List<Adjustment> adjustments = List.of();
      private Duration duration = Duration.ZERO;
      private String allocation = "";
      private String device = "";
      private String identity = "";
      private String address = "";
      private List<TypeCount> types = List.of();
      private String voucher = "";
      private String reference = "";
      private String season = "";
      private boolean staff;

      private Builder() {}

      /** The order's id. It is random unless set, and makes a resend safe. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      public Builder items(List<Item> value) { items = Checks.list("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /** Fees, or below zero coupons. */
      public Builder adjustments(List<Adjustment> value) {
          adjustments = Checks.list("adjustments", value); return this; }
      public Builder adjustments(Adjustment... values) { return adjustments(List.of(values)); }
      /** How long (default: the policy's lock_time). It is never more than its max_lock_time. */
      public Builder duration(Duration value) {
          duration = Checks.given("duration", value); return this; }
      /** Take seats that were set aside under this name. No others are taken. */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }
      /** The buyer's device, for seats_per_device. */
      public Builder device(String value) { device = Checks.given("device", value); return this; }
      /** An identity document's number; only a hash is kept. */
      public Builder identity(String value) {
          identity = Checks.given("identity", value); return this; }
      /** The buyer's address; only a hash is kept. */
      public Builder address(String value) {
          address = Checks.given("address", value); return this; }
      /** Ticket types, which go to the tickets in order. The rest are standard. */
      public Builder types(List<TypeCount> value) {
          types = Checks.list("types", value); return this; }
      public Builder types(TypeCount... values) { return types(List.of(values)); }
      /** A voucher's code. */
      public Builder voucher(String value) {
          voucher = Checks.given("voucher", value); return this; }
      /** Your own order number, by which the order can be found. */
      public Builder reference(String value) {
          reference = Checks.given("reference", value); return this; }
      /**
       * Take the same seats for this season's showings, at its price. On the wire, each item
       * names any one of those showings.
       */
      public Builder season(String value) { season = Checks.given("season", value); return this; }
      /** Staff made the choice, so it may have the types that are for staff alone. */
      public Builder staff(boolean value) { staff = value; return this; }

      public Lock build() { return new Lock(order == null ? UUID.randomUUID() : order, buyer,
          items, adjustments, duration, allocation, device, identity, address, types, voucher,
          reference, season, staff); }
    }

    int write(Encoder out) {
      return out.begin().season(12, season).uuid(0, order).string(1, buyer)
          .tables(2, items, Item::write).tables(3, adjustments, Adjustment::write)
          .duration(4, duration, false).string(5, allocation).string(6, device).string(7, identity)
          .string(8, address).tables(9, types, TypeCount::write).string(10, voucher)
          .string(11, reference).bool(13, staff, false).end();
    }
  }

  /**
   * Counts and buckets are cumulative, since the server started.
   * @param endpointPort The port on which it serves these to Prometheus; 0 for none.
   */
  public record Metrics(Instant readAt, long requestsTotal, List<RequestCount> requests,
      Latency latency, List<GaugeValue> gauges, int endpointPort) {
    static final int NUMBER = 33;

    static Metrics read(Decoder in) {
      return new Metrics(in.time(in.at(0)), in.ulong(in.at(1)),
          in.tables(in.at(2), RequestCount::read), in.table(in.at(3), Latency::read),
          in.tables(in.at(4), GaugeValue::read), in.number(in.at(5), 4));
    }
  }

  /**
   * Move sold tickets to other seats, or to another showing. No sale window, pause, waiting
   * room or limit applies. The tickets keep their order and their codes, and dearer seats cost
   * nothing more.
   */
  public record Move(UUID order, List<Item> items, List<Item> give, String allocation,
      boolean blockOld, boolean refundDifference, int version, UUID change)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(86, Role.SALES, true,
        (it, out) -> ((Move) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private List<Item> items = List.of();
      private List<Item> give = List.of();
      private String allocation = "";
      private boolean blockOld;
      private boolean refundDifference;
      private int version;
      private UUID change;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /**
       * The new places, one for each ticket that moves. They are in the order's venue and
       * currency.
       */
      public Builder items(List<Item> value) { items = Checks.list("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /**
       * The tickets that move. Without any, all that the order has in the showings of {@code
       * items}, or in its only showing.
       */
      public Builder give(List<Item> value) { give = Checks.filter("give", value); return this; }
      public Builder give(Item... values) { return give(List.of(values)); }
      /** The new seats may also be of this allocation. */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }
      /** Block the old seats in the same decision. It needs the role admin. */
      public Builder blockOld(boolean value) { blockOld = value; return this; }
      /** Pay back what the new seats cost less. */
      public Builder refundDifference(boolean value) { refundDifference = value; return this; }
      /**
       * Only if the order is at this version. It keeps a late resend from undoing a later
       * change.
       */
      public Builder version(int value) { version = value; return this; }
      /**
       * This change's id. An id that the order knows changes nothing, whatever has happened
       * since. It is random unless set, and makes a resend safe.
       */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public Move build() { return new Move(order, items, give, allocation, blockOld,
          refundDifference, version, change == null ? UUID.randomUUID() : change); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).tables(1, items, Item::write).tables(2, give, Item::write)
          .string(3, allocation).bool(4, blockOld, false).bool(5, refundDifference, false)
          .number(6, version, 4, false).uuid(7, change).end();
    }
  }

  /**
   * Seats that were taken out of an allocation that the request did not name, or out of a block
   * and into an allocation.
   * @param fromAllocation Empty if they were blocked.
   */
  public record MovedSeats(String showing, int planId, List<String> seats, String fromAllocation) {
    static MovedSeats read(Decoder in) {
      in.notePlan(1);
      return new MovedSeats(in.text(in.at(0)), in.number(in.at(1), 4),
          in.list(in.at(2), 4, at -> in.seat(at)), in.text(in.at(3)));
    }
  }

  /**
   * Keep the provider's own id for an attempt. Only then may the buyer be sent to pay. It is
   * wrong_state once the attempt is over, or if it has another.
   */
  public record NoteAttempt(UUID attempt, String handle) implements Request<Attempt> {
    private static final Operation<Attempt> ROW = new Operation<>(91, Role.SALES, true,
        (it, out) -> ((NoteAttempt) it).write(out), Attempt.NUMBER, Attempt::read);

    @Override public Operation<Attempt> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID attempt;
      private String handle = "";

      private Builder() {}

      public Builder attempt(UUID value) { attempt = Checks.given("attempt", value); return this; }
      /** At most 255 bytes. */
      public Builder handle(String value) { handle = Checks.given("handle", value); return this; }

      public NoteAttempt build() { return new NoteAttempt(attempt, handle); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, attempt).string(1, handle).end();
    }
  }

  /**
   * @param version Starts at 1 and rises with each change.
   * @param total The prices of all its tickets and the adjustments.
   * @param expiresAt When its present state runs out, if it does: the time to pay, to check in
   * or to return, or the end of a visit.
   * @param adjustments The shop's own, a voucher's discount as "voucher", and the showings'
   * fees by their names.
   * @param payment The payment that was reported for it.
   * @param paid That payment, and its credit once it is sold.
   * @param refundedItems Tickets that were refunded, exchanged or transferred apart from the
   * rest. They are no longer in {@code items}.
   * @param split Best seats were asked for, and they are not all side by side. A swap clears
   * it.
   * @param checkInOpensAt Set while it is sold, if its policy asks for a check-in. At the
   * second it becomes a no-show.
   * @param checkedInAt When the buyer first arrived.
   * @param endedAt When it was completed, or became a no-show.
   * @param toPay What a payment must be to pay for it. 0 once it is paid, or if it can take no
   * payment.
   * @param counter It was sold at the counter.
   * @param reference The shop's own order number.
   * @param voucher The code of its voucher. The receiver of a transfer is not told it.
   * @param fees The part of the total that is the showings' fees.
   * @param fromOrder For an exchange or a transfer: the order that had the tickets.
   * @param credit What those tickets bring toward the total.
   * @param passedOn The part of {@code paid} that went on to other orders.
   * @param payments Once money has come from another order or gone to one: all the payments
   * behind {@code paid}.
   * @param givenBackItems A season's tickets that are given back and not yet resold. They are
   * in neither list above.
   * @param offer A waiting list made it, as an offer.
   * @param extendsId The booking whose stay it makes longer.
   * @param refundDue Only GetHistory and a listing {@code inFull} give these four. The first
   * two are set if money is due back to its buyer, or has been paid back, and are the part of
   * that which is in its currency.
   * @param archived It was archived or forgotten, and is shown as it was then.
   */
  public record Order(UUID order, OrderState state, int version, String buyer,
      List<OrderItem> items, BigDecimal total, String currency, Instant createdAt,
      Instant expiresAt, List<Adjustment> adjustments, String payment, BigDecimal paid,
      BigDecimal refunded, List<OrderItem> refundedItems, boolean split, Instant checkInOpensAt,
      Instant checkInClosesAt, Instant checkedInAt, Instant endedAt, BigDecimal toPay,
      boolean counter, String reference, String voucher, String season, BigDecimal fees,
      UUID fromOrder, BigDecimal credit, BigDecimal passedOn, List<PaymentPart> payments,
      List<OrderItem> givenBackItems, boolean offer, UUID extendsId, BigDecimal refundDue,
      BigDecimal paidBack, EndReason endReason, Boolean archived) {
    static final int NUMBER = 9;

    static Order read(Decoder in) {
      in.noteCurrency(6);
      return new Order(in.uuid(in.at(0)), OrderState.of(in.number(in.at(1), 1)),
          in.number(in.at(2), 4), in.text(in.at(3)), in.tables(in.at(4), OrderItem::read),
          in.amount(in.at(5)), in.text(in.at(6)), in.time(in.at(7)), in.time(in.at(8)),
          in.tables(in.at(9), Adjustment::read), in.text(in.at(10)), in.amount(in.at(11)),
          in.amount(in.at(12)), in.tables(in.at(13), OrderItem::read), in.bool(in.at(14)),
          in.time(in.at(15)), in.time(in.at(16)), in.time(in.at(17)), in.time(in.at(18)),
          in.amount(in.at(19)), in.bool(in.at(20)), in.text(in.at(21)), in.text(in.at(22)),
          in.text(in.at(23)), in.amount(in.at(24)), in.uuid(in.at(25)), in.amount(in.at(26)),
          in.amount(in.at(27)), in.tables(in.at(28), PaymentPart::read),
          in.tables(in.at(29), OrderItem::read), in.bool(in.at(30)), in.uuid(in.at(31)),
          in.at(32) == 0 ? null : in.amount(in.at(32)),
          in.at(33) == 0 ? null : in.amount(in.at(33)),
          in.at(34) == 0 ? null : EndReason.of(in.number(in.at(34), 1)),
          in.at(35) == 0 ? null : in.bool(in.at(35)));
    }
  }

  /**
   * @param history Oldest first.
   * @param historyCut Older entries are missing: it has the latest 200 refunds, 500 scans and
   * 64 other changes.
   */
  public record OrderHistory(Order order, List<HistoryEntry> history, boolean historyCut) {
    static final int NUMBER = 53;

    static OrderHistory read(Decoder in) {
      return new OrderHistory(in.table(in.at(0), Order::read),
          in.tables(in.at(1), HistoryEntry::read), in.bool(in.at(2)));
    }
  }

  /**
   * The tickets of an order for the seats of one showing, or for one of its areas.
   * @param quantity The number of tickets, for seats too.
   * @param prices One for each ticket, as they were when the order was made.
   * @param shares One for each ticket: its part of the order's total, with the adjustments
   * shared out.
   * @param refunded One for each ticket: what has been refunded for it.
   * @param types Each of these three has one for each ticket, or is empty if no ticket has one.
   * An empty type is the standard one.
   * @param fees The part of the share that is the showing's fees.
   * @param passedOn The part of the share that went on to another order, in an exchange or a
   * transfer.
   */
  public record OrderItem(String showing, int planId, List<String> seats, String area,
      int quantity, List<BigDecimal> prices, List<BigDecimal> shares, List<BigDecimal> refunded,
      List<String> types, List<BigDecimal> fees, List<BigDecimal> passedOn) {
    static OrderItem read(Decoder in) {
      in.notePlan(1);
      return new OrderItem(in.text(in.at(0)), in.number(in.at(1), 4),
          in.list(in.at(2), 4, at -> in.seat(at)), in.text(in.at(3)), in.number(in.at(4), 4),
          in.list(in.at(5), 8, at -> in.amount(at)), in.list(in.at(6), 8, at -> in.amount(at)),
          in.list(in.at(7), 8, at -> in.amount(at)), in.list(in.at(8), 4, at -> in.text(at)),
          in.list(in.at(9), 8, at -> in.amount(at)), in.list(in.at(10), 8, at -> in.amount(at)));
    }
  }

  public record OrderPage(List<Order> orders, String next) {
    static final int NUMBER = 10;

    static OrderPage read(Decoder in) {
      return new OrderPage(in.tables(in.at(0), Order::read), in.text(in.at(1)));
    }
  }

  /**
   * @param accepted Whether it bought its order.
   * @param provider As they were reported.
   * @param by The name of the token that reported it.
   * @param venue As in Refund.
   */
  public record Payment(String payment, UUID order, BigDecimal amount, String currency,
      Instant receivedAt, boolean accepted, List<Refund> refunds, String provider, String method,
      String till, String by, String reportedAmount, String venue) {
    static final int NUMBER = 13;

    static Payment read(Decoder in) {
      in.noteCurrency(3);
      return new Payment(in.text(in.at(0)), in.uuid(in.at(1)), in.amount(in.at(2)),
          in.text(in.at(3)), in.time(in.at(4)), in.bool(in.at(5)),
          in.tables(in.at(6), Refund::read), in.text(in.at(7)), in.text(in.at(8)),
          in.text(in.at(9)), in.text(in.at(10)), in.text(in.at(11)), in.text(in.at(12)));
    }
  }

  public record PaymentPage(List<Payment> payments, String next) {
    static final int NUMBER = 23;

    static PaymentPage read(Decoder in) {
      return new PaymentPage(in.tables(in.at(0), Payment::read), in.text(in.at(1)));
    }
  }

  /** Money of one payment. */
  public record PaymentPart(String payment, BigDecimal amount) {
    static PaymentPart read(Decoder in) {
      return new PaymentPart(in.text(in.at(0)), in.amount(in.at(1)));
    }
  }

  /**
   * Say on which shard a venue's showings will live. A venue that nobody placed goes to the
   * shard that gets its first showing. Once placed it stays.
   */
  public record PlaceVenue(String venue, String shard) implements Request<ShardMap> {
    private static final Operation<ShardMap> ROW = new Operation<>(52, Role.ADMIN, true,
        (it, out) -> ((PlaceVenue) it).write(out), ShardMap.NUMBER, ShardMap::read);

    @Override public Operation<ShardMap> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String venue = "";
      private String shard = "";

      private Builder() {}

      /** The venue's id. */
      public Builder venue(String value) { venue = Checks.given("venue", value); return this; }
      /** The shard's name. */
      public Builder shard(String value) { shard = Checks.given("shard", value); return this; }

      public PlaceVenue build() { return new PlaceVenue(venue, shard); }
    }

    int write(Encoder out) {
      return out.begin().string(0, venue).string(1, shard).end();
    }
  }

  /**
   * What an id stands for never changes, so a client may cache it while it talks to one store.
   * @param seats A page that starts at the index asked for. The answer to an import has none.
   */
  public record Plan(String name, int planId, int seatCount, List<String> categories,
      List<Area> areas, Point focus, List<Seat> seats) {
    static final int NUMBER = 5;

    static Plan read(Decoder in) {
      in.notePlan(1);
      return new Plan(in.text(in.at(0)), in.number(in.at(1), 4), in.number(in.at(2), 4),
          in.list(in.at(3), 4, at -> in.text(at)), in.tables(in.at(4), Area::read),
          in.table(in.at(5), Point::read), in.tables(in.at(6), Seat::read));
    }

    Plan withSeats(List<Seat> seats) {
        return new Plan(name, planId, seatCount, categories, areas, focus, seats); }
  }

  /**
   * How the seats of a showing's plan go to those of another.
   * @param matched Those that have a match, by id or as told.
   * @param removed Those of the old plan that have none, and those of the new.
   */
  public record PlanMatch(String plan, int matched, int removed, int added) {
    static PlanMatch read(Decoder in) {
      return new PlanMatch(in.text(in.at(0)), in.number(in.at(1), 4), in.number(in.at(2), 4),
          in.number(in.at(3), 4));
    }
  }

  public record PlanPage(List<Plan> plans, String next) {
    static final int NUMBER = 54;

    static PlanPage read(Decoder in) {
      return new PlanPage(in.tables(in.at(0), Plan::read), in.text(in.at(1)));
    }
  }

  public record Point(float x, float y) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private float x;
      private float y;

      private Builder() {}

      public Builder x(float value) { x = value; return this; }
      public Builder y(float value) { y = value; return this; }

      public Point build() { return new Point(x, y); }
    }

    int write(Encoder out) {
      return out.begin().real(0, x, 4, false).real(1, y, 4, false).end();
    }

    static Point read(Decoder in) {
      return new Point(in.float32(in.at(0)), in.float32(in.at(1)));
    }
  }

  /** @param venue Empty if it is for all venues. */
  public record PriceList(String name, String venue, String currency,
      Map<String, BigDecimal> prices, List<TypePrice> types, List<String> staffTypes,
      List<Adjustment> ticketFees, List<Adjustment> orderFees) {
    static final int NUMBER = 44;

    static PriceList read(Decoder in) {
      in.noteCurrency(2);
      return new PriceList(in.text(in.at(0)), in.text(in.at(1)), in.text(in.at(2)),
          in.map(in.at(3), at -> in.amount(at)), in.tables(in.at(4), TypePrice::read),
          in.list(in.at(5), 4, at -> in.text(at)), in.tables(in.at(6), Adjustment::read),
          in.tables(in.at(7), Adjustment::read));
    }
  }

  public record PriceListPage(List<PriceList> priceLists, String next) {
    static final int NUMBER = 45;

    static PriceListPage read(Decoder in) {
      return new PriceListPage(in.tables(in.at(0), PriceList::read), in.text(in.at(1)));
    }
  }

  /** @param details By key. */
  public record Production(String production, ProductionState state, String title, Duration length,
      Map<String, String> details, Instant fromAt, Instant untilAt) {
    static final int NUMBER = 42;

    static Production read(Decoder in) {
      return new Production(in.text(in.at(0)), ProductionState.of(in.number(in.at(1), 1)),
          in.text(in.at(2)), in.duration(in.at(3)), in.map(in.at(4), at -> in.text(at)),
          in.time(in.at(5)), in.time(in.at(6)));
    }
  }

  public record ProductionPage(List<Production> productions, String next) {
    static final int NUMBER = 43;

    static ProductionPage read(Decoder in) {
      return new ProductionPage(in.tables(in.at(0), Production::read), in.text(in.at(1)));
    }
  }

  /**
   * Name a set of prices, types and fees. It replaces the venue's list of this name. Showings
   * that have copied that list keep their prices.
   */
  public record PutPriceList(String name, String venue, Map<String, BigDecimal> prices,
      String currency, List<TypePrice> types, List<String> staffTypes, List<Adjustment> ticketFees,
      List<Adjustment> orderFees) implements Request<PriceList> {
    private static final Operation<PriceList> ROW = new Operation<>(78, Role.ADMIN, true,
        (it, out) -> ((PutPriceList) it).write(out), PriceList.NUMBER, PriceList::read);

    @Override public Operation<PriceList> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String name = "";
      private String venue = "";
      private Map<String, BigDecimal> prices = Map.of();
      private String currency = "";
      private List<TypePrice> types = List.of();
      private List<String> staffTypes = List.of();
      private List<Adjustment> ticketFees = List.of();
      private List<Adjustment> orderFees = List.of();

      private Builder() {}

      /** The list's name. */
      public Builder name(String value) { name = Checks.given("name", value); return this; }
      /** The venue (default: all that have no list of this name). */
      public Builder venue(String value) { venue = Checks.filter("venue", value); return this; }
      /** Prices by category. A showing ignores the categories that its plan lacks. */
      public Builder prices(Map<String, BigDecimal> value) {
          prices = Checks.map("prices", value); return this; }
      /** The ISO 4217 code of the prices. */
      public Builder currency(String value) {
          currency = Checks.given("currency", value); return this; }
      /** Ticket types and their prices. */
      public Builder types(List<TypePrice> value) {
          types = Checks.list("types", value); return this; }
      public Builder types(TypePrice... values) { return types(List.of(values)); }
      /** Types that only staff can sell. One that has no price is free. */
      public Builder staffTypes(List<String> value) {
          staffTypes = Checks.list("staffTypes", value); return this; }
      public Builder staffTypes(String... values) { return staffTypes(List.of(values)); }
      /** Fees for each ticket. */
      public Builder ticketFees(List<Adjustment> value) {
          ticketFees = Checks.list("ticketFees", value); return this; }
      public Builder ticketFees(Adjustment... values) { return ticketFees(List.of(values)); }
      /** Fees for each order. */
      public Builder orderFees(List<Adjustment> value) {
          orderFees = Checks.list("orderFees", value); return this; }
      public Builder orderFees(Adjustment... values) { return orderFees(List.of(values)); }

      public PutPriceList build() { return new PutPriceList(name, venue, prices, currency, types,
          staffTypes, ticketFees, orderFees); }
    }

    int write(Encoder out) {
      return out.begin().currency(3, currency).string(0, name).string(1, venue)
          .map(2, prices, (pair, value) -> pair.amount(1, value, false))
          .tables(4, types, TypePrice::write).strings(5, staffTypes)
          .tables(6, ticketFees, Adjustment::write).tables(7, orderFees, Adjustment::write).end();
    }
  }

  /**
   * Describe a film or a show. It replaces the one with this id, and brings a retired one back.
   * Its showings that have not ended take a new title and new details, and keep their times.
   */
  public record PutProduction(String production, String title, Duration length,
      Map<String, String> details, Instant fromAt, Instant untilAt) implements Request<Production> {
    private static final Operation<Production> ROW = new Operation<>(74, Role.ADMIN, true,
        (it, out) -> ((PutProduction) it).write(out), Production.NUMBER, Production::read);

    @Override public Operation<Production> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String production = "";
      private String title = "";
      private Duration length = Duration.ZERO;
      private Map<String, String> details = Map.of();
      private Instant fromAt;
      private Instant untilAt;

      private Builder() {}

      /** The production's id. */
      public Builder production(String value) {
          production = Checks.given("production", value); return this; }
      /** The title. */
      public Builder title(String value) { title = Checks.given("title", value); return this; }
      /** How long a showing lasts. */
      public Builder length(Duration value) { length = Checks.given("length", value); return this; }
      /** Free details, such as poster, rating or synopsis. At most 32, of 16 KiB together. */
      public Builder details(Map<String, String> value) {
          details = Checks.map("details", value); return this; }
      /** Its release, as a date or a time. Until then it is coming, and can have previews. */
      public Builder fromAt(Instant value) { fromAt = Checks.given("fromAt", value); return this; }
      /** Its last date, or the time when it retires. No showing can be added from then on. */
      public Builder untilAt(Instant value) {
          untilAt = Checks.given("untilAt", value); return this; }

      public PutProduction build() { return new PutProduction(production, title, length, details,
          fromAt, untilAt); }
    }

    int write(Encoder out) {
      return out.begin().string(0, production).string(1, title).duration(2, length, false)
          .map(3, details, (pair, value) -> pair.string(1, value)).time(4, fromAt, false)
          .time(5, untilAt, false).end();
    }
  }

  /**
   * @param group Set if the group shares it.
   * @param admitPerSecond 0 if there is no waiting room.
   * @param admitted Those whose time is running.
   * @param joined Every buyer who ever joined.
   */
  public record Queue(String showing, String group, int admitPerSecond, boolean drawn,
      long waiting, long admitted, long joined, ShowingState showingState) {
    static final int NUMBER = 25;

    static Queue read(Decoder in) {
      return new Queue(in.text(in.at(0)), in.text(in.at(1)), in.number(in.at(2), 4),
          in.bool(in.at(3)), in.ulong(in.at(4)), in.ulong(in.at(5)), in.ulong(in.at(6)),
          ShowingState.of(in.number(in.at(7), 1)));
    }
  }

  /**
   * @param drawn False until the sale opens, and the draw with it. Until then {@code ahead}
   * counts all the others, and the estimate is for the middle of the line.
   * @param estimatedWait From now until admission, at the present rate and if there are seats
   * enough.
   * @param expiresAt Set while admitted: when the time to lock seats is over.
   * @param showingState Nobody is admitted to a sale that is paused, whatever the estimate
   * says.
   */
  public record QueuePlace(String showing, String buyer, QueueState state, boolean drawn,
      long ahead, Duration estimatedWait, Instant opensAt, Instant expiresAt,
      ShowingState showingState) {
    static final int NUMBER = 24;

    static QueuePlace read(Decoder in) {
      return new QueuePlace(in.text(in.at(0)), in.text(in.at(1)),
          QueueState.of(in.number(in.at(2), 1)), in.bool(in.at(3)), in.ulong(in.at(4)),
          in.duration(in.at(5)), in.time(in.at(6)), in.time(in.at(7)),
          ShowingState.of(in.number(in.at(8), 1)));
    }
  }

  /** List something for staff to look at. One that is listed under this id stays as it is. */
  public record RaiseAlert(UUID alert, String venue, String provider, String payment, UUID refund,
      String message) implements Request<Alert> {
    private static final Operation<Alert> ROW = new Operation<>(95, Role.SALES, true,
        (it, out) -> ((RaiseAlert) it).write(out), Alert.NUMBER, Alert::read);

    @Override public Operation<Alert> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID alert;
      private String venue = "";
      private String provider = "";
      private String payment = "";
      private UUID refund;
      private String message = "";

      private Builder() {}

      /** The same matter should always get the same id. */
      public Builder alert(UUID value) { alert = Checks.given("alert", value); return this; }
      /** Without one, only tokens for all venues see it, or else it is in the token's first. */
      public Builder venue(String value) { venue = Checks.given("venue", value); return this; }
      public Builder provider(String value) {
          provider = Checks.given("provider", value); return this; }
      public Builder payment(String value) {
          payment = Checks.given("payment", value); return this; }
      public Builder refund(UUID value) { refund = Checks.given("refund", value); return this; }
      /** What has happened, and what to do. At most 1000 bytes. */
      public Builder message(String value) {
          message = Checks.given("message", value); return this; }

      public RaiseAlert build() { return new RaiseAlert(alert, venue, provider, payment, refund,
          message); }
    }

    int write(Encoder out) {
      return out.begin().payment(3, payment).uuid(0, alert).string(1, venue).string(2, provider)
          .uuid(4, refund).string(5, message).end();
    }
  }

  /** Read one page of an archive file. */
  public record ReadArchive(long archive, String after) implements Request<ArchivePage> {
    private static final Operation<ArchivePage> ROW = new Operation<>(35, Role.READ, false,
        (it, out) -> ((ReadArchive) it).write(out), ArchivePage.NUMBER, ArchivePage::read);

    @Override public Operation<ArchivePage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private long archive;
      private String after = "";

      private Builder() {}

      /** A showing's or a filing's {@code archive}. */
      public Builder archive(long value) { archive = value; return this; }
      public Builder after(String value) { after = Checks.given("after", value); return this; }

      public ReadArchive build() { return new ReadArchive(archive, after); }
    }

    int write(Encoder out) {
      return out.begin().ulong(0, archive, false).string(1, after).end();
    }
  }

  /** Read the feed of durable changes. The events come oldest first. */
  public record ReadEvents(String after, boolean fromNow, int limit, Duration waitTime)
      implements Request<EventPage> {
    private static final Operation<EventPage> ROW = new Operation<>(26, Role.READ, false,
        (it, out) -> ((ReadEvents) it).write(out), EventPage.NUMBER, EventPage::read);

    @Override public Operation<EventPage> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String after = "";
      private boolean fromNow;
      private int limit;
      private Duration waitTime = Duration.ZERO;

      private Builder() {}

      /**
       * The cursor of the last event handled (default: the start of the kept history). A page's
       * {@code next} is one too.
       */
      public Builder after(String value) { after = Checks.given("after", value); return this; }
      /**
       * Leave out all that has happened so far. The answer has no events, and a {@code next}
       * for now.
       */
      public Builder fromNow(boolean value) { fromNow = value; return this; }
      /** The most events to give. A page has 1000 unless given, and at most 5000. */
      public Builder limit(int value) { limit = value; return this; }
      /** If nothing is new, how long to wait for a change. It is at most 30 seconds. */
      public Builder waitTime(Duration value) {
          waitTime = Checks.given("waitTime", value); return this; }

      public ReadEvents build() { return new ReadEvents(after, fromNow, limit, waitTime); }
    }

    int write(Encoder out) {
      return out.begin().string(0, after).bool(1, fromNow, false).number(2, limit, 4, false)
          .waitTime(3, waitTime).end();
    }
  }

  /**
   * Read a run of whole commits. It begins with the one that holds {@code first}, and goes no
   * further than the one that holds {@code last}. A run too long for one reply is fetched by
   * raising {@code offset}.
   */
  public record ReadJournal(long first, long last, long offset) implements Request<JournalPiece> {
    private static final Operation<JournalPiece> ROW = new Operation<>(25, Role.ADMIN, false,
        (it, out) -> ((ReadJournal) it).write(out), JournalPiece.NUMBER, JournalPiece::read);

    @Override public Operation<JournalPiece> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private long first;
      private long last;
      private long offset;

      private Builder() {}

      public Builder first(long value) { first = value; return this; }
      public Builder last(long value) { last = value; return this; }
      public Builder offset(long value) { offset = value; return this; }

      public ReadJournal build() { return new ReadJournal(first, last, offset); }
    }

    int write(Encoder out) {
      return out.begin().ulong(0, first, false).ulong(1, last, false).ulong(2, offset, false).end();
    }
  }

  /** Read a piece of a snapshot file. */
  public record ReadSnapshot(long sequence, long offset) implements Request<SnapshotPiece> {
    private static final Operation<SnapshotPiece> ROW = new Operation<>(24, Role.ADMIN, false,
        (it, out) -> ((ReadSnapshot) it).write(out), SnapshotPiece.NUMBER, SnapshotPiece::read);

    @Override public Operation<SnapshotPiece> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private long sequence;
      private long offset;

      private Builder() {}

      public Builder sequence(long value) { sequence = value; return this; }
      public Builder offset(long value) { offset = value; return this; }

      public ReadSnapshot build() { return new ReadSnapshot(sequence, offset); }
    }

    int write(Encoder out) {
      return out.begin().ulong(0, sequence, false).ulong(1, offset, false).end();
    }
  }

  /** Take back tickets that were given back. It is seat_taken once someone else holds a seat. */
  public record Reclaim(UUID order, String buyer, String showing, List<Item> items, UUID change)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(69, Role.SALES, true,
        (it, out) -> ((Reclaim) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private String showing = "";
      private List<Item> items = List.of();
      private UUID change;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** Without any, all that are given back for that showing. */
      public Builder items(List<Item> value) { items = Checks.filter("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /**
       * This change's id. An id that the order knows changes nothing, whatever has happened
       * since. It is random unless set, and makes a resend safe.
       */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public Reclaim build() { return new Reclaim(order, buyer, showing, items,
          change == null ? UUID.randomUUID() : change); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).showing(2, showing).string(1, buyer)
          .tables(3, items, Item::write).uuid(4, change).end();
    }
  }

  /**
   * @param settledAt A refund of nothing is settled from the start.
   * @param by The name of the token that asked for it.
   * @param showing The showing whose cancelling caused it.
   * @param tickets Their amounts add up to the refund's and those of {@code further}. None for
   * a payment that bought nothing, for a further refund, and for one that 0.1.0 made.
   * @param kept What was paid for those tickets and is still not refunded; below zero if more
   * was given.
   * @param settledBy The name of the token that settled it.
   * @param reportedAmount Its payment's, if that has one: this is the sum to pay back.
   * @param further If the money came from several payments: the refunds to the others. Each is
   * due by itself.
   * @param venue Empty if that is not known, as for a payment that named no order that exists.
   * @param buyer Only in a listing {@code inFull}, and if they are known: who paid, and the
   * first of its showings.
   */
  public record Refund(UUID refund, String payment, UUID order, BigDecimal amount, String currency,
      RefundReason reason, Instant createdAt, Instant settledAt, String by, String showing,
      List<RefundedTicket> tickets, BigDecimal kept, String settledBy, String reportedAmount,
      List<FurtherRefund> further, String venue, String buyer, String forShowing) {
    static final int NUMBER = 11;

    static Refund read(Decoder in) {
      in.noteCurrency(4);
      return new Refund(in.uuid(in.at(0)), in.text(in.at(1)), in.uuid(in.at(2)),
          in.amount(in.at(3)), in.text(in.at(4)), RefundReason.of(in.number(in.at(5), 1)),
          in.time(in.at(6)), in.time(in.at(7)), in.text(in.at(8)), in.text(in.at(9)),
          in.tables(in.at(10), RefundedTicket::read), in.amount(in.at(11)), in.text(in.at(12)),
          in.text(in.at(13)), in.tables(in.at(14), FurtherRefund::read), in.text(in.at(15)),
          in.text(in.at(16)), in.text(in.at(17)));
    }
  }

  /**
   * Take back all or some tickets of a sold order. The money is listed as due. The same refund
   * id with the same request returns the same refund. For an order that is already refunded, an
   * amount without tickets pays back money that was kept.
   */
  public record RefundOrder(UUID refund, UUID order, List<Item> items, BigDecimal amount,
      List<String> codes, int version, boolean all) implements Request<Refund> {
    private static final Operation<Refund> ROW = new Operation<>(19, Role.SALES, true,
        (it, out) -> ((RefundOrder) it).write(out), Refund.NUMBER, Refund::read);

    @Override public Operation<Refund> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID refund;
      private UUID order;
      private List<Item> items = List.of();
      private BigDecimal amount;
      private List<String> codes = List.of();
      private int version;
      private boolean all;

      private Builder() {}

      /** The refund's id. It is random unless set, and makes a resend safe. */
      public Builder refund(UUID value) { refund = Checks.given("refund", value); return this; }
      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** With no items and no codes, all the tickets that are left. */
      public Builder items(List<Item> value) { items = Checks.list("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /**
       * What to pay back (default: what was paid for the tickets). That default goes only as
       * far as the payment still covers it.
       */
      public Builder amount(BigDecimal value) {
          amount = Checks.given("amount", value); return this; }
      /** The very ticket to take back, by its code. Codes may come with items. */
      public Builder codes(List<String> value) { codes = Checks.list("codes", value); return this; }
      public Builder codes(String... values) { return codes(List.of(values)); }
      /**
       * Only if the order is at this version. It keeps a late resend from undoing a later
       * change.
       */
      public Builder version(int value) { version = value; return this; }
      /**
       * Says outright that no items and no codes are meant. Usher's libraries send none without
       * it.
       */
      public Builder all(boolean value) { all = value; return this; }

      public RefundOrder build() {
          return new RefundOrder(refund == null ? UUID.randomUUID() : refund, order, items, amount,
          codes, version, all); }
    }

    int write(Encoder out) {
      return out.begin().order(1, order).uuid(0, refund).tables(2, items, Item::write)
          .amount(3, amount, true).strings(4, codes).number(5, version, 4, false)
          .bool(6, all, false).end();
    }
  }

  public record RefundPage(List<Refund> refunds, String next) {
    static final int NUMBER = 12;

    static RefundPage read(Decoder in) {
      return new RefundPage(in.tables(in.at(0), Refund::read), in.text(in.at(1)));
    }
  }

  /**
   * A refund's part in one ticket.
   * @param seats Its one seat, or none for a place in an area.
   * @param amount What this refund pays back for it.
   * @param taken This refund took it from the order. If not, the refund is of money alone.
   * @param used It had been scanned, so it stays off sale: its seat is blocked, or its area has
   * a place less.
   * @param passedOn What went on to the new order, in an exchange or a transfer.
   */
  public record RefundedTicket(String showing, int planId, List<String> seats, String area,
      BigDecimal price, BigDecimal share, BigDecimal amount, boolean taken, boolean used,
      String type, BigDecimal passedOn) {
    static RefundedTicket read(Decoder in) {
      in.notePlan(1);
      return new RefundedTicket(in.text(in.at(0)), in.number(in.at(1), 4),
          in.list(in.at(2), 4, at -> in.seat(at)), in.at(3) == 0 ? null : in.area(in.at(3)),
          in.amount(in.at(4)), in.amount(in.at(5)), in.amount(in.at(6)), in.bool(in.at(7)),
          in.bool(in.at(8)), in.text(in.at(9)), in.amount(in.at(10)));
    }
  }

  /**
   * The body of every reply whose status is not ok.
   * @param message For people. Programs use the status and the other fields.
   * @param limit The limit that was met, such as "seats_per_buyer".
   * @param allowed The limit's value.
   * @param retryAfter When it is worth asking again; 0 if that is not known.
   * @param refund With refund_due and already_settled.
   * @param scannedAt With already_scanned: when the ticket was admitted. {@code seats} or
   * {@code area} is its place.
   * @param leader With not_leader: HOST:PORT, if one is known.
   * @param shard With wrong_shard: the right one, if that is known.
   * @param shardCount With wrong_shard for a payment: how many shards there are to ask.
   * @param available With sold_out and voucher_used_up: how many could be had.
   * @param held With places_held: how many places orders hold.
   * @param version With stale_version: the order's version.
   * @param orders With a change of plan: the orders whose places it lacks. At most 1000. With
   * the limit overlap: the buyer's other order.
   */
  public record Refusal(String message, String showing, int planId, List<String> seats,
      String area, String limit, long allowed, Duration retryAfter, Refund refund,
      Instant scannedAt, String leader, String shard, int shardCount, int available, int held,
      int version, List<String> orders, RefusalCause cause) {
    static final int NUMBER = 1;

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String message = "";
      private String showing = "";
      private int planId;
      private List<String> seats = List.of();
      private String area = "";
      private String limit = "";
      private long allowed;
      private Duration retryAfter = Duration.ZERO;
      private Refund refund;
      private Instant scannedAt;
      private String leader = "";
      private String shard = "";
      private int shardCount;
      private int available;
      private int held;
      private int version;
      private List<String> orders = List.of();
      private RefusalCause cause;

      private Builder() {}

      /** For people. Programs use the status and the other fields. */
      public Builder message(String value) {
          message = Checks.given("message", value); return this; }
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      public Builder planId(int value) { planId = value; return this; }
      public Builder seats(List<String> value) { seats = Checks.list("seats", value); return this; }
      public Builder seats(String... values) { return seats(List.of(values)); }
      public Builder area(String value) { area = Checks.given("area", value); return this; }
      /** The limit that was met, such as "seats_per_buyer". */
      public Builder limit(String value) { limit = Checks.given("limit", value); return this; }
      /** The limit's value. */
      public Builder allowed(long value) { allowed = value; return this; }
      /** When it is worth asking again; 0 if that is not known. */
      public Builder retryAfter(Duration value) {
          retryAfter = Checks.given("retryAfter", value); return this; }
      /** With refund_due and already_settled. */
      public Builder refund(Refund value) { refund = Checks.given("refund", value); return this; }
      /**
       * With already_scanned: when the ticket was admitted. {@code seats} or {@code area} is
       * its place.
       */
      public Builder scannedAt(Instant value) {
          scannedAt = Checks.given("scannedAt", value); return this; }
      /** With not_leader: HOST:PORT, if one is known. */
      public Builder leader(String value) { leader = Checks.given("leader", value); return this; }
      /** With wrong_shard: the right one, if that is known. */
      public Builder shard(String value) { shard = Checks.given("shard", value); return this; }
      /** With wrong_shard for a payment: how many shards there are to ask. */
      public Builder shardCount(int value) { shardCount = value; return this; }
      /** With sold_out and voucher_used_up: how many could be had. */
      public Builder available(int value) { available = value; return this; }
      /** With places_held: how many places orders hold. */
      public Builder held(int value) { held = value; return this; }
      /** With stale_version: the order's version. */
      public Builder version(int value) { version = value; return this; }
      /**
       * With a change of plan: the orders whose places it lacks. At most 1000. With the limit
       * overlap: the buyer's other order.
       */
      public Builder orders(List<String> value) {
          orders = Checks.list("orders", value); return this; }
      public Builder orders(String... values) { return orders(List.of(values)); }
      public Builder cause(RefusalCause value) {
          cause = Checks.given("cause", value); return this; }

      public Refusal build() { return new Refusal(message, showing, planId, seats, area, limit,
          allowed, retryAfter, refund, scannedAt, leader, shard, shardCount, available, held,
          version, orders, cause); }
    }

    static Refusal read(Decoder in) {
      in.notePlan(2);
      return new Refusal(in.text(in.at(0)), in.text(in.at(1)), in.number(in.at(2), 4),
          in.list(in.at(3), 4, at -> in.seat(at)), in.text(in.at(4)), in.text(in.at(5)),
          in.ulong(in.at(6)), in.duration(in.at(7)), in.table(in.at(8), Refund::read),
          in.time(in.at(9)), in.text(in.at(10)), in.text(in.at(11)), in.number(in.at(12), 4),
          in.number(in.at(13), 4), in.number(in.at(14), 4), in.number(in.at(15), 4),
          in.list(in.at(16), 4, at -> in.text(at)),
          in.at(17) == 0 ? null : RefusalCause.of(in.number(in.at(17), 1)));
    }
  }

  /**
   * Give a ticket a new code, and void the old one. A resend returns the tickets as they now
   * stand.
   */
  public record ReissueTicket(UUID order, String buyer, String code) implements Request<Tickets> {
    private static final Operation<Tickets> ROW = new Operation<>(49, Role.SALES, true,
        (it, out) -> ((ReissueTicket) it).write(out), Tickets.NUMBER, Tickets::read);

    @Override public Operation<Tickets> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private String code = "";

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** Only if the order is this buyer's. */
      public Builder buyer(String value) { buyer = Checks.filter("buyer", value); return this; }
      /** The code to void. */
      public Builder code(String value) { code = Checks.given("code", value); return this; }

      public ReissueTicket build() { return new ReissueTicket(order, buyer, code); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).string(2, code).end();
    }
  }

  /** Give up an unpaid order. */
  public record Release(UUID order, String buyer) implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(14, Role.SALES, true,
        (it, out) -> ((Release) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }

      public Release build() { return new Release(order, buyer); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).end();
    }
  }

  /**
   * Give a lock more time. Its deadline moves to lock_time from now, if that is later. After
   * checkout it does nothing.
   */
  public record Renew(UUID order, String buyer) implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(12, Role.SALES, true,
        (it, out) -> ((Renew) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }

      public Renew build() { return new Renew(order, buyer); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).end();
    }
  }

  /**
   * Put a cancelled showing back on sale. The orders that it gave back stay ended. It is {@code
   * busy} until the showing is wound up, and refused once it is archived.
   */
  public record ReopenShowing(String showing) implements Request<Showing> {
    private static final Operation<Showing> ROW = new Operation<>(54, Role.ADMIN, true,
        (it, out) -> ((ReopenShowing) it).write(out), Showing.NUMBER, Showing::read);

    @Override public Operation<Showing> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";

      private Builder() {}

      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }

      public ReopenShowing build() { return new ReopenShowing(showing); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).end();
    }
  }

  public record RequestCount(String operation, String status, long count) {
    static RequestCount read(Decoder in) {
      return new RequestCount(in.text(in.at(0)), in.text(in.at(1)), in.ulong(in.at(2)));
    }
  }

  /** Take no more showings of a production. Those that it has go on. */
  public record RetireProduction(String production) implements Request<Production> {
    private static final Operation<Production> ROW = new Operation<>(77, Role.ADMIN, true,
        (it, out) -> ((RetireProduction) it).write(out), Production.NUMBER, Production::read);

    @Override public Operation<Production> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String production = "";

      private Builder() {}

      /** The production's id. */
      public Builder production(String value) {
          production = Checks.given("production", value); return this; }

      public RetireProduction build() { return new RetireProduction(production); }
    }

    int write(Encoder out) {
      return out.begin().string(0, production).end();
    }
  }

  /** End a voucher for good. Orders that have it keep it. */
  public record RevokeVoucher(String code) implements Request<Voucher> {
    private static final Operation<Voucher> ROW = new Operation<>(62, Role.ADMIN, true,
        (it, out) -> ((RevokeVoucher) it).write(out), Voucher.NUMBER, Voucher::read);

    @Override public Operation<Voucher> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String code = "";

      private Builder() {}

      /** The voucher's code. */
      public Builder code(String value) { code = Checks.given("code", value); return this; }

      public RevokeVoucher build() { return new RevokeVoucher(code); }
    }

    int write(Encoder out) {
      return out.begin().string(0, code).end();
    }
  }

  /** A date on which a room has slots, with what the first of them says. */
  public record RoomDate(String date, String title, String zone, String plan) {
    static RoomDate read(Decoder in) {
      return new RoomDate(in.text(in.at(0)), in.text(in.at(1)), in.text(in.at(2)),
          in.text(in.at(3)));
    }
  }

  /**
   * @param dates Its first three and its last. Asked from yesterday in UTC, they include its
   * first from today in any zone.
   */
  public record RoomDates(String venue, String room, List<RoomDate> dates) {
    static RoomDates read(Decoder in) {
      return new RoomDates(in.text(in.at(0)), in.text(in.at(1)),
          in.tables(in.at(2), RoomDate::read));
    }
  }

  public record RoomDatesPage(List<RoomDates> rooms, String next) {
    static final int NUMBER = 34;

    static RoomDatesPage read(Decoder in) {
      return new RoomDatesPage(in.tables(in.at(0), RoomDates::read), in.text(in.at(1)));
    }
  }

  public record RoomDay(String room, String date, String zone, List<Slot> slots) {
    static final int NUMBER = 28;

    static RoomDay read(Decoder in) {
      return new RoomDay(in.text(in.at(0)), in.text(in.at(1)), in.text(in.at(2)),
          in.tables(in.at(3), Slot::read));
    }
  }

  /**
   * Admit a ticket, or let it out. The same scan id again gets the same answer. A second entry
   * is refused with already_scanned, unless it follows an exit and the policy's re_entry allows
   * it.
   */
  public record ScanTicket(String code, UUID scan, String showing, String gate, boolean exit)
      implements Request<Admission> {
    private static final Operation<Admission> ROW = new Operation<>(50, Role.DOOR, true,
        (it, out) -> ((ScanTicket) it).write(out), Admission.NUMBER, Admission::read);

    @Override public Operation<Admission> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String code = "";
      private UUID scan;
      private String showing = "";
      private String gate = "";
      private boolean exit;

      private Builder() {}

      /** The ticket's code. */
      public Builder code(String value) { code = Checks.given("code", value); return this; }
      /** The scan's id. It is random unless set, and makes a resend safe. */
      public Builder scan(UUID value) { scan = Checks.given("scan", value); return this; }
      /**
       * Refuse tickets for any other showing. They get wrong_showing, and stay unused. Without
       * it, a season's code is for the first of its showings that has not ended.
       */
      public Builder showing(String value) {
          showing = Checks.filter("showing", value); return this; }
      /** The gate's name. A showing can have 250. */
      public Builder gate(String value) { gate = Checks.given("gate", value); return this; }
      /** Its holder leaves. A ticket that is not inside is refused with wrong_state. */
      public Builder exit(boolean value) { exit = value; return this; }

      public ScanTicket build() { return new ScanTicket(code,
          scan == null ? UUID.randomUUID() : scan, showing, gate, exit); }
    }

    int write(Encoder out) {
      return out.begin().showing(2, showing).string(0, code).uuid(1, scan).string(3, gate)
          .bool(4, exit, false).end();
    }
  }

  /** @param prices One for each category of the plan. */
  public record Season(String name, String venue, int planId, List<String> showings,
      String currency, Map<String, BigDecimal> prices, Instant opensAt) {
    static final int NUMBER = 38;

    static Season read(Decoder in) {
      in.notePlan(2);
      in.noteCurrency(4);
      return new Season(in.text(in.at(0)), in.text(in.at(1)), in.number(in.at(2), 4),
          in.list(in.at(3), 4, at -> in.text(at)), in.text(in.at(4)),
          in.map(in.at(5), at -> in.amount(at)), in.time(in.at(6)));
    }
  }

  public record SeasonPage(List<Season> seasons, String next) {
    static final int NUMBER = 39;

    static SeasonPage read(Decoder in) {
      return new SeasonPage(in.tables(in.at(0), Season::read), in.text(in.at(1)));
    }
  }

  /**
   * Other messages name a seat by its index in the plan.
   * @param category Empty means "standard".
   * @param joinsNext This seat and the one at the next index are neighbours.
   */
  public record Seat(String id, String section, String row, String number, String category,
      SeatKind kind, float x, float y, boolean joinsNext) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String id = "";
      private String section = "";
      private String row = "";
      private String number = "";
      private String category = "";
      private SeatKind kind = SeatKind.STANDARD;
      private float x;
      private float y;
      private boolean joinsNext;

      private Builder() {}

      public Builder id(String value) { id = Checks.given("id", value); return this; }
      public Builder section(String value) {
          section = Checks.given("section", value); return this; }
      public Builder row(String value) { row = Checks.given("row", value); return this; }
      public Builder number(String value) { number = Checks.given("number", value); return this; }
      /** Empty means "standard". */
      public Builder category(String value) {
          category = Checks.given("category", value); return this; }
      public Builder kind(SeatKind value) { kind = Checks.given("kind", value); return this; }
      public Builder x(float value) { x = value; return this; }
      public Builder y(float value) { y = value; return this; }
      /** This seat and the one at the next index are neighbours. */
      public Builder joinsNext(boolean value) { joinsNext = value; return this; }

      public Seat build() { return new Seat(id, section, row, number, category, kind, x, y,
          joinsNext); }
    }

    int write(Encoder out) {
      return out.begin().string(0, id).string(1, section).string(2, row).string(3, number)
          .string(4, category).choice(5, kind, 1, false).real(6, x, 4, false).real(7, y, 4, false)
          .bool(8, joinsNext, false).end();
    }

    static Seat read(Decoder in) {
      return new Seat(in.text(in.at(0)), in.text(in.at(1)), in.text(in.at(2)), in.text(in.at(3)),
          in.text(in.at(4)), SeatKind.of(in.number(in.at(5), 1)), in.float32(in.at(6)),
          in.float32(in.at(7)), in.bool(in.at(8)));
    }
  }

  /**
   * @param version The sequence of the last decision that changed the map.
   * @param states Seat i has the SeatState (states[i / 4] &gt;&gt; (i % 4 * 2)) &amp; 3.
   */
  public record SeatMap(String showing, int planId, long version, int seatCount,
      Map<String, SeatState> states, Counts counts, List<AreaCounts> areas) {
    static final int NUMBER = 8;

    static SeatMap read(Decoder in) {
      in.notePlan(1);
      return new SeatMap(in.text(in.at(0)), in.number(in.at(1), 4), in.ulong(in.at(2)),
          in.number(in.at(3), 4), in.states(in.at(4)), in.table(in.at(5), Counts::read),
          in.tables(in.at(6), AreaCounts::read));
    }

    SeatMap withStates(Map<String, SeatState> states) {
        return new SeatMap(showing, planId, version, seatCount, states, counts, areas); }
  }

  /**
   * @param map Its counts and areas are always there, and its {@code states} only if {@code
   * whole}.
   * @param epoch Stands for this run of the server. A version from another run is answered with
   * the whole map.
   * @param changedSeats Unless {@code whole}: the seats that differ from the known version,
   * rising, and a SeatState for each.
   */
  public record SeatMapUpdate(SeatMap map, long epoch, boolean whole, List<String> changedSeats,
      List<SeatState> changedStates) {
    static final int NUMBER = 18;

    static SeatMapUpdate read(Decoder in) {
      return new SeatMapUpdate(in.table(in.at(0), SeatMap::read), in.ulong(in.at(1)),
          in.bool(in.at(2)), in.list(in.at(3), 4, at -> in.seat(at)),
          in.list(in.at(4), 1, at -> SeatState.of(in.number(at, 1))));
    }

    SeatMapUpdate withMap(SeatMap map) {
        return new SeatMapUpdate(map, epoch, whole, changedSeats, changedStates); }
  }

  /**
   * Seats with a price of their own.
   * @param seats Seat ids. On the wire, their indexes in the plan.
   * @param amount The price of each; none for its category's.
   */
  public record SeatPrice(List<String> seats, BigDecimal amount) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private List<String> seats = List.of();
      private BigDecimal amount;

      private Builder() {}

      /** Seat ids. On the wire, their indexes in the plan. */
      public Builder seats(List<String> value) { seats = Checks.list("seats", value); return this; }
      public Builder seats(String... values) { return seats(List.of(values)); }
      /** The price of each; none for its category's. */
      public Builder amount(BigDecimal value) {
          amount = Checks.given("amount", value); return this; }

      public SeatPrice build() { return new SeatPrice(seats, amount); }
    }

    int write(Encoder out) {
      return out.begin().seats(0, seats).amount(1, amount, true).end();
    }

    static SeatPrice read(Decoder in) {
      return new SeatPrice(in.list(in.at(0), 4, at -> in.seat(at)),
          in.at(1) == 0 ? null : in.amount(in.at(1)));
    }
  }

  /**
   * A page of the seats that have a price of their own, cheapest first. It may be empty.
   * @param nextSeat 0 on the last page.
   */
  public record SeatPrices(String showing, int planId, String currency, List<SeatPrice> prices,
      int nextSeat) {
    static final int NUMBER = 19;

    static SeatPrices read(Decoder in) {
      in.notePlan(1);
      in.noteCurrency(2);
      return new SeatPrices(in.text(in.at(0)), in.number(in.at(1), 4), in.text(in.at(2)),
          in.tables(in.at(3), SeatPrice::read), in.number(in.at(4), 4));
    }
  }

  /**
   * Report a payment for an order. It buys the order, or pays for a booking that had no
   * payment, or the answer is refund_due. The same reference again gets the same answer.
   */
  public record Sell(UUID order, String payment, BigDecimal amount, String currency,
      int shardsAsked, String provider, String method, String reportedAmount)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(18, Role.SALES, true,
        (it, out) -> ((Sell) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String payment = "";
      private BigDecimal amount;
      private String currency = "";
      private int shardsAsked;
      private String provider = "";
      private String method = "";
      private String reportedAmount = "";

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The provider's reference. At most 255 bytes. */
      public Builder payment(String value) {
          payment = Checks.given("payment", value); return this; }
      public Builder amount(BigDecimal value) {
          amount = Checks.given("amount", value); return this; }
      /** ISO 4217 (default: the order's). */
      public Builder currency(String value) {
          currency = Checks.given("currency", value); return this; }
      /**
       * How many shards have said that they know neither the order nor the payment. Where there
       * are more than that, and more than one, a shard that knows neither refuses with
       * wrong_shard.
       */
      public Builder shardsAsked(int value) { shardsAsked = value; return this; }
      /** Who took the money, such as stripe. */
      public Builder provider(String value) {
          provider = Checks.given("provider", value); return this; }
      /** How it was paid, such as card or cash. */
      public Builder method(String value) { method = Checks.given("method", value); return this; }
      /**
       * The amount as the provider wrote it, if it is finer than the currency's minor unit.
       * {@code amount} is then rounded down, and the payment buys nothing. At most 32 digits
       * and points.
       */
      public Builder reportedAmount(String value) {
          reportedAmount = Checks.given("reportedAmount", value); return this; }

      public Sell build() { return new Sell(order, payment, Checks.needed("Sell.amount", amount),
          currency, shardsAsked, provider, method, reportedAmount); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).payment(1, payment).currency(3, currency)
          .paid(2, amount, 7, reportedAmount).number(4, shardsAsked, 4, false).string(5, provider)
          .string(6, method).end();
    }
  }

  /**
   * @param nowAt Engine time, by which deadlines pass.
   * @param clockSkew Wall time less engine time.
   * @param leader HOST:PORT of the shard's leader, if one is known.
   * @param planSeats The most seats that it takes in one plan.
   * @param promisedBytes What counts against the limit: memory in use, and the room kept for
   * sales and refunds.
   * @param memoryLimitBytes 0 for none.
   */
  public record ServerStatus(ServerRole role, long sequence, String serverVersion, UUID store,
      Instant nowAt, Duration clockSkew, Instant startedAt, long showings, long orders,
      long refundsDue, long snapshotSequence, long residentBytes, String shard, String leader,
      int planSeats, long promisedBytes, long memoryLimitBytes) {
    static final int NUMBER = 3;

    static ServerStatus read(Decoder in) {
      return new ServerStatus(ServerRole.of(in.number(in.at(0), 1)), in.ulong(in.at(1)),
          in.text(in.at(2)), in.uuid(in.at(3)), in.time(in.at(4)), in.duration(in.at(5)),
          in.time(in.at(6)), in.ulong(in.at(7)), in.ulong(in.at(8)), in.ulong(in.at(9)),
          in.ulong(in.at(10)), in.ulong(in.at(11)), in.text(in.at(12)), in.text(in.at(13)),
          in.number(in.at(14), 4), in.ulong(in.at(15)), in.ulong(in.at(16)));
    }
  }

  /**
   * Record that a refund has been paid back. Once that is done, the same token with the same
   * {@code change} gets ok, and anyone else already_settled.
   */
  public record SettleRefund(UUID refund, UUID change) implements Request<Refund> {
    private static final Operation<Refund> ROW = new Operation<>(20, Role.SALES, true,
        (it, out) -> ((SettleRefund) it).write(out), Refund.NUMBER, Refund::read);

    @Override public Operation<Refund> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID refund;
      private UUID change;

      private Builder() {}

      /** The refund's id. */
      public Builder refund(UUID value) { refund = Checks.given("refund", value); return this; }
      /** An id of your own, which tells you from others with the same token. */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public SettleRefund build() { return new SettleRefund(refund, change); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, refund).uuid(1, change).end();
    }
  }

  /**
   * @param leader HOST:PORT, or empty while it has none.
   * @param addresses Of its engines, the leader included. Some may be down.
   */
  public record Shard(String name, UUID store, String leader, List<String> addresses) {
    static Shard read(Decoder in) {
      return new Shard(in.text(in.at(0)), in.uuid(in.at(1)), in.text(in.at(2)),
          in.list(in.at(3), 4, at -> in.text(at)));
    }
  }

  /**
   * @param shards Oldest first. None is ever removed, so each keeps its position.
   * @param venues By venue.
   */
  public record ShardMap(List<Shard> shards, List<VenuePlace> venues) {
    static final int NUMBER = 31;

    static ShardMap read(Decoder in) {
      return new ShardMap(in.tables(in.at(0), Shard::read), in.tables(in.at(1), VenuePlace::read));
    }
  }

  /**
   * @param prices One for each category of the plan.
   * @param policy Every policy key.
   * @param counts None once it has an archive.
   * @param details By key.
   * @param pricedSeats How many seats have a price of their own. GetSeatPrices lists them.
   * @param woundUpAt When the last order of a cancelled showing had been released or refunded.
   * @param archivedAt Both are set once its archive file is durable. The number is for
   * ReadArchive.
   * @param warnings Only in the answer to AddShowing and UpdateShowing: what will not work as
   * it was asked for.
   * @param types A type's price without a category is for those that have none of their own.
   * @param planMatch Only in the answer to a dry run of a change of plan.
   */
  public record Showing(String name, ShowingState state, String plan, int planId, String title,
      String venue, String hall, String group, String zone, Instant startsAt, Instant endsAt,
      Instant opensAt, Instant closesAt, String currency, Map<String, BigDecimal> prices,
      Map<String, String> policy, Counts counts, boolean paused, Map<String, Instant> stages,
      Map<String, String> details, int pricedSeats, Instant cancelledAt, Instant woundUpAt,
      Instant archivedAt, long archive, List<String> warnings, List<TypePrice> types,
      List<String> staffTypes, List<Adjustment> ticketFees, List<Adjustment> orderFees,
      String production, PlanMatch planMatch) {
    static final int NUMBER = 6;

    static Showing read(Decoder in) {
      in.notePlan(3);
      in.noteCurrency(13);
      return new Showing(in.text(in.at(0)), ShowingState.of(in.number(in.at(1), 1)),
          in.text(in.at(2)), in.number(in.at(3), 4), in.text(in.at(4)), in.text(in.at(5)),
          in.text(in.at(6)), in.text(in.at(7)), in.text(in.at(8)), in.time(in.at(9)),
          in.time(in.at(10)), in.time(in.at(11)), in.time(in.at(12)), in.text(in.at(13)),
          in.map(in.at(14), at -> in.amount(at)), in.map(in.at(15), at -> in.text(at)),
          in.table(in.at(16), Counts::read), in.bool(in.at(17)),
          in.map(in.at(18), at -> in.time(at)), in.map(in.at(19), at -> in.text(at)),
          in.number(in.at(20), 4), in.time(in.at(21)), in.time(in.at(22)), in.time(in.at(23)),
          in.ulong(in.at(24)), in.list(in.at(25), 4, at -> in.text(at)),
          in.tables(in.at(26), TypePrice::read), in.list(in.at(27), 4, at -> in.text(at)),
          in.tables(in.at(28), Adjustment::read), in.tables(in.at(29), Adjustment::read),
          in.text(in.at(30)), in.table(in.at(31), PlanMatch::read));
    }
  }

  /**
   * It has one of these. For one showing, {@code reopen} can go with {@code update}, and {@code
   * block} with either or with {@code add}.
   */
  public record ShowingChange(AddShowing add, UpdateShowing update, CancelShowing cancel,
      ReopenShowing reopen, ShowingSeats block, boolean whenFree, ShowingSeats unblock) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private AddShowing add;
      private UpdateShowing update;
      private CancelShowing cancel;
      private ReopenShowing reopen;
      private ShowingSeats block;
      private boolean whenFree;
      private ShowingSeats unblock;

      private Builder() {}

      public Builder add(AddShowing value) { add = Checks.given("add", value); return this; }
      /** Without a start, an end, seat prices, capacities, a plan or a hall. */
      public Builder update(UpdateShowing value) {
          update = Checks.given("update", value); return this; }
      public Builder cancel(CancelShowing value) {
          cancel = Checks.given("cancel", value); return this; }
      public Builder reopen(ReopenShowing value) {
          reopen = Checks.given("reopen", value); return this; }
      /**
       * A seat that an order holds is refused, unless {@code whenFree} is set. One that an
       * order takes after the staging is blocked once it comes free.
       */
      public Builder block(ShowingSeats value) {
          block = Checks.given("block", value); return this; }
      public Builder whenFree(boolean value) { whenFree = value; return this; }
      public Builder unblock(ShowingSeats value) {
          unblock = Checks.given("unblock", value); return this; }

      public ShowingChange build() { return new ShowingChange(add, update, cancel, reopen, block,
          whenFree, unblock); }
    }

    int write(Encoder out) {
      return out.begin().table(0, add, AddShowing::write).table(1, update, UpdateShowing::write)
          .table(2, cancel, CancelShowing::write).table(3, reopen, ReopenShowing::write)
          .table(4, block, ShowingSeats::write).bool(5, whenFree, false)
          .table(6, unblock, ShowingSeats::write).end();
    }
  }

  public record ShowingCounts(String showing, Counts counts) {
    static ShowingCounts read(Decoder in) {
      return new ShowingCounts(in.text(in.at(0)), in.table(in.at(1), Counts::read));
    }
  }

  public record ShowingPage(List<Showing> showings, String next) {
    static final int NUMBER = 7;

    static ShowingPage read(Decoder in) {
      return new ShowingPage(in.tables(in.at(0), Showing::read), in.text(in.at(1)));
    }
  }

  public record ShowingSeats(String showing, List<String> seats, String area, int quantity,
      int planId) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private List<String> seats = List.of();
      private String area = "";
      private int quantity;
      private int planId;

      private Builder() {}

      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      public Builder seats(List<String> value) { seats = Checks.list("seats", value); return this; }
      public Builder seats(String... values) { return seats(List.of(values)); }
      /**
       * With an allocation only. In BlockSeats, it is to have {@code quantity} places of this
       * area in all. In UnblockSeats, it gives up those that no order holds.
       */
      public Builder area(String value) { area = Checks.given("area", value); return this; }
      public Builder quantity(int value) { quantity = value; return this; }
      /** As in Item. */
      public Builder planId(int value) { planId = value; return this; }

      public ShowingSeats build() { return new ShowingSeats(showing, seats, area, quantity,
          planId); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).seats(1, seats).string(2, area)
          .number(3, quantity, 4, false).planId(4, planId).end();
    }
  }

  /** @param states As in SeatMap. None once the slot is archived. */
  public record Slot(String showing, ShowingState state, int planId, Instant startsAt,
      Instant endsAt, Map<String, SeatState> states, Counts counts) {
    static Slot read(Decoder in) {
      in.notePlan(2);
      return new Slot(in.text(in.at(0)), ShowingState.of(in.number(in.at(1), 1)),
          in.number(in.at(2), 4), in.time(in.at(3)), in.time(in.at(4)), in.states(in.at(5)),
          in.table(in.at(6), Counts::read));
    }
  }

  public record Snapshot(long sequence, long bytes) {
    static final int NUMBER = 4;

    static Snapshot read(Decoder in) {
      return new Snapshot(in.ulong(in.at(0)), in.ulong(in.at(1)));
    }
  }

  /** @param totalBytes Of the whole file. */
  public record SnapshotPiece(long totalBytes, byte[] data) {
    static final int NUMBER = 15;

    static SnapshotPiece read(Decoder in) {
      return new SnapshotPiece(in.ulong(in.at(0)), in.raw(in.at(1)));
    }
  }

  /**
   * Add changes to a set, and begin the set if it is new. If one is refused, none of this piece
   * is staged. A set that hears nothing for 15 seconds is dropped, and a piece may be empty to
   * keep it.
   */
  public record StageChanges(UUID set, String venue, List<ShowingChange> changes)
      implements Request<ChangeSet> {
    private static final Operation<ChangeSet> ROW = new Operation<>(82, Role.ADMIN, true,
        (it, out) -> ((StageChanges) it).write(out), ChangeSet.NUMBER, ChangeSet::read);

    @Override public Operation<ChangeSet> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID set;
      private String venue = "";
      private List<ShowingChange> changes = List.of();

      private Builder() {}

      /** A random id. */
      public Builder set(UUID value) { set = Checks.given("set", value); return this; }
      /** That of all the changes in this piece. */
      public Builder venue(String value) { venue = Checks.given("venue", value); return this; }
      /** At most 64, and 50,000 in a set. A set changes a showing once. */
      public Builder changes(List<ShowingChange> value) {
          changes = Checks.list("changes", value); return this; }
      public Builder changes(ShowingChange... values) { return changes(List.of(values)); }

      public StageChanges build() { return new StageChanges(set, venue, changes); }
    }

    int write(Encoder out) {
      return out.begin().uuid(0, set).string(1, venue).tables(2, changes, ShowingChange::write)
          .end();
    }
  }

  /** Keep the seat during a short absence. It lasts for away_time. */
  public record StepOut(UUID order, String buyer, int version, UUID change)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(45, Role.DOOR, true,
        (it, out) -> ((StepOut) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private int version;
      private UUID change;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /**
       * Only if the order is at this version (a command reads it if not given). A resend
       * returns the order as it now stands.
       */
      public Builder version(int value) { version = value; return this; }
      /**
       * This change's id. An id that the order knows changes nothing, whatever has happened
       * since. It is random unless set, and makes a resend safe.
       */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public StepOut build() { return new StepOut(order, buyer, version,
          change == null ? UUID.randomUUID() : change); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).number(2, version, 4, false)
          .uuid(3, change).end();
    }
  }

  /**
   * Replace an order's tickets in a showing, or change nothing. The order is locked, awaiting
   * or sold. Places that it keeps keep their prices and shares, and its deadline stays. After
   * checkout or sale its total must stay the same, and a seat swaps for its like at the price
   * paid.
   */
  public record Swap(UUID order, String buyer, int version, List<Item> items, UUID change)
      implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(37, Role.SALES, true,
        (it, out) -> ((Swap) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private int version;
      private List<Item> items = List.of();
      private UUID change;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /**
       * Only if the order is at this version (a command reads it if not given). A resend of its
       * latest swap returns the order as it now stands.
       */
      public Builder version(int value) { version = value; return this; }
      /** They replace all that the order holds in each showing that they name. */
      public Builder items(List<Item> value) { items = Checks.list("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /**
       * This change's id. An id that the order knows changes nothing, whatever has happened
       * since. It is random unless set, and makes a resend safe.
       */
      public Builder change(UUID value) { change = Checks.given("change", value); return this; }

      public Swap build() { return new Swap(order, buyer, version, items,
          change == null ? UUID.randomUUID() : change); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).number(2, version, 4, false)
          .tables(3, items, Item::write).uuid(4, change).end();
    }
  }

  /**
   * Take a snapshot now, and wait for it. It holds everything that was decided before the
   * request.
   */
  public record TakeSnapshot() implements Request<Snapshot> {
    private static final Operation<Snapshot> ROW = new Operation<>(3, Role.ADMIN, true,
        (it, out) -> ((TakeSnapshot) it).write(out), Snapshot.NUMBER, Snapshot::read);

    @Override public Operation<Snapshot> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {

      private Builder() {}


      public TakeSnapshot build() { return new TakeSnapshot(); }
    }

    int write(Encoder out) {
      return out.begin().end();
    }
  }

  /**
   * @param code Digits and capital letters, which suits a QR code. Either case is read, and
   * spaces or line ends round it are ignored.
   * @param seats Its one seat, or none for a place in an area.
   * @param share Its part of the order's total.
   * @param type Empty for the standard type.
   */
  public record Ticket(String code, String showing, int planId, List<String> seats, String area,
      BigDecimal price, Instant scannedAt, BigDecimal share, String type) {
    static Ticket read(Decoder in) {
      in.notePlan(2);
      return new Ticket(in.text(in.at(0)), in.text(in.at(1)), in.number(in.at(2), 4),
          in.list(in.at(3), 4, at -> in.seat(at)), in.text(in.at(4)), in.amount(in.at(5)),
          in.time(in.at(6)), in.amount(in.at(7)), in.text(in.at(8)));
    }
  }

  public record Tickets(UUID order, String currency, List<Ticket> tickets) {
    static final int NUMBER = 29;

    static Tickets read(Decoder in) {
      in.noteCurrency(1);
      return new Tickets(in.uuid(in.at(0)), in.text(in.at(1)), in.tables(in.at(2), Ticket::read));
    }
  }

  /**
   * Give sold tickets to another buyer. The answer is the receiver's sold order, whose tickets
   * have new codes. Refunds still go to who paid. The same new id with the same request returns
   * that order as it now stands.
   */
  public record Transfer(UUID order, String buyer, String to, UUID newOrder, List<Item> items,
      boolean staff) implements Request<Order> {
    private static final Operation<Order> ROW = new Operation<>(64, Role.SALES, true,
        (it, out) -> ((Transfer) it).write(out), Order.NUMBER, Order::read);

    @Override public Operation<Order> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private UUID order;
      private String buyer = "";
      private String to = "";
      private UUID newOrder;
      private List<Item> items = List.of();
      private boolean staff;

      private Builder() {}

      /** The order's id. */
      public Builder order(UUID value) { order = Checks.given("order", value); return this; }
      /** The buyer's name in your shop. */
      public Builder buyer(String value) { buyer = Checks.given("buyer", value); return this; }
      /** The buyer who gets them. */
      public Builder to(String value) { to = Checks.given("to", value); return this; }
      /** The new order's id. It is random unless set, and makes a resend safe. */
      public Builder newOrder(UUID value) {
          newOrder = Checks.given("newOrder", value); return this; }
      /** Without any, all the tickets that are left. */
      public Builder items(List<Item> value) { items = Checks.filter("items", value); return this; }
      public Builder items(Item... values) { return items(List.of(values)); }
      /** Staff ask for it, as the policy transfer=staff needs. */
      public Builder staff(boolean value) { staff = value; return this; }

      public Transfer build() { return new Transfer(order, buyer, to,
          newOrder == null ? UUID.randomUUID() : newOrder, items, staff); }
    }

    int write(Encoder out) {
      return out.begin().order(0, order).string(1, buyer).string(2, to).uuid(3, newOrder)
          .tables(4, items, Item::write).bool(5, staff, false).end();
    }
  }

  /** So many tickets of one type. */
  public record TypeCount(String type, int count) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String type = "";
      private int count;

      private Builder() {}

      /** The ticket type, such as child. */
      public Builder type(String value) { type = Checks.given("type", value); return this; }
      /** How many tickets have it. */
      public Builder count(int value) { count = value; return this; }

      public TypeCount build() { return new TypeCount(type, count); }
    }

    int write(Encoder out) {
      return out.begin().string(0, type).number(1, count, 4, false).end();
    }
  }

  /**
   * What a ticket of a type costs, in place of its seat's price.
   * @param type The type, such as child.
   * @param category Without one, every category that has no price of its own for the type.
   * @param amount The price; none removes it.
   */
  public record TypePrice(String type, String category, BigDecimal amount) {
    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String type = "";
      private String category = "";
      private BigDecimal amount;

      private Builder() {}

      /** The type, such as child. */
      public Builder type(String value) { type = Checks.given("type", value); return this; }
      /** Without one, every category that has no price of its own for the type. */
      public Builder category(String value) {
          category = Checks.given("category", value); return this; }
      /** The price; none removes it. */
      public Builder amount(BigDecimal value) {
          amount = Checks.given("amount", value); return this; }

      public TypePrice build() { return new TypePrice(type, category, amount); }
    }

    int write(Encoder out) {
      return out.begin().string(0, type).string(1, category).amount(2, amount, true).end();
    }

    static TypePrice read(Decoder in) {
      return new TypePrice(in.text(in.at(0)), in.text(in.at(1)),
          in.at(2) == 0 ? null : in.amount(in.at(2)));
    }
  }

  /** Return seats to the public sale. The rules are those of BlockSeats. */
  public record UnblockSeats(List<ShowingSeats> items, String allocation, boolean all)
      implements Request<BlockedShowings> {
    private static final Operation<BlockedShowings> ROW = new Operation<>(31, Role.ADMIN, true,
        (it, out) -> ((UnblockSeats) it).write(out), BlockedShowings.NUMBER, BlockedShowings::read);

    @Override public Operation<BlockedShowings> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private List<ShowingSeats> items = List.of();
      private String allocation = "";
      private boolean all;

      private Builder() {}

      public Builder items(List<ShowingSeats> value) {
          items = Checks.list("items", value); return this; }
      public Builder items(ShowingSeats... values) { return items(List.of(values)); }
      /**
       * Only this allocation's seats; without seats, end it. Its orders then keep their seats,
       * and all the others go on public sale.
       */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }
      /** Says outright that no seats are meant. Usher's libraries end no allocation without it. */
      public Builder all(boolean value) { all = value; return this; }

      public UnblockSeats build() { return new UnblockSeats(items, allocation, all); }
    }

    int write(Encoder out) {
      return out.begin().tables(0, items, ShowingSeats::write).string(1, allocation)
          .bool(2, all, false).end();
    }
  }

  /**
   * Undo a ticket's last scan, an entry or an exit. The same id again undoes no later scan. A
   * ticket that is not scanned is refused with wrong_state.
   */
  public record UnscanTicket(String code, UUID unscan) implements Request<Admission> {
    private static final Operation<Admission> ROW = new Operation<>(53, Role.DOOR, true,
        (it, out) -> ((UnscanTicket) it).write(out), Admission.NUMBER, Admission::read);

    @Override public Operation<Admission> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String code = "";
      private UUID unscan;

      private Builder() {}

      /** The ticket's code. */
      public Builder code(String value) { code = Checks.given("code", value); return this; }
      /** This request's id. It is random unless set, and makes a resend safe. */
      public Builder unscan(UUID value) { unscan = Checks.given("unscan", value); return this; }

      public UnscanTicket build() { return new UnscanTicket(code,
          unscan == null ? UUID.randomUUID() : unscan); }
    }

    int write(Encoder out) {
      return out.begin().string(0, code).uuid(1, unscan).end();
    }
  }

  /**
   * Change a showing, or pause its sale. It changes what is given, all or nothing, and keeps
   * the rest. Orders keep their prices and deadlines. Asking for what already holds changes
   * nothing.
   */
  public record UpdateShowing(String showing, String title, Instant startsAt, Instant endsAt,
      Instant opensAt, Instant closesAt, Map<String, BigDecimal> prices,
      List<SeatPrice> seatPrices, String preset, Map<String, String> settings,
      Map<String, Instant> stages, Map<String, String> details, Map<String, Integer> capacities,
      Boolean paused, boolean strict, List<TypePrice> types, List<String> staffTypes,
      List<Adjustment> ticketFees, List<Adjustment> orderFees, List<String> publicTypes,
      String plan, String hall, Map<String, String> moves, boolean dryRun, int planId)
      implements Request<Showing> {
    private static final Operation<Showing> ROW = new Operation<>(28, Role.ADMIN, true,
        (it, out) -> ((UpdateShowing) it).write(out), Showing.NUMBER, Showing::read);

    @Override public Operation<Showing> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private String title = "";
      private Instant startsAt;
      private Instant endsAt;
      private Instant opensAt;
      private Instant closesAt;
      private Map<String, BigDecimal> prices = Map.of();
      private List<SeatPrice> seatPrices = List.of();
      private String preset = "";
      private Map<String, String> settings = Map.of();
      private Map<String, Instant> stages = Map.of();
      private Map<String, String> details = Map.of();
      private Map<String, Integer> capacities = Map.of();
      private Boolean paused;
      private boolean strict;
      private List<TypePrice> types = List.of();
      private List<String> staffTypes = List.of();
      private List<Adjustment> ticketFees = List.of();
      private List<Adjustment> orderFees = List.of();
      private List<String> publicTypes = List.of();
      private String plan = "";
      private String hall = "";
      private Map<String, String> moves = Map.of();
      private boolean dryRun;
      private int planId;

      private Builder() {}

      /** The showing's name. */
      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** The title. */
      public Builder title(String value) { title = Checks.given("title", value); return this; }
      /**
       * The start; the end and the sale's close move with it. Each of those that is not given
       * keeps its distance from the start.
       */
      public Builder startsAt(Instant value) {
          startsAt = Checks.given("startsAt", value); return this; }
      /**
       * The end. Without {@code closesAt}, a sale that closed at the old end closes at the new
       * one.
       */
      public Builder endsAt(Instant value) { endsAt = Checks.given("endsAt", value); return this; }
      /** When the sale opens. */
      public Builder opensAt(Instant value) {
          opensAt = Checks.given("opensAt", value); return this; }
      /** When it closes. */
      public Builder closesAt(Instant value) {
          closesAt = Checks.given("closesAt", value); return this; }
      /** Prices by category. One without a category is for all that this request does not name. */
      public Builder prices(Map<String, BigDecimal> value) {
          prices = Checks.map("prices", value); return this; }
      /** Prices of single seats. At most 20,000 seats. */
      public Builder seatPrices(List<SeatPrice> value) {
          seatPrices = Checks.list("seatPrices", value); return this; }
      public Builder seatPrices(SeatPrice... values) { return seatPrices(List.of(values)); }
      /** A preset that replaces the whole policy. {@code settings} are applied after it. */
      public Builder preset(String value) { preset = Checks.given("preset", value); return this; }
      /** Policy keys, such as lock_time, and their values. */
      public Builder settings(Map<String, String> value) {
          settings = Checks.map("settings", value); return this; }
      /** Categories that open at their own times. */
      public Builder stages(Map<String, Instant> value) {
          stages = Checks.map("stages", value); return this; }
      /** Free details; an empty value removes one. */
      public Builder details(Map<String, String> value) {
          details = Checks.map("details", value); return this; }
      /** The sizes of areas in this showing. None may be below what orders hold. */
      public Builder capacities(Map<String, Integer> value) {
          capacities = Checks.map("capacities", value); return this; }
      /** Take no new orders. Live orders go on. */
      public Builder paused(Boolean value) { paused = Checks.given("paused", value); return this; }
      /** Refuse settings that give a warning. */
      public Builder strict(boolean value) { strict = value; return this; }
      /** Prices of ticket types. */
      public Builder types(List<TypePrice> value) {
          types = Checks.list("types", value); return this; }
      public Builder types(TypePrice... values) { return types(List.of(values)); }
      /** Types that only staff can sell. One that has no price is free. */
      public Builder staffTypes(List<String> value) {
          staffTypes = Checks.list("staffTypes", value); return this; }
      public Builder staffTypes(String... values) { return staffTypes(List.of(values)); }
      /** Fees for each ticket; 0 removes one. */
      public Builder ticketFees(List<Adjustment> value) {
          ticketFees = Checks.list("ticketFees", value); return this; }
      public Builder ticketFees(Adjustment... values) { return ticketFees(List.of(values)); }
      /** Fees for each order; 0 removes one. */
      public Builder orderFees(List<Adjustment> value) {
          orderFees = Checks.list("orderFees", value); return this; }
      public Builder orderFees(Adjustment... values) { return orderFees(List.of(values)); }
      /** Types that anyone can buy again. */
      public Builder publicTypes(List<String> value) {
          publicTypes = Checks.list("publicTypes", value); return this; }
      public Builder publicTypes(String... values) { return publicTypes(List.of(values)); }
      /**
       * Another plan, or a plan that was imported again. Seats match by id and areas by name,
       * and take their tickets, blocks and prices along. A held place that has no match refuses
       * the change.
       */
      public Builder plan(String value) { plan = Checks.given("plan", value); return this; }
      /** The hall (default: the same, or the new plan's name if it was the old one's). */
      public Builder hall(String value) { hall = Checks.given("hall", value); return this; }
      /** With a plan: places that match in another way. */
      public Builder moves(Map<String, String> value) {
          moves = Checks.map("moves", value); return this; }
      /** Only check the request. */
      public Builder dryRun(boolean value) { dryRun = value; return this; }
      /** As in Item, for {@code seatPrices}. With a new plan they are seats of that one. */
      public Builder planId(int value) { planId = value; return this; }

      public UpdateShowing build() { return new UpdateShowing(showing, title, startsAt, endsAt,
          opensAt, closesAt, prices, seatPrices, preset, settings, stages, details, capacities,
          paused, strict, types, staffTypes, ticketFees, orderFees, publicTypes, plan, hall, moves,
          dryRun, planId); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).plan(20, plan).string(1, title)
          .time(2, startsAt, false).time(3, endsAt, false).time(4, opensAt, false)
          .time(5, closesAt, false).map(6, prices, (pair, value) -> pair.amount(1, value, false))
          .tables(7, seatPrices, SeatPrice::write).string(8, preset)
          .map(9, settings, (pair, value) -> pair.string(1, value))
          .map(10, stages, (pair, value) -> pair.time(1, value, false))
          .map(11, details, (pair, value) -> pair.string(1, value))
          .map(12, capacities, (pair, value) -> pair.number(1, value, 4, false))
          .bool(13, paused, true).bool(14, strict, false).tables(15, types, TypePrice::write)
          .strings(16, staffTypes).tables(17, ticketFees, Adjustment::write)
          .tables(18, orderFees, Adjustment::write).strings(19, publicTypes).string(21, hall)
          .map(22, moves, (pair, value) -> pair.string(1, value)).bool(23, dryRun, false)
          .planId(24, planId).end();
    }
  }

  public record VenuePlace(String venue, String shard) {
    static VenuePlace read(Decoder in) {
      return new VenuePlace(in.text(in.at(0)), in.text(in.at(1)));
    }
  }

  /**
   * @param code Empty in an event.
   * @param number Events know it by this. It counts from 1. On shards, its high bits are the
   * shard's position.
   * @param offShare In hundredths of a percent.
   * @param allocation Empty in an event.
   * @param uses In each of these two, 0 is no limit.
   * @param used The tickets that have it now, or had it to the end.
   */
  public record Voucher(String code, int number, String venue, List<String> showings, int offShare,
      BigDecimal offAmount, String currency, String allocation, boolean presale, int uses,
      int usesPerBuyer, Instant fromAt, Instant untilAt, int used, boolean revoked,
      Instant createdAt) {
    static final int NUMBER = 35;

    static Voucher read(Decoder in) {
      in.noteCurrency(6);
      return new Voucher(in.text(in.at(0)), in.number(in.at(1), 4), in.text(in.at(2)),
          in.list(in.at(3), 4, at -> in.text(at)), in.number(in.at(4), 4), in.amount(in.at(5)),
          in.text(in.at(6)), in.text(in.at(7)), in.bool(in.at(8)), in.number(in.at(9), 4),
          in.number(in.at(10), 4), in.time(in.at(11)), in.time(in.at(12)), in.number(in.at(13), 4),
          in.bool(in.at(14)), in.time(in.at(15)));
    }
  }

  public record VoucherBatch(UUID batch, List<String> codes) {
    static final int NUMBER = 36;

    static VoucherBatch read(Decoder in) {
      return new VoucherBatch(in.uuid(in.at(0)), in.list(in.at(1), 4, at -> in.text(at)));
    }
  }

  public record VoucherPage(List<Voucher> vouchers, String next) {
    static final int NUMBER = 37;

    static VoucherPage read(Decoder in) {
      return new VoucherPage(in.tables(in.at(0), Voucher::read), in.text(in.at(1)));
    }
  }

  public record Waitlist(String showing, long waiting, long offered, long lapsed, long bought,
      List<WaitlistPlace> entries, String next) {
    static final int NUMBER = 41;

    static Waitlist read(Decoder in) {
      return new Waitlist(in.text(in.at(0)), in.ulong(in.at(1)), in.ulong(in.at(2)),
          in.ulong(in.at(3)), in.ulong(in.at(4)), in.tables(in.at(5), WaitlistPlace::read),
          in.text(in.at(6)));
    }
  }

  public record WaitlistCounts(String showing, long waiting, long offered, long lapsed,
      long bought) {
    static WaitlistCounts read(Decoder in) {
      return new WaitlistCounts(in.text(in.at(0)), in.ulong(in.at(1)), in.ulong(in.at(2)),
          in.ulong(in.at(3)), in.ulong(in.at(4)));
    }
  }

  public record WaitlistPage(List<WaitlistCounts> waitlists, String next) {
    static final int NUMBER = 56;

    static WaitlistPage read(Decoder in) {
      return new WaitlistPage(in.tables(in.at(0), WaitlistCounts::read), in.text(in.at(1)));
    }
  }

  /**
   * @param ahead While it waits: how many who joined before it wait too, for any seats.
   * @param order The lock that was offered.
   * @param expiresAt While it is offered: when that lock runs out.
   */
  public record WaitlistPlace(String showing, String buyer, WaitlistState state, int quantity,
      String category, String area, long ahead, Instant joinedAt, UUID order, Instant expiresAt) {
    static final int NUMBER = 40;

    static WaitlistPlace read(Decoder in) {
      return new WaitlistPlace(in.text(in.at(0)), in.text(in.at(1)),
          WaitlistState.of(in.number(in.at(2), 1)), in.number(in.at(3), 4), in.text(in.at(4)),
          in.text(in.at(5)), in.ulong(in.at(6)), in.time(in.at(7)), in.uuid(in.at(8)),
          in.time(in.at(9)));
    }
  }

  /**
   * Wait until a showing's map differs from the version that the client has. All who wait are
   * answered together, at most every 50 ms.
   */
  public record WatchSeatMap(String showing, long knownVersion, long epoch, Duration waitTime,
      String allocation) implements Request<SeatMapUpdate> {
    private static final Operation<SeatMapUpdate> ROW = new Operation<>(27, Role.READ, false,
        (it, out) -> ((WatchSeatMap) it).write(out), SeatMapUpdate.NUMBER, SeatMapUpdate::read);

    @Override public Operation<SeatMapUpdate> operation() { return ROW; }

    public static Builder builder() { return new Builder(); }

    public static final class Builder {
      private String showing = "";
      private long knownVersion;
      private long epoch;
      private Duration waitTime = Duration.ZERO;
      private String allocation = "";

      private Builder() {}

      public Builder showing(String value) {
          showing = Checks.given("showing", value); return this; }
      /** The {@code map.version} and {@code epoch} of the update before; 0 at first. */
      public Builder knownVersion(long value) { knownVersion = value; return this; }
      public Builder epoch(long value) { epoch = value; return this; }
      /** How long to wait for a change; at most 30 seconds. */
      public Builder waitTime(Duration value) {
          waitTime = Checks.given("waitTime", value); return this; }
      /** As in GetSeatMap. */
      public Builder allocation(String value) {
          allocation = Checks.given("allocation", value); return this; }

      public WatchSeatMap build() { return new WatchSeatMap(showing, knownVersion, epoch, waitTime,
          allocation); }
    }

    int write(Encoder out) {
      return out.begin().showing(0, showing).ulong(1, knownVersion, false).ulong(2, epoch, false)
          .waitTime(3, waitTime).string(4, allocation).end();
    }
  }

  /**
   * @param store Identifies the data behind the server. Cached plans hold only while it stays
   * the same.
   * @param shard Empty on a single server. All the engines of a shard have one {@code store}.
   * @param routes The engine does what the hello's {@code route} asks. A single server has no
   * need to.
   * @param venues Those that the token is for. Empty if it is for all.
   */
  record Welcome(int protocolVersion, String serverVersion, UUID store, Role role,
      int maxFrameBytes, String shard, boolean routes, List<String> venues) {
    static final int NUMBER = 2;

    static Welcome read(Decoder in) {
      return new Welcome(in.number(in.at(0), 4), in.text(in.at(1)), in.uuid(in.at(2)),
          Role.of(in.number(in.at(3), 1)), in.number(in.at(4), 4), in.text(in.at(5)),
          in.bool(in.at(6)), in.list(in.at(7), 4, at -> in.text(at)));
    }
  }
}
