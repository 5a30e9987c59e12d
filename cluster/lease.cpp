#include "cluster/lease.hpp"

namespace usher::cluster {

LeaseKeeper::LeaseKeeper(Etcd etcd, Keys keys, Terms terms, const server::Replica& replica,
                         const Clock& clock)
    : etcd_(std::move(etcd)),
      keys_(std::move(keys)),
      terms_(std::move(terms)),
      replica_(replica),
      clock_(clock),
      thread_([this] { run(); }) {}

LeaseKeeper::~LeaseKeeper() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  woken_.notify_one();
  thread_.join();
}

void LeaseKeeper::run() {
  constexpr Duration kRetryPause{50};
  auto renewed_at = clock_.boot();
  for (Duration pause = kRetryPause;;) {
    if (std::unique_lock lock(mutex_); woken_.wait_for(lock, pause, [this] { return stopping_; })) {
      return;
    }
    if (const std::string why = terms_.unfit(); !why.empty()) return terms_.on_lost(why);
    const Result<bool> alive = etcd_.renew_lease(terms_.lease);
    if (alive && !*alive) return terms_.on_lost("its lease has ended");
    if (!alive && clock_.boot() - renewed_at >= terms_.patience) {
      return terms_.on_lost(alive.error().message);
    }
    pause = alive ? terms_.renew_every : kRetryPause;
    if (!alive) continue;
    renewed_at = clock_.boot();
    tell_time();
  }
}

void LeaseKeeper::tell_time() {
  const Duration offset = replica_.time_offset;
  if (offset == server::Replica::kUnheard) return;
  const Duration now = std::chrono::floor<Duration>(clock_.boot()) + offset;
  // If this fails, the next will do.
  std::ignore =
      etcd_.transact({.expect = {{keys_.owner(), terms_.owner}},
                      .then = {KeyStep::put(keys_.clock(), std::to_string(now.count()))}});
}

}  // namespace usher::cluster
