#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "haarrier/cascade_file.h"
#include "haarrier/train.h"

#include "report/detections.h"

// Each command's typed arguments, and the function that runs it and returns its exit status.
namespace haarrier::cli {

struct ModelArguments {
  std::filesystem::path path;
  std::optional<Size> window;  ///< For a stage directory.

  Detector load_detector() const;
};

struct DemoArguments {
  std::filesystem::path folder = "haarrier-demo";
  uint64_t seed = TrainOptions{}.seed;
  int threads = 0;
};
int run_demo(const DemoArguments& arguments);

struct TrainArguments {
  std::filesystem::path data;
  std::filesystem::path output;
  std::vector<std::filesystem::path> backgrounds;
  TrainOptions options;
};
int run_train(const TrainArguments& arguments);

struct DetectArguments {
  ModelArguments model;
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> lists;
  DetectionFormat format = DetectionFormat::text;
  std::filesystem::path draw;
  std::filesystem::path mask;
  DetectOptions options;
};
int run_detect(const DetectArguments& arguments);

struct EvalArguments {
  ModelArguments model;
  std::filesystem::path data;
  bool json = false;
  EvaluateOptions options;
};
int run_eval(const EvalArguments& arguments);

struct ConvertArguments {
  ModelArguments from;
  std::filesystem::path to;
  CascadeFormat format = CascadeFormat::automatic;
};
int run_convert(const ConvertArguments& arguments);

}  // namespace haarrier::cli
