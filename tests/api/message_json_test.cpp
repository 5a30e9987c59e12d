#include "api/message_json.hpp"

#include <boost/json/serialize.hpp>
#include <gtest/gtest.h>

#include "api/json_text.hpp"

namespace usher::api {
namespace {

TEST(MessageJson, TextIsEscapedAsBoostDoes) {
  std::string every_byte = "天鹅";
  for (int byte = 0; byte < 128; ++byte) every_byte += static_cast<char>(byte);
  const json::value value = json::object{{every_byte, json::array{every_byte, -1, true, nullptr}}};
  EXPECT_EQ(json_text(value), json::serialize(value));
}

TEST(MessageJson, TextSaysWhatTheTreeDoesWhateverWasWrittenBefore) {
  client::Client unused({.addresses = {{"127.0.0.1", 1}}});
  const auto write = [&](const msg::Refund& refund) {
    JsonText text;
    text.open_object();
    JsonWriter(unused).members(text, refund);
    text.close_object();
    json::object tree = JsonWriter(unused).object(refund);
    EXPECT_EQ(std::move(text).finish(), json_text(tree));
    return tree;
  };
  const json::object euros = write({.amount = 4500, .currency = "EUR", .created_at = 1987});
  EXPECT_EQ(euros.at("amount"), "45.00");
  EXPECT_EQ(euros.at("created_at"), "1970-01-01T00:00:01.987Z");
  const json::object yen = write({.amount = 4500, .currency = "JPY", .created_at = 1002});
  EXPECT_EQ(yen.at("amount"), "4500");
  EXPECT_EQ(yen.at("created_at"), "1970-01-01T00:00:01.002Z");
  EXPECT_EQ(write({.amount = 4500, .reported_amount = "45.005"}).at("amount"), "45.005");
}

}  // namespace
}  // namespace usher::api
