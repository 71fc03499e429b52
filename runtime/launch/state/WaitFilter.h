// A launch that took a shortcut leaves its wait nothing to show. Finding that
// out from the stream's record would miss the processor's caches several times,
// so a thread sums up here the streams on which it has work that was seen.
//
// A wait that is wrongly let pass only delays a load.

#ifndef JITSPEC_LAUNCH_WAITFILTER_H
#define JITSPEC_LAUNCH_WAITFILTER_H

#include "StreamTracker.h"

namespace jitspec {

class WaitFilter {
public:
  void noteShortcut() {
    ++Unseen;
    ++Passes;
    noteLaunch();
  }
  void noteLaunch() { ++SinceWait; }
  /// How many launches it has made since it last waited, seen or not.
  uint64_t sinceWait() const { return SinceWait; }
  /// How many shortcuts were taken since the thread last waited.
  uint64_t unseen() const { return Unseen; }
  /// On how many streams it has work that was seen.
  uint64_t busyStreams() const { return std::max<int64_t>(Busy, 0); }

  void noteWork(StreamRecord &Record, CUstream Stream) {
    if (std::exchange(Record.BusyIn, Period) != Period)
      count(Stream, 1);
  }

  /// Whether a wait for \p Stream, or for all if it is null, may go unseen.
  /// Each shortcut lets one do so.
  bool passes(CUstream Stream) {
    Unseen = SinceWait = 0;
    bool Awaits = Busy > 1 || (Busy && (!Stream || bits(Stream) == Handles));
    if (Awaits || !Passes)
      return false;
    --Passes;
    return true;
  }
  void noteWait(StreamRecord &Record, CUstream Stream) {
    if (std::exchange(Record.BusyIn, 0) == Period)
      count(Stream, -1);
  }
  void noteWaitForAll() {
    ++Period;
    Busy = 0;
    Handles = 0;
  }

private:
  static uintptr_t bits(CUstream Stream) {
    return reinterpret_cast<uintptr_t>(Stream);
  }
  void count(CUstream Stream, int Change) {
    Busy += Change;
    Handles ^= bits(Stream);
  }

  uint64_t Unseen = 0, SinceWait = 0, Passes = 0;
  int64_t Busy = 0;      ///< How many streams have such work,
  uintptr_t Handles = 0; ///< and the exclusive or of their handles.
  uint64_t Period = 1;   ///< Counts the waits for all streams.
};

} // namespace jitspec

#endif
