#pragma once

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/clock.hpp"
#include "base/split.hpp"
#include "client/cpp/client.hpp"
#include "tests/server/fakes.hpp"
#include "tests/support/server_process.hpp"

namespace usher::testing {

using msg::Status;
using ::testing::HasSubstr;
using ::testing::Not;

inline client::Deadline patience() { return client::deadline_in(std::chrono::minutes(1)); }

inline std::string text_in(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

// The first reply on a socket, once it has come whole.
inline Result<msg::Reply> await_reply(const client::Socket& socket) {
  Bytes frame(4096);
  std::size_t filled = 0;
  while (filled < msg::kSizePrefixBytes || filled < msg::frame_bytes(frame.data())) {
    if (!socket.wait(false, patience())) return Error{"no reply in time"};
    USHER_TRY_LET(count, socket.read(std::span(frame).subspan(filled)));
    filled += count;
  }
  msg::Reply reply;
  USHER_TRY(msg::decode_reply(ByteView(frame).first(msg::frame_bytes(frame.data())), reply));
  return reply;
}

// The real executable, run with a settings file.
class GuardedServer : public ::testing::Test {
 protected:
  std::string path(const std::string& name) const { return files_.path() / name; }

  void start(const std::string& toml, unsigned max_open_files = 0) {
    std::ofstream(path("usher.toml")) << toml;
    server_.emplace(std::vector<std::string>{"--config", path("usher.toml")}, max_open_files);
  }

  // Returns what the server logged about it.
  std::string reload(const std::string& toml) {
    std::ofstream(path("usher.toml")) << toml;
    const std::size_t before = log().size();
    ::kill(server_->process().pid(), SIGHUP);
    holds_within_a_minute([&] { return log().find("reloaded", before) != std::string::npos; });
    return log().substr(before);
  }

  std::string log() { return server_->process().errors(); }

  client::Client connect(const std::string& secret = "", std::optional<TlsContext> tls = {}) const {
    return client::Client({.addresses = {server_->address()},
                           .token = secret,
                           .tls = std::move(tls),
                           .timeout = std::chrono::minutes(1),
                           .connect_timeout = std::chrono::minutes(1)});
  }

  client::Socket dial() const { return *client::Socket::connect(server_->address(), patience()); }

  static void open_sale(client::Client& admin, std::uint32_t seats = 10) {
    ASSERT_TRUE(admin.call(server::hall_of(seats)));
    ASSERT_TRUE(admin.call(server::gala_after(SystemClock().wall())));
  }

  // Runs a command, and returns all that it printed.
  std::string usher(const std::string& line, int exit_code,
                    std::vector<std::string> environment = {}) const {
    const std::vector<std::string_view> words = split(line, ' ');
    if (server_) environment.push_back("USHER_SERVER=" + to_string(server_->address()));
    UsherProcess process({words.begin(), words.end()}, std::move(environment));
    EXPECT_EQ(process.wait(), exit_code) << line << '\n' << process.output() << process.errors();
    return process.output() + process.errors();
  }

  TempFolder files_;
  std::optional<ServerProcess> server_;
};

}  // namespace usher::testing
