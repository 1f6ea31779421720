<?xml version="1.0"?>
<opencv_storage>
<cascade type_id="opencv-cascade-classifier">
 <stageType>BOOST</stageType>
 <featureType>HOG</featureType>
 <height>16</height>
 <width>16</width>
 <stageParams>
  <maxWeakCount>2</maxWeakCount></stageParams>
 <featureParams>
  <maxCatCount>0</maxCatCount>
  <featSize>36</featSize></featureParams>
 <stageNum>2</stageNum>
 <stages>
  <_>
   <maxWeakCount>2</maxWeakCount>
   <stageThreshold>-1.0</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>0 -1 0 0.016345153</internalNodes><leafValues>1.0 1.0</leafValues></_>
    <_><internalNodes>0 -1 1 0.008839283</internalNodes><leafValues>-1.0 -1.0</leafValues></_></weakClassifiers></_>
  <_>
   <maxWeakCount>2</maxWeakCount>
   <stageThreshold>-1.0</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>0 -1 2 0.026422381</internalNodes><leafValues>0.0 0.0</leafValues></_>
    <_><internalNodes>0 -1 3 0.014482069</internalNodes><leafValues>0.0 -1.0</leafValues></_></weakClassifiers></_></stages>
 <features>
  <_><rect>0 8 3 3 18</rect></_>
  <_><rect>13 5 1 4 22</rect></_>
  <_><rect>9 0 1 3 14</rect></_>
  <_><rect>6 4 1 1 7</rect></_></features></cascade>
</opencv_storage>
