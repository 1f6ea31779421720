#pragma once
#include <filesystem>
#include <optional>

#include "haarrier/annotations.h"
#include "haarrier/detector.h"

#include "cli/command.h"

// The arguments that several commands share.
namespace haarrier::cli {

struct ModelArguments {
  std::filesystem::path path;
  std::optional<Size> window;  ///< For a stage directory.

  Detector load_detector() const;
};

/// The whole numbers in `text`, between separators; none if it holds anything else.
std::vector<int> numbers_in(std::string_view text, std::string_view separators);

/// "24" or "24x32". Throws WrongCall.
Size read_size(const std::string& flag, const std::string& text);

/// The format of an annotation file with this name, if its ending says.
std::optional<AnnotationFormat> format_by_ending(const std::filesystem::path& path);

/// `Target` is a Size, or an optional one.
template <typename Target>
Flag add_size(Command& command, const std::string& name, Target& target, const std::string& help);
void add_threads(Command& command, int& threads);
void add_seed(Command& command, uint64_t& seed);
void add_model(Command& command, ModelArguments& model);
void add_window(Command& command, std::optional<Size>& window);

void add_search(Command& command, DetectOptions& options);
void check_search(const DetectOptions& options);

}  // namespace haarrier::cli
