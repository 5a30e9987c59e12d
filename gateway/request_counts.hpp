#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/threads/counter.hpp"
#include "schemas/cpp/codec.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::gateway {

// Replies by operation and status. One thread adds, and any may read.
class RequestCounts {
 public:
  // Stands for an operation that is unknown, and for a connection refused as a whole.
  static constexpr msg::OperationType kNoOperation = 0;
  static constexpr std::size_t kStatuses = msg::kEnumNames<msg::Status>.size();

  void add(msg::OperationType type, msg::Status status) {
    counts_[type < msg::kOperationTypes ? type : kNoOperation][static_cast<std::size_t>(status)]
        .add();
  }

  std::uint64_t get(msg::OperationType type, msg::Status status) const {
    return counts_.at(type).at(static_cast<std::size_t>(status)).get();
  }

 private:
  std::array<std::array<Counter, kStatuses>, msg::kOperationTypes> counts_;
};

}  // namespace usher::gateway
