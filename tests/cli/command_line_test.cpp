#include <sstream>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "base/split.hpp"
#include "cli/commands/commands.hpp"

namespace usher::cli {
namespace {

namespace json = boost::json;

// Runs the real commands' parsing, with handlers that print their arguments and call no server.
std::pair<ExitCode, json::object> parsed_line(std::string_view line) {
  std::vector<Command> commands;
  for (const api::Endpoint* row : api::all_endpoints()) {
    if (row->words.empty()) continue;
    commands.push_back(client_command(*row));
    commands.back().run = [row](const Arguments& arguments) -> CommandResult {
      USHER_TRY_LET(input, json_arguments(*row, arguments));
      return CommandResult::done({{row->words, input}});
    };
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
  words.emplace_back("--json");
  std::ostringstream out;
  std::ostringstream errors;
  const ExitCode code = run_command_line(commands, words, out, errors);
  return {code, json::parse(out.str()).as_object()};
}

TEST(CommandLine, FlagsBecomeTheOperationsArguments) {
  EXPECT_EQ(parsed_line("lock fri --seats A-1,A-2 sat --buyer li --seats B-1 --adjust coupon=-5 "
                        "--item room/09:00=floor:2 --item C-1,C-2")
                .second.at("lock"),
            json::parse(R"({"showings": ["fri", "sat"], "buyer": "li",
              "seats": ["A-1", "A-2", "B-1"],
              "adjustments": [{"label": "coupon", "amount": "-5"}],
              "items": [{"showing": "room/09:00", "area": "floor", "quantity": 2},
                        {"seats": ["C-1", "C-2"]}]})"));
}

TEST(CommandLine, KeysAndValuesBecomeObjects) {
  EXPECT_EQ(parsed_line("showing update gala --price 45 --price vip=80 --seat-price A-1,A-2=none "
                        "--capacity floor=9 --detail poster=/p?id=7 --policy cinema --resume")
                .second.at("showing update"),
            json::parse(R"({"showing": "gala", "preset": "cinema", "paused": false,
              "prices": [{"amount": "45"}, {"category": "vip", "amount": "80"}],
              "seat_prices": [{"seats": ["A-1", "A-2"], "amount": null}],
              "capacities": [{"area": "floor", "capacity": 9}],
              "details": {"poster": "/p?id=7"}})"));
}

TEST(CommandLine, TypesArePricedByCategoryAndCountedInAList) {
  EXPECT_EQ(parsed_line("showing update gala --type child=8 --type child@a@b=none")
                .second.at("showing update")
                .at("types"),
            json::parse(R"([{"type": "child", "amount": "8"},
                            {"type": "child", "category": "a@b", "amount": null}])"));
  EXPECT_EQ(
      parsed_line("lock gala --buyer li --types child=2,60,plus=1").second.at("lock").at("types"),
      json::parse(R"([{"type": "child", "count": 2}, {"type": "60,plus", "count": 1}])"));
}

TEST(CommandLine, AnUnsetVariableIsNoValue) {
  const auto message_of = [](std::string_view line) {
    return std::string(parsed_line(line).second.at("message").as_string());
  };
  EXPECT_EQ(message_of("orders --showing "), "--showing: it is empty");
  EXPECT_EQ(message_of("status --tls-ca "), "--tls-ca: it is empty");
  EXPECT_EQ(message_of("lock gala --seats A-1 --buyer"), "--buyer has no value before --json");
  EXPECT_EQ(message_of("book gala --buyer li --payment --free-only"),
            "--payment has no value before --free-only");
  EXPECT_EQ(parsed_line("showing update gala --title=--pause").first, ExitCode::done);
}

TEST(CommandLine, TheLongerCommandWins) {
  EXPECT_TRUE(parsed_line("refunds settle 12").second.contains("refunds settle"));
  EXPECT_TRUE(parsed_line("refunds --all").second.contains("refunds"));
}

TEST(CommandLine, AMistakeIsOneJsonObjectAndExitCodeTwo) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"dance", "no command 'dance'"},
      {"plan", "plan import"},
      {"lock gala", "--buyer is required"},
      {"lock gala --buyer li --buyer wu", "--buyer"},
      {"lock gala --buyer li --seat A-1", "'--seat' was not expected"},
      {"lock gala --buyer li --quantity two", "'two' is not a whole number"},
      {"lock gala --buyer li --adjust 5", "--adjust: '5' is not LABEL=AMOUNT"},
      {"showing update gala --capacity floor=many", "is not AREA=N"},
      {"showing update gala --type child@=8", "is not TYPE[@CATEGORY]=AMOUNT"},
      {"lock gala --buyer li --types child=2,senior", "'senior' is not TYPE=N"},
      {"showing update gala --set lock_time", "is not KEY=VALUE"},
      {"showing update gala --pause --resume", "not both"},
      {"map gala \xFF", "'?' was not expected"},
      {"plan import hall no-such-file.csv", "cannot read no-such-file.csv"}};
  for (const auto& [line, message] : cases) {
    const auto [code, output] = parsed_line(line);
    EXPECT_EQ(code, ExitCode::bad_input) << line;
    EXPECT_EQ(output.at("status"), "bad_arguments");
    EXPECT_THAT(output.at("message").as_string().c_str(), ::testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace usher::cli
