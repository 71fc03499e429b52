#include "ProfileUpgrade.h"
#include "Reasons.h"
#include "Recipe.h"

using namespace llvm;

namespace jitspec {

/// Version 1 stored sentences. These are those, by the order of the reasons.
static constexpr StringLiteral
    DropSentences[] = {"slower", "same code as another",
                       "it needs a larger stack than the program",
                       "it cannot take the program's launch"},
    DeclineSentences[] = {
        "its values keep changing", "it is tied to its module: ",
        "the program has several definitions of it that differ"};

template <class Reason>
static void nameReason(json::Object &Record, StringRef Key,
                       ArrayRef<StringLiteral> Sentences) {
  std::optional<StringRef> Text = Record.getString(Key);
  if (!Text)
    return;
  Explained<Reason> Named{Reason::Failure, Text->str()};
  for (auto [Index, Sentence] : enumerate(Sentences))
    if (Text->starts_with(Sentence))
      Named = {static_cast<Reason>(Index), Text->substr(Sentence.size()).str()};
  Record[Key] = encode(Named);
}

/// Returns false for a shape that a mistyped JITSPEC_RECIPE gave, which never
/// had a variant.
static bool upgradeShape(json::Object &Shape) {
  json::Array *Trials = Shape.getArray("trials");
  if (!Trials)
    return true;
  for (json::Value &Element : *Trials)
    if (json::Object *Trial = Element.getAsObject()) {
      nameReason<DropReason>(*Trial, "dropped", DropSentences);
      if (errorToBool(Recipe::parse(Trial->getString("recipe").value_or(""))
                          .takeError()))
        return false;
    }
  return true;
}

void upgradeProfileFromVersion1(json::Object &Profile) {
  nameReason<DeclineReason>(Profile, "declined", DeclineSentences);
  json::Array *Shapes = Profile.getArray("shapes");
  if (!Shapes)
    return;
  json::Array Kept;
  for (json::Value &Shape : *Shapes)
    if (!Shape.getAsObject() || upgradeShape(*Shape.getAsObject()))
      Kept.push_back(std::move(Shape));
  *Shapes = std::move(Kept);
}

} // namespace jitspec
