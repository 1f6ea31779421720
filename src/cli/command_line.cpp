#include "cli/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/tools/tools.h"
#include "cli/wrong_call.h"
#include "haarrier/simd.h"

namespace haarrier::cli {
namespace {

struct Entry {
  const char* name;
  const char* purpose;
  const char* example;
  void (*declare)(Command&);
};

constexpr Entry kCommands[] = {
    {"demo", "Train and test a detector on pictures that it draws itself", "-o demo", declare_demo},
    {"annotate", "Draw boxes on photos in a browser, with a model's help", "photos/", declare_annotate},
    {"train", "Train a detector from annotated images", "cats.txt --background dogs/ -o cat.xml",
     declare_train},
    {"detect", "Find objects in images and videos", "face photo.jpg --draw marked.jpg", declare_detect},
    {"eval", "Measure a detector on annotated images", "cat.xml test.txt --report eval.html", declare_eval},
    {"inspect", "Show a model's or a data set's facts and problems", "dataset/ --report data.html",
     declare_inspect},
    {"convert", "Write a cascade or a data set in another format", "old.xml new.json.gz", declare_convert},
    {"completions", "Print a script with which a shell completes these commands",
     "bash > ~/.local/share/bash-completion/completions/haarrier", declare_completions},
};

struct Tool {
  std::string_view name;
  void (*run)(const Words&);
};

constexpr Tool kTools[] = {{"createsamples", run_createsamples},
                           {"traincascade", run_traincascade},
                           {"haartraining", run_haartraining},
                           {"performance", run_performance},
                           {"convert_cascade", run_convert_cascade},
                           {"visualisation", run_visualisation},
                           {"annotation", run_annotation}};

const Tool* find_tool(std::string_view name) {
  constexpr std::string_view kPrefix = "opencv_";
  if (name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
  const Tool* tool = std::ranges::find(kTools, name, &Tool::name);
  return tool == std::end(kTools) ? nullptr : tool;
}

std::string overview() {
  std::string text =
      "Trains and runs boosted cascade detectors.\n"
      "Usage: haarrier COMMAND [ARGUMENT]...\n       haarrier COMMAND --help\n       haarrier --version\n\n";
  for (const Entry& entry : kCommands) text += fmt::format("  {:13}{}\n", entry.name, entry.purpose);
  return text + fmt::format("\nOpenCV's tools, with their own flags:\n  {}\n\nStart with: haarrier demo\n",
                            fmt::join(tool_names(), ", "));
}

int run_named(const std::string& name, const Words& arguments) {
  if (const Tool* tool = find_tool(name)) {
    tool->run(arguments);
    return 0;
  }
  Words known = tool_names();
  for (const Entry& entry : kCommands) {
    known.emplace_back(entry.name);
    if (name != entry.name) continue;
    Command command(entry.name, entry.purpose, entry.example);
    entry.declare(command);
    return command.parse(arguments) ? command.run() : 0;
  }
  throw WrongCall(fmt::format("\"{}\" is not a command", name),
                  suggest(name, known, "", "see haarrier --help"));
}

}  // namespace

int run(std::vector<std::string> words) {
  Simd simd{};
  try {
    simd = active_simd();
  } catch (const Error& error) {
    throw WrongCall(error);
  }
  const std::string program = std::filesystem::path(words.at(0)).filename();
  words.erase(words.begin());
  if (find_tool(program) != nullptr) return run_named(program, words);
  if (words.empty()) {
    print_message(overview());
    return 2;
  }
  const bool asks_for_help = words[0] == "help" || words[0] == "--help" || words[0] == "-h";
  if (asks_for_help && words.size() > 1) return run_named(words[1], {"--help"});
  if (!asks_for_help && words[0] != "--version") return run_named(words[0], {words.begin() + 1, words.end()});
  print_result(asks_for_help ? overview()
                             : fmt::format("haarrier {} ({})\n", HAARRIER_VERSION, simd_name(simd)));
  return 0;
}

std::vector<CommandOutline> outline_commands() {
  std::vector<CommandOutline> outlines;
  for (const Entry& entry : kCommands) {
    Command command(entry.name, entry.purpose, entry.example);
    entry.declare(command);
    outlines.push_back({entry.name, entry.purpose, command.flags()});
  }
  return outlines;
}

std::vector<std::string> tool_names() {
  std::vector<std::string> names;
  for (const Tool& tool : kTools) names.emplace_back(tool.name);
  return names;
}

}  // namespace haarrier::cli
