"""The loop that users of OpenCV write, to time beside `haarrier detect CASCADE VIDEO`."""

import sys

import cv2


def main(cascade: str, video: str) -> None:
    classifier = cv2.CascadeClassifier(cascade)
    capture = cv2.VideoCapture(video)
    while (read := capture.read())[0]:
        gray = cv2.cvtColor(read[1], cv2.COLOR_BGR2GRAY)
        print(sorted([int(n) for n in box] for box in classifier.detectMultiScale(gray)))


if __name__ == "__main__":
    main(*sys.argv[1:])
