# Writes base/iso_4217.hpp, with the currency codes that the iso-codes package lists.
find_file(ISO_4217_JSON iso_4217.json PATH_SUFFIXES share/iso-codes/json REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ISO_4217_JSON})

file(READ ${ISO_4217_JSON} iso_4217)
string(JSON currency_count LENGTH "${iso_4217}" 4217)
math(EXPR last_currency "${currency_count} - 1")
set(currency_codes "")
foreach(at RANGE ${last_currency})
  string(JSON code GET "${iso_4217}" 4217 ${at} alpha_3)
  string(APPEND currency_codes "\"${code}\", ")
endforeach()

file(CONFIGURE OUTPUT ${USHER_GENERATED_DIR}/base/iso_4217.hpp CONTENT [[
#pragma once

#include <array>
#include <string_view>

namespace usher {
inline constexpr std::array<std::string_view, ${currency_count}> kIso4217{${currency_codes}};
}
]])
