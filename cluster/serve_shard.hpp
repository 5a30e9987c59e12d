#pragma once

#include <string>

#include "cluster/settings.hpp"
#include "server/serve.hpp"

namespace usher::cluster {

// Refuses settings that do not fit together, or whose files cannot be read.
Result<void> check_settings(const ClusterSettings& settings);

// As server::serve(), for one engine of a shard.
Result<void> serve_shard(const std::string& folder, server::ServerSettings server_settings,
                         const ClusterSettings& settings, server::Snapshotter& snapshotter,
                         const server::ReadAccess& read_access);

}  // namespace usher::cluster
