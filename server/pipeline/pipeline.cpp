#include "server/pipeline/pipeline.hpp"

namespace usher::server {

void Batch::add_reply(gateway::ConnectionId connection, ByteView frame) {
  if (runs.empty() || runs.back().connection != connection) runs.push_back({connection});
  ++runs.back().count;
  runs.back().bytes += static_cast<std::uint32_t>(frame.size());
  append(replies, frame);
}

Batch::SharedFrame Batch::share(msg::Encoder& encoder, msg::Status status, msg::Answer body) {
  // An id of 0 would be left out, and could then not be replaced.
  const ByteView frame = encoder.encode(msg::Reply{1, status, std::move(body)});
  append(shared_frames, frame);
  return {shared_frames.size() - frame.size(), frame.size(), status};
}

void Batch::clear(std::size_t kept_bytes) {
  for (Bytes* buffer : {&records, &replies, &shared_frames}) {
    buffer->clear();
    if (buffer->capacity() > kept_bytes) buffer->shrink_to_fit();
  }
  runs.clear();
  shared_replies.clear();
  shared_replies.shrink_to_fit();
}

}  // namespace usher::server
