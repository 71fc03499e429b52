// The C API of replace.h with C++17 types.

#ifndef JITSPEC_REPLACE_HPP
#define JITSPEC_REPLACE_HPP

#include "jitspec.hpp"
#include <type_traits>

namespace jitspec {
inline namespace v1 {

/// See jitspec_body.
struct DeviceCode {
  jitspec_body_kind Kind = JITSPEC_BODY_SOURCE;
  std::string Code = {}, Entry = {};
  std::vector<std::string> Options = {};

  /// The same code, with the function that is meant named.
  DeviceCode entry(std::string Name) const {
    return {Kind, Code, std::move(Name), Options};
  }

  template <class Call> jitspec_status lend(Call Use) const {
    std::vector<const char *> O = detail::pointers(Options);
    jitspec_body Plain = {Kind,        Code.data(),
                          Code.size(), detail::orNull(Entry),
                          O.data(),    O.size()};
    return Use(&Plain);
  }
};

inline DeviceCode source(std::string Text,
                         std::vector<std::string> Options = {}) {
  return {JITSPEC_BODY_SOURCE, std::move(Text), {}, std::move(Options)};
}
inline DeviceCode bitcode(std::string Bytes) {
  return {JITSPEC_BODY_BITCODE, std::move(Bytes)};
}
inline DeviceCode ptx(std::string Text) {
  return {JITSPEC_BODY_PTX, std::move(Text)};
}
inline DeviceCode cubin(std::string Bytes) {
  return {JITSPEC_BODY_CUBIN, std::move(Bytes)};
}

inline Status replace(const std::string &Name, const DeviceCode &Code) {
  return Code.lend([&](const jitspec_body *Plain) {
    return jitspec_replace(Name.c_str(), Plain);
  });
}

inline Status restore(const std::string &Name) {
  return jitspec_restore(Name.c_str());
}

/// See jitspec_replacement.
class Replacement {
public:
  static Result<Replacement> start(const std::string &Name,
                                   const DeviceCode &Code) {
    jitspec_replacement *Started = nullptr;
    Status Outcome = Code.lend([&](const jitspec_body *Plain) {
      return jitspec_replacement_start(Name.c_str(), Plain, &Started);
    });
    return {std::move(Outcome), Replacement(Started)};
  }

  bool isReady() const { return jitspec_replacement_is_ready(Handle.get()); }
  Status wait() const { return jitspec_replacement_wait(Handle.get()); }
  Status apply() const { return jitspec_replacement_apply(Handle.get()); }

private:
  explicit Replacement(jitspec_replacement *Started)
      : Handle(Started, jitspec_replacement_free) {}

  std::unique_ptr<jitspec_replacement, void (*)(jitspec_replacement *)> Handle;
};

/// Owns a jitspec_function, and gives it as a pointer to \p Signature. A launch
/// fails if the kernel calls it with other types than the code has.
template <class Signature> class Function {
  static_assert(std::is_function<Signature>::value,
                "give a function type, such as float(float)");

public:
  static Result<Function> create(const DeviceCode &Code) {
    Function Made;
    Status Outcome = Code.lend([&](const jitspec_body *Plain) {
      return jitspec_function_create(Plain, &Made.Token);
    });
    return {std::move(Outcome), std::move(Made)};
  }

  Function(Function &&Other) noexcept
      : Token(std::exchange(Other.Token, nullptr)) {}
  Function &operator=(Function Other) noexcept {
    std::swap(Token, Other.Token);
    return *this;
  }
  ~Function() { jitspec_function_release(Token); }

  Signature *get() const { return reinterpret_cast<Signature *>(Token); }

private:
  Function() = default;

  jitspec_function Token = nullptr;
};

} // namespace v1
} // namespace jitspec

#endif
