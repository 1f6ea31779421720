<?xml version="1.0"?>
<opencv_storage>
<cascade type_id="opencv-cascade-classifier">
 <stageType>BOOST</stageType>
 <featureType>HAAR</featureType>
 <height>6</height>
 <width>8</width>
 <stageParams>
  <maxWeakCount>2</maxWeakCount></stageParams>
 <featureParams>
  <maxCatCount>0</maxCatCount>
  <featSize>1</featSize></featureParams>
 <haarrier>
  <version>1</version>
  <scoring>
   <slope>1.5</slope>
   <offset>-2.0</offset>
   <minScore>0.25</minScore></scoring></haarrier>
 <stageNum>2</stageNum>
 <stages>
  <_>
   <maxWeakCount>1</maxWeakCount>
   <stageThreshold>-0.5</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>0 -1 0 0.125</internalNodes><leafValues>-1.0 1.0</leafValues></_></weakClassifiers></_>
  <_>
   <maxWeakCount>2</maxWeakCount>
   <stageThreshold>0.75</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>0 -1 0 0.125</internalNodes><leafValues>-1.0 1.0</leafValues></_>
    <_><internalNodes>0 -1 1 -0.1</internalNodes><leafValues>0.3 -0.7</leafValues></_></weakClassifiers></_></stages>
 <features>
  <_><rects><_>0 0 8 6 -1.0</_><_>4 0 4 6 2.0</_></rects><tilted>0</tilted></_>
  <_><rects><_>2 0 2 2 -1.0</_><_>2 0 1 2 2.0</_></rects><tilted>1</tilted></_></features></cascade>
</opencv_storage>
