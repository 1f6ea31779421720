#include "haarrier/cascade.h"

#include "haarrier/error.h"
#include "model/fault.h"

namespace haarrier {

bool Cascade::branches() const {
  for (int i = 0; i < std::ssize(stages); ++i) {
    if (stages[i].parent != i - 1) return true;
  }
  return false;
}

void Cascade::validate() const {
  if (const std::optional<Fault> fault = find_fault(*this)) {
    throw Error("", fault->describe(), "correct that part of the cascade");
  }
}

}  // namespace haarrier
