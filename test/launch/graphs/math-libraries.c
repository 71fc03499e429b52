// NVIDIA's math libraries name the driver's graph calls, as every static cudart
// does, but are never given a graph to edit.
//
// RUN: export %fits JITSPEC_WAIT=1 DOUBLE_TIMES='loaded 500'
// RUN: export steps='dlopen stream:1 capture scale:3 end 300xreplay+wait'
// RUN: rm -rf %t && mkdir %t && clang -shared -fPIC %s -o %t/libcublas.so.13
// RUN: LIBRARY=%t/libcublas.so.13 %script $steps | grep 'launch scale(3)@loaded'
// RUN: rm -rf %t.cache && mv %t/libcublas.so.13 %t/libother.so
// RUN: LIBRARY=%t/libother.so %script $steps | FileCheck %s --implicit-check-not=@loaded
// CHECK: launch scale(3)@embedded-sass

#include <dlfcn.h>

void *find(void *driver) { return dlsym(driver, "cuGraphExecUpdate"); }
