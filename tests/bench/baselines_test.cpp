#include <filesystem>
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

namespace usher::bench {
namespace {

std::string project_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(std::filesystem::path(USHER_SOURCE_DIR) / path).rdbuf();
  return text.str();
}

TEST(Baselines, TheDocsShowTheExactLuaAndSql) {
  const std::string page = project_file("docs/internals/benchmarks.md");
  for (const std::string name :
       {"lock.lua", "concert.lua", "checkout.lua", "pay.lua", "schema.sql", "lock.sql"}) {
    const std::string language = name.substr(name.size() - 3);
    EXPECT_THAT(page, ::testing::HasSubstr("```" + language + "\n" +
                                           project_file("bench/compare/" + name) + "```"));
  }
}

}  // namespace
}  // namespace usher::bench
