// What Usher asks of etcd. Every read and write of keys is a transaction.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace usher::cluster {

// The key must have this value or, without one, be absent.
struct Expectation {
  std::string key;
  std::optional<std::string> value;
};

struct KeyStep {
  enum class Kind : std::uint8_t { get, put, erase };

  // With an `end`, these two cover the keys from `key` up to it.
  static KeyStep get(std::string key, std::string end = {}, std::int64_t limit = 0) {
    return {Kind::get, std::move(key), std::move(end), limit};
  }
  static KeyStep erase(std::string key, std::string end = {}) {
    return {Kind::erase, std::move(key), std::move(end)};
  }
  static KeyStep put(std::string key, std::string value, std::int64_t lease = 0) {
    return {Kind::put, std::move(key), std::move(value), lease};
  }

  Kind kind{};
  std::string key;
  std::string value_or_end;
  std::int64_t lease_or_limit = 0;
};

struct Transaction {
  std::vector<Expectation> expect;
  std::vector<KeyStep> then;
  std::vector<KeyStep> otherwise;
};

struct StoredKey {
  std::string key;
  std::string value;
  std::int64_t created_in = 0;
};

struct Transacted {
  bool held = false;
  std::int64_t revision = 0;
  // What each step of the branch that ran has read.
  std::vector<std::vector<StoredKey>> found;

  // The value that a step read, or empty text.
  std::string_view value(std::size_t step) const {
    return found.at(step).empty() ? std::string_view() : found[step].front().value;
  }
};

// The first key after all that begin with the prefix.
inline std::string end_of(std::string prefix) {
  ++prefix.back();
  return prefix;
}

inline KeyStep get_all(const std::string& prefix) { return KeyStep::get(prefix, end_of(prefix)); }

// etcd's alarm NOSPACE. Until an operator disarms it, etcd takes no put and grants no lease.
inline bool is_out_of_space(const Error& failure) {
  return failure.message.find("database space exceeded") != std::string::npos;
}

// A client of an etcd cluster. A call goes to one member after another until one answers, and
// gives up when each has failed once. So it may be carried out twice, or late, or although it
// fails: make only calls for which that does no harm. Not thread-safe: use one per thread.
class Etcd {
 public:
  virtual ~Etcd() = default;

  virtual Result<Transacted> transact(const Transaction& transaction) = 0;

  virtual Result<void> grant_lease(std::int64_t id, Duration time) = 0;
  // False if the lease has ended.
  virtual Result<bool> renew_lease(std::int64_t id) = 0;
  // A lease that has ended is no error.
  virtual Result<void> revoke_lease(std::int64_t id) = 0;

  virtual Result<void> compact(std::int64_t revision) = 0;
  // What the member's database holds, without its free pages.
  virtual Result<std::uint64_t> bytes_in_use() = 0;

  // Whether the last failure was that etcd does not accept the user.
  virtual bool was_denied() const = 0;
};

}  // namespace usher::cluster
