// Reads the settings file. Each kind of provider reads its own keys, through AccountSettings.

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "api/toml_file.hpp"
#include "api/urls.hpp"
#include "base/names.hpp"
#include "base/split.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "providers/accounts.hpp"
#include "providers/kinds.hpp"

namespace usher::providers {
namespace {

// One table of the file. It notes which keys were asked for, since any other is a mistake.
class SettingsTable final : public AccountSettings {
 public:
  SettingsTable(const std::string& path, const toml::table& table) : path_(path), table_(table) {}

  const toml::node* node(std::string_view key) {
    asked_.emplace(key);
    return table_.get(key);
  }

  bool has(std::string_view key) override { return node(key) != nullptr; }

  Result<std::string> text(std::string_view key) override {
    if (!has(key)) return missing(key);
    return text_of(key, *node(key));
  }

  Result<std::string> file(std::string_view key) override {
    if (!has(key)) return missing(key);
    return file_of(key, *node(key));
  }

  Result<std::vector<std::pair<std::string, std::string>>> files(std::string_view key) override {
    if (!has(key)) return missing(key);
    const toml::table* named = node(key)->as_table();
    if (named == nullptr || named->empty())
      return error_at(key, R"(give names and their files, like { NAME = "key.pem" })");
    std::vector<std::pair<std::string, std::string>> texts;
    for (const auto& [name, value] : *named) {
      USHER_TRY_LET(content, file_of(key, value));
      texts.emplace_back(name.str(), std::move(content));
    }
    return texts;
  }

  Result<std::unique_ptr<ApiHost>> api_host(std::string_view usual_url,
                                            unsigned usual_rate) override {
    constexpr std::int64_t kMostRate = 100'000;
    USHER_TRY_LET(where, has("api_url") ? url("api_url") : api::parse_url(usual_url));
    if (where.target != "/") return error_at("api_url", "leave out all that follows the host");
    webhooks::Receiver receiver{.url = where, .timeout = std::chrono::seconds(15)};
    if (where.is_https) {
      USHER_TRY_LET(tls, trusted());
      receiver.tls = tls;
    } else if (has("ca_file")) {
      return error_at("ca_file", "it is of no use unless api_url starts with https://");
    }
    const toml::node* given = node("requests_per_second");
    const std::int64_t rate =
        given == nullptr ? usual_rate : given->value_exact<std::int64_t>().value_or(0);
    if (rate < 1 || rate > kMostRate) {
      return error_at("requests_per_second",
                      fmt::format("give a whole number from 1 to {}, without quotes", kMostRate));
    }
    return std::make_unique<ApiHost>(std::move(receiver), static_cast<unsigned>(rate));
  }

  Error error_at(std::string_view key, std::string_view message) override {
    return error_in(key, table_.contains(key) ? *table_.get(key) : table_, message);
  }

  Result<api::HttpUrl> url(std::string_view key) {
    USHER_TRY_LET(written, text(key));
    Result<api::HttpUrl> parsed = api::parse_url(written);
    if (!parsed || written.find_first_of("?#") != std::string::npos)
      return error_at(key, "write it like https://example.com, in ASCII and without ? or #");
    if (!parsed->is_https && !api::is_loopback_host(parsed->address.host))
      return error_at(key, "use https://, since plain http:// is only for this machine");
    return parsed;
  }

  Result<void> check_all_asked() const {
    for (const auto& [key, value] : table_) {
      if (asked_.contains(key.str())) continue;
      const std::string_view written = key.str();
      const auto distance = [&](std::string_view known) {
        return api::edit_distance(written, known);
      };
      return api::toml_error(
          path_, value,
          fmt::format("{}; the nearest known key is '{}'", api::unknown_key(written),
                      *std::ranges::min_element(asked_, {}, distance)));
    }
    return {};
  }

 private:
  Error error_in(std::string_view key, const toml::node& value, std::string_view message) const {
    return api::toml_error(path_, value, fmt::format("{}: {}", key, message));
  }

  // Points at the line that was probably meant to give the key.
  Error missing(std::string_view key) const {
    for (const auto& [name, value] : table_) {
      if (asked_.contains(name.str())) continue;
      if (key == fmt::format("{}_file", name.str())) {
        return error_in(name.str(), value,
                        fmt::format("put it in a file of its own, and name that in {}", key));
      }
      if (api::edit_distance(folded(name.str()), key) <= 2) {
        return api::toml_error(
            path_, value, fmt::format("{}; '{}' is missing", api::unknown_key(name.str()), key));
      }
    }
    return api::toml_error(path_, table_, fmt::format("'{}' is missing", key));
  }

  Result<std::string> text_of(std::string_view key, const toml::node& value) const {
    if (!value.is_string()) return error_in(key, value, "give text in quotes");
    const std::string_view written = trim(value.as_string()->get());
    if (written.empty()) return error_in(key, value, "it is empty");
    if (has_control_characters(written))
      return error_in(key, value, "it has a line end or another control character");
    return std::string(written);
  }

  Result<std::string> path_of(std::string_view key, const toml::node& value) const {
    USHER_TRY_LET(name, text_of(key, value));
    const std::filesystem::path named = std::filesystem::path(path_).parent_path() / name;
    // Later errors quote the path, and this may be the secret itself.
    std::error_code error;
    if (!std::filesystem::exists(named, error)) {
      return error_in(key, value,
                      error ? "cannot look for that file: " + error.message()
                            : "there is no such file; give its path from this file's folder");
    }
    return named.string();
  }

  Result<std::string> file_of(std::string_view key, const toml::node& value) const {
    USHER_TRY_LET(named, path_of(key, value));
    const Result<std::string> content = read_text_file(named, /*max_kib=*/64);
    if (!content) return error_in(key, value, content.error().message);
    if (trim(*content).empty()) return error_in(key, value, named + " is empty");
    return std::string(trim(*content));
  }

  Result<TlsContext> trusted() {
    if (!has("ca_file")) return TlsContext::for_client();
    USHER_TRY_LET(named, path_of("ca_file", *node("ca_file")));
    Result<TlsContext> tls = TlsContext::for_client(named);
    if (!tls) return error_at("ca_file", tls.error().message);
    return tls;
  }

  const std::string& path_;
  const toml::table& table_;
  std::set<std::string, std::less<>> asked_;
};

bool is_account_name(std::string_view name) {
  return name.size() <= kMaxNameBytes && std::ranges::all_of(name, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
         });
}

Result<std::vector<std::string>> read_account_venues(SettingsTable& table) {
  std::vector<std::string> venues;
  if (!table.has("venues")) return venues;
  const toml::array* list = table.node("venues")->as_array();
  if (list == nullptr || !list->is_homogeneous<std::string>()) {
    return table.error_at(
        "venues", R"(give a list of names, like ["north", "south"], or leave it out for all)");
  }
  for (const toml::node& venue : *list) {
    const std::string& name = venue.as_string()->get();
    if (name.empty() || name.size() > kMaxNameBytes || has_control_characters(name))
      return table.error_at("venues", "a venue is 1 to 64 bytes without control characters");
    // It would match no venue, and that venue's money would go to the account for all.
    if (trim(name) != name) return table.error_at("venues", "a name has a space at its end");
    venues.push_back(name);
  }
  return venues;
}

Result<void> check_no_rival(SettingsTable& table, const Account& account, const Account& earlier) {
  if (earlier.name == account.name) return table.error_at("name", "an earlier account has it too");
  if (earlier.kind != account.kind || earlier.venues.empty() != account.venues.empty()) return {};
  if (account.venues.empty()) {
    return table.error_at("kind", fmt::format("'{}' is of this kind and for all venues too: give "
                                              "one of them its venues",
                                              earlier.name));
  }
  for (const std::string& venue : account.venues) {
    if (!earlier.serves(venue)) continue;
    return table.error_at("venues", fmt::format("'{}' already has an account of this kind, '{}'",
                                                venue, earlier.name));
  }
  return {};
}

Result<Account> read_account(SettingsTable table, const Accounts& so_far) {
  USHER_TRY_LET(name, table.text("name"));
  if (!is_account_name(name))
    return table.error_at("name", "use at most 64 ASCII letters, digits, '-' and '_'");
  USHER_TRY_LET(kind, table.text("kind"));
  USHER_TRY_LET(venues, read_account_venues(table));
  USHER_TRY_LET(provider, make_provider(kind, table));
  USHER_TRY(table.check_all_asked());
  Account account{name, kind, venues,
                  fmt::format("{}/v1/providers/{}/notifications", so_far.public_url, name),
                  std::move(provider)};
  for (const Account& earlier : so_far.all) USHER_TRY(check_no_rival(table, account, earlier));
  return account;
}

}  // namespace

Result<Accounts> read_accounts(const std::string& path) {
  USHER_TRY_LET(root, api::read_toml_file(path));
  SettingsTable top(path, root);
  const toml::node* tables = top.node("provider");
  const bool has_url = top.has("public_url");
  USHER_TRY(top.check_all_asked());
  if (!has_url) {
    return top.error_at("public_url",
                        "give the address of usher web, above the first [[provider]]");
  }
  USHER_TRY_LET(url, top.url("public_url"));
  if (tables == nullptr || !tables->is_array_of_tables())
    return top.error_at("provider", "begin each account with [[provider]], in double brackets");

  Accounts accounts{fmt::format("{}://{}{}", url.is_https ? "https" : "http", url.authority,
                                url.target.substr(0, url.target.find_last_not_of('/') + 1))};
  for (const toml::node& table : *tables->as_array()) {
    USHER_TRY_LET(account, read_account({path, *table.as_table()}, accounts));
    accounts.all.push_back(std::move(account));
  }
  return accounts;
}

}  // namespace usher::providers
