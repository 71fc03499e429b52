# Writes OUTPUT, which defines buildID() as a hash of LLVM's version and of the
# files listed in SOURCES. It is left alone if the hash is unchanged.

set(Hashes "${LLVM_VERSION}")
foreach(Source IN LISTS SOURCES)
  file(SHA256 "${Source}" Hash)
  string(APPEND Hashes "${Hash}")
endforeach()
string(SHA256 ID "${Hashes}")
string(SUBSTRING "${ID}" 0 16 ID)
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "#include \"llvm/ADT/StringRef.h\"
namespace jitspec {
llvm::StringRef buildID() { return \"${VERSION}-${ID}\"; }
}
")
