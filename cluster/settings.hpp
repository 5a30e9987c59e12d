// What an engine of a shard is told when it starts, as plain values.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace usher::cluster {

struct EtcdSettings {
  // HOST:PORT. With none, the server is a single one.
  std::vector<std::string> endpoints;
  std::string prefix = "usher/";
  // Files in PEM. With the first, connections use TLS.
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;
  std::string user;
  std::string password_file;
};

struct ClusterSettings {
  std::string shard;
  // HOST:PORT, if not where the server listens.
  std::string advertise;
  EtcdSettings etcd;
  Duration lease = std::chrono::seconds(2);
  std::uint64_t quota_bytes = std::uint64_t{2} << 30;
  // A larger commit goes to etcd in parts. This is a third of what etcd takes at once by default.
  std::size_t part_bytes = std::size_t{512} << 10;
  std::string peer_ca_file;

  // How long etcd may stay silent before a leader gives up. It outlasts an election in etcd.
  Duration patience() const { return lease * 3 / 2; }
};

}  // namespace usher::cluster
