#include "cli/report_flags.h"

#include <fmt/format.h>

#include "cli/console.h"
#include "io/file.h"
#include "io/text.h"

namespace haarrier::cli {

void add_text_or_json(Command& command, bool& is_json) {
  command.add_choice<bool>("--format", is_json, {{"text", false}, {"json", true}},
                           "How to print the result (default: text)");
}

void ReportFile::declare(Command& command, std::string_view contents) {
  const auto read = [this](const std::string& text) {
    if (text.empty()) refuse_call("--report: the file's name is empty");
    path_ = text;
  };
  command.add_parsed("--report", "FILE.html", read, fmt::format("Also write a page with {}", contents));
}

void ReportFile::check() const {
  if (!is_wanted()) return;
  if (is_file(path_)) {
    const std::string ending = lower_case(std::filesystem::canonical(path_).extension().native());
    if (ending != ".html" && ending != ".htm" && std::filesystem::file_size(path_) > 0) {
      throw Error(path_, "this file exists and is no web page, and the report would destroy it",
                  "give --report a name of its own, such as report.html");
    }
  }
  check_writable(path_);
}

void ReportFile::write(std::string_view page) const {
  write_file(path_, page);
  print_message(fmt::format("Wrote {}\n", path_.string()));
}

}  // namespace haarrier::cli
