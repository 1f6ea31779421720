#include <fmt/format.h>

#include <variant>

#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/console.h"
#include "haarrier/cascade_file.h"
#include "io/annotations/export.h"
#include "io/annotations/folder_index.h"
#include "io/annotations/labels.h"
#include "io/cascade/stock.h"
#include "io/file.h"
#include "io/text.h"
#include "report/outputs.h"

namespace haarrier::cli {
namespace {

using Format = std::variant<CascadeFormat, AnnotationFormat>;

struct ConvertArguments {
  std::filesystem::path from;
  std::filesystem::path to;
  Format format = CascadeFormat::automatic;
  DatasetOptions options{.split = Split::all};

  bool names_format() const { return format != Format(CascadeFormat::automatic); }
  std::string ending() const { return extension_of(to.native()); }
};

bool converts_data(const ConvertArguments& arguments) {
  if (arguments.names_format()) {
    // Otherwise the reader says what is wrong with FROM.
    return std::holds_alternative<AnnotationFormat>(arguments.format);
  }
  // "face" may be a folder of photos too.
  const bool may_be_name = is_one_of(arguments.from.native(), {"face", "cat"}) ||
                           find_stock_cascade(arguments.from, stock_folders());
  if (may_be_name && is_one_of(arguments.ending(), {".xml", ".yml", ".yaml", ".gz"})) return false;
  return is_dataset(arguments.from) || is_one_of(arguments.ending(), {".txt", ".csv"});
}

AnnotationFormat data_format(const ConvertArguments& arguments) {
  if (arguments.names_format()) return std::get<AnnotationFormat>(arguments.format);
  if (const auto format = format_by_ending(arguments.to)) return *format;
  throw Error(arguments.to, "its name does not say which format to write",
              "end it with .txt (info), .json (COCO) or .csv; or name a folder, with --to voc or --to yolo");
}

void convert_data(const ConvertArguments& arguments) {
  const AnnotationFormat format = data_format(arguments);
  Annotations annotations = read_annotations(arguments.from, arguments.options);
  if (!arguments.options.label.empty())
    naming_file(arguments.from.native(), [&] { keep_label(annotations, arguments.options.label); });
  print_notes(annotations.notes);

  InputGuard inputs;
  inputs.add(arguments.from);
  add_inputs(inputs, annotations);
  const Export planned = plan_export(annotations, arguments.to, format);
  for (const Export::File& file : planned.files) inputs.check(file.path);
  planned.write();
  print_notes(planned.notes);
  size_t boxes = 0;
  for (const LabelledImage& image : annotations.images) boxes += image.objects.size();
  print_message(fmt::format("converted {} with {} from {} to {}\n",
                            counted(annotations.images.size(), "image"), counted(boxes, "box", "boxes"),
                            annotations.format, arguments.to.native()));
}

void convert_cascade(const ConvertArguments& arguments) {
  const Cascade cascade = load_cascade(arguments.from, arguments.options.window);
  if (arguments.options.window.value_or(cascade.window) != cascade.window)
    print_note("--window is ignored, as this cascade records its own");
  if (!arguments.options.label.empty())
    throw Error(arguments.from, "is a cascade, which has no labels", "leave out --label");
  InputGuard inputs;
  inputs.add(arguments.from);
  inputs.check(arguments.to);
  save_cascade(cascade, arguments.to, std::get<CascadeFormat>(arguments.format));
}

}  // namespace

void declare_convert(Command& command) {
  auto& arguments = command.keep<ConvertArguments>();
  command.add("FROM", arguments.from, "A cascade's file, folder or name; or a data set in any format")
      .required();
  command.add("TO", arguments.to, "A file, whose ending chooses the format; or a folder").required();
  command.add_choice<Format>(
      "--to", arguments.format,
      {{"current", CascadeFormat::current},
       {"old", CascadeFormat::old},
       {"stages", CascadeFormat::stages},
       {"checkpoint", CascadeFormat::checkpoint},
       {"info", AnnotationFormat::info},
       {"voc", AnnotationFormat::voc},
       {"coco", AnnotationFormat::coco},
       {"yolo", AnnotationFormat::yolo},
       {"csv", AnnotationFormat::csv}},
      "The format (default: current, or old if the stages branch; for data, by TO's ending)");
  command.add("--label", arguments.options.label, "Keep only the boxes with this label");
  command.add_choice<Split>("--split", arguments.options.split,
                            {{"train", Split::train}, {"test", Split::test}, {"all", Split::all}},
                            "The part to take of a set that is divided (default: all)");
  add_window(command, arguments.options.window);
  command.run = [&] {
    (converts_data(arguments) ? convert_data : convert_cascade)(arguments);
    return 0;
  };
}

}  // namespace haarrier::cli
