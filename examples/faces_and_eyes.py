"""Frames faces, then the eyes in each. Only the class is haarrier's: cv2's gives the same output.

usage: python faces_and_eyes.py haarcascade_frontalface_default.xml haarcascade_eye.xml photo.jpg marked.png
"""

import sys

import cv2
import haarrier

face_file, eye_file, photo_file, marked_file = sys.argv[1:]
photo = cv2.imread(photo_file)
if photo is None:
    sys.exit(f"cannot read {photo_file}")
gray = cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY)

faces = haarrier.CascadeClassifier(face_file)
eyes = haarrier.CascadeClassifier(eye_file)
for x, y, width, height in faces.detectMultiScale(gray, 1.3, 5):
    print("face", x, y, width, height)
    cv2.rectangle(photo, (x, y), (x + width, y + height), (255, 0, 0), 2)
    # The slice is not copied, and its boxes count from its own corner.
    for left, top, across, down in eyes.detectMultiScale(gray[y : y + height, x : x + width]):
        print("  eye", x + left, y + top, across, down)
        cv2.rectangle(photo, (x + left, y + top), (x + left + across, y + top + down), (0, 255, 0), 2)
cv2.imwrite(marked_file, photo)
