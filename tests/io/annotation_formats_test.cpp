#include "io/annotated_folder.h"
#include "io/file.h"
#include "io/listed_image.h"
#include "io/vec.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class AnnotationFormats : public io_test::AnnotatedFolder {
 protected:
  /// Stored as 100x80, with one light block at 10 20 30 40.
  void add_turned_photo(const std::string& name, char orientation) const {
    GrayImage stored({100, 80});
    for (int y = 20; y < 60; ++y) std::fill_n(stored.row(y) + 10, 30, 255);
    write_image(dir / name, stored);
    std::string exif(
        "\xFF\xE1\0\x22"
        "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0?\0\0\0\0\0\0\0",
        36);
    exif[exif.find('?')] = orientation;
    dir.write(name, read_file(dir / name).insert(2, exif));
  }

  fs::path image = add_image("a.png");
};

TEST_F(AnnotationFormats, EveryDialectGivesTheSameBox) {
  dir.write("classes.txt", "dog\r\ncat\r\n");
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long texts are wrapped.
  const std::string texts[] = {
      voc("a.png", "cat"),
      "\uFEFF<?xml version='1.0'?>\r\n<!-- <dataset> -->\r\n" + voc("renamed.jpg", " cat "),
      "<annotation><object><name>cat</name><polygon><pt><x>10</x><y>60</y></pt><pt><x>40,0</x><y>20</y></"
      "pt></polygon></object></annotation>",
      "<annotations><image name='a.png'><tag label='x'/><box label='cat' xtl='10.00' ytl='20' xbr='40' "
      "ybr='60'/></image></annotations>",
      "<annotations><image name='a.png'><polygon label='cat' points='10,20;40,30;20,60'/><points "
      "points='1,1'/></image></annotations>",
      "<annotations><image name='a.png'><box label='cat' xtl='5' ytl='25' xbr='45' ybr='55' "
      "rotation='90'/></image></annotations>",
      "<dataset><images><image file='C:\\me\\a.png'><box top='20' left='10' width='30' "
      "height='40'><label>cat</label></box></image></images></dataset>",
      coco("a.png"),
      "// exported today\n" + coco("a.png"),
      coco("A.PNG", "0.1, 0.25, 0.3, 0.5"),
      R"({"annotations":[{"image_id":"x","category_id":1.0,"segmentation":[[10,20,40,20,40,60]]}],
          "categories":[{"id":1,"name":"\u0063at"}],"images":[{"id":"x","file_name":"http:\/\/example.org\/a.png"}]})",
      R"({"shapes":[{"label":"cat","points":[[40,60],[10,20]],"shape_type":"rectangle"}],"imagePath":"..\\old\\a.png"})",
      R"({"a.png9":{"filename":"a.png","regions":[{"shape_attributes":{"name":"rect","x":10,"y":20,"width":30,"height":40},"region_attributes":{"pet":"cat"}}]}})",
      R"([{"image":"a.png","annotations":[{"label":"cat","coordinates":{"x":25,"y":40,"width":30,"height":40}}]}])",
      "1 0.25 0.5 0.3 0.5\n",
      "class x y w h\r\n1\t0,25\t0,5\t0,3\t0,5\t0,9\r\n\r\n",
      "1 0.1 0.25 0.4 0.25 0.2 0.75",
      "filename,width,height,class,xmin,ymin,xmax,ymax\na.png,100,80,cat,10,20,40,60",
      "sep=;\nCats;;\n\n\"File name\";Label;X;Y;Width (px);Height (px);\na.png; cat ;10,000;20,0;30;40;seen "
      "twice\n;;;",
      "ImageID,LabelName,Confidence,XMin,XMax,YMin,YMax,IsGroupOf\na,cat,1,\"0,1\",0.4,0.25,0.75,0",
      ",name,image,x0,y0,x1,y1,width,height\n0,cat,a.png,10,20,40,60,30,40\n,name,image,x0,y0,x1,y1,width,"
      "height",
      "image\tclass\tcx\tcy\tw\th\n# checked\na.png\tcat\t25\t40\t30\t40",
      "image_id,bbox,label\na,\"[10.0, 20.0, 30.0, 40.0]\",cat",
      "a.png,10,20,40,60,cat\n",
      "#filename,region_shape_attributes,region_attributes\n"
      R"(a.png,"{""name"":""polygon"",""all_points_x"":[10,40,20],""all_points_y"":[20,30,60]}","{""name"":""cat""}")",
  };
  // NOLINTEND(bugprone-suspicious-missing-comma)
  for (const std::string& text : texts) {
    EXPECT_EQ(
        io_test::error_of([&] { EXPECT_EQ(read_text("a.any", text), "a.png: cat 10 20 30 40") << text; }), "")
        << text;
    EXPECT_TRUE(is_dataset(dir / "a.any")) << text;
  }
}

TEST_F(AnnotationFormats, InfoFilesSurviveASpreadsheet) {
  for (const char* text :
       {"a.png 1 10,5 20 30,250 40", "a.png;1;10,5;20;30,25;40;;", "file,n,x,y,w,h\na.png,1,10.5,20,30.25,40",
        "file\tn\tx\ty\tw\th\na.png\t1\t10.5\t20\t30.25\t40"}) {
    EXPECT_EQ(read_text("list.txt", text), "a.png:  10.5 20 30.25 40") << text;
  }
}

TEST_F(AnnotationFormats, DetectionsKeepTheirScores) {
  for (
      const char* text :
      {"image,x,y,width,height,score,neighbors\na.png,10,20,30,40,0.5,3\n",
       R"({"image":"a.png","width":100,"height":80,"detections":[{"x":10,"y":20,"width":30,"height":40,"score":0.5}]})"}) {
    EXPECT_THAT(read_annotations(dir.write("found", text)).images.at(0).objects,
                ElementsAre(LabelledBox{{10, 20, 30, 40}, "", false, 0.5}));
  }
}

TEST_F(AnnotationFormats, IgnoredBoxesAreNeitherObjectsNorBackground) {
  for (const std::string& text :
       {voc("a.png", "cat</name><difficult>1</difficult><name>"),
        coco("a.png", R"(10,20,30,40],"iscrowd":1,"x":[)"), voc("a.png", "DontCare"),
        std::string("<dataset><images><image file='a.png'><box top='20' left='10' width='30' height='40' "
                    "ignore='1'/></image></images></dataset>"),
        std::string("image,x,y,w,h,IsGroupOf\na.png,10,20,30,40,TRUE")}) {
    const AnnotatedImage read = read_dataset(dir.write("a.any", text)).images.at(0);
    EXPECT_THAT(read.ignored, ElementsAre(Box{10, 20, 30, 40})) << text;
    EXPECT_TRUE(read.boxes.empty() && !read.is_background) << text;
  }
}

TEST_F(AnnotationFormats, FaultsAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {voc("a.png", "cat").substr(0, 60), "is cut off"},
      {coco("a.png").substr(0, 150), "is cut off"},
      {coco("a.png", "10,20"), "annotation 3 has a point in place of a box"},
      {coco("a.png", "10,null,3,4"), "has no \"bbox\" of four numbers"},
      {coco("a.png", "60,50,90,70"), "all fit if read as two corners"},
      {coco("a.png", "10,20,1e300,40"), "far larger"},
      {coco("a.png") + "\n}", ":2: cannot be read as JSON"},
      {coco("gone.png"), "cannot find gone.png"},
      {R"({"shapes":[{"label":"cat","points":[[4,6]],"shape_type":"point"}]})",
       "points or lines in place of boxes"},
      {"<annotations><track/></annotations>", "CVAT for images"},
      {"<opencv_storage/>", "is a cascade"},
      {R"({"a":1})", "is JSON, but neither"},
      {"0 25 40 30 40", ":1: has pixels where fractions"},
      {"image,x,y\na.png,1,2", "two numbers for each box"},
      {"image,xmin,ymin,xmax,ymax\na.png,1,2,30,40\n\na.png,50,50,20,20",
       ":4: box 2 (50 50 20 20) has no area: its second corner"},
      {"image,x,y,w,h\na.png,10,5,20,30,40", ":2: has 6 cells"},
      {"image;x;y;w;h\na.png;1,250;5;20;30", "\"1,250\" could be 1.25 or 1250"},
      {"a.png 1 1,250 5 20 30", "\"1,250\" could be 1.25 or 1250"},
      {"a.png,10,20,40,60", "could be x y width height or xmin ymin xmax ymax"},
      {"image,x,y,w,h\ncaf\xE9.png,1,2,3,4", "not in UTF-8"},
  };
  for (const auto& fault : cases) EXPECT_ERROR(read_text("a.any", fault.first), fault.second) << fault.first;
}

TEST_F(AnnotationFormats, CornersAreNoticedEvenWhereTheyWouldFitAsSizes) {
  std::string corners;
  std::string sizes;
  for (int x = 0; x < 40; ++x) {
    corners += fmt::format("a.png 1 {} 5 {} 15\n", x, x + 10 + x % 3);
    sizes += fmt::format("a.png 1 {} 5 {} 15\n", x, 90 - x);
  }
  EXPECT_ERROR(read_text("a.txt", corners), "all 40 boxes look like two corners");
  EXPECT_THAT(read_text("a.txt", sizes), HasSubstr("39 5 51 15"));
}

TEST_F(AnnotationFormats, ExaminingListsEveryProblemAndKeepsTheRest) {
  add_image("b.png");
  const Annotations found = examine_annotations(
      dir.write("a.csv", "image,x,y,w,h\na.png,1,2,3,4\nb.png,1,x,3,4\nc.png,1,2,3,4\na.png,200,2,3,4"));
  ASSERT_EQ(found.images.size(), 1);
  EXPECT_EQ(found.images[0].objects.size(), 1);
  EXPECT_EQ(found.problems.size(), 3);
}

TEST_F(AnnotationFormats, LimitsAreRefused) {
  std::string deep = "<annotation>";
  for (int i = 0; i < 100'000; ++i) deep += "<a>";
  for (int i = 0; i < 100'000; ++i) deep += "</a>";
  EXPECT_ERROR(read_text("a.xml", deep + "</annotation>"), "nested more than 64");
  EXPECT_ERROR(read_text("a.json", R"({"shapes":)" + std::string(1'000'000, '[')), "nested more than 64");
  fs::resize_file(dir.write("huge.json", coco("a.png")), 600 << 20);
  EXPECT_ERROR(read("huge.json"), "limit of 500 MB");
  dir.write("huge.pgm", "P5 60000 60000 255 ");
  EXPECT_ERROR(read_text("a.txt", "huge.pgm 0"), "above the limit");
}

TEST_F(AnnotationFormats, BoxesFollowAResizedImageAndOtherSizesAreRefused) {
  EXPECT_EQ(read_text("a.json", coco("a.png", "20,40,60,80", R"("width":200,"height":160)")),
            "a.png: cat 10 20 30 40");
  EXPECT_EQ(read_text("a.json", coco("a.png", "10,20,30,40", R"("width":0,"height":null)")),
            "a.png: cat 10 20 30 40");
  EXPECT_EQ(read_text("a.json", coco("a.png", "60,20,35,40", R"("width":80,"height":100)")),
            "a.png: cat 60 20 35 40");
  EXPECT_ERROR(read_text("a.json", coco("a.png", "10,20,30,40", R"("width":80,"height":100)")),
               "is 80x100, but it is 100x80");
}

TEST_F(AnnotationFormats, BoxesOfAToolThatIgnoredExifLandOnTheObject) {
  std::string rows = "image,width,height,xmin,ymin,xmax,ymax\n";
  for (char orientation = 1; orientation <= 8; ++orientation) {
    add_turned_photo(fmt::format("{:d}.jpg", orientation), orientation);
    rows += fmt::format("{:d}.jpg,100,80,10,20,40,60\n", orientation);
  }
  const Dataset dataset = read_dataset(dir.write("a.csv", rows));
  ASSERT_EQ(dataset.images.size(), 8);
  for (const AnnotatedImage& photo : dataset.images) {
    const GrayImage gray = read_gray(photo.path);
    const Rect box = to_rect(photo.boxes.at(0));
    EXPECT_GT(std::min(gray.row(box.y)[box.x], gray.row(box.bottom() - 1)[box.right() - 1]), 200)
        << photo.path;
  }
  EXPECT_THAT(dataset.notes, ElementsAre(HasSubstr("7 images were annotated without the EXIF rotation")));
  EXPECT_EQ(read_text("a.json", coco("6.jpg", "20,10,40,30", R"("width":80,"height":100)")),
            "6.jpg: cat 20 10 40 30");
}

TEST_F(AnnotationFormats, ABackslashMayBePartOfAName) {
  add_image("p\\a.png");
  add_image("p/a.png");
  EXPECT_EQ(read_text("a.txt", "p\\a.png 0"), "p\\a.png:");
  EXPECT_EQ(read_text("a.json", coco("p\\\\a.png")), "p\\a.png: cat 10 20 30 40");
}

TEST_F(AnnotationFormats, AccentsMatchHoweverTheyAreStored) {
  add_image("E\u0301\u0438\u0306\u304B\u3099\u1112\u1161\u11AB.png");
  for (const std::string& text : {coco("Éйが한.png"), std::string("Éйが한.png 0")})
    EXPECT_THAT(read_text("a.any", text), testing::StartsWith("E\u0301"));
  EXPECT_ERROR(read_text("a.any", "Eйが한.png 0"), "cannot find");
}

TEST_F(AnnotationFormats, YoloNamesComeInEveryFormOfYaml) {
  for (const char* yaml :
       {R"(names: ['it''s', "c\u0061t"]  # two)",
        "nc: 2\r\nnames:\r\n  1: cat  # pets\r\n  0: dog\r\ndownload: |\r\n  x: y",
        "names:\n- dog\n# and\n- cat\nnc: 2", "names: {0: dog, '1': cat}", "names: [dog,\n  cat]"}) {
    dir.write("data.yaml", yaml);
    dir.write("a.txt", "1 0.25 0.5 0.3 0.5");
    EXPECT_EQ(read("data.yaml"), "a.png: cat 10 20 30 40") << yaml;
  }
  EXPECT_ERROR(read_text("a.txt", "2 0.25 0.5 0.3 0.5"), "names only 0 to 1");
  dir.write("data.yaml", "kpt_shape: [1, 2]\nnames: [cat]");
  EXPECT_EQ(read_text("a.txt", "0 0.25 0.5 0.3 0.5 0.9 0.9"), "a.png: cat 10 20 30 40");
}

TEST_F(AnnotationFormats, VecSamplesAreServedWithoutFiles) {
  std::vector<GrayImage> samples(2, GrayImage({6, 4}));
  samples[1].pixels[5] = 9;
  write_vec(dir / "samples", samples);
  const Dataset dataset = read_dataset(dir / "samples", {.window = Size{6, 4}});
  EXPECT_EQ(read_listed_gray(dataset.images.at(1), GrayDecoding::fast).pixels, samples[1].pixels);
  EXPECT_THAT(dataset.images[1].boxes, ElementsAre(Box{0, 0, 6, 4}));
  EXPECT_ERROR(read_dataset(dir / "samples"), "not a square");
}

}  // namespace
}  // namespace haarrier
