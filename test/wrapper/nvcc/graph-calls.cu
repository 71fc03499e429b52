// The driver supplies the calls with which a kernel steers a graph. They need
// no libcudadevrt, so the code can be PTX, and can be specialized.
//
// RUN: %jitspec-cxx -O2 -fgpu-rdc --cuda-include-ptx=all -fPIC -shared %s \
// RUN:   -o %t.so
// RUN: jitspec inspect %t.so | FileCheck %s
// RUN: env JITSPEC_ASSEMBLER=driver jitspec warm %t.so --arch sm_90
// RUN: jitspec compile %t.so --kernel decide --arch sm_90 --arg 1=1 -o %t.cubin

// CHECK: {{^}}ptx

__global__ void decide(cudaGraphConditionalHandle Handle, int Value) {
  cudaGraphSetConditional(Handle, Value);
}

__global__ void steer(cudaGraphDeviceNode_t Node) {
  cudaGraphKernelNodeSetEnabled(Node, true);
  cudaGraphLaunch(cudaGetCurrentGraphExec(), cudaStreamGraphTailLaunch);
}
