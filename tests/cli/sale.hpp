// The fixture of the stories that run the real executable against a real server.
#pragma once

#include <string>
#include <vector>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "base/split.hpp"
#include "client/cpp/client.hpp"
#include "tests/support/server_process.hpp"

namespace usher::cli {

namespace json = boost::json;
using ::testing::HasSubstr;

class Sale : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(usher("plan import hall", 0, USHER_SOURCE_DIR "/examples/hall.csv").at("seat_count"),
              60);
    create("gala --price 45 --price premium=80.50 --currency CNY");
  }

  std::string text(std::string_view line, int exit_code = 0, const std::string& last = "") {
    std::vector<std::string> words;
    for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
    if (!last.empty()) words.push_back(last);
    testing::UsherProcess process(words, {"USHER_SERVER=" + to_string(server_.address())});
    EXPECT_EQ(process.wait(), exit_code) << line << '\n' << process.output() << process.errors();
    return process.output();
  }
  json::object usher(const std::string& line, int exit_code = 0, const std::string& last = "") {
    return json::parse(text("--json " + line, exit_code, last)).as_object();
  }
  json::value refusal(const std::string& line) { return usher(line, 1).at("status"); }
  json::object create(const std::string& showing) {
    return usher("showing create " + showing +
                 " --plan hall --starts 2999-01-15T19:30 --zone Asia/Shanghai");
  }
  // A zone in which it is around noon, so that the test cannot run past midnight.
  std::string today() {
    const std::string now = id_of(usher("status"), "now_at");
    const int ahead = 12 - std::stoi(now.substr(11, 2));
    return " --date " + now.substr(0, 10) + " --zone Etc/GMT" + (ahead > 0 ? "-" : "+") +
           std::to_string(std::abs(ahead));
  }
  client::Client connect() const {
    return client::Client({.addresses = {server_.address()},
                           .timeout = std::chrono::minutes(1),
                           .connect_timeout = std::chrono::minutes(1)});
  }
  static std::string id_of(const json::value& result, const char* key) {
    return std::string(result.at(key).as_string());
  }

  testing::ServerProcess server_;
  const std::string order_ = "0a1b2c3d-0000-4000-8000-000000000001";
  const std::string lock_ = "lock gala --buyer li --seats A-1,A-2 --order " + order_;
  const std::string sell_ = "sell " + order_ + " --payment wx-1 --amount 90.00";
};

}  // namespace usher::cli
