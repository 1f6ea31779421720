#pragma once
#include <set>
#include <string>
#include <string_view>

#include "haarrier/dataset.h"

namespace haarrier {

/// A part of a data set that is divided for training and testing.
enum class SetPart { none, train, valid, test };

/// The part that a name such as "val" or "train2017" stands for.
SetPart part_named(std::string_view name);

/// The part of a path within a data set: by its innermost such name, or else by a word such as that of
/// "instances_val2017.json".
SetPart part_of_path(std::string_view path);

/// Which parts of a set to read.
class PartChoice {
 public:
  /// Throws Error, for the set at `where`, if it lacks the part that is wanted.
  PartChoice(const std::set<SetPart>& present, Split wanted, const std::string& where);

  bool takes(SetPart part) const {
    return taken_ == SetPart::none || (part == SetPart::none ? unnamed_ : part) == taken_;
  }
  /// Empty if there was no choice.
  const std::string& note() const { return note_; }

 private:
  SetPart taken_ = SetPart::none;    ///< None for all.
  SetPart unnamed_ = SetPart::none;  ///< What belongs to no part counts as this one.
  std::string note_;
};

}  // namespace haarrier
