// Compiled once for all that use the messages. Their two large variants would otherwise cost every
// file some seconds.
#pragma once

#include <algorithm>
#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

#include "schemas/cpp/codec.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::msg::detail {

template <class T>
void copy_and_move(std::vector<T>& list) {
  T copy = list[0];
  list[0] = copy;
  list.push_back(copy);
  list[0] = std::move(copy);
  list.push_back(T());
}

// Never called: it makes the compiler instantiate these here.
inline void instantiate(std::vector<Operation>& operations, std::vector<Answer>& answers,
                        std::vector<Request>& requests, std::vector<Reply>& replies) {
  copy_and_move(operations);
  copy_and_move(answers);
  copy_and_move(requests);
  copy_and_move(replies);
}

}  // namespace usher::msg::detail
