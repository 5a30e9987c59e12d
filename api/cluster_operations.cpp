#include "api/message_json.hpp"

namespace usher::api {

std::vector<Operation> cluster_operations() {
  return {
      {"shards",
       "List the shards, their engines and their venues",
       "GET /v1/shards",
       msg::GetShardMap::kRole,
       {},
       [](client::Client& client, const Input&) { return answer(client, msg::GetShardMap{}); }},
      {"venue place",
       "Say on which shard a venue's showings will live",
       "POST /v1/venues/{venue}/place",
       msg::PlaceVenue::kRole,
       {{"venue", Type::text, "The venue's id", Use::subject},
        {"shard", Type::text, "The shard's name", Use::required}},
       [](client::Client& client, const Input& input) {
         return answer(client, msg::PlaceVenue{input.text("venue"), input.text("shard")});
       }},
  };
}

}  // namespace usher::api
