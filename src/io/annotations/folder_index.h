#pragma once
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/paths.h"

namespace haarrier {

struct Ancestor {
  std::string path;
  std::string name;  ///< Even if the path is "" or "..".
};

/// `folder` and the three above it, as far as there are any.
std::vector<Ancestor> ancestors_of(const std::string& folder);

/// The names in a folder, without the hidden ones. Links count as what they lead to.
class Listing {
 public:
  struct File {
    std::string lower;  ///< See folded_name.
    std::string name;
  };

  /// Empty if there is no such folder.
  explicit Listing(const std::string& folder);

  /// The file of that name or else, if the name has no image's extension, the images that add one. Another
  /// letter case counts only if the name's own finds nothing.
  std::vector<std::string_view> match(std::string_view name) const;

  std::vector<File> files;           ///< In order.
  std::vector<std::string> folders;  ///< In order.
  int failure = 0;                   ///< The errno, if it could not be listed.
};

/// Lists each folder once.
class FolderIndex {
 public:
  const Listing& operator[](const std::string& folder) {
    return listings_.try_emplace(folder, folder).first->second;
  }

  /// `root` and the folders in it, down to `depth` levels, each once however it is linked.
  std::vector<std::string> walk(const std::string& root, int depth);

 private:
  std::unordered_map<std::string, Listing> listings_;
};

}  // namespace haarrier
