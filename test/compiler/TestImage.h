// Builds bitcode images from IR text, and compiles them.

#ifndef JITSPEC_TEST_TESTIMAGE_H
#define JITSPEC_TEST_TESTIMAGE_H

#include "Compiler.h"
#include "Embedding.h"
#include "ImageBuilder.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include <gmock/gmock.h>

namespace jitspec {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

inline std::string bitcodeOf(const std::string &IR, bool Prepare = false) {
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Fault;
  std::unique_ptr<llvm::Module> M = llvm::parseAssemblyString(
      "target triple = \"nvptx64-nvidia-cuda\"\n" + IR, Fault, Context);
  if (!M)
    llvm::report_fatal_error(Fault.getMessage() + ": " +
                             Fault.getLineContents());
  if (Prepare)
    prepareForEmbedding(*M);
  return writeBitcode(*M);
}

class TestImage {
public:
  explicit TestImage(const std::string &IR, const CodegenFlags &Flags = {})
      : Payload(llvm::cantFail(
            buildBitcodeImage(bitcodeOf(IR, true), {.SM = 80}, Flags))),
        Image(llvm::cantFail(BitcodeImage::open(Payload))) {}

  /// By default the request is for the kernel "k" on sm_90. The message of an
  /// error stands in every text of the result.
  Compilation compile(CompileRequest Request, Stage Last = Stage::Cubin) const {
    if (Request.Kernel.empty())
      Request.Kernel = "k";
    if (!Request.GPU.SM)
      Request.GPU.SM = 90;
    auto Result = jitspec::compile(Image, Request, Config, Last);
    if (Result)
      return *Result;
    std::string Message = "error: " + toString(Result.takeError());
    return {Message, Message, Message, Message, Message};
  }

  std::string ptx(const CompileRequest &Request) const {
    return compile(Request, Stage::PTX).PTX;
  }

  const std::string Payload;
  const BitcodeImage Image;
  Settings Config;
};

inline auto isCubin() { return testing::StartsWith("\177ELF"); }

inline auto failsWith(const std::string &Part) {
  return AllOf(testing::StartsWith("error: "), HasSubstr(Part));
}

inline FieldFact exactly(uint32_t Param, uint32_t Value, uint32_t Offset = 0) {
  return {Param, Offset, 4, 0xffffffff, Value};
}

} // namespace jitspec

#endif
