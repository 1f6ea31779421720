// The least program that does with OpenCV what `haarrier detect` does: opencv_detect CASCADE IMAGE...
#include <cstdio>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  cv::setNumThreads(1);
  cv::CascadeClassifier classifier(argv[1]);
  for (int i = 2; i < argc; ++i) {
    cv::Mat gray;
    cv::cvtColor(cv::imread(argv[i]), gray, cv::COLOR_BGR2GRAY);
    std::vector<cv::Rect> boxes;
    classifier.detectMultiScale(gray, boxes);
    for (const cv::Rect& box : boxes)
      std::printf("%s %d %d %d %d\n", argv[i], box.x, box.y, box.width, box.height);
  }
  return 0;
}
