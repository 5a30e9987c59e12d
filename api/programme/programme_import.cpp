// From the lines of a programme file to showings.

#include <map>
#include <set>

#include "api/catalogue.hpp"
#include "api/programme/additions.hpp"
#include "api/programme/programme_table.hpp"
#include "api/programme/showing_patterns.hpp"
#include "base/names.hpp"

namespace usher::api {
namespace {

// A file may name a production by its id, in any letter case, or by its title.
class ProductionFinder {
 public:
  void add(const msg::Production& production) {
    ids_.insert(production.production);
    by_id_[folded(production.production)].push_back(production.production);
    // A remake takes the title of a film that has retired.
    auto& by_title = production.state == msg::ProductionState::retired ? by_old_title_ : by_title_;
    by_title[folded(production.title)].push_back(production.production);
  }

  Result<std::string, Problem> find(const std::string& name) const {
    if (ids_.contains(name)) return name;
    const std::string key = folded(name);
    std::set<std::string> found;
    for (const auto* index : {&by_id_, &by_title_, &by_old_title_}) {
      const auto entry = index->find(key);
      if (entry == index->end() || (index == &by_old_title_ && !found.empty())) continue;
      found.insert(entry->second.begin(), entry->second.end());
    }
    if (found.size() == 1) return *found.begin();
    if (!found.empty()) {
      return Error{fmt::format("'{}' could be the productions {}: give its id", name,
                               fmt::join(found, " or "))};
    }
    return client::Failure::refused(
        msg::Status::unknown_production,
        {fmt::format("no production has the id or title '{:.80}': see production put", name)});
  }

 private:
  using Index = std::map<std::string, std::vector<std::string>>;

  std::set<std::string> ids_;
  Index by_id_;
  Index by_title_;
  Index by_old_title_;
};

Result<ProgrammeFileOptions> read_programme_options(const Input& input, Instant now) {
  USHER_TRY(given_units(input));
  ProgrammeFileOptions options{.encoding = input.text("encoding"),
                               .pick = input.text("pick"),
                               .columns = input.map("columns"),
                               .today = std::chrono::floor<std::chrono::days>(now)};
  if (input.has("date_order")) {
    USHER_TRY_LET(order, parse_date_order(input.view("date_order")));
    options.date_order = order;
  }
  using enum ProgrammeColumn;
  for (const auto column : {production, venue, hall, plan, zone, price_list, currency, group}) {
    const std::string_view name = column_name(column);
    if (input.has(name)) options.defaults[column] = input.text(name);
  }
  if (input.has("preset")) options.defaults[policy] = input.text("preset");
  if (input.has("prices")) options.defaults[price] = "";
  return options;
}

Result<msg::AddShowing, Problem> showing_of_entry(const ProgrammeEntry& entry,
                                                  const ProductionFinder& productions,
                                                  ShowingPatterns& patterns) {
  USHER_TRY_LET(production, productions.find(entry.production));
  USHER_TRY_LET(showing, patterns.read({.zone = entry.zone,
                                        .venue = entry.venue,
                                        .currency = entry.currency,
                                        .price_list = entry.price_list},
                                       !entry.prices.empty()));
  showing.production = std::move(production);
  showing.plan = entry.plan;
  showing.hall = entry.hall;
  showing.group = entry.group;
  showing.starts_at = to_ms(entry.starts_at);
  showing.preset = folded(entry.policy);
  std::ranges::replace(showing.preset, '_', '-');
  if (entry.is_priced) showing.prices.clear();
  for (const auto& [category, text] : entry.prices) {
    USHER_TRY_LET(amount, read_amount(text, showing.currency));
    showing.prices.push_back({category, amount});
  }
  return std::move(showing);
}

}  // namespace

Response run_import_programme(client::Client& client, const Input& input) {
  USHER_TRY_LET(now, server_now(client));
  USHER_TRY_LET(options, read_programme_options(input, now));
  std::string name = input.has("file_name") ? input.text("file_name") : "the programme";
  const Result<ProgrammeFile> file = read_programme_file(input.view("file"), options);
  if (!file) return Error{fmt::format("{} {}", name, file.error().message)};
  if (!file->sheet.empty()) name += fmt::format(" sheet '{:.80}'", file->sheet);

  ProductionFinder productions;
  USHER_TRY(for_each_page(client, msg::ListProductions{}, [&](const msg::ProductionPage& page) {
    for (const msg::Production& production : page.productions) productions.add(production);
  }));
  ShowingAdditions additions(client, input, name, now);
  for (const std::string& warning : file->warnings) {
    additions.warn(fmt::format("{} {}", name, warning));
  }
  for (const auto& [line, message] : file->faults) additions.refuse(line, Error{message});
  ShowingPatterns patterns(client, input);
  for (const ProgrammeEntry& entry : file->entries) {
    auto showing = showing_of_entry(entry, productions, patterns);
    if (showing) {
      if (showing->prices.empty() && showing->price_list.empty()) {
        additions.warn(
            name +
            " gives no price or price list, so its showings are free: give one, or the price 0");
      }
      additions.want(*std::move(showing), entry.line);
      continue;
    }
    const std::optional<client::Failure>& failure = showing.error().failure;
    if (failure && client::is_unjudged(*failure)) return showing.error();
    additions.refuse(entry.line, showing.error());
  }
  return std::move(additions).run();
}

}  // namespace usher::api
