// Reads a data set once, and prints its number of boxes and the seconds that took. compare.py runs it.
#include <fmt/format.h>

#include <chrono>
#include <ctime>

#include "haarrier/annotations.h"

int main(int argc, char** argv) try {
  if (argc != 2) throw haarrier::Error("", "wrong call", "haarrier_annotations_bench DATA");
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  const haarrier::Annotations annotations = haarrier::read_annotations(argv[1]);
  const double cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  size_t boxes = 0;
  for (const haarrier::LabelledImage& image : annotations.images) boxes += image.objects.size();
  fmt::print("{} {} {}\n", boxes, wall.count(), cpu);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
