#include "cli/tools/flags.h"
#include "haarrier/cascade_file.h"
#include "io/input_guard.h"
#include "io/text.h"
#include "train/classic/vec_samples.h"

namespace haarrier::cli {
namespace {

Size parse_size(const std::string& text) {
  const size_t cross = std::min(text.find('x'), text.size());
  const double width = parse_decimal(text.substr(0, cross)).value_or(0);
  const double height = parse_decimal(text.substr(std::min(cross + 1, text.size()))).value_or(0);
  const auto is_side = [](double side) {
    return side >= 1 && side <= 2048 && side == static_cast<int>(side);
  };
  if (!is_side(width) || !is_side(height))
    throw WrongCall("--size cannot be \"" + text + '"', "write, say, --size=24x24");
  return {static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace

void run_convert_cascade(const Words& words) {
  std::string size = "WxH";
  Words files;
  Flags flags(
      "convert_cascade --size=WxH INPUT OUTPUT.xml\nWrites a directory of stages, or any Haar cascade, in "
      "the old XML format.",
      "convert_cascade --size=24x24 stages cascade.xml");
  flags.text("size", size, "The window that the directory was trained with");
  flags.operands(files);
  if (!flags.parse(words)) return;
  if (files.size() != 2)
    throw WrongCall("it takes one input and one output", "write convert_cascade --size=WxH INPUT OUTPUT.xml");
  std::optional<Size> window;
  if (flags.given("size")) window = classic::trainable_window(parse_size(size));
  InputGuard inputs;
  inputs.add(files[0]);
  inputs.check(files[1]);
  save_cascade(load_cascade(files[0], window), files[1], CascadeFormat::old);
}

}  // namespace haarrier::cli
