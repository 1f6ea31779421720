#include "cli/command_line.h"
#include "cli/tools/tools.h"

int main(int argc, char** argv) {
  if (const auto status = haarrier::cli::run_opencv_tool(argc, argv)) return *status;
  return haarrier::cli::run(argc, argv);
}
