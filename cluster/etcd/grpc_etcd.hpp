// A client of etcd's v3 API.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/etcd/channel.hpp"
#include "cluster/etcd/etcd.hpp"
#include "cluster/settings.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::cluster {

// The settings, with their files read.
struct EtcdAccess {
  static Result<EtcdAccess> load(const EtcdSettings& settings);

  std::vector<std::string> endpoints;
  std::optional<ChannelTls> tls;
  std::string user;
  std::string password;

  // What one client has learnt spares the others a wait that may be longer than a lease. All
  // copies of an access share it.
  struct Learnt {
    // The member that answered after another had not.
    std::atomic<std::size_t> member = 0;
    // None before the first login, and empty if etcd needs none. Every member takes it.
    server::Guarded<std::optional<std::string>> token;
  };
  std::shared_ptr<Learnt> learnt = std::make_shared<Learnt>();
};

class GrpcEtcd final : public Etcd {
 public:
  // `timeout` is for each member.
  GrpcEtcd(EtcdAccess access, Duration timeout) : access_(std::move(access)), timeout_(timeout) {}

  Result<Transacted> transact(const Transaction& transaction) override;
  Result<void> grant_lease(std::int64_t id, Duration time) override;
  Result<bool> renew_lease(std::int64_t id) override;
  Result<void> revoke_lease(std::int64_t id) override;
  Result<void> compact(std::int64_t revision) override;
  Result<std::uint64_t> bytes_in_use() override;
  bool was_denied() const override { return was_denied_; }

 private:
  // A refusal with the text `harmless` in it counts as an empty answer.
  Result<std::string> call(const char* method, const std::string& request,
                           std::string_view harmless = {});
  Result<std::string, CallFailure> call_member(const char* method, const std::string& request);
  Result<std::string, CallFailure> log_in();

  const EtcdAccess access_;
  const Duration timeout_;
  std::size_t member_ = 0;
  std::unique_ptr<Channel> channel_;
  bool was_denied_ = false;
};

}  // namespace usher::cluster
