#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/gateway/gateway_rig.hpp"

namespace usher::gateway {
namespace {

// Named for its role, and so is its secret.
Token token_of(msg::Role role) {
  const std::string name(msg::name_of(role));
  return {name, role, hash_secret(name + "-secret")};
}

struct TokenRig : GatewayRig {
  TokenRig() : GatewayRig({}, 64) {
    using enum msg::Role;
    gateway.set_tokens({token_of(read), token_of(door), token_of(sales), token_of(admin)});
  }
  FakeClient& as(std::string_view role, const Uuid& session = {}, std::uint32_t attempt = 0) {
    return greeted(session, attempt, std::string(role) + "-secret");
  }
};

template <std::size_t... Index>
std::vector<msg::Operation> one_of_each(std::index_sequence<Index...> /*all but the first*/) {
  return {msg::Operation(std::in_place_index<Index + 1>)...};
}

TEST(Tokens, TheHashIsSha256) {
  EXPECT_THAT(fmt::format("{:02x}", fmt::join(hash_secret("abc"), "")),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Tokens, AWrongOrMissingSecretEndsTheConnectionBeforeAnyRequest) {
  TokenRig rig;
  for (const char* secret : {"", "admin", "admin-secre", "admin-secret "}) {
    FakeClient& client = rig.connect();
    client.say_hello({}, 0, secret);
    ask(client, 1);
    EXPECT_TRUE(rig.serve().empty());
    EXPECT_EQ(heard(client), Outcomes({{0, Status::unauthorized}}));
    EXPECT_TRUE(client.saw_end());
  }
}

TEST(Tokens, TheHashOfNothingLetsNobodyIn) {
  Tokens tokens;
  tokens.replace({{"slip", msg::Role::admin, hash_secret("")}});
  EXPECT_EQ(tokens.find(""), nullptr);
}

TEST(Tokens, EveryOperationPassesFromItsRoleUpwardOnly) {
  for (const std::string_view name : msg::kEnumNames<msg::Role>) {
    for (const msg::Operation& operation :
         one_of_each(std::make_index_sequence<msg::kOperationTypes - 1>())) {
      if (std::holds_alternative<msg::Hello>(operation)) continue;
      RequestRing ring(2);
      const testing::FakeClock clock;
      Gateway gateway({}, {}, clock, ring);
      const msg::Role role = *msg::enum_named<msg::Role>(name);
      gateway.set_tokens({token_of(role)});
      const auto client = FakeClient::connect(gateway);
      client->say_hello({}, 0, std::string(name) + "-secret");
      client->send(2, operation);
      gateway.flush();
      client->pump();
      ASSERT_TRUE(gateway.take_requests());
      const msg::OperationInfo& info = msg::operation_info(operation.index());
      EXPECT_EQ(RequestRing::Cursor(ring, 1)[0].is_request(), role >= info.role)
          << name << info.name;
    }
  }
}

TEST(Tokens, TooLowARoleIsToldWhichItNeedsAndStaysConnected) {
  TokenRig rig;
  FakeClient& door = rig.as("door");
  door.send(7, msg::Lock{});
  ask(door, 1);
  rig.serve();
  const std::vector<msg::Reply> replies = door.take_replies();
  ASSERT_EQ(testing::outcomes_of(replies), Outcomes({{7, Status::unauthorized}, {2, Status::ok}}));
  EXPECT_EQ(std::get<msg::Refusal>(replies[0].body).message,
            "Lock needs the role sales, and the token 'door' has the role door");
}

TEST(Tokens, EachRequestCarriesItsTokensName) {
  TokenRig rig;
  for (const char* role : {"sales", "read"}) ask(rig.as(role), 1);
  rig.serve();
  EXPECT_THAT(rig.callers, ::testing::ElementsAre("sales", "read"));
}

TEST(Tokens, OneCannotDisplaceOrBlockAnothersSession) {
  TokenRig rig;
  const Uuid session{{9}};
  const FakeClient& shop = rig.as("sales", session, 1);
  rig.as("read", session, 99);
  EXPECT_FALSE(shop.closed());
  rig.as("sales", session, 2);
  EXPECT_TRUE(shop.closed());
}

TEST(Tokens, OnlyARoleThatImportsPlansMaySendAVeryLargeFrame) {
  TokenRig rig;
  FakeClient& sales = rig.as("sales");
  FakeClient& admin = rig.as("admin");
  for (FakeClient* client : {&sales, &admin}) ask(*client, 1, std::string(70'000, 'x'));
  rig.serve();
  EXPECT_EQ(last_refusal(sales), "frame_too_large request_bytes 65536");
  EXPECT_EQ(heard(admin), Outcomes({{2, Status::ok}}));
}

TEST(Tokens, WithdrawingOrChangingOneEndsItsConnectionsAfterWhatTheyAreOwed) {
  TokenRig rig;
  FakeClient& kept = rig.as("read");
  FakeClient& withdrawn = rig.as("sales");
  FakeClient& demoted = rig.as("admin");
  ask(withdrawn, 1);
  rig.settle();
  Token lesser = token_of(msg::Role::admin);
  lesser.role = msg::Role::read;
  rig.gateway.set_tokens({token_of(msg::Role::read), lesser});
  for (FakeClient* client : {&kept, &withdrawn, &demoted}) ask(*client, 1);
  rig.serve();
  EXPECT_EQ(heard(kept), Outcomes({{2, Status::ok}}));
  EXPECT_EQ(heard(withdrawn), Outcomes({{2, Status::ok}, {0, Status::unauthorized}}));
  EXPECT_EQ(heard(demoted), Outcomes({{0, Status::unauthorized}}));
  EXPECT_THAT(rig.callers, ::testing::ElementsAre("sales", "read"));
}

TEST(Tokens, TheFirstOneEndsConnectionsThatHadNone) {
  GatewayRig rig;
  FakeClient& nameless = rig.greeted();
  rig.gateway.set_tokens({token_of(msg::Role::admin)});
  rig.settle();
  EXPECT_EQ(heard(nameless), Outcomes({{0, Status::unauthorized}}));
}

}  // namespace
}  // namespace usher::gateway
