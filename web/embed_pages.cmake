# Writes OUTPUT, which defines embedded_pages() from the list of PAGES in FOLDER.
set(entries "")
foreach(page ${PAGES})
  file(READ ${FOLDER}/${page} digits HEX)
  file(SIZE ${FOLDER}/${page} size)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${digits}")
  string(APPEND entries "  {\"${page}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"web/pages.hpp\"
std::vector<usher::web::EmbeddedPage> usher::web::embedded_pages() { return {
${entries}}; }
")
