#include "Request.h"

extern "C" __attribute__((visibility("default"))) const char *
jitspec_build_id() {
  return jitspec::buildID().data();
}
