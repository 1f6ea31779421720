%YAML:1.0
---
cascade: !!opencv-cascade-classifier
 stageType: BOOST
 featureType: HAAR
 height: 12
 width: 12
 stageParams:
  maxWeakCount: 2
 featureParams:
  maxCatCount: 0
  featSize: 1
 stageNum: 2
 stages:
  -
   maxWeakCount: 2
   stageThreshold: -1.0
   weakClassifiers:
    - {internalNodes: [0, -1, 0, 0.029403904], leafValues: [0.90935755, 0.8779504]}
    - {internalNodes: [0, -1, 1, 0.014845524], leafValues: [-0.08287286, 0.6885306]}
  -
   maxWeakCount: 2
   stageThreshold: -1.0
   weakClassifiers:
    - {internalNodes: [1, -1, 2, 1.7420441, 0, -2, 3, 0.017207226], leafValues: [-0.15622792, -0.19557843, 0.36128744]}
    - {internalNodes: [0, 1, 4, 0.0019411677, -1, -2, 5, -0.007290303], leafValues: [-0.9171184, 0.86734307, -0.77397203]}
 features:
  - {rects: [[8, 0, 4, 8, -1.0], [10, 2, 2, 8, 2.0]], tilted: 1}
  - {rects: [[6, 2, 6, 1, 1.0], [8, 2, 2, 1, -3.0]], tilted: 0}
  - {rects: [[8, 0, 4, 8, -1.0], [6, 6, 2, 4, 2.0], [8, 0, 2, 4, 2.0]], tilted: 1}
  - {rects: [[4, 4, 3, 3, -1.0], [4, 5, 3, 1, 3.0]], tilted: 0}
  - {rects: [[0, 5, 4, 6, -1.0], [0, 8, 4, 3, 2.0]], tilted: 0}
  - {rects: [[2, 6, 2, 2, -1.0], [3, 6, 1, 2, 2.0]], tilted: 0}
