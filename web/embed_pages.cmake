# Writes OUTPUT, which defines embedded_pages() from the PAGES in PAGE_FOLDER and the VENDOR_FILES in
# VENDOR_FOLDER.
set(entries "")

function(embed path source)
  file(READ ${source} digits HEX)
  file(SIZE ${source} size)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${digits}")
  set(entries "${entries}  {\"${path}\", {\"${escaped}\", ${size}}},\n" PARENT_SCOPE)
endfunction()

foreach(page ${PAGES})
  embed(${page} ${PAGE_FOLDER}/${page})
endforeach()
foreach(file ${VENDOR_FILES})
  embed(vendor/${file} ${VENDOR_FOLDER}/${file})
endforeach()
file(WRITE ${OUTPUT} "#include \"web/pages.hpp\"
std::vector<usher::web::EmbeddedPage> usher::web::embedded_pages() { return {
${entries}}; }
")
