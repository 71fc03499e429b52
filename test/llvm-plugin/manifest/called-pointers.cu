// A function pointer can be resolved at launch only if it is never stored.

// RUN: %device-ir %s | %manifest | FileCheck %s

using Function = int (*)(int);
struct Job {
  int *Out;
  Function Step;
};
__device__ void run(Job J) { *J.Out = J.Step ? J.Step(1) : 0; }

// CHECK: kernel a_argument {"called":[1],
KERNEL a_argument(int *Out, Function Step) { *Out = Step(*Out); }

// CHECK: kernel b_field {"called":[1],
KERNEL b_field(Job J) { run(J); }

// CHECK: kernel c_stored {"hash"
KERNEL c_stored(Function *Out, Function Step) { Out[Step(0)] = Step; }

// CHECK: kernel d_copied {"hash"
KERNEL d_copied(Job *Out, Job J) { Out[J.Step(0)] = J; }

// CHECK: kernel e_loaded {"hash"
KERNEL e_loaded(Function *In, Function Step) { In[Step(0)](0); }
