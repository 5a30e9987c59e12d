#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "schemas/usher_generated.h"
#include "tests/gateway/gateway_rig.hpp"

namespace usher::gateway {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Lengthens a frame by one byte, which puts whatever follows it at an odd address.
Bytes padded(Bytes frame) {
  frame.push_back(0);
  const auto size = static_cast<std::uint32_t>(frame.size() - msg::kSizePrefixBytes);
  std::memcpy(frame.data(), &size, sizeof size);
  return frame;
}

Bytes frame_with_type(std::uint64_t id, std::uint8_t type) {
  flatbuffers::FlatBufferBuilder builder;
  const auto body = wire::CreateGetStatus(builder).Union();
  builder.FinishSizePrefixed(
      wire::CreateRequest(builder, id, static_cast<wire::Operation>(type), body));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

TEST(Framing, TheWelcomeDescribesTheServer) {
  GatewayRig rig;
  FakeClient& client = rig.connect();
  client.say_hello();
  rig.serve();
  const auto welcome = std::get<msg::Welcome>(client.take_replies().at(0).body);
  EXPECT_EQ(welcome.protocol_version, kProtocolVersion);
  EXPECT_EQ(welcome.store, Uuid{{7}});
  EXPECT_EQ(welcome.max_frame_bytes, GatewayLimits().frame_bytes);
}

TEST(Framing, AStreamSplitAtAnyOffsetAndOddlyAlignedGivesTheSameRequests) {
  const std::string spilled(500, 'x');
  Bytes stream = padded(frame_of(1, msg::Hello{kProtocolVersion}));
  append(stream, padded(frame_of(2, msg::GetShowing{"gala"})));
  append(stream, frame_of(3, msg::GetShowing{spilled}));
  for (std::size_t split = 0; split <= stream.size(); ++split) {
    GatewayRig rig;
    FakeClient& client = rig.connect();
    client.send_bytes(ByteView(stream).first(split));
    rig.settle();
    client.send_bytes(ByteView(stream).subspan(split));
    ASSERT_THAT(rig.serve(), ElementsAre("gala", spilled)) << split;
    ASSERT_EQ(heard(client), Outcomes({{1, Status::ok}, {2, Status::ok}, {3, Status::ok}}));
  }
}

TEST(Framing, ALargeFrameArrivesWholeBetweenSmallOnes) {
  GatewayRig rig;
  FakeClient& client = rig.greeted();
  const std::string large(300'000, 'x');
  for (const std::string& name : {std::string("a"), large, std::string("b")}) {
    client.send(2, msg::GetShowing{name});
  }
  EXPECT_TRUE(rig.serve() == std::vector<std::string>({"a", large, "b"}));
}

TEST(Framing, ABadFrameIsRefusedAfterTheRepliesOwedAndClosesOnlyItsConnection) {
  const std::vector<std::pair<Bytes, Status>> cases = {
      {{0, 0, 0, 0}, Status::malformed_frame},
      {{8, 0, 0, 0, 255, 255, 255, 255, 1, 2, 3, 4}, Status::malformed_frame},
      {frame_of(0, msg::GetShowing{"no id"}), Status::malformed_frame},
      {frame_of(3, msg::GetShowing{"\xff"}), Status::malformed_frame},
      {frame_with_type(3, 0), Status::malformed_frame},
      {{0, 0, 0, 8}, Status::frame_too_large},
      {{255, 255, 255, 255}, Status::frame_too_large}};
  for (const auto& [bytes, status] : cases) {
    GatewayRig rig;
    FakeClient& other = rig.greeted();
    FakeClient& client = rig.greeted();
    client.send(2, msg::GetShowing{"before"});
    client.send_bytes(bytes);
    client.send(4, msg::GetShowing{"after"});
    rig.settle();
    EXPECT_THAT(heard(client), IsEmpty());
    EXPECT_THAT(rig.serve(), ElementsAre("before"));
    EXPECT_EQ(heard(client), Outcomes({{2, Status::ok}, {0, status}}));
    EXPECT_TRUE(client.saw_end());

    other.send(2, msg::GetShowing{"other"});
    EXPECT_THAT(rig.serve(), ElementsAre("other"));
  }
}

TEST(Framing, ARefusedClientIsReadToTheEndBeforeItIsClosed) {
  GatewayRig rig;
  FakeClient& client = rig.greeted();
  client.send_bytes(Bytes(200'000, 255));
  rig.serve();
  EXPECT_EQ(client.unsent_bytes(), 0U);
  EXPECT_FALSE(client.closed());
  rig.pass(GatewayLimits().linger_time);
  EXPECT_TRUE(client.closed());
  EXPECT_EQ(rig.gateway.connections(), 0U);
}

TEST(Framing, AnotherProtocolIsRefusedAtOnce) {
  for (const char* text : {"GET / HTTP/1.1\r\n", "*1\r\n$4\r\nPING\r\n", "\x16\x03\x01\x02"}) {
    GatewayRig rig;
    FakeClient& client = rig.connect();
    client.send_bytes(bytes_of(text));
    rig.settle();
    const auto refusal = std::get<msg::Refusal>(client.take_replies().at(0).body);
    EXPECT_THAT(refusal.message, HasSubstr("binary protocol"));
    EXPECT_TRUE(client.saw_end());
  }
}

TEST(Framing, TheFirstRequestMustBeAHelloOfOurVersion) {
  GatewayRig rig;
  FakeClient& rude = rig.connect();
  FakeClient& newer = rig.connect();
  rude.send(1, msg::GetShowing{"gala"});
  newer.send(1, msg::Hello{kProtocolVersion + 1});
  newer.send(2, msg::GetShowing{"gala"});
  EXPECT_THAT(rig.serve(), IsEmpty());
  EXPECT_EQ(heard(rude), Outcomes({{0, Status::malformed_frame}}));
  EXPECT_EQ(heard(newer), Outcomes({{0, Status::unsupported_version}}));
}

TEST(Framing, AnUnknownOperationOrASecondHelloIsRefusedInItsTurnWithoutClosing) {
  GatewayRig rig;
  FakeClient& client = rig.greeted();
  client.send(2, msg::GetShowing{"a"});
  client.send_bytes(frame_with_type(3, 250));
  client.send(4, msg::Hello{kProtocolVersion});
  client.send(5, msg::GetShowing{"b"});
  rig.serve();
  EXPECT_EQ(heard(client), Outcomes({{2, Status::ok},
                                     {3, Status::unknown_operation},
                                     {4, Status::invalid_request},
                                     {5, Status::ok}}));
  EXPECT_FALSE(client.saw_end());
}

TEST(Framing, AStreamThatEndsInsideAFrameIsRefused) {
  GatewayRig rig;
  FakeClient& client = rig.greeted();
  client.send_bytes(Bytes{40, 0, 0, 0, 1});
  client.half_close();
  rig.serve();
  EXPECT_EQ(heard(client), Outcomes({{0, Status::malformed_frame}}));
  EXPECT_TRUE(client.closed());
}

}  // namespace
}  // namespace usher::gateway
