#include "webhooks/set_aside.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/json_text.hpp"
#include "base/text_file.hpp"
#include "webhooks/cursor_file.hpp"

namespace usher::webhooks {
namespace {

constexpr const char* kMessageEnding = ".json";
// An event may name every seat of a stadium.
constexpr std::uintmax_t kLargestFileBytes = std::uintmax_t{256} << 20;

}  // namespace

SetAside::SetAside(const std::string& cursor_path) {
  // As CursorFile does, so that every name of the file leads to one folder.
  std::error_code error;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(cursor_path, error), error);
  folder_ = (error ? cursor_path : real.string()) + ".aside";
}

std::string SetAside::path_of(const std::string& id) const {
  return folder_ + '/' + id + kMessageEnding;
}

Result<void> SetAside::add(const RefusedMessage& refused) const {
  // Messages hold buyers' names.
  if (::mkdir(folder_.c_str(), 0750) != 0 && errno != EEXIST) return file_error("create", folder_);
  USHER_TRY(sync_folder_of(folder_));
  USHER_TRY_LET(kept, ids());
  if (kept.size() >= kMostMessages)
    return Error{fmt::format("{} holds {} messages already", folder_, kept.size())};
  // The body is kept as text, so that it is sent again byte for byte.
  const boost::json::object fields{{"set_aside_at", refused.set_aside_at},
                                   {"reason", refused.reason},
                                   {"body", refused.message.body}};
  return replace_file(path_of(refused.message.id), api::json_text(fields) + '\n');
}

Result<std::vector<std::string>> SetAside::ids() const {
  std::vector<std::string> found;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder_, error), end; !error && file != end;
       file.increment(error)) {
    if (file->path().extension() == kMessageEnding) found.push_back(file->path().stem());
  }
  if (!error || error == std::errc::no_such_file_or_directory) return found;
  return Error{fmt::format("cannot list {}: {}", folder_, error.message())};
}

Result<std::vector<RefusedMessage>> SetAside::all() const {
  USHER_TRY_LET(kept, ids());
  std::vector<RefusedMessage> messages;
  for (const std::string& id : kept) {
    USHER_TRY_LET(refused, find(id));
    if (refused) messages.push_back(*std::move(refused));
  }
  std::ranges::sort(messages, {}, [](const RefusedMessage& one) {
    return std::tie(one.set_aside_at, one.message.id);
  });
  return messages;
}

Result<std::optional<RefusedMessage>> SetAside::find(const std::string& id) const {
  const std::string path = path_of(id);
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory) return std::optional<RefusedMessage>();
  USHER_TRY_LET(text,
                read_text_file(path, error ? 1 : std::min(bytes, kLargestFileBytes) / 1024 + 1));
  const auto parsed = api::parse_json(text, {}, 4 * kLargestFileBytes);
  const boost::json::object* fields = parsed ? parsed->if_object() : nullptr;
  const auto field = [&](const char* name) {
    const boost::json::value* value = fields != nullptr ? fields->if_contains(name) : nullptr;
    return value != nullptr && value->is_string() ? std::string(value->get_string()) : "";
  };
  RefusedMessage refused{{id, field("body")}, field("set_aside_at"), field("reason")};
  if (refused.message.body.empty())
    return Error{path + " does not hold a message that was set aside: move it elsewhere"};
  return std::optional(std::move(refused));
}

Result<void> SetAside::remove(const std::string& id) const {
  const std::string path = path_of(id);
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) return file_error("remove", path);
  return {};
}

}  // namespace usher::webhooks
