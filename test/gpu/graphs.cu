// Capture works in every mode, from a kernel's first launch on and beside a
// thread that keeps the JIT busy. Nothing in a graph goes stale when the graph
// is updated, cloned or nested, or when a __constant__ changes.
//
// REQUIRES: gpu
// RUN: %check graphs --racy

#include "check.h"
#include <atomic>
#include <thread>

__constant__ int weight = 1;

template <int Id> __global__ void sum(int *out, int n) {
  *out = 0;
  for (int i = 0; i < n; ++i)
    *out += weight + Id;
}

int *out;
cudaStream_t stream;

template <class Work>
cudaGraph_t capture(Work work,
                    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(stream, mode));
  work();
  CHECK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t exec;
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  return exec;
}

int replay(cudaGraphExec_t exec) {
  CHECK(cudaGraphLaunch(exec, stream));
  return valueAt(out);
}

template <int Id> void testMode(cudaStreamCaptureMode mode) {
  auto launch = [] { sum<Id><<<1, 1, 0, stream>>>(out, 5); };
  EXPECT_EQ(replay(instantiate(capture(launch, mode))), 5 + 5 * Id);
  heat(launch);
  cudaGraph_t graph = capture(launch, mode);
  size_t nodes;
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT_EQ(nodes, 1u);
  EXPECT_EQ(replay(instantiate(graph)), 5 + 5 * Id);
}

// A global capture forbids many calls on all threads, ours included.
void testBusyNeighbour() {
  cudaStream_t other;
  CHECK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  int *otherOut = deviceZeros<int>(1);
  std::atomic<bool> done{false};
  std::thread neighbour([&] {
    heat([&] { sum<3><<<1, 1, 0, other>>>(otherOut, 7); },
         [] { std::this_thread::sleep_for(std::chrono::microseconds(200)); });
    CHECK(cudaGetLastError());
    done = true;
  });
  while (!done)
    CHECK(cudaGraphDestroy(capture([] {
      sum<0><<<1, 1, 0, stream>>>(out, 5);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    })));
  neighbour.join();
  EXPECT_EQ(valueAt(otherOut), 28);
}

void testUpdates() {
  auto with = [](int n) {
    return capture([n] { sum<0><<<1, 1, 0, stream>>>(out, n); });
  };
  cudaGraph_t graph = with(5), clone, parent;
  cudaGraphExec_t exec = instantiate(graph);
  CHECK(cudaGraphClone(&clone, graph));
  CHECK(cudaGraphDestroy(graph));
  heat([&] { EXPECT_EQ(replay(exec), 5); });

  cudaGraphExecUpdateResultInfo info;
  CHECK(cudaGraphExecUpdate(exec, with(9), &info));
  EXPECT_EQ(replay(exec), 9);
  CHECK(cudaGraphExecUpdate(exec, clone, &info));

  cudaGraphNode_t child;
  CHECK(cudaGraphCreate(&parent, 0));
  CHECK(cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, clone));
  cudaGraphExec_t nested = instantiate(parent);
  heat([&] { EXPECT_EQ(replay(nested) + replay(exec), 10); });
  CHECK(cudaGraphExecChildGraphNodeSetParams(nested, child, with(6)));

  int value = 3;
  CHECK(cudaMemcpyToSymbol(weight, &value, sizeof value));
  finish(); // The copy may still be under way, and our stream does not wait.
  EXPECT_EQ(replay(exec), 15);
  EXPECT_EQ(replay(nested), 18);
}

// A captured copy writes the variable on each replay, through no cudart call.
void testCapturedWrite() {
  int *source;
  CHECK(cudaMallocHost(&source, sizeof(int)));
  cudaGraphExec_t write = instantiate(capture([&] {
    CHECK(cudaMemcpyToSymbolAsync(weight, source, sizeof(int), 0,
                                  cudaMemcpyHostToDevice, stream));
  }));
  auto verify = [&](int value) {
    *source = value;
    CHECK(cudaGraphLaunch(write, stream));
    sum<0><<<1, 1, 0, stream>>>(out, 5);
    EXPECT_EQ(valueAt(out), 5 * value);
  };
  heat([&] { verify(7); });
  verify(8);
}

// On a blocking stream a variant may assume the constant, so its guard is asked.
void testBlockingStream() {
  cudaStream_t before = stream;
  CHECK(cudaStreamCreate(&stream));
  testMode<4>(cudaStreamCaptureModeGlobal);
  stream = before;
}

int main() {
  out = deviceZeros<int>(1);
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  testMode<0>(cudaStreamCaptureModeGlobal);
  testMode<1>(cudaStreamCaptureModeThreadLocal);
  testMode<2>(cudaStreamCaptureModeRelaxed);
  testBlockingStream();
  testBusyNeighbour();
  testUpdates();
  testCapturedWrite();
  return pass();
}
