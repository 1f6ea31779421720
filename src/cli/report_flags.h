#pragma once
#include <filesystem>
#include <string_view>

#include "cli/command.h"

// How the commands that sum something up are told where to put it.
namespace haarrier::cli {

void add_text_or_json(Command& command, bool& is_json);

/// The file that --report names.
class ReportFile {
 public:
  /// `contents` ends the flag's help.
  void declare(Command& command, std::string_view contents);
  bool is_wanted() const { return !path_.empty(); }
  const std::filesystem::path& path() const { return path_; }

  /// Throws now, before the long work, if it cannot be written or would replace anything but a page. That
  /// also protects inputs that the command never learns the names of.
  void check() const;
  void write(std::string_view page) const;

 private:
  std::filesystem::path path_;
};

}  // namespace haarrier::cli
