#pragma once
#include <map>
#include <mutex>
#include <optional>

#include "cli/annotate/annotation_file.h"
#include "cli/annotate/photos.h"

namespace haarrier::cli {

/// Unset until a photo is labelled, and empty if it shows no object.
using Objects = std::optional<std::vector<LabelledBox>>;

struct Photo {
  PhotoFile file;
  std::string objection;  ///< Why it cannot be labelled, if the file cannot hold its name.
  Objects objects;
  size_t changed_at = 0;  ///< The album's count of changes when this photo last had one.

  /// Follows from the objects alone, so it holds between servers and over a restart.
  std::string revision() const;
};

/// A folder's photos with their labels, kept the same as the annotation file. Any thread may call it.
class Album {
 public:
  /// How much of the album a page knows.
  struct Cursor {
    std::string session;  ///< Changes with the list of photos.
    size_t changes = 0;
  };

  struct News {
    Cursor cursor;
    std::vector<Photo> photos;  ///< All of them if the session has changed.
  };

  /// Throws Error if there is no photo.
  Album(std::filesystem::path folder, bool is_recursive, AnnotationFile file);

  const std::filesystem::path& folder() const { return folder_; }
  const std::filesystem::path& file() const { return file_.path(); }
  bool has_labels() const { return file_.has_labels(); }

  /// What the reader assumed, and what is left out.
  std::vector<std::string> notes();

  /// For a new page, it looks through the folder again.
  News news(const Cursor& known);

  /// Saves `objects`, unless the photo has changed since `revision`. Returns it as the file now has it.
  Photo save(const std::string& key, const std::string& revision, const Objects& objects);

  /// Empty if there is no such photo.
  std::filesystem::path path_of(const std::string& key);
  std::string key_of(const std::filesystem::path& path);

  Annotations labelled();
  std::vector<std::filesystem::path> unlabelled();

 private:
  void scan();
  void follow_file();
  void update(Photo& photo);

  const std::filesystem::path folder_;
  const bool is_recursive_;
  std::mutex mutex_;
  AnnotationFile file_;
  Cursor cursor_;
  std::vector<Photo> photos_;
  std::map<std::string, size_t> by_key_;
  std::map<std::string, size_t> by_path_;
  size_t outside_ = 0;
};

}  // namespace haarrier::cli
