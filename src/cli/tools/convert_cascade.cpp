#include "cli/common_flags.h"
#include "cli/tools/flags.h"
#include "haarrier/cascade_file.h"
#include "io/input_guard.h"
#include "train/classic/vec_samples.h"

namespace haarrier::cli {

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
  if (flags.given("size")) {
    const Size given = read_size("--size", size);
    if (given.width == 0 || std::max(given.width, given.height) > kLongestSampleSide)
      throw WrongCall("--size cannot be " + size, "write, say, --size=24x24");
    window = classic::trainable_window(given);
  }
  InputGuard inputs;
  inputs.add(files[0]);
  inputs.check(files[1]);
  save_cascade(load_cascade(files[0], window), files[1], CascadeFormat::old);
}

}  // namespace haarrier::cli
