// The C API of jitspec.h with C++17 types. Nothing here throws: each call gives
// a Result, which holds a value or says what went wrong.

#ifndef JITSPEC_JITSPEC_HPP
#define JITSPEC_JITSPEC_HPP

#include "jitspec.h"
#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace jitspec {
inline namespace v1 {

class [[nodiscard]] Status {
public:
  Status(jitspec_status Code)
      : Code(Code), Message(Code ? jitspec_last_error() : "") {}

  /// True on success.
  explicit operator bool() const { return Code == JITSPEC_SUCCESS; }
  jitspec_status code() const { return Code; }
  const std::string &message() const { return Message; }

private:
  jitspec_status Code;
  std::string Message;
};

/// After a failure the value is empty.
template <class T> class [[nodiscard]] Result : public Status {
public:
  Result(Status Outcome, T Value)
      : Status(std::move(Outcome)), Value(std::move(Value)) {}

  T &operator*() { return Value; }
  T *operator->() { return &Value; }

private:
  T Value;
};

namespace detail {

template <class Call> Result<std::string> bytes(Call Fill) {
  jitspec_buffer Buffer = {};
  Status Outcome = Fill(&Buffer);
  std::string Bytes(Buffer.data, Buffer.data + Buffer.size);
  jitspec_buffer_free(&Buffer);
  return {std::move(Outcome), std::move(Bytes)};
}

template <class Call> Result<std::string> key(Call Fill) {
  jitspec_key Key = {};
  Status Outcome = Fill(&Key);
  return {std::move(Outcome), Key.text};
}

template <class T, class Call> Result<T> value(Call Fill) {
  T Value = {};
  Status Outcome = Fill(&Value);
  return {std::move(Outcome), Value};
}

inline std::vector<const char *>
pointers(const std::vector<std::string> &Texts) {
  std::vector<const char *> Pointers(Texts.size());
  for (size_t I = 0; I < Texts.size(); ++I)
    Pointers[I] = Texts[I].c_str();
  return Pointers;
}

inline const char *orNull(const std::string &Text) {
  return Text.empty() ? nullptr : Text.c_str();
}

} // namespace detail

/// See jitspec_source.
struct Source {
  jitspec_language Language = JITSPEC_LANGUAGE_CUDA;
  std::string Text = {}, Arch = {}, Name = {};
  std::vector<std::string> Options = {};
  std::vector<std::pair<std::string, std::string>> Headers =
      {}; ///< Name, text.
  std::vector<std::string> Expressions = {};

  Result<std::string> key() const { return withKey(jitspec_source_key); }

private:
  friend class Cache;
  template <class Call> Result<std::string> withKey(Call Fill) const {
    std::vector<const char *> O = detail::pointers(Options),
                              E = detail::pointers(Expressions);
    std::vector<jitspec_header> H(Headers.size());
    for (size_t I = 0; I < H.size(); ++I)
      H[I] = {Headers[I].first.c_str(), Headers[I].second.c_str()};
    jitspec_source Plain = {Language, Text.c_str(), Arch.c_str(), Name.c_str(),
                            O.data(), O.size(),     H.data(),     H.size(),
                            E.data(), E.size()};
    return detail::key([&](jitspec_key *Key) { return Fill(&Plain, Key); });
  }
};

/// See jitspec_entry_info.
struct EntryInfo {
  std::string Key, Name, Arch, Facts, Recipe;
  uint64_t Size, CompileMicroseconds;
  int64_t LastUsed;
};

struct Compiled {
  std::string Key, Cubin;
};

/// Each method is the function jitspec_cache_* of the same name.
class Cache {
public:
  static Result<Cache> open(const std::string &Folder = "") {
    jitspec_cache *Opened = nullptr;
    Status Outcome = jitspec_cache_open(detail::orNull(Folder), &Opened);
    return {std::move(Outcome), Cache(Opened)};
  }
  jitspec_cache *handle() const { return Handle.get(); }

  Result<std::vector<EntryInfo>> list() const {
    std::vector<EntryInfo> All;
    auto Add = [](const jitspec_entry_info *E, void *To) {
      static_cast<std::vector<EntryInfo> *>(To)->push_back(
          {E->key, E->name, E->arch, E->facts, E->recipe, E->size,
           E->compile_microseconds, E->last_used});
      return 0;
    };
    Status Outcome = jitspec_cache_list(handle(), Add, &All);
    return {std::move(Outcome), std::move(All)};
  }
  Status has(const std::string &Key) const {
    return jitspec_cache_has(handle(), Key.c_str());
  }
  Result<std::string> get(const std::string &Key,
                          jitspec_part Part = JITSPEC_PART_CUBIN) const {
    return detail::bytes([&](jitspec_buffer *To) {
      return jitspec_cache_get(handle(), Key.c_str(), Part, To);
    });
  }
  Result<std::string> symbol(const std::string &Key,
                             const std::string &Expression) const {
    return detail::bytes([&](jitspec_buffer *To) {
      return jitspec_cache_symbol(handle(), Key.c_str(), Expression.c_str(),
                                  To);
    });
  }

  /// jitspec_compile.
  Result<Compiled> compile(const Source &From) const {
    std::string Key;
    Result<std::string> Cubin = detail::bytes([&](jitspec_buffer *To) {
      auto Made = From.withKey([&](const jitspec_source *S, jitspec_key *K) {
        return jitspec_compile(handle(), S, K, To);
      });
      Key = *Made;
      return Made.code();
    });
    return {Cubin.code(), {std::move(Key), std::move(*Cubin)}};
  }
  /// Each gives the key.
  Result<std::string> add(const std::string &Cubin) const {
    return detail::key([&](jitspec_key *K) {
      return jitspec_cache_add(handle(), nullptr, Cubin.data(), Cubin.size(),
                               K);
    });
  }
  Result<std::string> add(const Source &From, const std::string &Cubin) const {
    return From.withKey([&](const jitspec_source *S, jitspec_key *K) {
      return jitspec_cache_add(handle(), S, Cubin.data(), Cubin.size(), K);
    });
  }
  /// jitspec_kernel_save.
  Status saveKernel(const std::string &Key, const std::string &Path,
                    const std::string &Name = "") const {
    return jitspec_kernel_save(handle(), Key.c_str(), detail::orNull(Name),
                               Path.c_str());
  }

  Result<jitspec_cache_totals> stats() const {
    return detail::value<jitspec_cache_totals>(
        [&](auto *To) { return jitspec_cache_stats(handle(), To); });
  }
  /// Gives the number of damaged records.
  Result<size_t> verify(bool Repair = false) const {
    return detail::value<size_t>(
        [&](size_t *To) { return jitspec_cache_verify(handle(), Repair, To); });
  }
  Status prune(uint64_t MaxSize) const {
    return jitspec_cache_prune(handle(), MaxSize);
  }
  Status clear() const { return jitspec_cache_clear(handle()); }
  /// Without keys, of everything.
  Status exportBundle(const std::string &Path,
                      const std::vector<std::string> &Keys = {}) const {
    std::vector<const char *> K = detail::pointers(Keys);
    return jitspec_cache_export(handle(), Path.c_str(),
                                K.empty() ? nullptr : K.data(), K.size());
  }
  Status importBundle(const std::string &Path) const {
    return jitspec_cache_import(handle(), Path.c_str());
  }

  /// Gives the number of compiles that lie ahead.
  Result<size_t> plan(const std::string &Program,
                      const std::string &Arch) const {
    return detail::value<size_t>([&](size_t *To) {
      return jitspec_cache_plan(handle(), Program.c_str(), Arch.c_str(), To,
                                nullptr);
    });
  }
  Status warm(const std::string &Program, const std::string &Arch,
              unsigned Jobs = 0) const {
    return jitspec_cache_warm(handle(), Program.c_str(), Arch.c_str(), Jobs);
  }

private:
  explicit Cache(jitspec_cache *Opened) : Handle(Opened, jitspec_cache_close) {}
  std::unique_ptr<jitspec_cache, void (*)(jitspec_cache *)> Handle;
};

/// jitspec_variant_key.
template <class... Parameters>
Result<std::string> variantKey(void (*Function)(Parameters...)) {
  return detail::key([&](jitspec_key *K) {
    return jitspec_variant_key(reinterpret_cast<const void *>(Function), K);
  });
}

/// A saved kernel. Each method is the function jitspec_kernel_* of that name.
class Kernel {
public:
  static Result<Kernel> open(const std::string &Path) {
    jitspec_kernel *Opened = nullptr;
    Status Outcome = jitspec_kernel_open(Path.c_str(), &Opened);
    return {std::move(Outcome), Kernel(Opened)};
  }
  jitspec_kernel *handle() const { return Handle.get(); }

  const jitspec_kernel_info &describe() const {
    return *jitspec_kernel_describe(handle());
  }
  Status bind(const std::string &Variable, void *Address, size_t Size) {
    return jitspec_kernel_bind(handle(), Variable.c_str(), Address, Size);
  }
  Result<CUfunc_st *> load() {
    return detail::value<CUfunc_st *>(
        [&](CUfunc_st **To) { return jitspec_kernel_load(handle(), To); });
  }
  /// Gives the grid to launch with.
  Result<std::array<unsigned, 3>> check(const jitspec_launch &Launch) {
    return detail::value<std::array<unsigned, 3>>([&](auto *Grid) {
      return jitspec_kernel_check(handle(), &Launch, Grid->data());
    });
  }
  struct Sizes {
    std::array<unsigned, 3> Grid, Block;
  };
  /// Gives the block too, which some variants change.
  Result<Sizes> checkBlock(const jitspec_launch &Launch) {
    return detail::value<Sizes>([&](Sizes *Out) {
      return jitspec_kernel_check_block(handle(), &Launch, Out->Grid.data(),
                                        Out->Block.data());
    });
  }
  Status launch(const jitspec_launch &Launch) {
    return jitspec_kernel_launch(handle(), &Launch);
  }

private:
  explicit Kernel(jitspec_kernel *Opened)
      : Handle(Opened, jitspec_kernel_close) {}
  std::unique_ptr<jitspec_kernel, void (*)(jitspec_kernel *)> Handle;
};

} // namespace v1
} // namespace jitspec

#include "replace.hpp"

#endif
