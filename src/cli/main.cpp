#include "cli/command_line.h"

int main(int argc, char** argv) { return haarrier::cli::run(argc, argv); }
