# Writes Output, a source file that holds the hashes of Files.

set(Text "[[gnu::used, gnu::retain]] static const char ToolsHash[] =")
foreach(File IN LISTS Files)
  file(SHA1 "${File}" Hash)
  string(APPEND Text "\n    \"${Hash}\"")
endforeach()
file(WRITE "${Output}" "${Text};\n")
