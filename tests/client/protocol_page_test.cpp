// Holds docs/reference/protocol.md against the code.

#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "schemas/cpp/codec.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::client {
namespace {

std::string protocol_page() {
  std::ostringstream text;
  text << std::ifstream(USHER_SOURCE_DIR "/docs/reference/protocol.md").rdbuf();
  return text.str();
}

// The bytes of the code block after the heading: the hexadecimal at the start of each line.
Bytes example_frame(const std::string& heading) {
  const std::string page = protocol_page();
  std::istringstream block(page.substr(page.find("```\n", page.find(heading)) + 4));
  Bytes frame;
  for (std::string line; std::getline(block, line) && line != "```";) {
    std::istringstream digits(line.substr(0, line.find("  ")));
    for (unsigned byte = 0; digits >> std::hex >> byte;) frame.push_back(byte);
  }
  return frame;
}

msg::Request example_request(const std::string& heading) {
  const Bytes frame = example_frame(heading);
  return msg::verify_request(frame) ? msg::RequestDecoder().decode(frame) : msg::Request();
}

TEST(ProtocolPage, TheWorkedExampleMeansWhatItSays) {
  EXPECT_EQ(example_request("### A hello"), (msg::Request{1, msg::Hello{.protocol_version = 1}}));
  EXPECT_EQ(example_request("### A request"), (msg::Request{2, msg::GetShowing{"gala"}}));
  msg::Reply reply;
  ASSERT_TRUE(msg::decode_reply(example_frame("### A refusal"), reply));
  EXPECT_EQ(reply, (msg::Reply{2, msg::Status::unknown_showing, msg::Refusal{.showing = "gala"}}));
}

}  // namespace
}  // namespace usher::client
