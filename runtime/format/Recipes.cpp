#include "Recipes.h"

namespace jitspec {

std::vector<std::string> recipesFor(const KernelInfo &, const Facts &) {
  return {"late", "early"};
}

} // namespace jitspec
