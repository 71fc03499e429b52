// CUDA source is compiled once, and saved, through the C++ header.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang++ -std=c++17 -pedantic -fno-exceptions %s -o test %with-jitspec
// RUN: JITSPEC_LOG=info ./test 2>&1 | FileCheck %s --check-prefixes=COLD,CHECK
// RUN: JITSPEC_LOG=info JITSPEC_NO_COMPILE=1 JITSPEC_WORKER=absent ./test 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=WARM,CHECK

#include <cstdio>
#include <jitspec/jitspec.hpp>

int main() {
  std::setbuf(stdout, nullptr);
  auto Cache = jitspec::Cache::open();
  jitspec::Source Source;
  Source.Text =
      "#include <factor.h>\n"
      "template <class T> __global__ void scale(T *P) { *P *= FACTOR + N; }";
  Source.Arch = "sm_90";
  Source.Name = "mine";
  Source.Options = {"-DN=2"};
  Source.Headers = {{"factor.h", "#define FACTOR 40"}};
  Source.Expressions = {"scale<int>"};

  // COLD: jitspec: compiled mine for sm_90
  // WARM: jitspec: cache hit mine for sm_90
  auto Made = Cache->compile(Source);
  if (!Made || Made->Key != *Source.key() ||
      Made->Cubin != *Cache->get(Made->Key))
    return 1;
  // CHECK: mul.lo.s32 {{.*}}, 42;
  std::puts(Cache->get(Made->Key, JITSPEC_PART_PTX)->c_str());
  // CHECK: symbol _Z5scaleIiEvPT_ of 1 entry
  std::printf("symbol %s of %zu entry\n",
              Cache->symbol(Made->Key, "scale<int>")->c_str(),
              Cache->list()->size());

  // CHECK: has no kernel 'scale'; it has _Z5scaleIiEvPT_
  std::puts(Cache->saveKernel(Made->Key, "saved", "scale").message().c_str());
  if (!Cache->saveKernel(Made->Key, "saved", "scale<int>"))
    return 1;
  // CHECK: _Z5scaleIiEvPT_ for sm_90
  auto Kernel = jitspec::Kernel::open("saved");
  std::printf("%s for %s\n", Kernel->describe().name, Kernel->describe().arch);
  // CHECK: there is no {{CUDA driver|current CUDA context}}
  std::puts(Kernel->load().message().c_str());
  // CHECK: test: not a saved kernel
  std::puts(jitspec::Kernel::open("test").message().c_str());

  // COLD: identifier "N" is undefined
  // WARM: it is not cached, and JITSPEC_NO_COMPILE is set
  Source.Options.clear();
  std::puts(Cache->compile(Source).message().c_str());
}
