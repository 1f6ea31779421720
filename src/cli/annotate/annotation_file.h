#pragma once
#include <array>

#include "cli/annotate/records.h"

namespace haarrier::cli {

/// While it lives, no other annotator saves in the file's folder.
class FileTurn {
 public:
  explicit FileTurn(const std::filesystem::path& file);
  ~FileTurn();
  FileTurn(const FileTurn&) = delete;
  FileTurn& operator=(const FileTurn&) = delete;

 private:
  int folder_;
};

/// A COCO or info file that is changed an image at a time. Images are named with every link followed.
class AnnotationFile {
 public:
  /// Reads it, if it exists; otherwise the first change creates it, with `inherited`. Throws Error if it has
  /// any problem other than missing or damaged images.
  AnnotationFile(std::filesystem::path path, AnnotationFormat format, const Annotations& inherited = {});

  const std::filesystem::path& path() const { return path_; }
  bool has_labels() const { return format_ == AnnotationFormat::coco; }
  std::vector<std::string> notes() const;
  /// Null if the file says nothing of the image.
  const LabelledImage* find(const std::filesystem::path& image) const;
  /// Why the format cannot hold this name; empty if it can.
  std::string objection_to(const std::string& name) const;

  /// Whether someone else has written it. One that was deleted is written again with the next change.
  bool has_changed() const;
  /// Throws as the constructor does, and then keeps what it knew.
  void read();

  /// Each replaces the file whole, or throws Error and changes nothing.
  void put(const LabelledImage& image);
  void remove(const std::filesystem::path& image);

 private:
  using Stamp = std::optional<std::array<int64_t, 4>>;  // Unset if there is no file.

  Stamp stamp() const;
  void load(std::string_view text);
  void save(const std::filesystem::path& image);

  std::filesystem::path path_;
  AnnotationFormat format_;
  Stamp stamp_;
  std::unique_ptr<Records> records_;
  ImagesByPath images_;
  std::vector<std::string> first_notes_;
  std::vector<std::string> readers_notes_;
};

}  // namespace haarrier::cli
