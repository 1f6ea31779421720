#pragma once
#include "cli/tools/flags.h"
#include "io/input_guard.h"
#include "samples/sample_sets.h"

// What the modes of createsamples share.
namespace haarrier::cli {

struct SampleJob {
  std::string info, picture, vec, bg, sheet;
  Words merged, after_pngoutput;
  SampleSetOptions options;
  ColorKey key;
  double most_scale = -1;
  double scale = 4;  ///< Of the contact sheet.
  bool wants_sheet = false;
  bool wants_png = false;
  bool has_count = false;  ///< -num was given.
  InputGuard guard;

  /// Prints the list's notes, and keeps outputs off its files.
  Dataset guarded(const std::string& list, Dataset dataset);
  /// Creates the folder. Throws Error if the file is an input or cannot be written.
  void prepare_output(const std::filesystem::path& path) const;
  /// `picture`, with its mask.
  Cutout read_object();
};

void distort_to_vec(SampleJob& job);
void crop_to_vec(SampleJob& job);
void merge_vecs(SampleJob& job);
void view_vec(SampleJob& job);
void make_test_images(SampleJob& job);

}  // namespace haarrier::cli
