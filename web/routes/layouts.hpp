// Plans in columns. A stadium's takes a while to write and compress, so the replies are kept.
// Thread-safe.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "web/message.hpp"

namespace usher::web {

class Layouts {
 public:
  HttpReply reply_for(const std::shared_ptr<const client::Plan>& plan);

 private:
  std::mutex mutex_;
  // Each is kept for as long as the clients' cache keeps its plan.
  std::map<std::weak_ptr<const client::Plan>, HttpReply, std::owner_less<>> replies_;
};

}  // namespace usher::web
