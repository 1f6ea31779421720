#include "report/outputs.h"

#include "haarrier/error.h"

namespace haarrier {

void check_outputs_differ(std::span<const std::filesystem::path> outputs) {
  std::set<std::filesystem::path> places;
  for (const std::filesystem::path& output : outputs) {
    if (output.empty()) continue;
    std::error_code unreachable;  // Writing there will say why.
    const auto place = std::filesystem::weakly_canonical(std::filesystem::absolute(output), unreachable);
    if (!unreachable && !places.insert(place).second)
      throw Error(output, "two outputs would be written to this file", "give each a name of its own");
  }
}

}  // namespace haarrier
