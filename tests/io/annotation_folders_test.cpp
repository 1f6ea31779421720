#include "haarrier/cascade_file.h"
#include "io/annotated_folder.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using AnnotationFolders = io_test::AnnotatedFolder;

constexpr const char* kYoloLine = "0 0.25 0.5 0.3 0.5\n";

std::string cat_in(const std::string& image) { return image + ": cat 10 20 30 40"; }

TEST_F(AnnotationFolders, OnlyAnAnnotationMakesAPhotoABackground) {
  for (const char* name :
       {"images/cat.jpg", "images/dog.jpg", "images/unseen.jpg", "annotations/trimaps/cat.png"})
    add_image(fs::path("pets") / name);
  dir.write("pets/annotations/xmls/cat.xml", voc("cat.jpg", "cat"));
  dir.write("pets/annotations/xmls/dog.xml", voc("dog.jpg", "dog"));
  dir.write("pets/annotations/xmls/._dog.xml", "junk");
  dir.write("pets/annotations/list.txt",
            "#Image CLASS-ID SPECIES BREED ID\ncat 1 1 1\ndog 2 2 1\nunseen 1 1 1\n");
  dir.write("pets/annotations/trainval.txt", "cat 1 1 1\ndog 2 2 1\n");
  dir.write("pets/annotations/test.txt", "unseen 1 1 1\n");
  dir.write("pets/images/cat.mat", "MATLAB");
  for (const char* path : {"pets", "pets/", "pets/annotations", "pets/annotations/xmls"}) {
    const Dataset dataset = read_dataset(dir / path, {.label = "Cat"});
    ASSERT_EQ(dataset.images.size(), 2) << path;
    EXPECT_EQ(dataset.images[0].path, dir / "pets/images/cat.jpg");
    EXPECT_THAT(dataset.images[0].boxes, ElementsAre(Box{10, 20, 30, 40}));
    EXPECT_TRUE(!dataset.images[0].is_background && dataset.images[1].is_background &&
                dataset.images[1].boxes.empty());
    EXPECT_THAT(dataset.notes, ElementsAre(HasSubstr("1 image is left out for having no annotation file")));
  }
  EXPECT_ERROR(read_dataset(dir / "pets"), "2 labels:\n    cat: 1 box in 1 image\n    dog: 1 box in 1 image");
  EXPECT_ERROR(read_dataset(dir / "pets", {.label = "cow"}), "no box is labelled \"cow\"");
  for (const char* both : {"*", "cat, dog"})
    EXPECT_EQ(read_dataset(dir / "pets", {.label = both}).images.at(1).boxes.size(), 1);
  EXPECT_ERROR(read("pets/images"), "their annotations seem to be in");
}

TEST_F(AnnotationFolders, ADeletedImagesBoxesDoNotPassToItsNamesake) {
  for (const char* name : {"set/a.png", "set/day/a.png", "set/old/day/other.png"}) add_image(name);
  EXPECT_ERROR(read_annotations(dir.write("set/list.txt", "old/day/a.png 1 10 20 30 40")),
               "cannot find old/day/a.png");
  EXPECT_ERROR(read_annotations(dir.write("set/list.json", coco("old/a.png"))), "cannot find old/a.png");
}

TEST_F(AnnotationFolders, OnlyOurOwnAnnotationsJsonStandsForItsFolder) {
  add_image("set/a.png");
  dir.write("set/a.xml", voc("a.png", "dog"));
  const fs::path file = dir.write("set/annotations.json", coco("a.png"));
  EXPECT_ERROR(read_annotations(dir / "set"), "more than one set");
  write_annotations(read_annotations(file), file, AnnotationFormat::coco);
  EXPECT_EQ(read_annotations(dir / "set").format, "COCO");
}

TEST_F(AnnotationFolders, EachLayoutKeepsItsTestPartApart) {
  for (const std::string part : {"train", "val", "test"}) {
    for (const std::string& folder :
         {"roboflow/" + part, "coco/" + part + "2017", "yolo/images/" + part, "yolo2/" + part + "/images"})
      add_image(folder + "/a.png");
    dir.write("roboflow/" + part + "/_annotations.coco.json", coco("a.png"));
    dir.write("coco/annotations/instances_" + part + "2017.json", coco("a.png"));
    dir.write("coco/annotations/captions_" + part + "2017.json", coco("a.png", ""));
    dir.write("yolo/labels/" + part + "/a.txt", kYoloLine);
    dir.write("yolo2/" + part + "/labels/a.txt", kYoloLine);
    add_image("devkit/VOC2007/JPEGImages/" + part + "_a.jpg");
    dir.write("devkit/VOC2007/Annotations/" + part + "_a.xml", voc(part + "_a.jpg", "cat"));
    dir.write("devkit/VOC2007/ImageSets/Main/" + part + ".txt", part + "_a\n");
  }
  dir.write("devkit/VOC2007/ImageSets/Main/trainval.txt", "train_a\nval_a\n");
  dir.write("yolo/data.yaml", "names: [cat]");
  dir.write("yolo2/obj.names", "cat");
  for (const std::string pattern : {"roboflow/{}/a.png", "coco/{}2017/a.png", "yolo/images/{}/a.png",
                                    "yolo2/{}/images/a.png", "devkit/VOC2007/JPEGImages/{}_a.jpg"}) {
    const std::string root = pattern.substr(0, pattern.find('/'));
    EXPECT_EQ(read(root), cat_in(fmt::format(fmt::runtime(pattern), "train")));
    EXPECT_EQ(read(root, {.split = Split::test}), cat_in(fmt::format(fmt::runtime(pattern), "test")));
    EXPECT_EQ(read_annotations(dir / root, {.split = Split::all}).images.size(), 3) << root;
    EXPECT_THAT(read_annotations(dir / root).notes, ElementsAre(HasSubstr("only the training part is read")));
  }
  EXPECT_EQ(read("roboflow/test"), cat_in("roboflow/test/a.png"));
  EXPECT_EQ(read("yolo/labels/val"), cat_in("yolo/images/val/a.png"));
  EXPECT_EQ(read("devkit/VOC2007/ImageSets/Main/val.txt"), cat_in("devkit/VOC2007/JPEGImages/val_a.jpg"));
  fs::remove_all(dir / "roboflow/train");
  EXPECT_ERROR(read("roboflow"), "no part for training");
}

TEST_F(AnnotationFolders, PartsMayBeNamedInsideAFile) {
  add_image("a.png");
  add_image("b.png");
  EXPECT_EQ(read_text("all.csv",
                      "image,label,x,y,w,h,split\na.png,cat,10,20,30,40,Test\nb.png,cat,10,20,30,40,Train"),
            cat_in("b.png"));
}

TEST_F(AnnotationFolders, DataYamlMayNameItsOwnPartsAndRoot) {
  for (const std::string name : {"summer", "winter"}) {
    add_image("sets/pets/images/" + name + "/a.png");
    dir.write("sets/pets/labels/" + name + "/a.txt", kYoloLine);
  }
  dir.write("project/pets.yaml",
            "path: ../sets/pets  # root\ntrain: images/summer\nval: ['images/winter']\nnames: [cat]");
  EXPECT_EQ(read("project/pets.yaml"), cat_in("sets/pets/images/summer/a.png"));
  dir.write("sets/pets/data.yaml",
            "path: /elsewhere\ntrain: images/summer\nval: images/winter\nnames: [cat]");
  EXPECT_EQ(read("sets/pets"), cat_in("sets/pets/images/summer/a.png"));
  EXPECT_EQ(read("sets/pets", {.split = Split::test}), cat_in("sets/pets/images/winter/a.png"));
}

TEST_F(AnnotationFolders, TwoReadingsAreBothNamed) {
  add_image("images/a.png");
  dir.write("labels/a.xml", voc("a.png", "cat"));
  const fs::path other = dir.write("labels_old/a.xml", voc("a.png", "cat"));
  EXPECT_ERROR(read(""), "and so does " + (dir / "labels/a.xml").native());
  fs::remove(other);
  dir.write("all.json", coco("a.png"));
  EXPECT_ERROR(read(""), "all.json (COCO)\n    " + (dir / "labels/a.xml (Pascal VOC)").native());
  add_image("images/a.jpg");
  EXPECT_ERROR(read_text("a.txt", kYoloLine), "a.jpg or " + (dir / "images/a.png").native());
}

TEST_F(AnnotationFolders, AnEmptyYoloFileIsAnAnnotationAndADamagedFileIsNoStray) {
  for (const char* name : {"a.png", "b.png", "c.png"}) add_image(fs::path("yolo") / name);
  dir.write("yolo/a.txt", kYoloLine);
  dir.write("yolo/b.txt", "");
  dir.write("yolo/README.txt", "Cats, by me");
  dir.write("yolo/Thumbs.db", "junk");
  EXPECT_EQ(read("yolo"), "yolo/a.png: 0 10 20 30 40; yolo/b.png:");
  EXPECT_THAT(read_annotations(dir / "yolo").unannotated, ElementsAre(dir / "yolo/c.png"));
  dir.write("yolo/c.txt", "0 0.5 0.5");
  EXPECT_ERROR(read("yolo"), "c.txt:1: has a point");

  add_image("voc/a.png");
  dir.write("voc/a.xml", voc("a.png", "cat"));
  dir.write("voc/b.xml", "");
  EXPECT_ERROR(read("voc"), "b.xml: is empty");
}

TEST_F(AnnotationFolders, AStrayFileAmongManyIsStillRecognised) {
  for (int i = 0; i < 12; ++i) {
    add_image(fmt::format("{}.png", i));
    dir.write(fmt::format("{}.xml", i), voc("", "cat"));
  }
  dir.write("cascade.xml", "<opencv_storage/>");
  EXPECT_EQ(read_annotations(dir.path()).images.size(), 12);
  dir.write("9.xml", "<dataset/>");
  EXPECT_ERROR(read(""), "9.xml: is not a Pascal VOC file");
}

TEST_F(AnnotationFolders, CropsFillTheirImages) {
  add_image("gui/p/1.png", {30, 20});
  add_image("gui/n/1.png");
  dir.write("gui/pos.lst", R"(C:\me\p\1.png 1 0 0 30 20)");
  dir.write("gui/neg.lst", R"(C:\me\n\1.png)");
  dir.write("gui/pos_samples.vec", "");
  dir.write("gui/classifier/params.xml", "<opencv_storage/>");
  EXPECT_EQ(read("gui"), "gui/n/1.png:; gui/p/1.png:  0 0 30 20");
  EXPECT_TRUE(read_dataset(dir / "gui").images.at(0).is_background);
  EXPECT_EQ(read("gui/p"), "gui/p/1.png:  0 0 30 20");
  dir.write("gui/marked.txt", "p/1.png 1 5 5 10 10");
  EXPECT_EQ(read("gui"), "gui/p/1.png:  5 5 10 10; gui/n/1.png:");

  add_image("kinds/bus/1.png");
  add_image("kinds/train/1.png");
  EXPECT_EQ(read("kinds"), "kinds/bus/1.png: bus 0 0 100 80; kinds/train/1.png: train 0 0 100 80");
  dir.write("kinds/bus/1.json", R"({"objects": []})");
  EXPECT_ERROR(read("kinds"), "1.json: seems to annotate the images");
}

TEST_F(AnnotationFolders, LinksAreFollowedOnce) {
  add_image("store/a.png");
  dir.write("set/labels/a.txt", kYoloLine);
  fs::create_directory_symlink("../store", dir / "set/images");
  fs::create_directory_symlink("..", dir / "set/labels/loop");
  EXPECT_EQ(read("set"), "set/images/a.png: 0 10 20 30 40");
}

TEST_F(AnnotationFolders, CascadesAreNoDataSets) {
  Random random(1);
  const Cascade cascade = io_test::storable_cascade(random);
  for (const char* name : {"a.xml", "a.yml", "a.json", "a.xml.gz"}) {
    save_cascade(cascade, dir / name);
    EXPECT_FALSE(is_dataset(dir / name)) << name;
  }
  save_cascade(cascade, dir / "stages", CascadeFormat::stages);
  EXPECT_FALSE(is_dataset(dir / "stages") || is_dataset(dir / "face"));
  EXPECT_TRUE(is_dataset(add_image("crops/a.png").parent_path()));
}

using SharedFormats = test::SharedDataTest;

TEST_F(SharedFormats, AllGiveTheBoxesOfTheInfoFile) {
  const auto boxes_of = [](const char* name) {
    std::vector<std::string> boxes;
    for (const LabelledImage& image : read_annotations(test::shared_dir() / "data/formats" / name).images) {
      for (const auto& [box, label, ignore, score] : image.objects)
        boxes.push_back(fmt::format("{} {} {} {} {}", image.path.filename().native(), box.x, box.y, box.width,
                                    box.height));
    }
    std::ranges::sort(boxes);
    return boxes;
  };
  const std::vector<std::string> expected = boxes_of("boxes.txt");
  ASSERT_EQ(expected.size(), 23);
  for (const char* name : {"voc", "coco/instances_default.json", "coco/instances_v2.json", "yolo",
                           "yolo/obj.data", "yolo/train.txt", "cvat", "labelme", "csv/openimages.csv",
                           "csv/tensorflow.csv", "imglab/dataset.xml"}) {
    EXPECT_EQ(boxes_of(name), expected) << name;
  }
  EXPECT_THAT(count_labels(read_annotations(test::shared_dir() / "data/formats/oxford-pet")),
              Contains(LabelCount{"cat", 5, 0, 5}));
}

}  // namespace
}  // namespace haarrier
