"""Frames the cats' faces in a photo. Only the class is haarrier's: cv2's gives the same output.

usage: python cats.py haarcascade_frontalcatface.xml photo.jpg marked.png
"""

import sys

import cv2
import haarrier

cascade_file, photo_file, marked_file = sys.argv[1:]
photo = cv2.imread(photo_file)
if photo is None:
    sys.exit(f"cannot read {photo_file}")
gray = cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY)

cats = haarrier.CascadeClassifier(cascade_file)
for x, y, width, height in cats.detectMultiScale(gray, scaleFactor=1.1, minNeighbors=5, minSize=(30, 30)):
    print("cat", x, y, width, height)
    cv2.rectangle(photo, (x, y), (x + width, y + height), (0, 255, 0), 2)
cv2.imwrite(marked_file, photo)
