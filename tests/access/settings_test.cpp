#include "cli/settings/settings.hpp"

#include <set>

#include <fmt/format.h>

#include "tests/access/guarded_server.hpp"

namespace usher::testing {
namespace {

class SettingsFile : public GuardedServer {
 protected:
  Result<cli::ServeSettings> read(const std::string& toml, cli::Arguments flags = {}) const {
    std::ofstream(path("usher.toml")) << "data = 'data'\n" << toml;
    flags.set("--config", {path("usher.toml")});
    return cli::read_serve_settings(flags);
  }

  // Without the file's folder.
  std::string problem(const std::string& toml) const {
    const auto settings = read(toml);
    return settings ? "none" : settings.error().message.substr(path("").size());
  }
};

TEST_F(SettingsFile, SetsWhatItNamesAndFindsPathsFromItsOwnFolder) {
  const auto settings = read(
      "listen = '[::1]:7500'\n"
      "[threads]\npin = false\n[limits]\nmemory = '8GiB'\nconnections = 50\nhello_time = '2s'\n"
      "[history]\ntime = '30d'\nbytes = 0");
  ASSERT_TRUE(settings) << settings.error().message;
  EXPECT_EQ(settings->data_folder, path("data"));
  EXPECT_EQ(settings->server.host, "::1");
  EXPECT_EQ(settings->server.port, 7500);
  EXPECT_FALSE(settings->server.pin_engine);
  EXPECT_EQ(settings->server.memory_limit_bytes, std::uint64_t{8} << 30);
  EXPECT_EQ(settings->server.gateway.connections, 50U);
  EXPECT_EQ(settings->server.gateway.hello_time, std::chrono::seconds(2));
  EXPECT_EQ(settings->snapshot.history, std::chrono::days(30));
  EXPECT_EQ(settings->snapshot.history_bytes, 0U);
}

TEST_F(SettingsFile, GivesWayToFlags) {
  cli::Arguments flags;
  flags.set("--max-connections", {"7"});
  flags.set("--cpu", {"0"});
  flags.set("--busy-poll", {"true"});
  const auto settings =
      read("threads.pin = false\n[limits]\nconnections = 50\nplan_seats = 9", flags);
  EXPECT_EQ(settings->server.gateway.connections, 7U);
  EXPECT_EQ(settings->server.engine.plan_seats, 9U);
  EXPECT_TRUE(settings->server.pin_engine && settings->server.busy_poll);
}

TEST_F(SettingsFile, AnUnknownKeyIsAnErrorWithTheNearestKnownOne) {
  EXPECT_EQ(problem("[limits]\nconections = 5"),
            "usher.toml line 3: unknown key 'limits.conections'; the nearest known key is "
            "'limits.connections'");
  EXPECT_THAT(problem("memory_limit = '1GiB'"), HasSubstr("is 'limits.memory'"));
  EXPECT_THAT(problem("[limits]\nlisten = 'x:1'"), HasSubstr("is 'listen'"));
  EXPECT_THAT(problem("[snapshot]\nevery = '1m'"), HasSubstr("is 'snapshots.every'"));
  EXPECT_THAT(problem("[token.shop]\nrole = 'read'"), HasSubstr("is 'tokens'"));
  EXPECT_THAT(problem("[cluster]"), HasSubstr("line 2: unknown key 'cluster'"));
}

TEST_F(SettingsFile, AWrongTypeOrRangeSaysWhatIsWanted) {
  EXPECT_EQ(problem("\nlimits.connections = 0"),
            "usher.toml line 3: limits.connections: give a whole number from 1 to 1000000");
  for (const auto& [toml, wanted] : {
           std::pair("limits.connections = '5'", "without quotes"),
           std::pair("limits.connections = -1", "from 1 to"),
           std::pair("limits.memory = 8", "such as 512MiB"),
           std::pair("limits.memory = '99999999999TiB'", "such as 512MiB"),
           std::pair("limits.frame_bytes = '1GiB'", "from 4KiB to 128MiB"),
           std::pair("journal.segment_bytes = '1500KiB'", "in steps of 1MiB"),
           std::pair("limits.hello_time = 10", "a duration in quotes"),
           std::pair("threads.pin = 'no'", "true or false"),
           std::pair("listen = '7400'", "such as 127.0.0.1:7400"),
           std::pair("tls.key = ''", "give a path"),
           std::pair("```toml\ndata = 'd'\n```", "code fence"),
           std::pair("# Ours\rdata = 'd'\r", "CR alone"),
           std::pair("data\u00a0= 'd'", "no-break"),
           std::pair("data = \u201cd\u201d", "curly quotes"),
           std::pair("listen = 'a:1'\nlisten = 'a:2'", "line 3"),
       }) {
    EXPECT_THAT(problem(toml), HasSubstr(wanted)) << toml;
  }
}

TEST_F(SettingsFile, ATokenNeedsARoleAndASecretOfItsOwn) {
  const std::string shop = cli::token_toml({"shop", msg::Role::sales, gateway::hash_secret("a")});
  EXPECT_EQ(read(shop)->server.access.tokens.at(0),
            gateway::Token("shop", msg::Role::sales, gateway::hash_secret("a")));
  EXPECT_THAT(problem(shop + cli::token_toml({"till", {}, gateway::hash_secret("a")})),
              HasSubstr("line 7: tokens.till.sha256: the token 'shop' has the same secret"));
  EXPECT_THAT(problem("[tokens.shop]\nrole = 'root'"), HasSubstr("line 3: tokens.shop.role"));
  EXPECT_THAT(problem("[tokens.shop]\nrole = 'read'"), HasSubstr("line 2: tokens.shop.sha256"));
  EXPECT_THAT(problem("[[tokens]]\nname = 'shop'"), HasSubstr("[tokens.NAME]"));
}

TEST_F(SettingsFile, NoSlipInATokensVenuesMakesItOneForAll) {
  const std::string shop = cli::token_toml({"shop", msg::Role::sales, gateway::hash_secret("a")});
  EXPECT_THAT(read(shop + "venues = ['b', 'a', 'b']")->server.access.tokens.at(0).venues,
              ::testing::ElementsAre("a", "b"));
  std::string many;
  for (int venue = 0; venue <= 256; ++venue) many += fmt::format("'v{}',", venue);
  for (const std::string& venues :
       std::vector<std::string>{"[]", "''", "'north'", "['']", "['a', 1]", "[['a']]", "{}", "false",
                                R"(["a\n"])", "[" + many + "]"}) {
    EXPECT_THAT(problem(fmt::format("{}venues = {}", shop, venues)),
                HasSubstr("line 5: tokens.shop.venues: "))
        << venues;
  }
  EXPECT_THAT(problem(shop + "venue = ['north']"), HasSubstr("only 'role', 'venues' and"));
}

TEST_F(SettingsFile, NoErrorRepeatsASecretWhereverItWasPasted) {
  SeededRandom random(1);
  const std::string secret = cli::make_secret(random);
  for (const char* form : {"{0}",
                           "{0} = 1",
                           "{0} = 1\n{0} = 2",
                           "[{0}]",
                           "[{0}]\n[{0}]",
                           "x = {0}",
                           "x = '{0}",
                           "x = \"{0}\\q\"",
                           "x = 1{0}",
                           "listen = '{0}'",
                           "limits.memory = '{0}'",
                           "tokens = '{0}'",
                           "limits.hello_time = '{0}'",
                           "[tokens.{0}]",
                           "tokens.shop = '{0}'",
                           "USHER_TOKEN={0}",
                           "tokens.shop.secret = '{0}'",
                           "tokens.shop.role = '{0}'",
                           "tokens.shop.{0} = 1",
                           "tokens.shop = {{role = 'read', sha256 = '{0}'}}"}) {
    const std::string message = problem(fmt::format(fmt::runtime(form), secret));
    EXPECT_THAT(message, HasSubstr("usher.toml line")) << form;
    EXPECT_THAT(message, Not(HasSubstr(secret.substr(6, 6)))) << form;
  }
}

TEST_F(SettingsFile, ThatCannotBeReadIsNamed) {
  EXPECT_THAT(usher("serve --config " + path("none"), 2), HasSubstr("No such file"));
  EXPECT_THAT(usher("serve --config " + path(""), 2), HasSubstr("Is a directory"));
  EXPECT_THAT(usher("serve", 2), HasSubstr("--data DIR"));
}

TEST_F(SettingsFile, ItsHistoryReachesTheSnapshotsProcess) {
  EXPECT_THAT(cli::snapshot_child_words(*read("history.time = '36h'")),
              ::testing::IsSupersetOf({"--history-time=36h", "--history-bytes=4GiB"}));
}

TEST(SettingsTable, NoTwoSettingsShareAKeyOrAFlag) {
  std::set<std::string_view> names;
  cli::ServeSettings settings;
  for (const cli::SettingRow& setting : cli::settings_table(settings)) {
    EXPECT_TRUE(names.insert(setting.key).second && names.insert(setting.flag).second);
  }
}

TEST(SettingsTable, TheExampleLoadsAndNamesEverySetting) {
  const std::string example = USHER_SOURCE_DIR "/examples/usher.toml";
  cli::ServeSettings settings;
  const Result<void> read = cli::read_settings_file(example, settings);
  ASSERT_TRUE(read) << read.error().message;
  for (const cli::SettingRow& setting : cli::settings_table(settings)) {
    const std::string_view name = setting.key.substr(setting.key.find('.') + 1);
    EXPECT_THAT(text_in(example), ::testing::ContainsRegex(fmt::format("\n(# )?{} = ", name)));
  }
}

// A setting's row is: key, flag, default, and more. A default in words has no backticks.
TEST(SettingsTable, TheManualHasEverySettingWithItsFlagAndDefaultAndNoOther) {
  const std::string page = text_in(USHER_SOURCE_DIR "/docs/reference/settings.md");
  std::set<std::string> documented;
  for (const std::string_view line : split(page, '\n')) {
    const std::vector<std::string_view> cells = split(line, '|');
    if (cells.size() < 5 || !cells[2].starts_with("`--")) continue;
    documented.insert(
        fmt::format("{} {} {}", cells[1], cells[2], cells[3].starts_with('`') ? cells[3] : "``"));
  }
  std::set<std::string> defined;
  cli::ServeSettings settings;
  for (const cli::SettingRow& setting : cli::settings_table(settings)) {
    const std::string fallback = setting.key == "limits.memory" ? "" : setting.value.show();
    defined.insert(fmt::format("`{}` `{}` `{}`", setting.key, setting.flag, fallback));
  }
  EXPECT_THAT(documented, ::testing::ContainerEq(defined));
}

}  // namespace
}  // namespace usher::testing
