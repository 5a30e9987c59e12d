// The life of a connection, and its output.
#include "gateway/gateway.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace usher::gateway {
namespace {

msg::Refusal past_time(std::string_view what, std::string limit, Duration allowed) {
  return {.message = fmt::format("{} {}", what, format_duration(allowed)),
          .limit = std::move(limit),
          .allowed = static_cast<std::uint64_t>(allowed.count())};
}

msg::Refusal past_unread(std::string_view whose, std::string limit, std::size_t allowed) {
  return {.message = fmt::format("{} left more than {} bytes of replies unread", whose, allowed),
          .limit = std::move(limit),
          .allowed = allowed};
}

}  // namespace

using Phase = ClientConnection::Phase;

Gateway::Gateway(const GatewayLimits& limits, const Uuid& store, const Clock& clock,
                 RequestRing& ring, std::string shard)
    : limits_(limits),
      store_(store),
      shard_(std::move(shard)),
      clock_(clock),
      ring_(ring),
      requests_(ring, 0),
      sessions_(limits.ended_sessions) {
  USHER_CHECK(limits.frame_bytes <= limits.large_frames_budget_bytes);
}

Gateway::~Gateway() {
  for (ClientConnection& connection : table_) {
    if (connection.link) connection.link->close();
  }
}

ConnectionId Gateway::on_open(std::shared_ptr<ByteStream> link) {
  if (free_.empty()) {
    free_.push_back(static_cast<std::uint32_t>(table_.size()));
    table_.push_back({.id = {.index = free_.back(), .generation = 1}});
  }
  ClientConnection& connection = table_[free_.back()];
  free_.pop_back();
  const ConnectionId id = connection.id;
  connection.link = std::move(link);
  connection.read_deadline = clock_.boot() + limits_.hello_time;
  touch(connection);

  if (stopping_ || connections() > limits_.connections + limits_.refused_connections) {
    drop(connection);
  } else if (connections() > limits_.connections) {
    refuse(connection, msg::Status::too_many_connections,
           {.message = fmt::format("the server already has {} connections", limits_.connections),
            .limit = "connections",
            .allowed = limits_.connections});
  }
  return id;
}

void Gateway::on_read(ConnectionId id, std::size_t bytes) {
  ClientConnection* connection = find(id);
  if (connection == nullptr) return;
  connection->reading = false;
  connection->input.filled(bytes);
  if (connection->takes_requests()) {
    connection->wants_input = false;
    ready_.push_back(id);
  } else {
    touch(*connection);
  }
}

void Gateway::on_read_end(ConnectionId id) {
  ClientConnection* connection = find(id);
  if (connection == nullptr) return;
  connection->reading = false;
  connection->input_ended = true;
  touch(*connection);
  if (!connection->takes_requests()) return;
  // A read is started only when every whole frame has been taken.
  if (connection->input.pending().empty()) {
    begin_closing(*connection);
  } else {
    refuse(*connection, msg::Status::malformed_frame,
           {.message = "the connection ended in the middle of a frame"});
  }
}

void Gateway::on_writable(ConnectionId id) {
  ClientConnection* connection = find(id);
  if (connection == nullptr) return;
  connection->write_blocked = false;
  touch(*connection);
}

void Gateway::on_broken(ConnectionId id) {
  if (ClientConnection* connection = find(id)) drop(*connection);
}

void Gateway::on_plain_text(ConnectionId id) {
  ClientConnection* connection = find(id);
  if (connection == nullptr || !connection->takes_requests()) return;
  refuse(*connection, msg::Status::tls_required,
         {.message = "this server takes only TLS: connect with --tls"});
}

void Gateway::set_tokens(const std::vector<Token>& tokens) {
  tokens_.replace(tokens);
  for (ClientConnection& connection : table_) {
    if (connection.phase != Phase::serving || tokens_.is_in_force(connection.token)) continue;
    refuse(connection, msg::Status::unauthorized,
           {.message = "this connection's token has been withdrawn or changed"});
  }
}

void Gateway::use_proxy(Proxy& proxy, TcpTransport& transport) {
  proxy_ = &proxy;
  transport_ = &transport;
}

void Gateway::deliver(ConnectionId id, ByteView frames, std::size_t count) {
  ClientConnection* connection = find(id);
  if (connection == nullptr || connection->evicted) return;
  USHER_CHECK(count <= connection->owed);
  connection->owed -= count;
  // So many bytes fill a write of their own, which spares copying them.
  constexpr std::size_t kLongRunBytes = std::size_t{16} << 10;
  if (frames.size() >= kLongRunBytes) {
    send_now(*connection, frames);
  } else {
    send(*connection, frames);
  }
  if (stopping_) connection->write_deadline = clock_.boot() + limits_.stop_unread_time;
  // Not only in flush(): one round may copy a seat map to tens of thousands of watchers.
  shed_unread();
}

void Gateway::flush() {
  // An eviction adds its connection to the list once more.
  for (std::size_t next = 0; next < touched_.size(); ++next) {  // NOLINT(modernize-loop-convert)
    if (ClientConnection* connection = find(touched_[next])) flush_one(*connection);
  }
  touched_.clear();
  shed_unread();
}

void Gateway::check_deadlines() {
  const auto now = clock_.boot();
  for (ClientConnection& connection : table_) {
    if (!connection.link) continue;
    connection.output.trim();
    const bool read_is_late = now >= connection.read_deadline;
    if (read_is_late && !connection.takes_requests()) {
      drop(connection);
    } else if (connection.write_blocked && now >= connection.write_deadline) {
      evict(connection,
            past_time("this client has read no reply for", "unread_time", limits_.unread_time));
    } else if (read_is_late) {
      refuse(connection, msg::Status::timed_out,
             connection.phase == Phase::greeting
                 ? past_time("no hello came within", "hello_time", limits_.hello_time)
                 : past_time("a large frame did not arrive whole within", "large_frame_time",
                             limits_.large_frame_time));
    }
  }
}

void Gateway::stop() {
  if (std::exchange(stopping_, true)) return;
  const auto now = clock_.boot();
  for (ClientConnection& connection : table_) {
    if (!connection.link) continue;
    connection.write_deadline = now + limits_.stop_unread_time;
    if (connection.takes_requests()) {
      begin_closing(connection);
    } else if (connection.phase == Phase::lingering) {
      connection.read_deadline = now + limits_.stop_linger_time;
    }
    // Another shard could keep it waiting for long, and any other engine can take its place.
    if (connection.routed)
      cut_off(connection, msg::Status::not_leader,
              {"this engine is stopping: send what it has not answered to another"});
  }
}

void Gateway::abandon(msg::Status status, const msg::Refusal& refusal) {
  stop();
  for (ClientConnection& connection : table_) {
    if (connection.link) cut_off(connection, status, refusal);
  }
}

// Gives a closing connection this refusal in place of the replies that it is owed.
void Gateway::cut_off(ClientConnection& connection, msg::Status status,
                      const msg::Refusal& refusal) {
  if (connection.phase != Phase::closing || std::exchange(connection.evicted, true)) return;
  connection.owed = 0;
  refuse(connection, status, refusal);
}

bool Gateway::has_work() const {
  const bool has_requests = !ready_.empty() || !hung_up_.empty() || frames_back_.available() > 0;
  return !touched_.empty() || (has_requests && requests_.available() > 0) ||
         (!shares_.empty() && shares_.front().position < ring_.published(1));
}

ClientConnection* Gateway::find(ConnectionId id) {
  ClientConnection& connection = table_[id.index];
  return connection.id == id ? &connection : nullptr;
}

void Gateway::touch(ClientConnection& connection) {
  if (!std::exchange(connection.touched, true)) touched_.push_back(connection.id);
}

void Gateway::send(ClientConnection& connection, ByteView frames) {
  connection.output.add(frames);
  unread_bytes_ += frames.size();
  touch(connection);
}

void Gateway::send_now(ClientConnection& connection, ByteView frames) {
  write_output(connection);
  if (connection.write_blocked) return send(connection, frames);
  const std::size_t written = connection.link->write(frames);
  note_write(connection, written, frames.size());
  touch(connection);
  if (written == frames.size()) return;
  // All of them, because the buffer must know where each frame begins.
  connection.output.add(frames);
  connection.output.consume(written);
  unread_bytes_ += frames.size() - written;
}

void Gateway::write_output(ClientConnection& connection) {
  const ByteView pending = connection.output.pending();
  if (pending.empty() || connection.write_blocked) return;
  const std::size_t written = connection.link->write(pending);
  connection.output.consume(written);
  unread_bytes_ -= written;
  note_write(connection, written, pending.size());
}

void Gateway::note_write(ClientConnection& connection, std::size_t written, std::size_t offered) {
  connection.write_blocked = written < offered;
  if (stopping_) return;
  if (!connection.write_blocked) {
    connection.write_deadline = ClientConnection::kNever;
  } else if (written > 0 || connection.write_deadline == ClientConnection::kNever) {
    connection.write_deadline = clock_.boot() + limits_.unread_time;
  }
}

void Gateway::flush_one(ClientConnection& connection) {
  const bool all_answered = connection.phase == Phase::closing && connection.owed == 0;
  if (all_answered) send(connection, std::exchange(connection.farewell, {}));
  connection.touched = false;
  write_output(connection);

  if (all_answered && connection.output.pending().empty()) {
    connection.link->end_writes();
    connection.phase = Phase::lingering;
    connection.read_deadline =
        clock_.boot() + (stopping_ ? limits_.stop_linger_time : limits_.linger_time);
  }
  if (connection.phase == Phase::lingering && connection.input_ended) {
    drop(connection);
    return;
  }
  if (connection.output.pending().size() > limits_.unread_bytes) {
    evict(connection, past_unread("this client has", "unread_bytes", limits_.unread_bytes));
    return;
  }
  if (connection.paused && !must_pause(connection)) {
    connection.paused = false;
    ready_.push_back(connection.id);
  }
  if (connection.wants_input && !connection.reading && !connection.input_ended) {
    if (!connection.takes_requests()) connection.input.consume(connection.input.pending().size());
    connection.reading = true;
    connection.link->read(connection.input.make_room());
  }
}

void Gateway::shed_unread() {
  while (unread_bytes_ > limits_.all_unread_bytes) {
    ClientConnection& worst = *std::ranges::max_element(
        table_, {},
        [](const ClientConnection& connection) { return connection.output.pending().size(); });
    evict(worst,
          past_unread("this client and others have", "all_unread_bytes", limits_.all_unread_bytes));
  }
}

// Frees the replies that wait, and leaves the client a short time to read why.
void Gateway::evict(ClientConnection& connection, msg::Refusal refusal) {
  if (stopping_ || connection.evicted || connection.token == nullptr) {
    drop(connection);
    return;
  }
  unread_bytes_ -= connection.output.pending().size();
  connection.output.cut();
  unread_bytes_ += connection.output.pending().size();
  connection.evicted = true;
  connection.owed = 0;
  connection.farewell.clear();
  refuse(connection, msg::Status::slow_reader, std::move(refusal));
  connection.write_deadline = ClientConnection::kNever;
}

void Gateway::refuse(ClientConnection& connection, msg::Status status, msg::Refusal refusal) {
  counts_.add(RequestCounts::kNoOperation, status);
  append(connection.farewell, encode_refusal(0, status, std::move(refusal)));
  begin_closing(connection);
  // Neither is owed anything else, and one whose TLS handshake never ends cannot be written to.
  if (connection.evicted || connection.token == nullptr) {
    connection.read_deadline = clock_.boot() + limits_.linger_time;
  }
}

void Gateway::begin_closing(ClientConnection& connection) {
  note_hang_up(connection);
  connection.phase = Phase::closing;
  connection.paused = false;
  // A client that is stuck sending would never get to read its replies.
  connection.wants_input = true;
  connection.read_deadline = ClientConnection::kNever;
  release_budget(std::exchange(connection.reserved_bytes, 0));
  touch(connection);
}

void Gateway::note_hang_up(ClientConnection& connection) {
  if (connection.evicted) connection.routed.reset();
  if (connection.routed) connection.routed->hang_up();
  if (std::exchange(connection.may_wait, false)) hung_up_.push_back(connection.id);
}

void Gateway::drop(ClientConnection& connection) {
  note_hang_up(connection);
  connection.link->close();
  sessions_.leave(connection.session, connection.id);
  release_budget(connection.reserved_bytes);
  unread_bytes_ -= connection.output.pending().size();
  free_.push_back(connection.id.index);
  connection = {.id = {.index = connection.id.index, .generation = connection.id.generation + 1}};
}

}  // namespace usher::gateway
