#pragma once
#include <filesystem>
#include <optional>
#include <string_view>

#include "haarrier/cascade.h"

namespace haarrier {

/// Loads a cascade file of any format, a haartraining stage directory, a traincascade checkpoint folder,
/// a built-in model ("face", "cat"), or one of OpenCV's stock cascades by name ("frontalface_default").
/// `window` is for stage directories, which do not record theirs.
Cascade load_cascade(const std::filesystem::path& path_or_name, std::optional<Size> window = {});

/// Reads the bytes of a cascade file. `name` stands for it in errors.
Cascade parse_cascade(std::string_view bytes, std::string_view name = "cascade");

enum class CascadeFormat {
  automatic,   ///< `current`, or `old` if the stages branch.
  current,     ///< What opencv_traincascade writes.
  old,         ///< "opencv-haar-classifier": Haar only, but its stages may branch.
  stages,      ///< haartraining's directory of stages.
  checkpoint,  ///< traincascade's folder of params.xml and stageN.xml.
};

/// Throws now, before long work, if save_cascade could not write this file.
void check_cascade_destination(const std::filesystem::path& path);

/// A file's extension chooses the syntax: .xml, .yml, .yaml or .json, each with or without .gz.
/// Throws Error, and writes nothing, if the format cannot hold the cascade's meaning.
void save_cascade(const Cascade& cascade, const std::filesystem::path& path,
                  CascadeFormat format = CascadeFormat::automatic);

}  // namespace haarrier
