#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "client/cpp/options.hpp"
#include "client/cpp/transport/socket.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::testing {

// The server's side of one connection. Its calls block.
class Peer {
 public:
  explicit Peer(int fd) : socket_(fd) {}

  // The id is 0 once the client has gone.
  msg::Request read();
  void write(ByteView bytes) const;
  void reply(const msg::Reply& reply) { write(encoder_.encode(reply)); }
  // Reads the hello and answers it.
  msg::Hello welcome(Uuid store = {});
  void wait_for_close() const;

 private:
  client::Socket socket_;
  msg::Encoder encoder_;
};

// Listens on a free loopback port, and plays each script to one connection in turn. After the last
// script has its connection, the port refuses more.
class ScriptedServer {
 public:
  using Script = std::function<void(Peer&)>;

  explicit ScriptedServer(std::vector<Script> scripts);
  ~ScriptedServer();

  client::Options options() const { return {.addresses = {address_}}; }

 private:
  client::Socket listener_;
  client::Address address_;
  std::thread thread_;
};

}  // namespace usher::testing
