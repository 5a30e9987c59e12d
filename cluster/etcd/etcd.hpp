#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cluster/etcd/channel.hpp"
#include "cluster/etcd/transaction.hpp"
#include "cluster/settings.hpp"

namespace usher::cluster {

// The settings, with their files read.
struct EtcdAccess {
  static Result<EtcdAccess> load(const EtcdSettings& settings);

  std::vector<std::string> endpoints;
  std::optional<ChannelTls> tls;
  std::string user;
  std::string password;
};

// A client of an etcd cluster. A call goes to one member after another until one answers, and
// gives up when each has failed once. So it may be carried out twice, or once although it fails:
// make only calls for which that does no harm. Not thread-safe: use one per thread.
class Etcd {
 public:
  // `timeout` is for each member.
  Etcd(EtcdAccess access, Duration timeout) : access_(std::move(access)), timeout_(timeout) {}

  Result<Transacted> transact(const Transaction& transaction);

  Result<void> grant_lease(std::int64_t id, Duration time);
  // False if the lease has ended.
  Result<bool> renew_lease(std::int64_t id);
  // A lease that has ended is no error.
  Result<void> revoke_lease(std::int64_t id);

  Result<void> compact(std::int64_t revision);
  // What the member's database holds, without its free pages.
  Result<std::uint64_t> bytes_in_use();

  // Whether the last failure was that etcd does not accept the user.
  bool was_denied() const { return was_denied_; }

 private:
  // A refusal with the text `harmless` in it counts as an empty answer.
  Result<std::string> call(const char* method, const std::string& request,
                           std::string_view harmless = {});
  Result<std::string, CallFailure> call_member(const char* method, const std::string& request);

  const EtcdAccess access_;
  const Duration timeout_;
  std::size_t member_ = 0;
  std::unique_ptr<Channel> channel_;
  std::string token_;
  bool was_denied_ = false;
};

}  // namespace usher::cluster
