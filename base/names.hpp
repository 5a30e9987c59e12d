// Names as people type them. Text that is not UTF-8 is given back unchanged.
#pragma once

#include <string>
#include <string_view>

namespace usher {

// The spelling that is stored: composed (NFC), with full-width letters, digits, points and hyphens
// made ASCII, without invisible marks, and with one plain space between words and none around.
std::string clean_name(std::string_view text);

// What all spellings of one name have in common: its clean spelling with case folded in any script,
// in compatibility forms (NFKC), and with '_' for a space or a dash. Accents are kept.
std::string folded(std::string_view text);

}  // namespace usher
