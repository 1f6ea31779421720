#pragma once
#include "cli/command.h"

// Each of these has a file, in which it declares its arguments and its work.
namespace haarrier::cli {

void declare_demo(Command& command);
void declare_annotate(Command& command);
void declare_train(Command& command);
void declare_detect(Command& command);
void declare_eval(Command& command);
void declare_inspect(Command& command);
void declare_convert(Command& command);
void declare_completions(Command& command);

}  // namespace haarrier::cli
