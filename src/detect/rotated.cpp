#include "detect/rotated.h"

#include <cmath>

#include "base/parallel.h"
#include "detect/group_score.h"
#include "detect/scores.h"
#include "detect/upright.h"
#include "image/perspective.h"
#include "image/warp.h"

namespace haarrier {
namespace {

std::vector<double> angles_up_to(double reach) {
  const int steps = static_cast<int>(std::ceil(reach / kAngleStep));
  std::vector<double> angles = {0};
  for (int step = 1; step <= steps; ++step) {
    angles.push_back(reach * step / steps);
    if (angles.back() < 180) angles.push_back(-angles.back());
  }
  return angles;
}

// The image as seen by a camera turned by `angle`, on a canvas that holds all of it.
class TurnedImage {
 public:
  TurnedImage(GrayView image, GrayView mask, double angle)
      : placement_(turned({image.width / 2.0, image.height / 2.0}, angle)) {
    const double cos = std::abs(placement_.column_dx);
    const double sin = std::abs(placement_.column_dy);
    const Size size{static_cast<int>(std::lrint(image.width * cos + image.height * sin)),
                    static_cast<int>(std::lrint(image.width * sin + image.height * cos))};
    pixels = GrayImage(size);
    wanted = GrayImage(size, 255);
    warp(image, placement_, size, pixels.pixels.data());
    if (!mask.empty()) warp(mask, placement_, size, wanted.pixels.data());
    // The canvas's corners hold only the image's edge, drawn out.
    for (int y = 0; y < size.height; ++y) {
      const auto is_outside = [&](int x) {
        const Point at = to_image(x + 0.5, y + 0.5);
        return at.x < 0 || at.y < 0 || at.x > image.width || at.y > image.height;
      };
      for (int x = 0; x < size.width && is_outside(x); ++x) wanted.row(y)[x] = 0;
      for (int x = size.width - 1; x >= 0 && is_outside(x); --x) wanted.row(y)[x] = 0;
    }
  }

  // The box of the same size about the same point of the image.
  Rect to_image(const Rect& box) const {
    const Point middle = to_image(box.x + box.width / 2.0, box.y + box.height / 2.0);
    return to_rect(
        {middle.x - box.width / 2.0, middle.y - box.height / 2.0, 1.0 * box.width, 1.0 * box.height});
  }

  GrayImage pixels;
  GrayImage wanted;

 private:
  Point to_image(double x, double y) const {
    const double across = x - pixels.width / 2.0;
    const double down = y - pixels.height / 2.0;
    return {placement_.x + across * placement_.column_dx + down * placement_.row_dx,
            placement_.y + across * placement_.column_dy + down * placement_.row_dy};
  }

  Placement placement_;
};

// A part of the image, and the stretch of it whose objects it answers for.
struct Piece {
  Rect area;
  Rect own;
};

// A long image, turned whole, would need a vast and nearly empty canvas.
std::vector<Piece> cut_into_pieces(Size image) {
  const int breadth = std::min(image.width, image.height);
  const int length = std::max(image.width, image.height);
  const int stretch = std::max(3 * breadth, 256);
  std::vector<Piece> pieces;
  for (int start = 0; start < length; start += stretch) {
    const auto part = [&](int reach) {
      const Rect strip = image.width >= image.height ? Rect{start - reach, 0, stretch + 2 * reach, breadth}
                                                     : Rect{0, start - reach, breadth, stretch + 2 * reach};
      return intersect(strip, {0, 0, image.width, image.height});
    };
    pieces.push_back({part(breadth), part(0)});
  }
  return pieces;
}

void search_piece(std::span<const PreparedCascade* const> cascades, GrayView image, const Piece& piece,
                  double angle, DetectOptions options, std::span<std::vector<Detection>> found) {
  const TurnedImage view(image.crop(piece.area),
                         options.mask.empty() ? options.mask : options.mask.crop(piece.area), angle);
  options.mask = view.wanted;
  find_upright(cascades, view.pixels, options, found);
  for (std::vector<Detection>& some : found) {
    for (Detection& detection : some) {
      const Rect box = view.to_image(detection.box);
      detection.box = {box.x + piece.area.x, box.y + piece.area.y, box.width, box.height};
      detection.angle = angle;
    }
    std::erase_if(some, [&](const Detection& detection) {
      const Rect& box = detection.box;
      return intersect(piece.own, {box.x + box.width / 2, box.y + box.height / 2, 1, 1}).empty();
    });
  }
}

// An object shows at neighbouring angles too, and a false alarm seldom does: their odds add up.
void absorb_neighbor(Detection& better, const Detection& other) {
  const double turn = std::remainder(other.angle - better.angle, 360);
  if (std::abs(turn) > 2 * kAngleStep || iou(better.box, other.box) < 0.4) return;
  const double share = 1 / (1 + std::exp(better.score - other.score));
  better.angle = std::remainder(better.angle + share * turn, 360);
  better.score -= std::log1p(-share);
  better.neighbors += other.neighbors;
}

}  // namespace

void find_rotated(std::span<const PreparedCascade* const> cascades, GrayView image,
                  const DetectOptions& options, std::span<std::vector<Detection>> found) {
  const std::vector<double> angles = angles_up_to(options.rotate);
  const std::vector<Piece> pieces = cut_into_pieces(image.size());
  std::vector<std::vector<Detection>> by_job(angles.size() * pieces.size() * cascades.size());
  parallel_for(angles.size() * pieces.size(), options.threads, [&](size_t i) {
    search_piece(cascades, image, pieces[i / angles.size()], angles[i % angles.size()], options,
                 std::span(by_job).subspan(i * cascades.size(), cascades.size()));
  });

  for (size_t cascade = 0; cascade < cascades.size(); ++cascade) {
    std::vector<Detection>& all = found[cascade];
    all.clear();
    for (size_t i = cascade; i < by_job.size(); i += cascades.size())
      all.insert(all.end(), by_job[i].begin(), by_job[i].end());
    keep_distinct(all, absorb_neighbor);
    for (Detection& detection : all)
      detection.angle = static_cast<double>(std::lrint(detection.angle * 10)) / 10;
    std::stable_sort(all.begin(), all.end(),
                     [](const Detection& a, const Detection& b) { return a.score > b.score; });
  }
}

}  // namespace haarrier
