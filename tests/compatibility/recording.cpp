#include "tests/compatibility/recording.hpp"

#include <cstring>
#include <fstream>

#include "base/check.hpp"
#include "schemas/cpp/codec.hpp"
#include "tests/support/saved_files.hpp"

namespace usher::compatibility {
namespace {

namespace fs = std::filesystem;

void write_bytes(const fs::path& path, ByteView bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  USHER_CHECK(file.flush().good());
}

// Each is the time in milliseconds as 8 bytes, the request's frame and the reply's.
std::vector<Exchange> read_exchanges(const fs::path& path) {
  const Bytes bytes = testing::read_saved_file(path);
  ByteView rest = bytes;
  const auto take = [&](std::size_t count) {
    USHER_CHECK(count <= rest.size());
    const ByteView taken = rest.first(count);
    rest = rest.subspan(count);
    return Bytes(taken.begin(), taken.end());
  };
  std::vector<Exchange> exchanges;
  while (!rest.empty()) {
    std::int64_t ms = 0;
    std::memcpy(&ms, take(sizeof ms).data(), sizeof ms);
    exchanges.push_back({instant_from_ms(ms), take(msg::frame_bytes(rest.data())),
                         take(msg::frame_bytes(rest.data()))});
  }
  return exchanges;
}

void write_exchanges(const fs::path& path, const std::vector<Exchange>& exchanges) {
  Bytes bytes;
  for (const Exchange& exchange : exchanges) {
    const std::int64_t ms = to_ms(exchange.at);
    append(bytes, ByteView(reinterpret_cast<const std::uint8_t*>(&ms), sizeof ms));
    append(bytes, exchange.request);
    append(bytes, exchange.reply);
  }
  write_bytes(path, bytes);
}

}  // namespace

Recording load_recording(const fs::path& folder) {
  Recording recording{.sale = read_exchanges(folder / "sale.frames"),
                      .reopened = read_exchanges(folder / "reopened.frames")};
  std::ifstream schema(folder / "schema.txt");
  for (std::string line; std::getline(schema, line);) recording.schema.insert(line);
  recording.data = testing::read_saved_folder(folder / "data");
  return recording;
}

void save_recording(const Recording& recording, const fs::path& folder) {
  // A release's recording is never replaced.
  USHER_CHECK(fs::create_directories(folder / "data"));
  write_exchanges(folder / "sale.frames", recording.sale);
  write_exchanges(folder / "reopened.frames", recording.reopened);
  std::ofstream schema(folder / "schema.txt");
  for (const std::string& line : recording.schema) schema << line << '\n';
  for (const auto& [name, bytes] : recording.data) write_bytes(folder / "data" / name, bytes);
}

}  // namespace usher::compatibility
