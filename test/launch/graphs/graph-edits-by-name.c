// A graph has no twin if code that was linked with the flag could edit it
// through a driver call that it finds by name.
//
// RUN: export %fits JITSPEC_WAIT=1 DOUBLE_TIMES='loaded 500'
// RUN: export LIBRARY=%t.so steps='dlopen stream:1 capture scale:3 end 300xreplay+sync'
// RUN: clang -shared -fPIC %s -o %t.so -DNAME='"cuInit"'
// RUN: %script $steps | grep 'launch scale(3)@loaded'
// RUN: clang -shared -fPIC %s -o %t.so -DNAME='"cuGraphExecKernelNodeSetParams_v2"'
// RUN: rm -rf %t.cache
// RUN: %script $steps | FileCheck %s --implicit-check-not=@loaded
// CHECK: launch scale(3)@embedded-sass

#include <dlfcn.h>

void jitspec_hook_cudaDeviceReset(void);
void (*hooked)(void) = jitspec_hook_cudaDeviceReset;

void *find(void *driver) { return dlsym(driver, NAME); }
