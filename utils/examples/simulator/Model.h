// Reads a model file into tables, and writes its rates as CUDA source.

#ifndef JITSPEC_EXAMPLES_MODEL_H
#define JITSPEC_EXAMPLES_MODEL_H

#include "Simulate.cuh"
#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>
#include <vector>

struct Model {
  std::vector<std::string> Species;
  Network Tables = {};

  /// Fails on a line that is no reaction, and on a model that is too large.
  static std::optional<Model> read(const std::string &Path) {
    Model M;
    for (auto &Pair : M.Tables.Reactants)
      Pair[0] = Pair[1] = -1;
    std::ifstream File(Path);
    int Count = 0;
    for (std::string Line; std::getline(File, Line);) {
      std::istringstream Words(Line.substr(0, Line.find('#')));
      if (!(Words >> std::ws).eof() &&
          (Count == MaxReactions || !M.addReaction(Count++, Words)))
        return std::nullopt;
    }
    return Count ? std::optional(M) : std::nullopt;
  }

  std::string ratesSource() const {
    std::ostringstream Text;
    Text << "__device__ void rates(const float *Counts, float *Rates) {\n"
         << std::hexfloat;
    for (int R = 0; R < MaxReactions; ++R) {
      auto [A, B] = Tables.Reactants[R];
      Text << "  Rates[" << R << "] = " << Tables.Rate[R] << 'f';
      if (A >= 0)
        Text << " * Counts[" << A << ']';
      if (B >= 0)
        Text << " * (Counts[" << B << (A == B ? "] - 1)" : "])");
      Text << ";\n";
    }
    return Text.str() + "}\n";
  }

private:
  bool addReaction(int R, std::istream &Words) {
    if (!(Words >> Tables.Rate[R]))
      return false;
    int Reactants = 0;
    bool Produces = false;
    for (std::string Word; Words >> Word;) {
      if (Word == "->") {
        Produces = true;
        continue;
      }
      size_t S =
          std::find(Species.begin(), Species.end(), Word) - Species.begin();
      if (S == MaxSpecies || (!Produces && Reactants == 2))
        return false;
      if (S == Species.size())
        Species.push_back(Word);
      if (!Produces)
        Tables.Reactants[R][Reactants++] = static_cast<int>(S);
      Tables.Change[R][S] += Produces ? 1 : -1;
    }
    return Produces;
  }
};

#endif
