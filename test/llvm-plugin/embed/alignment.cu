// An access is never wider than the variable that it reaches is aligned, and
// aligning a variable never takes memory past its limit.

// RUN: jitspec-cuda -arch=sm_90 -ptx %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: jitspec-cuda -arch=sm_90 -c %s -o %t.o
// RUN: jitspec compile %t.o --kernel=parameter --arch=sm_90 --block=32,1,1 \
// RUN:   --recipe=early --emit=ptx -o - | FileCheck %s --check-prefix=VARIANT

// CHECK-DAG: .const .align 4 .b8 Weights[
__constant__ int Count;
__constant__ float Weights[16383];

struct Bytes {
  char At[64];
};

// CHECK-LABEL: .entry parameter(
// CHECK-NOT: ld.param{{.*}}{{32|64}} {{.*}}[{{%rd|parameter_param_1}}
// VARIANT-LABEL: .entry parameter(
// VARIANT-NOT: ld.param{{.*}}{{32|64}} {{.*}}[{{%rd|parameter_param_1}}
extern "C" __global__ void parameter(char, Bytes Odd, int *Data) {
  const Bytes *Whole = &Odd;
  Bytes Copy = Odd;
  const char *Start = Copy.At;
  *Data = *(const int *)&Whole->At[0] + *(const int *)(Start + 4 * *Data);
}

// CHECK-LABEL: .entry chosen(
// CHECK-COUNT-2: .shared .align 16
extern "C" __global__ void chosen(float4 *Data, int Which) {
  __shared__ float Front[64], Back[64];
  Front[threadIdx.x] = Back[Which] = Data->x;
  __syncthreads();
  const float *Chosen = Which ? Front : Back;
  *Data = ((const float4 *)Chosen)[threadIdx.x];
}

// CHECK-LABEL: .entry crowded(
// CHECK-NOT: {{\.shared \.align 16|ld\.(shared|const)\.v}}
extern "C" __global__ void crowded(float4 *Data, int At) {
  __shared__ int Flag;
  __shared__ float Rest[12287];
  Rest[threadIdx.x] = Flag = Count;
  __syncthreads();
  Data[Flag] = *(float4 *)&Rest[At];
  Data[1] = *(float4 *)&Weights[At];
}

// CHECK-LABEL: .entry anyAddress(
// CHECK-COUNT-4: ld.shared.b8
extern "C" __global__ void anyAddress(int *Data, int At) {
  extern __shared__ char Dynamic[];
  int Value;
  __builtin_memcpy(&Value, (int *)&Dynamic[At], sizeof Value);
  *Data = Value;
}
