#include "web/routes/reply_schemas.hpp"

#include <utility>

#include "web/schema.hpp"

namespace usher::web {
namespace {

using Schemas = std::map<std::string_view, json::object>;

// The commands whose JSON is one message.
constexpr std::pair<std::string_view, std::string_view> kPlainAnswers[] = {
    {"status", "ServerStatus"},
    {"snapshot", "Snapshot"},
    {"shards", "ShardMap"},
    {"venue place", "ShardMap"},
    {"plan show", "Plan"},
    {"showing create", "Showing"},
    {"showing update", "Showing"},
    {"showing list", "ShowingPage"},
    {"lock", "Order"},
    {"book", "Order"},
    {"renew", "Order"},
    {"checkout", "Order"},
    {"swap", "Order"},
    {"release", "Order"},
    {"cancel", "Order"},
    {"order", "Order"},
    {"orders", "OrderPage"},
    {"sell", "Order"},
    {"refund", "Refund"},
    {"refunds", "RefundPage"},
    {"refunds settle", "Refund"},
    {"payment", "Payment"},
    {"events", "EventPage"},
    {"queue join", "QueuePlace"},
    {"queue status", "QueuePlace"},
    {"queue show", "Queue"},
    {"ban add", "Ban"},
    {"ban lift", "Ban"},
    {"ban list", "BanPage"},
    {"check-in", "Order"},
    {"step-out", "Order"},
    {"leave", "Order"},
    {"tickets", "Tickets"},
    {"reissue", "Tickets"},
    {"scan", "Admission"},
    {"unscan", "Admission"}};

// The schemas of the others, which their handlers put together.
class ComposedAnswers {
 public:
  void add_to(Schemas& schemas) const {
    add_plans(schemas);
    add_showings(schemas);
    add_rooms(schemas);
    add_reports(schemas);
  }

 private:
  static json::object rows(Properties properties) {
    return array_schema(object_schema(properties));
  }
  static json::object all(std::string_view message) { return array_schema(schema_ref(message)); }

  void add_plans(Schemas& schemas) const {
    schemas["plan import"] = object_schema({{"name", text_},
                                            {"format", text_},
                                            {"seat_count", count_},
                                            {"row_count", count_},
                                            {"aisle_count", count_},
                                            {"categories", texts_},
                                            {"areas", all("Area")},
                                            {"focus", schema_ref("Point")},
                                            {"front", text_},
                                            {"columns", type_schema("object")},
                                            {"ignored_columns", texts_},
                                            {"warnings", texts_},
                                            {"stored", flag_},
                                            {"plan_id?", count_}});
    schemas["plan export"] = object_schema({{"name", text_}, {"csv", text_}, {"warnings", texts_}});
  }

  void add_showings(Schemas& schemas) const {
    schemas["showing show"] =
        extended(message_schema("Showing"), {{"allocations?", all("Allocation")}});
    schemas["showing prices"] = object_schema({{"showing", text_},
                                               {"currency", text_},
                                               {"prices", all("Price")},
                                               {"seat_prices", all("SeatPrice")}});
    schemas["map"] = extended(without(message_schema("SeatMap"), {"states"}),
                              {{"seats", rows({{"id", text_}, {"state", seat_state_}})}});
    schemas["unblock"] = extended(message_schema("BlockedShowings"), {{"warnings", texts_}});
    schemas["block"] = schemas["unblock"];
    schemas["showing cancel"] = object_schema({{"name", text_},
                                               {"state", showing_state_},
                                               {"cancelled_at", time_},
                                               {"refund_count", count_},
                                               {"refund_total", amount_},
                                               {"still_due", amount_},
                                               {"currency", text_},
                                               {"refunds", all("Refund")}});
    schemas["showing archive"] = object_schema(
        {{"archived", rows({{"name", text_}, {"state", showing_state_}, {"archive", count_}})}});
  }

  void add_rooms(Schemas& schemas) const {
    schemas["slots create"] = object_schema(
        {{"room", text_},
         {"zone", text_},
         {"added", count_},
         {"reopened", count_},
         {"existing", count_},
         {"closed", rows({{"name", text_}})},
         {"warnings?", texts_},
         {"showings",
          rows({{"name", text_}, {"starts_at", time_}, {"ends_at", time_}, {"added", flag_}})}});
    schemas["slots cancel"] = object_schema({{"cancelled", rows({{"name", text_}})}});
    schemas["slots rooms"] = object_schema({{"rooms", rows({{"room", text_},
                                                            {"title", text_},
                                                            {"venue", text_},
                                                            {"zone", text_},
                                                            {"plan", text_},
                                                            {"today", text_},
                                                            {"first_date", text_},
                                                            {"last_date", text_}})}});
    const json::object slot =
        extended(without(message_schema("Slot"), {"states"}), {{"time", text_}});
    schemas["slots show"] = extended(
        message_schema("RoomDay"),
        {{"slots", array_schema(slot)},
         {"seats", rows({{"id", text_}, {"states", array_schema(or_null(seat_state_))}})}});

    const json::object percent = or_null(type_schema("number"));
    const json::object figures = object_schema({{"slots", count_},
                                                {"bookings", count_},
                                                {"arrivals", count_},
                                                {"cancellations", count_},
                                                {"cancellation_percent", percent},
                                                {"no_shows", count_},
                                                {"open_seat_slots", count_},
                                                {"used_seat_slots", count_},
                                                {"utilisation_percent", percent}});
    schemas["report room"] =
        object_schema({{"room", text_},
                       {"zone", text_},
                       {"days?", array_schema(extended(figures, {{"date", text_}}))},
                       {"csv?", text_},
                       {"total", figures}});
  }

  // Each has either its lines or `csv`.
  void add_reports(Schemas& schemas) const {
    const json::object sums = object_schema({{"sold", or_null(count_)},
                                             {"unpaid", or_null(count_)},
                                             {"returned", or_null(count_)},
                                             {"takings", amount_},
                                             {"currency", text_}});
    const json::object line =
        extended(sums, {{"showing", text_}, {"kind", text_}, {"category", text_}});
    schemas["report sales"] = object_schema({{"made_at", time_},
                                             {"lines?", array_schema(line)},
                                             {"csv?", text_},
                                             {"totals", array_schema(sums)}});
    schemas["report payments"] = object_schema({{"date", text_},
                                                {"zone", text_},
                                                {"lines?", rows({{"occurred_at", time_},
                                                                 {"kind", text_},
                                                                 {"amount", amount_},
                                                                 {"currency", text_},
                                                                 {"payment", text_},
                                                                 {"order", uuid_schema()},
                                                                 {"refund", text_},
                                                                 {"reason", text_},
                                                                 {"method", text_},
                                                                 {"provider", text_},
                                                                 {"till", text_},
                                                                 {"by", text_},
                                                                 {"settled_by", text_}})},
                                                {"csv?", text_},
                                                {"totals", rows({{"currency", text_},
                                                                 {"payments", amount_},
                                                                 {"refunds_made", amount_},
                                                                 {"refunds_settled", amount_},
                                                                 {"net", amount_}})}});
    schemas["report orders"] = object_schema(
        {{"cursor", text_},
         {"orders?", array_schema(extended(message_schema("Order"), {{"archived", flag_}}))},
         {"csv?", text_}});
  }

  json::object text_ = type_schema("string");
  json::object texts_ = array_schema(text_);
  json::object count_ = type_schema("integer");
  json::object flag_ = type_schema("boolean");
  json::object time_ = time_schema();
  json::object amount_ = amount_schema();
  json::object seat_state_ = enum_schema(msg::kEnumNames<msg::SeatState>);
  json::object showing_state_ = enum_schema(msg::kEnumNames<msg::ShowingState>);
};

}  // namespace

Schemas reply_schemas() {
  Schemas schemas;
  for (const auto& [words, message] : kPlainAnswers) schemas[words] = schema_ref(message);
  ComposedAnswers().add_to(schemas);
  return schemas;
}

}  // namespace usher::web
