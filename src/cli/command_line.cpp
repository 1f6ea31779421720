#include "cli/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <list>

#include "cli/commands.h"
#include "cli/console.h"
#include "haarrier/error.h"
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
    {"detect", "Find objects in images", "face photo.jpg --draw marked.jpg", declare_detect},
    {"eval", "Measure a detector on annotated images", "cat.xml test.txt --report eval.html", declare_eval},
    {"inspect", "Show a model's or a data set's facts and problems", "dataset/ --report data.html",
     declare_inspect},
    {"convert", "Write a cascade or a data set in another format", "old.xml new.json.gz", declare_convert},
    {"completions", "Print a script with which a shell completes these commands",
     "bash > ~/.local/share/bash-completion/completions/haarrier", declare_completions},
};

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Trains and runs boosted cascade detectors.", "haarrier");
  app.footer(fmt::format("OpenCV's tools, with their own flags:\n  {}\n\nStart with: haarrier demo",
                         fmt::join(kOpenCvTools, ", ")));
  app.set_version_flag("--version", [] {
    return fmt::format("haarrier {} ({})", HAARRIER_VERSION, simd_name(active_simd()));
  });
  app.require_subcommand(0, 1);
  std::list<Command> commands;
  const Command* chosen = nullptr;
  for (const Entry& entry : kCommands) {
    CLI::App& part = *app.add_subcommand(entry.name, entry.purpose);
    part.footer(fmt::format("Example:\n  haarrier {} {}", entry.name, entry.example));
    Command& command = commands.emplace_back(part);
    entry.declare(command);
    part.callback([&] {
      command.check();
      chosen = &command;
    });
  }
  try {
    active_simd();
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const std::string command =
        app.get_subcommands().empty() ? "" : " " + app.get_subcommands()[0]->get_name();
    print_error(Error("", error.what(), fmt::format("see haarrier{} --help", command)));
    return 2;
  } catch (const Error& error) {
    print_error(error);
    return 2;
  }
  if (chosen != nullptr) return chosen->run();
  print_message(app.help());
  return 2;
}

}  // namespace

int run(int argc, const char* const* argv) {
  try {
    return parse_and_run(argc, argv);
  } catch (const std::bad_alloc&) {
    print_error(Error("", "there is not enough memory", "use fewer or smaller images, or fewer threads"));
  } catch (const std::exception& error) {
    print_error(error);
  }
  return 1;
}

}  // namespace haarrier::cli
