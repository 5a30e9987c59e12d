#include "api/plans/encoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include <fmt/format.h>
#include <iconv.h>

#include "base/text.hpp"

namespace usher::api {
namespace {

using namespace std::string_view_literals;

// UTF-32LE's mark starts with UTF-16LE's, so it comes first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kByteOrderMarks{
    {{"\xEF\xBB\xBF", "UTF-8"},
     {"\xFF\xFE\0\0"sv, "UTF-32LE"},
     {"\0\0\xFE\xFF"sv, "UTF-32BE"},
     {"\xFF\xFE", "UTF-16LE"},
     {"\xFE\xFF", "UTF-16BE"}}};

// Every format has ASCII separators, which in UTF-16 have a zero byte on one side.
std::string guess_encoding(std::string_view bytes) {
  const std::size_t sample = std::min<std::size_t>(bytes.size(), 1024);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < sample; ++at) zeros.at(at % 2) += bytes[at] == '\0' ? 1 : 0;
  if (std::max(zeros[0], zeros[1]) * 8 <= sample) return "UTF-8";
  return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

struct Converted {
  std::string text;
  // If not, the text stops at the first bytes that make no character.
  bool whole = true;
};

Result<Converted> convert(std::string_view bytes, const std::string& encoding) {
  // A suffix such as //IGNORE would drop characters in silence.
  const bool plain = encoding.find('/') == std::string::npos;
  iconv_t opened = plain ? ::iconv_open("UTF-8", encoding.c_str()) : nullptr;
  if (!plain || reinterpret_cast<std::intptr_t>(opened) == -1) {
    return Error{fmt::format("cannot be read as '{}': `iconv -l` lists the encodings", encoding)};
  }
  const std::unique_ptr<void, int (*)(iconv_t)> owner(opened, ::iconv_close);
  Converted converted;
  char* in = const_cast<char*>(bytes.data());
  std::size_t in_left = bytes.size();
  std::array<char, 16384> chunk{};
  // A last call without input flushes a letter that was waiting for its accent.
  for (bool flushed = false; !flushed && converted.whole;) {
    flushed = in_left == 0;
    char* out = chunk.data();
    std::size_t out_left = chunk.size();
    const std::size_t result = ::iconv(opened, flushed ? nullptr : &in, &in_left, &out, &out_left);
    converted.whole = result != SIZE_MAX || errno == E2BIG;
    converted.text.append(chunk.data(), out);
  }
  return converted;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

}  // namespace

Result<std::string> decode_text(std::string_view bytes, std::string encoding) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    return Error{"is a workbook or an archive: save the sheet as CSV"};
  }
  for (const auto& [mark, name] : kByteOrderMarks) {
    if (!bytes.starts_with(mark)) continue;
    encoding = name;
    // Some tools add a mark to a file that has one.
    while (bytes.starts_with(mark)) bytes.remove_prefix(mark.size());
    break;
  }
  if (encoding.empty()) encoding = guess_encoding(bytes);
  Result<Converted> converted = convert(bytes, encoding);
  USHER_TRY(converted);
  std::string& text = converted->text;
  unify_line_ends(text);
  // DOS ends a file with Ctrl-Z, and some programs pad it with zeros.
  text.erase(text.find_last_not_of("\x1A\0"sv) + 1);
  std::string_view rest = text;
  for (std::size_t line = 1; !rest.empty() || !converted->whole; ++line) {
    const bool cut_short = !converted->whole && rest.find('\n') == std::string_view::npos;
    const std::string_view content = take_line(rest);
    if (cut_short || !is_utf8(content) || content.find('\0') != std::string_view::npos) {
      return Error{
          fmt::format("line {}: this is not {}; name the file's encoding, as in --encoding gbk or "
                      "--encoding windows-1252",
                      line, encoding)};
    }
  }
  return std::move(text);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace usher::api
