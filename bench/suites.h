#pragma once
#include <filesystem>
#include <vector>

#include "haarrier/image.h"

namespace haarrier::bench {

struct Inputs {
  std::vector<GrayImage> photos;
  std::vector<std::filesystem::path> cascades;
  int rounds = 3;
};

// Each suite prints a table, and throws if our boxes differ from OpenCV's.

/// Every cascade on every photo, on one thread, with each of AVX2 and up (or else the best there is).
void bench_scan(const Inputs& inputs);
void bench_load(const Inputs& inputs);
// The rest use the first cascade, but for bench_small, which uses the stock eye cascade.
void bench_threads(const Inputs& inputs);
void bench_small(const Inputs& inputs);
void bench_growth(const Inputs& inputs);
/// The built-in face model against OpenCV with frontalface_alt2. Their boxes differ.
void bench_face(const Inputs& inputs);

}  // namespace haarrier::bench
