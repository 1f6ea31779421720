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
   <minScore>0.25</minScore>
   <refinerWeight>0.75</refinerWeight></scoring>
  <firstScale>0.5</firstScale>
  <margin>2</margin>
  <softStages>1</softStages>
  <ignoredStages>0</ignoredStages>
  <refiner>
   <columns>1</columns>
   <rows>1</rows>
   <cellPixels>6</cellPixels>
   <context>0.25</context>
   <judge>
    <weightScale>0.125</weightScale>
    <biases>0.5</biases>
    <outputs>2.0 -1.0</outputs>
    <weights>
     <_>-128 -120 -112 -104 -96 -88 -80 -72 -64 -56 -48 -40 -32 -24 -16 -8 0 8 16 24 32 40 48 56 64 72 80 88 96 104 112 120</_></weights></judge>
   <fitter>
    <weightScale>0.125</weightScale>
    <biases>0.5</biases>
    <outputs>1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0</outputs>
    <weights>
     <_>-128 -120 -112 -104 -96 -88 -80 -72 -64 -56 -48 -40 -32 -24 -16 -8 0 8 16 24 32 40 48 56 64 72 80 88 96 104 112 120</_></weights></fitter></refiner></haarrier>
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
