#include "cluster/peer.hpp"

#include "engine/events/events.hpp"

namespace usher::cluster {
namespace {

using client::Failure;

constexpr Duration kPeerTime = std::chrono::seconds(3);

}  // namespace

Result<Peer, Failure> Peer::open(const std::string& address, const ShardIdentity& identity,
                                 const std::optional<TlsContext>& tls) {
  const auto parsed = client::parse_address(address);
  if (!parsed) return Failure::not_done(parsed.error().message);
  auto connection = client::Connection::open(*parsed, client::deadline_in(kPeerTime),
                                             {kProtocolVersion, identity.secret}, tls);
  USHER_TRY(connection);
  if (connection->welcome().store != identity.store.id) {
    return Failure::not_done(address + " holds another store: check its --advertise");
  }
  return Peer(*std::move(connection));
}

client::Client::Outcome Peer::ask(msg::Operation operation) {
  const client::Deadline deadline = client::deadline_in(kPeerTime);
  std::optional<client::Client::Outcome> outcome;
  USHER_CHECK(connection_.queue({next_id_++, std::move(operation)}));
  while (!outcome) {
    Result<void> step = connection_.flush();
    if (step && !connection_.wait(deadline)) step = Error{"no reply came in time"};
    if (step) {
      step = connection_.receive([&](msg::Reply& reply) {
        if (outcome) return;
        outcome = reply.status == msg::Status::ok ? client::Client::Outcome(std::move(reply.body))
                                                  : Failure::refused(reply);
      });
    }
    if (!step && !outcome) return Failure::not_done(step.error().message);
  }
  return *std::move(outcome);
}

Result<server::CommittedRun, Failure> Peer::read_after(Sequence last) {
  if (durable_ <= last) {
    const auto contents = client::expect<msg::BackupContents>(ask(msg::BeginBackup{}));
    USHER_TRY(contents);
    durable_ = contents->sequence;
  }
  server::CommittedRun run;
  for (std::uint64_t total_bytes = 1; run.records.size() < total_bytes;) {
    const auto piece = client::expect<msg::JournalPiece>(
        ask(msg::ReadJournal{last + 1, durable_, run.records.size()}));
    USHER_TRY(piece);
    if (piece->data.empty()) return Failure::not_done("it sent an empty piece");
    total_bytes = piece->total_bytes;
    run.first = piece->first;
    run.last = piece->last;
    append(run.records, piece->data);
  }
  // A standby joins commits as it writes them, so the peer's first may begin earlier.
  engine::EventReader known(run.records);
  while (run.first <= last && known.next()) ++run.first;
  if (run.first != last + 1 || run.last <= last)
    return Failure::not_done("it sent other decisions");
  run.records.erase(run.records.begin(),
                    run.records.end() - static_cast<std::ptrdiff_t>(known.unread_bytes()));
  return run;
}

}  // namespace usher::cluster
