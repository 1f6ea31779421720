#include "report/gallery.h"

#include "base/parallel.h"
#include "haarrier/error.h"
#include "image/levels.h"
#include "image/stretch.h"
#include "io/listed_image.h"
#include "report/pictures.h"

namespace haarrier {
namespace {

struct Style {
  std::string_view name;
  int pixels;      // On the longer side: about one and a half for each of the page's.
  double context;  // The view's side over the subject's.
};

constexpr Style kStyles[] = {{"sheet", 88, 1}, {"close-ups", 208, 1.8}, {"wholes", 420, 1}};
constexpr std::string_view kInks[] = {"annotated", "detected", "wrong", "ignored"};

// A square about the subject, kept within the image as far as it can be.
Box view_of(const Box& subject, const Box& image, double context) {
  const double longer = std::max(subject.width, subject.height);
  const double side = std::min(context * longer, 1.04 * std::max({longer, image.width, image.height}));
  const auto start = [&](double middle, double length) {
    return side > length ? (length - side) / 2 : std::clamp(middle - side / 2, 0.0, length - side);
  };
  return {start(subject.x + subject.width / 2, image.width),
          start(subject.y + subject.height / 2, image.height), side, side};
}

Html place(const Box& box) {
  return html(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", box.x, box.y, box.width, box.height);
}

Html pixels_in(GrayView image, const Box& view, int side) {
  const Box shown = intersect(view, to_box(image.bounds()));
  const Rect part = intersect(to_rect(shown), image.bounds());
  if (part.empty()) return {};
  const int longer = std::max(part.width, part.height);
  const GrayImage small =
      stretch(image.crop(part), with_longer_side({part.width, part.height}, std::min(side, longer)));
  return html(R"(<image {} preserveAspectRatio="none" href="{}"/>)", place(to_box(part)), data_url(small));
}

Html marks_in(const Snapshot& snapshot, const Box& view) {
  constexpr int kMostOfAnInk = 60;
  int drawn[std::size(kInks)] = {};
  Html marks;
  const auto draw = [&](const Box& box, Ink ink) {
    const auto index = static_cast<size_t>(ink);
    if (intersect(box, view).empty() || ++drawn[index] > kMostOfAnInk) return;
    marks += html(R"(<rect class="{}" {}/>)", kInks[index], place(box));
  };
  for (const Box& box : snapshot.image.ignored) draw(box, Ink::ignored);
  for (const Box& box : snapshot.image.boxes) draw(box, Ink::annotated);
  for (const Mark& mark : snapshot.marks) draw(mark.box, mark.ink);
  return html("<g>{}</g>", marks);
}

Html figure_of(const Snapshot& snapshot, GrayView image, GalleryKind kind) {
  const AnnotatedImage& source = snapshot.image;
  const Style& style = kStyles[static_cast<size_t>(kind)];
  const bool is_bare = kind == GalleryKind::sheet;
  const Box whole = to_box(image.bounds());
  const Box view = !snapshot.subject ? whole
                   : is_bare         ? *snapshot.subject
                                     : view_of(*snapshot.subject, whole, style.context);
  Html drawing =
      html(R"(<svg role="img" viewBox="{:.1f} {:.1f} {:.1f} {:.1f}"><title>{}{}</title>{}{}</svg>)", view.x,
           view.y, view.width, view.height, source.path.string(),
           source.origin.empty() ? "" : "\n" + source.origin, pixels_in(image, view, style.pixels),
           is_bare ? Html() : marks_in(snapshot, view));
  if (is_bare) return drawing;
  return html("<figure>{}<figcaption><b>{}</b><span>{}</span></figcaption></figure>", drawing,
              snapshot.caption, source.path.filename().string());
}

}  // namespace

Html gallery(std::span<const Snapshot> snapshots, GalleryKind kind, int threads) {
  std::vector<Html> figures(snapshots.size());
  // Neighbours often show one image, which the first of them then reads for all.
  const auto follows_same = [&](size_t i) {
    const AnnotatedImage& image = snapshots[i].image;
    return i > 0 && image.path == snapshots[i - 1].image.path &&
           image.pixels == snapshots[i - 1].image.pixels;
  };
  parallel_for(snapshots.size(), threads, [&](size_t first) {
    if (follows_same(first)) return;
    try {
      const GrayImage image = read_listed_gray(snapshots[first].image, GrayDecoding::fast);
      for (size_t i = first; i == first || (i < snapshots.size() && follows_same(i)); ++i)
        figures[i] = figure_of(snapshots[i], image, kind);
    } catch (const Error&) {
      // A damaged image is among a data set's problems, and must not cost the page that lists it.
    }
  });
  Html all;
  for (const Html& figure : figures) all += figure;
  if (all.empty()) return all;
  return html(R"(<div class="gallery {}">{}</div>)", kStyles[static_cast<size_t>(kind)].name, all);
}

Html ink_key(std::initializer_list<std::pair<Ink, std::string_view>> names) {
  Html keys;
  for (const auto& [ink, name] : names)
    keys += html(R"(<span class="key {}">{}</span>)", kInks[static_cast<size_t>(ink)], name);
  return html(R"(<p class="keys">{}</p>)", keys);
}

}  // namespace haarrier
