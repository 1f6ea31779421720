%YAML:1.0
---
cascade: !!opencv-haar-classifier
 size: [12, 12]
 stages:
  -
   trees:
    - [{feature: {rects: [[5, 3, 6, 2, -1.0], [8, 3, 3, 2, 2.0]], tilted: 0}, threshold: -0.004987609, left_val: -0.117065534, right_val: 0.45208415}]
    - [{feature: {rects: [[3, 0, 8, 8, 1.0], [7, 4, 4, 4, -2.0], [3, 0, 4, 4, -2.0]], tilted: 0}, threshold: -0.0018589067, left_val: -0.3721875, right_val: -0.5257622}]
   stage_threshold: -1.0
   parent: -1
   next: 1
  -
   trees:
    - [{feature: {rects: [[7, 0, 3, 11, -1.0], [8, 0, 1, 11, 3.0]], tilted: 0}, threshold: 0.015520133, left_val: 0.70165, right_val: -0.41568938}]
    - [{feature: {rects: [[3, 10, 9, 2, -1.0], [6, 10, 3, 2, 3.0]], tilted: 0}, threshold: 0.00028228396, left_val: 0.45480576, right_val: 0.07928314}]
   stage_threshold: -1.0
   parent: -1
   next: 2
  -
   trees:
    - [{feature: {rects: [[0, 3, 3, 9, -1.0], [0, 6, 3, 3, 3.0]], tilted: 0}, threshold: 0.0024474757, left_val: -0.89309806, right_val: 0.06816289}]
    - [{feature: {rects: [[9, 0, 2, 2, -1.0], [9, 1, 2, 1, 2.0]], tilted: 0}, threshold: -0.00026283233, left_val: -0.09926644, right_val: 0.34076688}]
   stage_threshold: -1.0
   parent: -1
   next: -1
  -
   trees:
    - [{feature: {rects: [[3, 0, 2, 2, -1.0], [4, 0, 1, 2, 2.0]], tilted: 0}, threshold: 0.0, left_val: 0.94371593, right_val: 0.032354783}]
    - [{feature: {rects: [[8, 3, 2, 9, -1.0], [8, 6, 2, 3, 3.0]], tilted: 0}, threshold: -0.009443339, left_val: 0.7874077, right_val: -0.35422185}]
   stage_threshold: -1.0
   parent: 1
   next: -1
