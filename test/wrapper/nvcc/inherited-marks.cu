// A function has __host__ and __device__ if any of its declarations has.
//
// RUN: %jitspec-cxx -Wall -Werror %s -o %t
// RUN: %t
// RUN: %if nvcc %{ nvcc -c %s -o %t.o %}

struct Vector {
  __host__ __device__ Vector();
  __host__ __device__ ~Vector();
  __host__ __device__ int both() const;
  __host__ __device__ int narrower() const;
  __device__ int device() const;
  int markedLater() const;
  template <class T> __host__ __device__ T as() const;
  friend int befriended(const Vector &);

private:
  int X;
};

Vector::Vector() : X(1) {}
Vector::~Vector() = default;
int Vector::both() const { return X; }
__device__ int Vector::narrower() const { return X; }
int Vector::device() const { return threadIdx.x; }
__device__ int Vector::markedLater() const { return threadIdx.x; }
template <class T> T Vector::as() const { return X; }
__device__ int befriended(const Vector &V) { return V.X; }

template <class T> struct Box {
  __host__ __device__ T get();
};
template <class T> T Box<T>::get() { return 1; }
template <> char Box<char>::get() { return 2; }

namespace plain {
__host__ __device__ int both();
int both() { return 1; }
int prototyped();
__host__ __device__ int prototyped() { return 1; }
__device__ int device();
int device() { return threadIdx.x; }
} // namespace plain

template <class T> __host__ __device__ T twice(T X) { return 2 * X; }
template <> char twice(char) { return 3; }
template float twice<float>(float);
template __host__ __device__ double twice<double>(double);

template <class T> __global__ void fill(T *) {}
template <> void fill(int *Out) { *Out = threadIdx.x; }
void launch(int *Out) { fill<<<1, 1>>>(Out); }

__host__ __device__ int onBothSides() {
  Vector V;
  return V.both() + V.narrower() + V.as<int>() + Box<int>().get() +
         Box<char>().get() + plain::both() + plain::prototyped() + twice('a') +
         twice(1.f);
}

__global__ void use(int *Out) {
  Vector V;
  *Out = onBothSides() + V.device() + V.markedLater() + befriended(V) +
         plain::device();
}

int main() { return onBothSides() != 13; }
