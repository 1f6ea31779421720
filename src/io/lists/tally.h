#pragma once
#include <string>
#include <vector>

#include "io/text.h"

namespace haarrier {

/// How often one kind of assumption was made, and its first case.
class Tally {
 public:
  void add(std::string_view example, size_t times = 1) {
    if (count_ == 0) example_ = example;
    count_ += times;
  }

  /// Adds "where: 2 paths were `what`, such as ...", unless it never happened.
  void report(std::vector<std::string>& notes, const std::string& where, const std::string& noun,
              const std::string& what) const {
    if (count_ == 0) return;
    const std::string things =
        counted(count_, noun + " was", noun + (noun.ends_with('x') ? "es were" : "s were"));
    notes.push_back(where + ": " + things + " " + what + ", such as " + example_);
  }

 private:
  size_t count_ = 0;
  std::string example_;
};

}  // namespace haarrier
