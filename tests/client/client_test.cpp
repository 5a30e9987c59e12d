#include "client/cpp/client.hpp"

#include <gmock/gmock.h>

#include "tests/support/scripted_server.hpp"

namespace usher::client {
namespace {

using ::testing::HasSubstr;
using testing::Peer;
using testing::ScriptedServer;
using Kind = Failure::Kind;

msg::Lock lock_for(std::string buyer) { return {.order = {{7}}, .buyer = std::move(buyer)}; }

msg::Reply grant(const msg::Request& request) {
  return {.id = request.id, .body = msg::Order{.buyer = std::get<msg::Lock>(request.body).buyer}};
}

void grant_all(Peer& peer) {
  peer.welcome();
  for (msg::Request request = peer.read(); request.id != 0; request = peer.read()) {
    peer.reply(grant(request));
  }
}

void vanish_after_a_request(Peer& peer) {
  peer.welcome();
  peer.read();
}

Client impatient_client(const ScriptedServer& server) {
  Options options = server.options();
  options.timeout = std::chrono::seconds(1);
  return Client(options);
}

TEST(Connection, RepliesSplitAtAnyOffsetArriveWhole) {
  msg::Encoder encoder;
  Bytes stream;
  // With id 0 the first frame's size may leave the second out of alignment.
  const std::vector<msg::Reply> sent{{0, msg::Status::busy, msg::Refusal{"later"}},
                                     {.id = 5, .body = msg::Order{.buyer = "li", .total = 9}}};
  for (const msg::Reply& reply : sent) append(stream, encoder.encode(reply));
  const ScriptedServer server({[&](Peer& peer) {
    peer.welcome();
    for (std::size_t at = 0; peer.read().id != 0; ++at) {
      peer.write(at < stream.size() ? ByteView(stream).subspan(at, 1) : ByteView(stream));
    }
  }});
  const Deadline deadline = deadline_in(std::chrono::minutes(1));
  auto connection = Connection::open(server.options().addresses[0], deadline);
  ASSERT_TRUE(connection);
  std::vector<msg::Reply> received;
  const auto ask_for_more = [&] {
    connection->queue({1, msg::GetStatus{}});
    return connection->flush() && connection->wait(deadline) &&
           connection->receive([&](const msg::Reply& reply) { received.push_back(reply); });
  };
  for (std::size_t byte = 0; byte < stream.size(); ++byte) ASSERT_TRUE(ask_for_more());
  EXPECT_EQ(std::exchange(received, {}), sent);
  ASSERT_TRUE(ask_for_more());
  EXPECT_EQ(received, sent);
}

TEST(Client, ResendsOnlyWhatWasUnansweredInTheSameSession) {
  msg::Hello first;
  msg::Request lost;
  const ScriptedServer server({[&](Peer& peer) {
                                 first = peer.welcome();
                                 const msg::Request answered = peer.read();
                                 lost = peer.read();
                                 peer.reply(grant(answered));
                               },
                               [&](Peer& peer) {
                                 const msg::Hello second = peer.welcome();
                                 EXPECT_FALSE(second.session.is_nil());
                                 EXPECT_EQ(second.session, first.session);
                                 EXPECT_GT(second.attempt, first.attempt);
                                 EXPECT_EQ(peer.read(), lost);
                                 peer.reply(grant(lost));
                               }});
  const auto outcomes = Client(server.options()).call_all({lock_for("li"), lock_for("wu")});
  EXPECT_EQ(std::get<msg::Order>(*outcomes[0]).buyer, "li");
  EXPECT_EQ(std::get<msg::Order>(*outcomes[1]).buyer, "wu");
}

TEST(Client, ARequestThatTheServerCannotReadIsRefusedAndTheRestGoOn) {
  const ScriptedServer server({[](Peer& peer) {
                                 peer.welcome();
                                 peer.read();
                                 peer.read();
                                 peer.reply({0, msg::Status::malformed_frame, msg::Refusal{"bad"}});
                               },
                               grant_all});
  const auto outcomes = Client(server.options()).call_all({lock_for("li"), lock_for("wu")});
  EXPECT_TRUE(outcomes[0].error().is(msg::Status::malformed_frame));
  EXPECT_EQ(std::get<msg::Order>(*outcomes[1]).buyer, "wu");
}

TEST(Client, AChangeThatWasSentAndNeverAnsweredHasAnUnknownOutcome) {
  const ScriptedServer server({vanish_after_a_request});
  const auto outcomes = impatient_client(server).call_all({lock_for("li"), msg::GetStatus{}});
  EXPECT_EQ(outcomes[0].error().kind, Kind::outcome_unknown);
  EXPECT_EQ(outcomes[1].error().kind, Kind::not_done);
}

TEST(Client, AnEmptyListIsNotSentUnlessAllIsMeant) {
  const ScriptedServer server({[](Peer& peer) {
    peer.welcome();
    peer.reply(grant(peer.read()));
    const msg::Request refund = peer.read();
    EXPECT_TRUE(std::get<msg::RefundOrder>(refund.body).all);
    peer.reply({.id = refund.id, .body = msg::Refund{.amount = 90}});
    EXPECT_EQ(peer.read().id, 0);
  }});
  const msg::UnblockSeats unblock{.items = {{"gala", {}}}, .allocation = "press"};
  const auto outcomes = Client(server.options())
                            .call_all({msg::RefundOrder{.order = {{7}}}, lock_for("li"), unblock,
                                       msg::RefundOrder{.order = {{7}}, .all = true}});
  EXPECT_TRUE(outcomes[0].error().is(msg::Status::no_seats));
  EXPECT_EQ(std::get<msg::Order>(*outcomes[1]).buyer, "li");
  EXPECT_TRUE(outcomes[2].error().is(msg::Status::no_seats));
  EXPECT_EQ(std::get<msg::Refund>(*outcomes[3]).amount, 90);
}

TEST(Client, AnAreaIsEnoughToUnblock) {
  const ScriptedServer server({[](Peer& peer) {
    peer.welcome();
    const msg::Request request = peer.read();
    EXPECT_EQ(std::get<msg::UnblockSeats>(request.body).items.at(0).area, "floor");
    peer.reply({.id = request.id, .body = msg::UnblockSeats::Answer{}});
  }});
  EXPECT_TRUE(Client(server.options()).call(msg::UnblockSeats{{{"gala", {}, "floor"}}, "press"}));
}

TEST(Client, GivesUpOnASilentServer) {
  const ScriptedServer server({[](Peer& peer) {
    peer.welcome();
    peer.wait_for_close();
  }});
  const auto order = impatient_client(server).call(lock_for("li"));
  EXPECT_EQ(order.error().kind, Kind::outcome_unknown);
  EXPECT_THAT(order.error().message, HasSubstr("no reply within 1s"));
}

TEST(Client, NothingIsDoneWhereNoServerListensAndTheNextAddressIsTried) {
  const ScriptedServer closed({});
  EXPECT_EQ(Client(closed.options()).call(lock_for("li")).error().kind, Kind::not_done);

  const ScriptedServer open({grant_all});
  Options both = closed.options();
  both.addresses.push_back(open.options().addresses[0]);
  EXPECT_TRUE(Client(both).call(lock_for("li")));
}

TEST(Client, SaysSoWhenThePortSpeaksAnotherProtocol) {
  const ScriptedServer server({[](Peer& peer) {
    peer.write(bytes_of("HTTP/1.1 400 Bad Request\r\n\r\n"));
    peer.wait_for_close();
  }});
  EXPECT_THAT(Client(server.options()).call(msg::GetStatus{}).error().message,
              HasSubstr("another protocol): check the port"));
}

TEST(Client, SaysSoWhenTheProtocolVersionDiffers) {
  const ScriptedServer server({[](Peer& peer) {
    peer.read();
    peer.reply({0, msg::Status::unsupported_version, msg::Refusal{"this server speaks 2"}});
  }});
  const auto status = Client(server.options()).call(msg::GetStatus{});
  EXPECT_TRUE(status.error().is(msg::Status::unsupported_version));
  EXPECT_EQ(status.error().message, "this server speaks 2");
}

TEST(Client, AnOversizedRequestIsRefusedWithoutHarmToTheOthers) {
  const ScriptedServer server({grant_all});
  const auto outcomes =
      Client(server.options()).call_all({lock_for(std::string(5000, 'x')), lock_for("li")});
  EXPECT_TRUE(outcomes[0].error().is(msg::Status::frame_too_large));
  EXPECT_TRUE(outcomes[1]);
}

TEST(Client, FetchesAPlanPageByPageAndOnlyOnce) {
  const ScriptedServer server({[](Peer& peer) {
    peer.welcome();
    for (int page = 0; page < 3; ++page) {
      const msg::Request request = peer.read();
      const auto first = std::to_string(std::get<msg::GetPlan>(request.body).first_seat);
      peer.reply({.id = request.id, .body = msg::Plan{.seat_count = 3, .seats = {{"A-" + first}}}});
    }
    EXPECT_EQ(peer.read().id, 0);
  }});
  Client client(server.options());
  const auto plan = *client.plan(4);
  EXPECT_EQ(*client.plan(4), plan);
  using Ids = std::vector<std::string>;
  EXPECT_THAT(*plan->indexes(Ids{"A-2", "A-0"}), ::testing::ElementsAre(2, 0));
  EXPECT_TRUE(plan->indexes(Ids{"B-1"}).error().is(msg::Status::unknown_seat));
  EXPECT_TRUE(plan->indexes(Ids{"A-1", "A-1"}).error().is(msg::Status::repeated_seat));
}

// Plays an engine of the only shard, whose engines are at `addresses`. It gives `decide` all
// requests but those about itself, and leaves when that says so.
ScriptedServer::Script engine(msg::ServerRole role, const std::string& leader,
                              const std::vector<std::string>& addresses,
                              std::function<bool(Peer&, const msg::Request&)> decide) {
  return [=, decide = std::move(decide)](Peer& peer) {
    peer.reply({.id = peer.read().id,
                .body = msg::Welcome{.protocol_version = kProtocolVersion, .shard = "east"}});
    for (msg::Request request = peer.read(); request.id != 0; request = peer.read()) {
      if (std::holds_alternative<msg::GetShardMap>(request.body)) {
        peer.reply(
            {.id = request.id, .body = msg::ShardMap{{{.name = "east", .addresses = addresses}}}});
      } else if (std::holds_alternative<msg::GetStatus>(request.body)) {
        peer.reply({.id = request.id, .body = msg::ServerStatus{.role = role, .leader = leader}});
      } else if (!decide(peer, request)) {
        return;
      }
    }
  };
}

ScriptedServer::Script standby(msg::Status refusal, const std::string& leader) {
  return engine(msg::ServerRole::standby, leader, {}, [=](Peer& peer, const msg::Request& request) {
    EXPECT_FALSE(std::holds_alternative<msg::Lock>(request.body));
    peer.reply({request.id, refusal, msg::Refusal{.leader = leader}});
    return true;
  });
}

// Enough for every connection that a client makes in a few seconds.
std::vector<ScriptedServer::Script> again_and_again(const ScriptedServer::Script& script) {
  return {100, script};
}

std::vector<ScriptedServer::Script> granting_leader() {
  return again_and_again(
      engine(msg::ServerRole::leader, "new", {}, [](Peer& peer, const msg::Request& request) {
        peer.reply(grant(request));
        return true;
      }));
}

std::string address_of(const ScriptedServer& server) {
  return to_string(server.options().addresses[0]);
}

TEST(Failover, AStandbyGivesItsOwnStatusAndIsSentNoChange) {
  const ScriptedServer leader(granting_leader());
  const ScriptedServer other(again_and_again(standby(msg::Status::not_leader, address_of(leader))));
  Client client(other.options());
  EXPECT_EQ(client.call(msg::GetStatus{})->role, msg::ServerRole::standby);
  EXPECT_EQ(client.call(lock_for("li"))->buyer, "li");
}

TEST(Failover, ASilentLeaderIsLeftForOneThatTheMapNames) {
  const ScriptedServer successor(granting_leader());
  const ScriptedServer silent({engine(msg::ServerRole::leader, "old", {address_of(successor)},
                                      [](Peer&, const msg::Request&) { return true; })});
  EXPECT_EQ(Client(silent.options()).call(lock_for("li"))->buyer, "li");
}

TEST(Failover, NoQuorumDoesNotSayThatWhatALeaderTookWasNotDone) {
  auto scripts = again_and_again(standby(msg::Status::no_quorum, ""));
  scripts[0] = engine(msg::ServerRole::leader, "old", {}, [](Peer& peer, const msg::Request&) {
    peer.reply({0, msg::Status::not_leader, msg::Refusal{}});
    return false;
  });
  const ScriptedServer server(std::move(scripts));
  Client client(server.options());
  EXPECT_EQ(client.call(lock_for("li")).error().kind, Kind::outcome_unknown);
  EXPECT_TRUE(client.call(lock_for("wu")).error().is(msg::Status::no_quorum));
}

TEST(Address, TakesListsNamesAndIpv6) {
  EXPECT_THAT(*parse_addresses("tickets:1, [::1]:2"),
              ::testing::ElementsAre(Address{"tickets", 1}, Address{"::1", 2}));
  for (const char* text : {"", "host", "host:", ":1", "a:65536", "a:1,", "http://a:1", "::1:2"}) {
    EXPECT_FALSE(parse_addresses(text)) << text;
  }
}

}  // namespace
}  // namespace usher::client
