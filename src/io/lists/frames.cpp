#include "io/lists/frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/image/orientation.h"
#include "io/lists/tally.h"

namespace haarrier {
namespace {

/// How the size that a record states differs from its image's.
enum class Mismatch { none, as_stored, resized, other };

Mismatch mismatch(const ListEntry& entry) {
  const Size stated = entry.stated;
  const Size real = entry.size();
  if (stated.width <= 0 || stated.height <= 0 || real.width == 0 || stated == real || entry.objects.empty() ||
      entry.form == BoxForm::fractions) {
    return Mismatch::none;
  }
  if (stated == entry.header.size) return Mismatch::as_stored;
  const double skew = std::abs(1.0 * stated.width * real.height - 1.0 * stated.height * real.width);
  return skew <= std::max({stated.width, stated.height, real.width, real.height}) ? Mismatch::resized
                                                                                  : Mismatch::other;
}

bool all_within(const ListEntry& entry, Size size) {
  return std::ranges::all_of(entry.objects,
                             [&](const LabelledBox& object) { return lies_within(object.box, size); });
}

// Fractions are written with about six digits, which leaves a whole pixel a little off.
double snapped(double value) {
  return std::abs(value - std::round(value)) < 0.01 ? std::round(value) + 0.0 : value;
}

void scale(ListEntry& entry, double x_scale, double y_scale) {
  for (LabelledBox& object : entry.objects) {
    const Box old = object.box;
    const double x = snapped(old.x * x_scale);
    const double y = snapped(old.y * y_scale);
    object.box = {x, y, snapped(old.right() * x_scale) - x, snapped(old.bottom() * y_scale) - y};
  }
}

bool holds_only_fractions(const ListFile& list) {
  bool has_decimals = false;
  for (const ListEntry& entry : list.entries) {
    if (entry.form != BoxForm::sizes && entry.form != BoxForm::corners) continue;
    for (const LabelledBox& object : entry.objects) {
      if (object.box.right() >= 2 || object.box.bottom() >= 2) return false;
      has_decimals |= object.box.width != std::floor(object.box.width);
    }
  }
  return has_decimals;
}

/// What the boxes of all the images with one kind of mismatch say about their stated sizes.
struct Evidence {
  bool fit_real = true;
  bool fit_stated = true;
  bool stated_is_wrong() const { return fit_real && !fit_stated; }
};

Problem size_problem(const ListEntry& entry, Size real) {
  return {
      entry.origin,
      fmt::format("says that {} is {}x{}, but it is {}x{}: either the image was cropped, stretched or turned "
                  "since, or that size is wrong",
                  entry.path, entry.stated.width, entry.stated.height, real.width, real.height),
      "use the image that was annotated; or, if the boxes fit this one, correct or remove the size"};
}

}  // namespace

bool lies_within(const Box& box, Size size) {
  return box.x >= -1 && box.y >= -1 && box.right() <= size.width + 1.0 && box.bottom() <= size.height + 1.0;
}

void move_into_upright_frames(ListFile& list) {
  if (holds_only_fractions(list)) {
    for (ListEntry& entry : list.entries) {
      if (entry.form != BoxForm::whole_image) entry.form = BoxForm::fractions;
    }
  }

  std::array<Evidence, 4> evidence;
  bool some_as_stored = false;
  bool some_upright = false;
  for (const ListEntry& entry : list.entries) {
    const Mismatch kind = mismatch(entry);
    some_as_stored |= kind == Mismatch::as_stored;
    some_upright |= entry.stated == entry.size() && entry.stated != entry.header.size;
    if (kind == Mismatch::none) continue;
    evidence[static_cast<int>(kind)].fit_real &= all_within(entry, entry.size());
    evidence[static_cast<int>(kind)].fit_stated &= all_within(entry, entry.stated);
  }
  // A half turn does not show in the size, but the quarter turns tell whether the tool heeded EXIF.
  const bool tool_ignored_exif =
      some_as_stored && !some_upright && !evidence[static_cast<int>(Mismatch::as_stored)].stated_is_wrong();

  Tally turned;
  Tally scaled;
  Tally misstated;
  for (ListEntry& entry : list.entries) {
    const ImageHeader& header = entry.header;
    const Size real = entry.size();
    const Mismatch kind = mismatch(entry);
    if (real.width == 0) continue;
    if (entry.form == BoxForm::fractions || entry.form == BoxForm::whole_image) {
      scale(entry, real.width, real.height);
    } else if (evidence[static_cast<int>(kind)].stated_is_wrong()) {
      misstated.add(entry.path);
    } else if (kind == Mismatch::as_stored ||
               (tool_ignored_exif && header.orientation != 1 && entry.stated == header.size)) {
      for (LabelledBox& object : entry.objects)
        object.box = turn_upright(object.box, header.size, header.orientation);
      turned.add(entry.path);
    } else if (kind == Mismatch::resized) {
      scale(entry, 1.0 * real.width / entry.stated.width, 1.0 * real.height / entry.stated.height);
      scaled.add(entry.path);
    } else if (kind == Mismatch::other) {
      entry.problems.push_back(size_problem(entry, real));
      entry.objects.clear();
    }
  }
  turned.report(list.notes, list.path, "image",
                "annotated without the EXIF rotation, so the boxes were turned too");
  scaled.report(list.notes, list.path, "image", "resized after annotation, so the boxes were scaled too");
  misstated.report(list.notes, list.path, "stated size",
                   "passed over, as the boxes fit only the image's own");
}

}  // namespace haarrier
