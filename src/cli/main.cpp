#include "cli/command_line.h"
#include "cli/console.h"
#include "cli/wrong_call.h"

int main(int argc, char** argv) {
  using namespace haarrier::cli;
  try {
    return run({argv, argv + argc});
  } catch (const WrongCall& error) {
    print_error(error);
    return 2;
  } catch (const std::bad_alloc&) {
    print_error(haarrier::Error("", "there is not enough memory",
                                "use fewer or smaller images, a smaller window, or fewer threads"));
  } catch (const std::exception& error) {
    print_error(error);
  }
  return 1;
}
