// JSON for records. A record lists its members once, for both directions:
//
//   template <class IO> void mapRecord(IO &Map, Point &P) { Map("x", P.X); }
//
// An enum counts from 0 and has `enumNames(E)`. Members that equal a default-
// constructed value are not written, missing ones are left alone, and unknown
// ones are ignored, so a format can gain members without a new version.

#ifndef JITSPEC_FORMAT_JSON_H
#define JITSPEC_FORMAT_JSON_H

#include "Arch.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

namespace jitspec {

/// Binary data, written as hex.
struct Blob {
  std::string Bytes;
  auto operator<=>(const Blob &) const = default;
};

template <class Enum> llvm::StringRef nameOf(Enum Value) {
  return enumNames(Value)[static_cast<size_t>(Value)];
}

/// As llvm::json::parse, with a bound on the nesting.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// Compact, with sorted keys: equal values give equal text.
std::string printJson(const llvm::json::Value &Value);

template <class T> llvm::json::Value encode(const T &Value);
template <class T>
bool decode(const llvm::json::Value &From, T &To, llvm::json::Path Path);

namespace detail {

template <class T, template <class...> class Template>
constexpr bool IsA = false;
template <template <class...> class Template, class... Args>
constexpr bool IsA<Template<Args...>, Template> = true;

llvm::json::Value encodeLeaf(const std::string &Text);
llvm::json::Value encodeLeaf(const Blob &Data);
bool decodeLeaf(llvm::StringRef Text, std::string &To);
bool decodeLeaf(llvm::StringRef Text, Blob &To);

/// A value with a text of its own, such as an arch.
template <class T>
concept Spelled = requires(const T &Value) { T::parse(Value.str()); };

template <Spelled T> llvm::json::Value encodeLeaf(const T &Value) {
  return Value.str();
}

template <Spelled T> bool decodeLeaf(llvm::StringRef Text, T &To) {
  return !llvm::errorToBool(T::parse(Text).moveInto(To));
}

template <class T>
concept Leaf =
    std::is_same_v<T, std::string> || std::is_same_v<T, Blob> || Spelled<T>;

struct RecordWriter {
  llvm::json::Object Object;
  template <class T> void operator()(llvm::StringLiteral Key, const T &Member) {
    if constexpr (IsA<T, std::optional>) {
      if (Member)
        Object[Key] = encode(*Member);
    } else if constexpr (requires { Member.empty(); }) {
      if (!Member.empty())
        Object[Key] = encode(Member);
    } else if constexpr (std::is_arithmetic_v<T> || Leaf<T>) {
      if (Member != T())
        Object[Key] = encode(Member);
    } else {
      Object[Key] = encode(Member);
    }
  }
};

struct RecordReader {
  const llvm::json::Object &Object;
  llvm::json::Path &Path;
  bool Good = true;
  template <class T> void operator()(llvm::StringLiteral Key, T &Member) {
    const llvm::json::Value *Value = Object.get(Key);
    if constexpr (IsA<T, std::optional>)
      Good =
          Good && (!Value || decode(*Value, Member.emplace(), Path.field(Key)));
    else if (Value)
      Good = Good && decode(*Value, Member, Path.field(Key));
    else if constexpr (std::is_arithmetic_v<T>)
      Member = T();
  }
};

} // namespace detail

template <class T> llvm::json::Value encode(const T &Value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return Value;
  } else if constexpr (std::is_enum_v<T>) {
    return nameOf(Value);
  } else if constexpr (detail::Leaf<T>) {
    return detail::encodeLeaf(Value);
  } else if constexpr (detail::IsA<T, std::vector>) {
    llvm::json::Array Array;
    for (const auto &Element : Value)
      Array.push_back(encode(Element));
    return Array;
  } else {
    detail::RecordWriter Writer;
    mapRecord(Writer, const_cast<T &>(Value));
    return std::move(Writer.Object);
  }
}

template <class T>
bool decode(const llvm::json::Value &From, T &To, llvm::json::Path Path) {
  if constexpr (std::is_same_v<T, bool>) {
    return llvm::json::fromJSON(From, To, Path);
  } else if constexpr (std::is_same_v<T, double>) {
    // 1e999 parses, but could not be written back.
    To = From.getAsNumber().value_or(NAN);
    if (std::isfinite(To))
      return true;
  } else if constexpr (std::is_unsigned_v<T>) {
    std::optional<uint64_t> Number = From.getAsUINT64();
    if (Number && *Number <= std::numeric_limits<T>::max()) {
      To = static_cast<T>(*Number);
      return true;
    }
  } else if constexpr (std::is_enum_v<T>) {
    llvm::ArrayRef<llvm::StringLiteral> Names = enumNames(To);
    const auto *Found = llvm::find(Names, From.getAsString().value_or(""));
    if (Found != Names.end()) {
      To = static_cast<T>(Found - Names.begin());
      return true;
    }
  } else if constexpr (detail::Leaf<T>) {
    std::optional<llvm::StringRef> Text = From.getAsString();
    if (Text && detail::decodeLeaf(*Text, To))
      return true;
  } else if constexpr (detail::IsA<T, std::vector>) {
    if (const llvm::json::Array *Array = From.getAsArray()) {
      To.assign(Array->size(), {});
      for (size_t I = 0; I < To.size(); ++I)
        if (!decode((*Array)[I], To[I], Path.index(I)))
          return false;
      return true;
    }
  } else if (const llvm::json::Object *Object = From.getAsObject()) {
    detail::RecordReader Reader{*Object, Path};
    mapRecord(Reader, To);
    return Reader.Good;
  }
  Path.report("unexpected value");
  return false;
}

template <class T> std::string toJsonText(const T &Value) {
  return printJson(encode(Value));
}

template <class T> llvm::Expected<T> fromJson(const llvm::json::Value &Value) {
  T Result{};
  llvm::json::Path::Root Root;
  if (!decode(Value, Result, Root))
    return Root.getError();
  return Result;
}

template <class T> llvm::Expected<T> fromJsonText(llvm::StringRef Text) {
  llvm::Expected<llvm::json::Value> Value = parseJson(Text);
  return Value ? fromJson<T>(*Value) : Value.takeError();
}

} // namespace jitspec

#endif
