// Gets compiled code: from the cache at once, or else from a worker.

#ifndef JITSPEC_CLIENT_ORDER_H
#define JITSPEC_CLIENT_ORDER_H

#include "Request.h"
#include <atomic>
#include <future>
#include <memory>

namespace jitspec {

struct Services;

class Order : public std::enable_shared_from_this<Order> {
public:
  struct Outcome {
    std::optional<CompiledCode> Code;
    std::string Failure; ///< Why there is no code.
    std::string Key;
  };

  enum class Hurry : uint8_t {
    Awaited,
    IfCached, ///< What the cache has is wanted at once, and the rest later.
    None,
  };

  /// \p Support must outlive the worker. \p Image must outlive the call, and
  /// unless it is awaited, the clerk's chores. If all requests are for one
  /// kernel, its \p KernelHash spares reading its record again.
  static std::shared_ptr<Order> place(Services &Support,
                                      const BitcodeImage &Image,
                                      std::vector<CompileRequest> Requests,
                                      Hurry How, std::string KernelHash = "");

  /// Whether so many workers run that background work should wait.
  static bool isCongested(const Services &Support);

  Order(Services &Support, std::vector<CompileRequest> Requests)
      : Support(Support), Requests(std::move(Requests)),
        Outcomes(this->Requests.size()) {}

  const CompileRequest &request(size_t Index) const { return Requests[Index]; }
  bool isDone() const { return Done.load(std::memory_order_acquire); }

  /// One outcome per request.
  std::vector<Outcome> &wait() {
    Finished.wait();
    return Outcomes;
  }
  /// As wait(), but for no longer than Services::patience() allows.
  void waitWhilePatient() const;

private:
  void lookUp(KeyInputs Inputs, Outcome &Result) const;
  void lookUpAll(const BitcodeImage &Image);
  void start(const BitcodeImage &Image, bool Background);
  void receive(llvm::StringRef Replies, const std::string &Failure);
  void log(size_t Index, bool Compiled) const;

  Services &Support;
  std::vector<CompileRequest> Requests;
  std::vector<Outcome> Outcomes;
  std::string KernelHash;
  std::vector<size_t> Misses;
  std::atomic<bool> Done = false;
  std::promise<void> Finish;
  const std::shared_future<void> Finished = Finish.get_future();
};

} // namespace jitspec

#endif
