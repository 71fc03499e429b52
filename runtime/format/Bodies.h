// Code that a program supplies at run time: a new body for a replaceable
// function, or the target of a function pointer. It is compiled and checked
// once (Unit::Body), and the result goes into the requests for kernels.

#ifndef JITSPEC_FORMAT_BODIES_H
#define JITSPEC_FORMAT_BODIES_H

#include "Json.h"

namespace jitspec {

/// Unit::Body turns source into bitcode or, where there is no clang, into PTX.
enum class BodyKind : uint8_t { Source, Bitcode, PTX, Cubin };
llvm::ArrayRef<llvm::StringLiteral> enumNames(BodyKind);

struct IncludedFile {
  /// The Hash of a path that was searched, and had no file.
  static constexpr llvm::StringLiteral Missing = "missing";
  std::string Path, Hash;
};

struct Body {
  /// A ReplaceableInfo::Name. Empty for the target of a function pointer.
  std::string Replaces;
  BodyKind Kind = BodyKind::Source;
  Blob Code;
  /// The function in Code, mangled or plain. By default it is the one named as
  /// the replaced function is, or else the only one. Unit::Body resolves it.
  std::string Entry;
  /// For source: -D, -U, -I, -include and -std=, with absolute paths.
  std::vector<std::string> Options;
  /// In a result of Unit::Body: the user's headers that the source included.
  std::vector<IncludedFile> Headers;
  /// In a request for Unit::Body: see cache/HeaderStamp.h.
  std::string Stamp;
  /// In a result of Unit::Body that NVRTC made: a letter for the entry's result
  /// and for each parameter. 'f' is a float or a double, 'i' any other scalar,
  /// and '-' the rest.
  std::string Types;
};

/// What a field in KernelInfo::CalledPointers points to: a function of the
/// program, a result of Unit::Body, or, with neither, nothing.
struct Callee {
  uint32_t Param = 0, Offset = 0;
  std::string Function;
  std::optional<Body> Supplied;
};

template <class IO> void mapRecord(IO &Map, IncludedFile &F) {
  Map("path", F.Path);
  Map("hash", F.Hash);
}

template <class IO> void mapRecord(IO &Map, Body &B) {
  Map("replaces", B.Replaces);
  Map("kind", B.Kind);
  Map("code", B.Code);
  Map("entry", B.Entry);
  Map("options", B.Options);
  Map("headers", B.Headers);
  Map("stamp", B.Stamp);
  Map("types", B.Types);
}

template <class IO> void mapRecord(IO &Map, Callee &C) {
  Map("param", C.Param);
  Map("offset", C.Offset);
  Map("function", C.Function);
  Map("supplied", C.Supplied);
}

} // namespace jitspec

#endif
