#include "cli/tools/tools.h"

#include <filesystem>

#include "cli/console.h"
#include "cli/tools/flags.h"
#include "haarrier/simd.h"

namespace haarrier::cli {
namespace {

using Tool = void (*)(const Words&);

Tool find_tool(std::string_view name) {
  constexpr std::pair<std::string_view, Tool> kTools[] = {{"createsamples", run_createsamples},
                                                          {"traincascade", run_traincascade},
                                                          {"haartraining", run_haartraining},
                                                          {"performance", run_performance},
                                                          {"convert_cascade", run_convert_cascade},
                                                          {"visualisation", run_visualisation},
                                                          {"annotation", run_annotation}};
  constexpr std::string_view kPrefix = "opencv_";
  if (name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
  for (const auto& [known, tool] : kTools) {
    if (name == known) return tool;
  }
  return nullptr;
}

int run_tool(Tool tool, const Words& words) {
  try {
    active_simd();
    tool(words);
    return 0;
  } catch (const WrongCall& error) {
    print_error(error);
    return 2;
  } catch (const std::bad_alloc&) {
    print_error(Error("", "there is not enough memory", "use fewer samples or a smaller window"));
  } catch (const std::exception& error) {
    print_error(error);
  }
  return 1;
}

}  // namespace

std::optional<int> run_opencv_tool(int argc, const char* const* argv) {
  for (int i = 0; i < std::min(argc, 2); ++i) {
    const std::string name = i == 0 ? std::filesystem::path(argv[0]).filename().native() : argv[1];
    if (const Tool tool = find_tool(name)) return run_tool(tool, {argv + i + 1, argv + argc});
  }
  return {};
}

}  // namespace haarrier::cli
