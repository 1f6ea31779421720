// Prints the least CPU seconds that one search takes, for overhead.py to compare Python with.
#include <iostream>

#include "../timing.h"
#include "haarrier/haarrier.h"

int main(int argc, char** argv) try {
  using namespace haarrier;
  if (argc != 4) throw std::runtime_error("usage: haarrier_call_bench MODEL IMAGE score|opencv");
  const Detector detector(load_cascade(argv[1]));
  const GrayImage image = read_gray(argv[2]);
  const DetectOptions options{
      .grouping = argv[3] == std::string_view("opencv") ? Grouping::opencv : Grouping::score, .threads = 1};
  double least = INFINITY;
  for (int round = 0; round < 50; ++round)
    least =
        std::min(least, bench::seconds_of(bench::Clock::thread, [&] { detector.detect(image, options); }));
  std::cout << least << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
