#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace usher::webhooks {

struct Message {
  // The same at every attempt, in every run.
  std::string id;
  std::string body;
};

struct RefusedMessage {
  Message message;
  // RFC 3339.
  std::string set_aside_at;
  // How its last attempt failed.
  std::string reason;
};

// The messages that a receiver would not accept, each a file in the folder CURSOR.aside. Only the
// holder of the cursor file adds any, but any process may read and remove them meanwhile.
class SetAside {
 public:
  // Past this, the sender waits for the receiver again.
  static constexpr std::size_t kMostMessages = 10'000;

  explicit SetAside(const std::string& cursor_path);

  const std::string& folder() const { return folder_; }

  // Durable once it returns.
  Result<void> add(const RefusedMessage& refused) const;
  // The oldest first.
  Result<std::vector<RefusedMessage>> all() const;
  // None if it has been removed.
  Result<std::optional<RefusedMessage>> find(const std::string& id) const;
  // It need not be there. After a power cut it may be back, and so be sent once more.
  Result<void> remove(const std::string& id) const;

 private:
  Result<std::vector<std::string>> ids() const;
  std::string path_of(const std::string& id) const;

  std::string folder_;
};

}  // namespace usher::webhooks
