// One layer of a convolutional network, as a library would write it: every size
// is an argument. Nothing here knows about jitspec.
//
// usage: convolution [CHANNELS FILTERS SIZE WINDOW STRIDE]

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Shape {
  int Batch, Channels, Filters, Size, Window, Stride;

  __host__ __device__ int outSize() const { return Size / Stride; }
  __host__ __device__ int outputs() const {
    return Batch * Filters * outSize() * outSize();
  }
};

__host__ __device__ float outputAt(int I, const float *In, const float *Weights,
                                   Shape S) {
  int Left = I % S.outSize() * S.Stride - S.Window / 2;
  int Top = I / S.outSize() % S.outSize() * S.Stride - S.Window / 2;
  int Plane = I / S.outSize() / S.outSize();
  int Filter = Plane % S.Filters, Image = Plane / S.Filters;
  float Sum = 0;
  for (int C = 0; C < S.Channels; ++C)
    for (int P = 0; P < S.Window; ++P)
      for (int Q = 0; Q < S.Window; ++Q) {
        int Y = Top + P, X = Left + Q;
        if (Y >= 0 && Y < S.Size && X >= 0 && X < S.Size) // Else it is padding.
          Sum += In[((Image * S.Channels + C) * S.Size + Y) * S.Size + X] *
                 Weights[((Filter * S.Channels + C) * S.Window + P) * S.Window +
                         Q];
      }
  return Sum;
}

__global__ void convolve(float *Out, const float *In, const float *Weights,
                         Shape S) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < S.outputs())
    Out[I] = outputAt(I, In, Weights, S);
}

static void check(cudaError_t Error) {
  if (Error == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA error %d: %s\n", Error, cudaGetErrorString(Error));
  std::exit(1);
}

static std::vector<float> randomValues(size_t Count) {
  std::vector<float> Values(Count);
  for (float &Value : Values)
    Value = std::rand() / float(RAND_MAX) - 0.5f;
  return Values;
}

static float *toDevice(const std::vector<float> &Host) {
  float *Device;
  size_t Bytes = Host.size() * sizeof(float);
  check(cudaMalloc(&Device, Bytes));
  check(cudaMemcpy(Device, Host.data(), Bytes, cudaMemcpyDefault));
  return Device;
}

int main(int Argc, char **Argv) {
  Shape S = {8, 12, 32, 112, 5, 2};
  if (Argc == 6)
    S = {8,
         std::atoi(Argv[1]),
         std::atoi(Argv[2]),
         std::atoi(Argv[3]),
         std::atoi(Argv[4]),
         std::atoi(Argv[5])};
  if ((Argc != 1 && Argc != 6) || S.Size > 256 ||
      std::max(S.Channels, S.Filters) > 128 ||
      std::max(S.Window, S.Stride) > S.Size ||
      std::min({S.Channels, S.Filters, S.Window, S.Stride}) < 1) {
    std::fputs(
        "usage: convolution [CHANNELS FILTERS SIZE WINDOW STRIDE], at most "
        "128 128 256 SIZE SIZE\n",
        stderr);
    return 2;
  }

  auto In = randomValues(S.Batch * S.Channels * S.Size * S.Size);
  auto Weights = randomValues(S.Filters * S.Channels * S.Window * S.Window);
  std::vector<float> Out(S.outputs());
  float *DeviceIn = toDevice(In), *DeviceWeights = toDevice(Weights);
  float *DeviceOut = toDevice(Out);

  cudaEvent_t Start, Stop;
  check(cudaEventCreate(&Start));
  check(cudaEventCreate(&Stop));
  constexpr int Rounds = 21, Launches = 50;
  std::vector<float> Milliseconds(Rounds);
  for (float &Time : Milliseconds) {
    check(cudaEventRecord(Start));
    for (int I = 0; I < Launches; ++I)
      convolve<<<(S.outputs() + 255) / 256, 256>>>(DeviceOut, DeviceIn,
                                                   DeviceWeights, S);
    check(cudaGetLastError());
    check(cudaEventRecord(Stop));
    check(cudaEventSynchronize(Stop));
    check(cudaEventElapsedTime(&Time, Start, Stop));
  }

  check(cudaMemcpy(Out.data(), DeviceOut, Out.size() * sizeof(float),
                   cudaMemcpyDefault));
  for (int I = 0; I < S.outputs(); ++I) {
    float Want = outputAt(I, In.data(), Weights.data(), S);
    if (!(std::fabs(Out[I] - Want) <= 1e-3f)) {
      std::printf("FAIL at %d: got %g, want %g\n", I, Out[I], Want);
      return 1;
    }
  }
  std::sort(Milliseconds.begin(), Milliseconds.end());
  std::printf("PASS: matches the CPU, %.1f us a launch\n",
              Milliseconds[Rounds / 2] * 1000 / Launches);
}
