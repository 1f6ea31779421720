#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "haarrier/error.h"
#include "io/lists/list_file.h"
#include "io/lists/tally.h"

namespace haarrier {

/// Whether `name` starts from a root, a drive or a server.
bool is_absolute_anywhere(std::string_view name);

/// Finds the files that a list names, even if the list was written on another computer.
class ImageFinder {
 public:
  explicit ImageFinder(const std::filesystem::path& list) : list_(list), folder_(list.parent_path()) {}

  /// Looks beside the list, then in the working directory; then in another letter case; then for the
  /// name's tail beside the list. Empty if nothing matches. Throws Error if two files match equally.
  std::optional<std::filesystem::path> find(const ListEntry& entry);
  /// If it does, an image that is not there is missing: its namesake elsewhere is another picture.
  bool names_a_present_folder(const ListEntry& entry) const;

  /// The first place that `find` tries.
  std::filesystem::path expected_path(const ListEntry& entry) const;
  Problem missing(const ListEntry& entry) const;

  /// What `find` has assumed so far, for the user to see.
  std::vector<std::string> notes() const;

 private:
  using Paths = std::vector<std::filesystem::path>;

  Paths match_any_case(const std::filesystem::path& base, const std::filesystem::path& name);
  Paths match_tails(const std::filesystem::path& name, bool absolute);
  const std::multimap<std::string, std::string>& names_in(const std::filesystem::path& folder);
  static std::filesystem::path choose(const Paths& matches, const ListEntry& entry, Tally& tally);

  std::filesystem::path list_;
  std::filesystem::path folder_;
  std::map<std::string, std::multimap<std::string, std::string>> listings_;  ///< By folder, then lower case.
  Tally recased_;
  Tally rerooted_;
};

/// Gives each entry that has no `path` yet its path, or else a problem.
void find_listed_images(ListFile& list);

}  // namespace haarrier
