#pragma once
#include <string>
#include <vector>

namespace haarrier::cli {

/// What follows a tool's name on the command line.
using Words = std::vector<std::string>;

// Each reads its own flags, and throws WrongCall or Error if it fails.
void run_createsamples(const Words& words);
void run_traincascade(const Words& words);
void run_haartraining(const Words& words);
void run_performance(const Words& words);
void run_convert_cascade(const Words& words);
void run_visualisation(const Words& words);
void run_annotation(const Words& words);

}  // namespace haarrier::cli
