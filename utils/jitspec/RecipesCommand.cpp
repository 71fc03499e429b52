// jitspec recipes: the words that a recipe is made of.

#include "Command.h"
#include "Recipe.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("recipes", "Describe the words of a recipe", run);
static cl::opt<bool> AsJson("json", cl::desc("Print JSON"), cl::sub(Self));

static json::Value toJson(const Knob &K) {
  json::Array Words;
  for (unsigned Value = K.Least; Value <= K.Most; ++Value)
    Words.push_back(K.spell(Value));
  return json::Object{{"knob", K.Word},
                      {"words", std::move(Words)},
                      {"applies", K.When},
                      {"help", K.Help}};
}

static Expected<ExitStatus> run(Session &S) {
  if (AsJson) {
    json::Array Knobs;
    for (const Knob &K : knobs())
      Knobs.push_back(toJson(K));
    S.printJson(std::move(Knobs));
    return Done;
  }
  S.Out << "A recipe is any of these words, joined by '+'.\n";
  for (const Knob &K : knobs())
    S.Out << "  " << K.range() << "\n      " << K.Help
          << "\n      Applies: " << K.When << ".\n";
  return Done;
}
