#pragma once
#include "cli/command.h"

namespace haarrier::cli {

/// Runs the command or tool that the program's name or its first argument names, and returns the exit status.
/// Throws WrongCall or Error.
int run(std::vector<std::string> words);

/// What every command declares.
std::vector<CommandOutline> outline_commands();
/// OpenCV's tools, without "opencv_".
std::vector<std::string> tool_names();

}  // namespace haarrier::cli
