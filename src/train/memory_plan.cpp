#include "train/memory_plan.h"

#include <fmt/format.h>

#include <cmath>

#include "detect/descriptor.h"
#include "haarrier/error.h"
#include "io/machine_memory.h"

namespace haarrier {
namespace {

constexpr double kProgram = 32 * kMegabyte;
// A stage's samples are held as mined, as sorted and for the checkpoint, in arrays that grow by doubling.
constexpr double kCopiesOfPatches = 4;
// For where each stage's false alarms were found, which the checkpoint copies too.
constexpr double kOriginBytesPerNegative = 1500;
// A decoder's working memory, and the miner's copies of the smaller image that comes of it.
constexpr double kCopiesOfFile = 5;
constexpr double kCopiesOfScene = 4;
constexpr double kBytesPerScene = 400;
constexpr double kAllocatorsWaste = 1.1;
constexpr double kThreadShare = 0.5;

double cascade_bytes(const Recipe& recipe) {
  const auto samples = static_cast<double>(recipe.positives + recipe.negatives);
  const Size window = recipe.features.window;
  return booster_bytes(recipe.features, recipe.boost.search, samples) +
         kCopiesOfPatches * samples * window.width * window.height;
}

double refiner_bytes(const Recipe& recipe) {
  if (!recipe.refiner) return 0;
  return 1.25 * static_cast<double>((recipe.refiner_positives + recipe.refiner_negatives) *
                                    descriptor_size(*recipe.refiner));
}

double thread_bytes(const Recipe& recipe, std::span<const LazyScene* const> scenes) {
  double largest = 0;
  for (const LazyScene* scene : scenes) {
    const Size file = scene->file != nullptr ? scene->file->size : Size();
    largest = std::max(largest, kCopiesOfFile * file.width * file.height + kCopiesOfScene * scene->pixels());
  }
  return 2 * kMegabyte + largest + 8.0 * sizeof(uint32_t) * TileLayout(recipe.features.window).table_size;
}

}  // namespace

double memory_budget(const TrainOptions& options) {
  return options.memory > 0 ? static_cast<double>(options.memory) : machine_memory().default_budget();
}

MemoryPlan plan_memory(const Recipe& recipe, std::span<const LazyScene* const> scenes, double held_bytes,
                       const TrainOptions& options) {
  const double per_thread = thread_bytes(recipe, scenes);
  const double least = kProgram + held_bytes + kBytesPerScene * static_cast<double>(scenes.size()) +
                       kOriginBytesPerNegative * static_cast<double>(recipe.negatives) +
                       std::max(cascade_bytes(recipe), refiner_bytes(recipe)) + per_thread;
  const double budget = memory_budget(options);
  // The default is only a courtesy to other programs.
  const bool is_given = options.memory > 0;
  if (const double most = is_given ? budget : machine_memory().limit; least > most) {
    throw Error("",
                fmt::format("this training needs {:.0f} MB of memory, but {} {:.0f} MB",
                            std::ceil(least / kMegabyte), is_given ? "the budget is" : "it can have only",
                            std::floor(std::max(most, 0.0) / kMegabyte)),
                "allow more, or choose less effort or a smaller window");
  }
  // Short of the default, a few threads are still worth what they take.
  const double spare = std::max(budget - least, 0.0);
  const double for_threads = is_given ? spare : std::max(spare, (machine_memory().limit - least) / 2);
  const double more_threads =
      std::min(thread_count(options.threads) - 1.0, std::floor(kThreadShare * for_threads / per_thread));
  return {1 + static_cast<int>(more_threads),
          std::max(spare - more_threads * per_thread, 0.0) / kAllocatorsWaste};
}

}  // namespace haarrier
