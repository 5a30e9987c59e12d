#include "tests/compatibility/differences.hpp"

#include <algorithm>
#include <fstream>
#include <functional>

#include <boost/json/parse.hpp>
#include <fmt/format.h>

#include "api/json_text.hpp"

namespace usher::compatibility {
namespace {

namespace json = boost::json;

void for_each_list(json::value& value, std::string_view name,
                   const std::function<void(json::array&)>& use) {
  if (json::array* list = value.if_array()) {
    for (json::value& element : *list) for_each_list(element, name, use);
  } else if (json::object* fields = value.if_object()) {
    for (auto& field : *fields) {
      if (std::string_view(field.key()) == name) use(field.value().as_array());
      for_each_list(field.value(), name, use);
    }
  }
}

std::string text_at(const json::value& object, std::string_view key) {
  return object.at(key).as_string().c_str();
}

void keep_only(json::array& list, const std::function<bool(const json::value&)>& is_known) {
  list.erase(std::remove_if(list.begin(), list.end(), std::not_fn(is_known)), list.end());
}

// A null pointer stands for a field or an element that is not there.
void add_differences(const std::string& path, const json::value* before, const json::value* now,
                     Lines& lines) {
  const bool has_both = before != nullptr && now != nullptr;
  if (has_both && *before == *now) return;
  if (has_both && before->is_object() && now->is_object()) {
    std::set<std::string> keys;
    for (const json::value* side : {before, now}) {
      for (const auto& field : side->get_object()) keys.emplace(field.key());
    }
    for (const std::string& key : keys) {
      add_differences(path.empty() ? key : fmt::format("{}.{}", path, key),
                      before->get_object().if_contains(key), now->get_object().if_contains(key),
                      lines);
    }
  } else if (has_both && before->is_array() && now->is_array()) {
    const std::size_t size = std::max(before->get_array().size(), now->get_array().size());
    for (std::size_t at = 0; at < size; ++at) {
      add_differences(fmt::format("{}[{}]", path, at), before->get_array().if_contains(at),
                      now->get_array().if_contains(at), lines);
    }
  } else {
    const auto show = [](const json::value* side) {
      return side != nullptr ? api::json_text(*side) : "none";
    };
    lines.push_back(fmt::format("{}: {} -> {}", path, show(before), show(now)));
  }
}

}  // namespace

ReplyComparer::ReplyComparer(const Recording& recording)
    : schema_(recording.schema), view_(recording.schema) {
  for (const Exchange& exchange : recording.sale) {
    json::value reply = parse(exchange.reply);
    for_each_list(reply, "policy", [&](json::array& policy) {
      for (const json::value& setting : policy) policy_keys_.insert(text_at(setting, "key"));
    });
  }
}

json::value ReplyComparer::parse(ByteView reply) const {
  json::value parsed = json::parse(view_.show_reply(reply));
  if (text_at(parsed, "body_type") == "ArchivePage") {
    // It is a place in a file, whose size is not promised.
    json::value& next = parsed.at("body").as_object()["next"];
    next = next.is_string() && !next.get_string().empty();
  }
  return parsed;
}

void ReplyComparer::drop_additions(json::value& reply) const {
  for_each_list(reply, "policy", [&](json::array& policy) {
    keep_only(policy, [&](const json::value& setting) {
      return policy_keys_.contains(text_at(setting, "key"));
    });
  });
  for_each_list(reply, "events", [&](json::array& events) {
    keep_only(events, [&](const json::value& event) {
      const std::string start = fmt::format("EventType.{} = ", text_at(event, "type"));
      const auto line = schema_.lower_bound(start);
      return line != schema_.end() && line->starts_with(start);
    });
  });
}

Lines ReplyComparer::compare(ByteView recorded, ByteView today) const {
  const json::value before = parse(recorded);
  json::value now = parse(today);
  drop_additions(now);
  Lines lines;
  add_differences("", &before, &now, lines);
  return lines;
}

Lines fixes_since(const std::string& release, std::string_view part) {
  // A release that no fix has touched has no file.
  std::ifstream file(USHER_SOURCE_DIR "/tests/compatibility/fixes/" + release + ".txt");
  Lines lines;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(part)) lines.push_back(line);
  }
  return lines;
}

}  // namespace usher::compatibility
