// Prometheus's own checker, on the executable's metrics.
#include <cstdlib>
#include <fstream>
#include <iterator>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/cpp/client.hpp"
#include "tests/support/server_process.hpp"

namespace usher::cli {
namespace {

using ::testing::HasSubstr;

// NOLINTNEXTLINE(bugprone-command-processor): the commands are this file's own.
bool succeeds(const std::string& command) { return std::system(command.c_str()) == 0; }

// Its findings go to the test's output.
bool promtool_accepts(const std::string& words, const std::filesystem::path& file,
                      const std::string& text) {
  std::ofstream(file) << text;
  return succeeds("promtool check " + words + " '" + file.string() + "'");
}

TEST(Promtool, AcceptsWhatTheRealServerServes) {
  testing::ServerProcess usher({"--metrics", "127.0.0.1:0"});
  client::Client client({.addresses = {usher.address()}, .timeout = std::chrono::minutes(1)});
  ASSERT_FALSE(client.call(msg::Lock{{{1}}, "li", {{"gala", {0}}}}));

  const std::string mark = "metrics are at http://127.0.0.1:";
  const std::string errors = usher.process().errors();
  const int port = std::stoi(errors.substr(errors.find(mark) + mark.size()));
  const std::string saved = usher.folder() / "response";
  const std::string fetch =
      fmt::format("curl -si --noproxy '*' -o '{}' http://127.0.0.1:{}/metrics", saved, port);
  ASSERT_TRUE(succeeds(fetch));
  std::ifstream file(saved);
  const std::string response(std::istreambuf_iterator<char>(file), {});
  EXPECT_THAT(response,
              ::testing::AllOf(HasSubstr("Content-Type: text/plain; version=0.0.4"),
                               HasSubstr(R"({operation="lock",status="unknown_showing"} 1)"),
                               HasSubstr("\nusher_request_duration_seconds_count ")));
  const std::string body = response.substr(response.find("\r\n\r\n") + 4);
  EXPECT_TRUE(promtool_accepts("metrics <", usher.folder() / "page", body))
      << "scripts/test installs promtool";
  EXPECT_EQ(usher.stop(), 0);
}

}  // namespace
}  // namespace usher::cli
