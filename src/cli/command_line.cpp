#include "cli/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <map>

#include "cli/commands.h"
#include "cli/console.h"
#include "haarrier/error.h"
#include "haarrier/simd.h"

namespace haarrier::cli {
namespace {

// The whole numbers in `text`, between separators; none if it holds anything else.
std::vector<int> numbers_in(std::string_view text, std::string_view separators) {
  std::vector<int> numbers;
  for (const char *at = text.data(), *end = at + text.size();; ++at) {
    const auto parsed = std::from_chars(at, end, numbers.emplace_back());
    at = parsed.ptr;
    if (parsed.ec != std::errc() || (at != end && separators.find(*at) == std::string_view::npos)) return {};
    if (at == end) return numbers;
  }
}

template <typename Target>
void add_size(CLI::App& app, const std::string& name, Target& target, const std::string& help) {
  const auto read = [name, &target](const std::string& text) {
    const std::vector<int> sides = numbers_in(text, "xX,");
    if (sides.empty() || sides.size() > 2 || std::min(sides.front(), sides.back()) < 0 ||
        (sides.front() == 0) != (sides.back() == 0)) {
      throw CLI::ValidationError(name, fmt::format("\"{}\" is no size; write 24 or 24x32", text));
    }
    target = Size{sides.front(), sides.back()};
  };
  app.add_option_function<std::string>(name, read, help)->type_name("N|WxH");
}

template <typename Value, typename Target>
void add_choice(CLI::App& app, const std::string& name, Target& target,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  const auto read = [&target, choices](const std::string& text) {
    target = std::find_if(choices.begin(), choices.end(), [&](const auto& choice) {
               return choice.first == text;
             })->second;
  };
  std::string names;
  for (const auto& choice : choices) names += (names.empty() ? "" : "|") + choice.first;
  app.add_option_function<std::string>(name, read, help)
      ->check(CLI::IsMember(choices).description(""))
      ->type_name(names);
}

void add_threads(CLI::App& app, int& threads) {
  app.add_option("--threads", threads, "Threads to use (default: all cores); results do not depend on it")
      ->check(CLI::Range(0, 1024).description(""));
}

void add_seed(CLI::App& app, uint64_t& seed) {
  app.add_option("--seed", seed, "The same seed gives the same model")->capture_default_str();
}

void add_model(CLI::App& app, const std::string& name, ModelArguments& model) {
  app.add_option(name, model.path,
                 "A cascade's file or folder; face or cat; or a stock name such as frontalface_default")
      ->required();
  add_size(app, "--window", model.window, "The window of a haartraining folder, which does not record it");
}

void add_search(CLI::App& app, DetectOptions& options) {
  app.add_option("--scale-factor", options.scale_factor, "The ratio between sizes searched")
      ->capture_default_str();
  add_size(app, "--min-size", options.min_size, "The smallest object; raising it saves the most time");
  add_size(app, "--max-size", options.max_size, "The largest object");
  add_choice<Grouping>(app, "--group", options.grouping,
                       {{"score", Grouping::score}, {"opencv", Grouping::opencv}},
                       "Merge windows by score (default), or exactly as OpenCV does");
  app.add_option("--min-neighbors", options.min_neighbors,
                 "Keep boxes made of more windows than this (default 3, or the model's threshold)");
  app.add_option("--min-score", options.min_score, "Keep boxes that score at least this, from 0 to 1");
  add_threads(app, options.threads);
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& purpose,
                      const std::string& example) {
  return *app.add_subcommand(name, purpose)->footer("Example:\n  haarrier " + name + " " + example);
}

// The library would take the nearest size, as OpenCV does; in a command it is a slip.
void check_size_limits(const DetectOptions& options) {
  const auto [least, most] = std::pair(options.min_size, options.max_size);
  if (most.width > 0 && (least.width > most.width || least.height > most.height))
    throw CLI::ValidationError("--min-size is larger than --max-size");
}

// The subcommand that was given leaves its work here, once its flags are known to be sound.
using Action = std::function<int()>;

void add_demo(CLI::App& parent, DemoArguments& arguments, Action& action) {
  CLI::App& app =
      add_command(parent, "demo", "Train and test a detector on pictures that it draws itself", "-o demo");
  app.add_option("-o,--output", arguments.folder,
                 "The folder for the model and the picture (default: haarrier-demo)");
  add_seed(app, arguments.seed);
  add_threads(app, arguments.threads);
  app.callback([&] { action = [&] { return run_demo(arguments); }; });
}

void add_train(CLI::App& parent, TrainArguments& arguments, Action& action) {
  CLI::App& app = add_command(parent, "train", "Train a detector from annotated images",
                              "cats.txt --background dogs/ -o cat.xml");
  TrainOptions& options = arguments.options;
  app.add_option("DATA", arguments.data,
                 "An info file: \"image count x y width height ...\" on each line; or one picture of a flat "
                 "object, such as a logo")
      ->required();
  app.add_option("-o,--output", arguments.output, "The model to write: .xml, .yml or .json, also with .gz")
      ->required();
  app.add_option("--background", arguments.backgrounds,
                 "A list or folder of images without the object; may be repeated")
      ->allow_extra_args(false);
  add_size(app, "--window", options.window,
           "The detail in which it sees an object of any size (default: about 30x30)");
  add_choice<FeatureSet>(
      app, "--features", options.features,
      {{"haar", FeatureSet::haar}, {"tilted", FeatureSet::tilted}, {"lbp", FeatureSet::lbp}},
      "The kind of feature (default: haar)");
  add_choice<Effort>(app, "--effort", options.effort,
                     {{"fast", Effort::fast}, {"normal", Effort::normal}, {"best", Effort::best}},
                     "Up to about 10 seconds, a minute (default) or 10 minutes on two cores");
  add_choice<bool>(app, "--mirror", options.mirror, {{"yes", true}, {"no", false}},
                   "Whether a mirrored object is one too (default: from the data)");
  app.add_option("--depth", options.depth, "The depth of the trees; 1 is stumps");
  app.add_option("--stages", options.most_stages, "The most stages (default: as many as help)");
  app.add_option("--augment", options.augmentation,
                 "Scales how far copies of an object are moved, turned and lit")
      ->capture_default_str();
  add_choice<bool>(app, "--refiner", options.refiner, {{"yes", true}, {"no", false}},
                   "Whether to add a second, closer look at each box (default: yes)");
  app.add_option("--min-score", options.min_score,
                 "The model's threshold (default: the one with the best F1)");
  add_seed(app, options.seed);
  add_threads(app, options.threads);
  app.callback([&] {
    options.validate();
    action = [&] { return run_train(arguments); };
  });
}

void add_detect(CLI::App& parent, DetectArguments& arguments, Action& action) {
  CLI::App& app = add_command(parent, "detect", "Find objects in images", "face photo.jpg --draw marked.jpg");
  DetectOptions& options = arguments.options;
  add_model(app, "MODEL", arguments.model);
  app.add_option("INPUT", arguments.inputs, "Images, or folders of them");
  app.add_option("--list", arguments.lists, "An info file or list whose images to scan")
      ->allow_extra_args(false);
  using Format = DetectionFormat;
  add_choice<Format>(
      app, "--format", arguments.format,
      {{"text", Format::text}, {"jsonl", Format::jsonl}, {"csv", Format::csv}, {"info", Format::info}},
      "How to print the boxes (default: text)");
  app.add_option("--draw", arguments.draw, "Write marked copies: to this image, or into this folder");
  add_search(app, options);
  app.add_flag_callback(
         "--all", [&] { options.min_score = 0; }, "Keep the doubtful boxes too")
      ->excludes("--min-score");
  const auto read_region = [&](const std::string& text) {
    const std::vector<int> n = numbers_in(text, ",");
    if (n.size() != 4 || std::min(n[2], n[3]) <= 0)
      throw CLI::ValidationError("--region",
                                 fmt::format("\"{}\" is no region; write x,y,width,height", text));
    options.region = {n[0], n[1], n[2], n[3]};
  };
  app.add_option_function<std::string>("--region", read_region, "Search only this part")
      ->type_name("X,Y,W,H");
  app.add_option("--mask", arguments.mask,
                 "An image of the same size; objects centred on its black are left out");
  app.add_option("--rotate", options.rotate, "Also find objects tilted by up to this much; 180 is all round")
      ->type_name("DEGREES");
  app.add_flag("--largest", options.largest_only, "Find only the largest object, which is quicker");
  app.callback([&] {
    if (arguments.inputs.empty() && arguments.lists.empty()) throw CLI::RequiredError("an INPUT or --list");
    if (options.rotate > 0 && arguments.format == Format::info)
      throw CLI::ValidationError("--format info has no place for the angles of --rotate");
    check_size_limits(options);
    options.validate();
    action = [&] { return run_detect(arguments); };
  });
}

void add_eval(CLI::App& parent, EvalArguments& arguments, Action& action) {
  CLI::App& app = add_command(parent, "eval", "Measure a detector on annotated images", "cat.xml test.txt");
  add_model(app, "MODEL", arguments.model);
  app.add_option("DATA", arguments.data, "An info file of images that it was not trained on")->required();
  app.add_option("--iou", arguments.options.min_iou, "The overlap from which a box has found an object")
      ->capture_default_str();
  add_choice<bool>(app, "--format", arguments.json, {{"text", false}, {"json", true}},
                   "How to print the result (default: text)");
  add_search(app, arguments.options.detect);
  app.callback([&] {
    check_size_limits(arguments.options.detect);
    arguments.options.validate();
    action = [&] { return run_eval(arguments); };
  });
}

void add_convert(CLI::App& parent, ConvertArguments& arguments, Action& action) {
  CLI::App& app =
      add_command(parent, "convert", "Write a cascade in another format, if that keeps its meaning",
                  "old.xml new.json.gz");
  add_model(app, "FROM", arguments.from);
  app.add_option("TO", arguments.to, "A file, whose ending chooses XML, YAML or JSON and gzip; or a folder")
      ->required();
  using Format = CascadeFormat;
  add_choice<Format>(app, "--to", arguments.format,
                     {{"current", Format::current},
                      {"old", Format::old},
                      {"stages", Format::stages},
                      {"checkpoint", Format::checkpoint}},
                     "The format (default: current, or old if the stages branch)");
  app.callback([&] { action = [&] { return run_convert(arguments); }; });
}

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Trains and runs boosted cascade detectors.", "haarrier");
  app.footer(
      "OpenCV's tools, with their own flags:\n  createsamples, traincascade, haartraining, performance, "
      "convert_cascade, visualisation\n\nStart with: haarrier demo");
  app.set_version_flag("--version", [] {
    return fmt::format("haarrier {} ({})", HAARRIER_VERSION, simd_name(active_simd()));
  });
  app.require_subcommand(0, 1);
  Action action;
  DemoArguments demo;
  TrainArguments train;
  DetectArguments detect;
  EvalArguments eval;
  ConvertArguments convert;
  add_demo(app, demo, action);
  add_train(app, train, action);
  add_detect(app, detect, action);
  add_eval(app, eval, action);
  add_convert(app, convert, action);
  try {
    active_simd();
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const std::string command =
        app.get_subcommands().empty() ? "" : " " + app.get_subcommands()[0]->get_name();
    print_error(Error("", error.what(), fmt::format("see haarrier{} --help", command)));
    return 2;
  } catch (const Error& error) {
    print_error(error);
    return 2;
  }
  if (action) return action();
  print_message(app.help());
  return 2;
}

}  // namespace

int run(int argc, const char* const* argv) {
  try {
    return parse_and_run(argc, argv);
  } catch (const std::bad_alloc&) {
    print_error(Error("", "there is not enough memory", "use fewer or smaller images, or fewer threads"));
  } catch (const std::exception& error) {
    print_error(error);
  }
  return 1;
}

}  // namespace haarrier::cli
