#include "cli/common_flags.h"

#include <fmt/format.h>

#include <charconv>

#include "cli/wrong_call.h"
#include "haarrier/cascade_file.h"
#include "io/annotations/folder_index.h"
#include "io/file.h"
#include "io/text.h"

namespace haarrier::cli {

Detector ModelArguments::load_detector() const {
  return naming_file(path.string(), [&] {
    Cascade cascade = load_cascade(path, window);
    if (window && *window != cascade.window) {
      throw Error("",
                  fmt::format("this model's window is {}x{}, and --window cannot change it",
                              cascade.window.width, cascade.window.height),
                  "to choose the size of the objects, use --min-size and --max-size");
    }
    return Detector(std::move(cascade));
  });
}

std::vector<int> numbers_in(std::string_view text, std::string_view separators) {
  std::vector<int> numbers;
  for (const char *at = text.data(), *end = at + text.size();; ++at) {
    const auto parsed = std::from_chars(at, end, numbers.emplace_back());
    at = parsed.ptr;
    if (parsed.ec != std::errc() || (at != end && separators.find(*at) == std::string_view::npos)) return {};
    if (at == end) return numbers;
  }
}

Size read_size(const std::string& flag, const std::string& text) {
  const std::vector<int> sides = numbers_in(text, "xX,");
  if (sides.empty() || sides.size() > 2 || std::min(sides.front(), sides.back()) < 0 ||
      (sides.front() == 0) != (sides.back() == 0)) {
    throw WrongCall(fmt::format("{}: \"{}\" is no size", flag, text), "write 24 or 24x32");
  }
  return {sides.front(), sides.back()};
}

std::optional<AnnotationFormat> format_by_ending(const std::filesystem::path& path) {
  const std::string ending = extension_of(path.native());
  if (ending == ".json") return AnnotationFormat::coco;
  if (ending == ".csv") return AnnotationFormat::csv;
  if (is_one_of(ending, {".txt", ".dat", ".lst", ".info"})) return AnnotationFormat::info;
  return {};
}

template <typename Target>
Flag add_size(Command& command, const std::string& name, Target& target, const std::string& help) {
  const auto read = [name, &target](const std::string& text) { target = read_size(name, text); };
  return command.add_parsed(name, "N|WxH", read, help);
}

template Flag add_size(Command&, const std::string&, Size&, const std::string&);
template Flag add_size(Command&, const std::string&, std::optional<Size>&, const std::string&);

void add_threads(Command& command, int& threads) {
  command.add("--threads", threads, "Threads to use (default: all cores); results do not depend on it")
      .within(0, 1024);
}

void add_seed(Command& command, uint64_t& seed) {
  command.add("--seed", seed, "The same seed gives the same model").show_default();
}

void add_model(Command& command, ModelArguments& model) {
  command
      .add("MODEL", model.path,
           "A cascade's file or folder; face or cat; or a stock name such as frontalface_default")
      .required();
}

void add_window(Command& command, std::optional<Size>& window) {
  add_size(command, "--window", window, "The size that a .vec file or a haartraining folder does not record");
}

void add_search(Command& command, DetectOptions& options) {
  command.add("--scale-factor", options.scale_factor, "The ratio between sizes searched").show_default();
  add_size(command, "--min-size", options.min_size, "The smallest object; raising it saves the most time");
  add_size(command, "--max-size", options.max_size, "The largest object");
  command.add_choice<Grouping>("--group", options.grouping,
                               {{"score", Grouping::score}, {"opencv", Grouping::opencv}},
                               "Merge windows by score (default), or exactly as OpenCV does");
  command.add("--min-neighbors", options.min_neighbors,
              "Keep boxes made of more windows than this (default 3, or the model's threshold)");
  command.add("--min-score", options.min_score, "Keep boxes that score at least this, from 0 to 1");
  add_threads(command, options.threads);
}

void check_search(const DetectOptions& options) {
  // The library would take the nearest size, as OpenCV does; in a command it is a slip.
  const auto [least, most] = std::pair(options.min_size, options.max_size);
  if (most.width > 0 && (least.width > most.width || least.height > most.height))
    refuse_call("--min-size is larger than --max-size");
  options.validate();
}

}  // namespace haarrier::cli
