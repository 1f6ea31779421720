#include "io/annotated_folder.h"
#include "io/file.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Format = AnnotationFormat;

class AnnotationWriting : public io_test::AnnotatedFolder {
 protected:
  /// With no more than `format` can hold.
  Annotations random_annotations(Random& random, Format format) const {
    const char* labels[] = {"cat", "=1+1", "'=1+1", "a, \"b\"; c", "<é&>", "-1", "x: y # z", "null", "a\\b"};
    const bool is_plain = format == Format::info || format == Format::yolo;
    const double step = format == Format::info ? 1 : 0.25;
    Annotations annotations;
    for (const fs::path& path : images) {
      LabelledImage& image = annotations.images.emplace_back(LabelledImage{path, {100, 80}});
      for (int i = annotations.images.size() == 1 ? 1 : random.below(3); i > 0; --i) {
        LabelledBox& object = image.objects.emplace_back();
        object.box = {10.0 * i - 15 + step * random.below(4), step * random.below(70),
                      8 + step * random.below(60), 3 + step * random.below(60)};
        if (format != Format::info) object.label = labels[random.below(std::size(labels))];
        object.ignore = !is_plain && random.below(3) == 0;
        if (!is_plain && random.below(2) == 0) object.score = (1 + random.below(7)) / 7.0;
      }
    }
    return annotations;
  }

  std::vector<fs::path> images = {
      add_image("a.png"),  add_image("b/a.png"),        add_image("b/a.jpg"),  add_image("=é 2, (3).png"),
      add_image("#1.png"), add_image("it's \"x\".png"), add_image("c\\d.png"), add_image("classes.png")};
};

TEST_F(AnnotationWriting, WhatIsWrittenReadsBackTheSame) {
  Random random(5);
  for (int round = 0; round < 20; ++round) {
    const auto format = static_cast<Format>(round % 5);
    const Annotations written = random_annotations(random, format);
    const fs::path path = dir / fmt::format("{}out{}", round % 2 ? "deep/er/" : "", round);
    SCOPED_TRACE(path);
    EXPECT_THAT(write_annotations(written, path, format), ElementsAre());
    const Annotations read = read_annotations(path);
    ASSERT_EQ(read.images.size(), written.images.size());
    for (const LabelledImage& image : written.images) {
      const auto same = std::ranges::find_if(
          read.images, [&](const LabelledImage& other) { return fs::equivalent(other.path, image.path); });
      ASSERT_NE(same, read.images.end()) << image.path;
      ASSERT_EQ(same->objects.size(), image.objects.size()) << image.path;
      for (size_t i = 0; i < image.objects.size(); ++i) {
        LabelledBox object = same->objects[i];
        EXPECT_NEAR(iou(object.box, image.objects[i].box), 1, format == Format::yolo ? 1e-5 : 0);
        object.box = image.objects[i].box;
        EXPECT_EQ(object, image.objects[i]) << object.label;
      }
    }
  }
}

TEST_F(AnnotationWriting, ASpreadsheetRunsNoCell) {
  write_annotations({.images = {{images[3], {100, 80}, {{{1, 2, 3, 4}, "=1+1"}}}}}, dir / "a.csv",
                    Format::csv);
  EXPECT_THAT(read_file(dir / "a.csv"), HasSubstr("\n\"./=é 2, (3).png\",100,80,'=1+1,1,2,4,6\n"));
}

TEST_F(AnnotationWriting, WhatAFormatCannotHoldIsSaid) {
  const Annotations annotations{
      .images = {{images[0], {100, 80}, {{{1.5, 2, 3, 4}, "cat", false, 0.5}, {{5, 6, 7, 8}, "dog", true}}}}};
  EXPECT_THAT(write_annotations(annotations, dir / "a.txt", Format::info),
              ElementsAre(HasSubstr("1 box to ignore left out"), HasSubstr("without a score"),
                          HasSubstr("rounded"), HasSubstr("2 labels")));
  EXPECT_EQ(read_file(dir / "a.txt"), "a.png 1 2 2 2 4\n");
}

TEST_F(AnnotationWriting, AFolderKeepsWhatItHeld) {
  const Annotations annotations{.images = {{images[0], {100, 80}}}};
  dir.write("voc/other.xml", voc("other.png", "cat"));
  EXPECT_ERROR(write_annotations(annotations, dir / "voc", Format::voc), "already holds other.xml");
  add_image("yolo/images/a.png", {5, 5});
  EXPECT_ERROR(write_annotations(annotations, dir / "yolo", Format::yolo), "is another image");
  EXPECT_FALSE(fs::exists(dir / "voc/a.xml") || fs::exists(dir / "yolo/labels"));
}

}  // namespace
}  // namespace haarrier
