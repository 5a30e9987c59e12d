#include "server/pipeline.hpp"

namespace usher::server {

void Batch::add_reply(gateway::ConnectionId connection, ByteView frame) {
  if (runs.empty() || runs.back().connection != connection) runs.push_back({connection});
  ++runs.back().count;
  runs.back().bytes += static_cast<std::uint32_t>(frame.size());
  append(replies, frame);
}

void Batch::clear(std::size_t kept_bytes) {
  for (Bytes* buffer : {&records, &replies}) {
    buffer->clear();
    if (buffer->capacity() > kept_bytes) buffer->shrink_to_fit();
  }
  runs.clear();
}

}  // namespace usher::server
