#pragma once
#include <optional>
#include <string>
#include <vector>

namespace haarrier::cli {

/// If the program's name or its first argument names one of OpenCV's tools, runs that and returns the exit
/// status, as `run` does.
std::optional<int> run_opencv_tool(int argc, const char* const* argv);

/// What follows a tool's name on the command line.
using Words = std::vector<std::string>;

// Each throws WrongCall or Error if it fails.
void run_createsamples(const Words& words);
void run_traincascade(const Words& words);
void run_haartraining(const Words& words);
void run_performance(const Words& words);
void run_convert_cascade(const Words& words);
void run_visualisation(const Words& words);
void run_annotation(const Words& words);

}  // namespace haarrier::cli
