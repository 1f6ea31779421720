<?xml version="1.0"?>
<opencv_storage>
<cascade type_id="opencv-cascade-classifier">
 <stageType>BOOST</stageType>
 <featureType>HAAR</featureType>
 <height>12</height>
 <width>12</width>
 <stageParams>
  <maxWeakCount>4</maxWeakCount></stageParams>
 <featureParams>
  <maxCatCount>0</maxCatCount>
  <featSize>1</featSize></featureParams>
 <stageNum>2</stageNum>
 <stages>
  <_>
   <maxWeakCount>2</maxWeakCount>
   <stageThreshold>-1.0</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>0 -1 0 -0.02902556</internalNodes><leafValues>0.9312086 -0.42440256</leafValues></_>
    <_><internalNodes>0 -1 1 0.018047903</internalNodes><leafValues>0.6787189 0.47863278</leafValues></_></weakClassifiers></_>
  <_>
   <maxWeakCount>4</maxWeakCount>
   <stageThreshold>-1.0</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>0 -1 0 -0.02902556</internalNodes><leafValues>0.9312086 -0.42440256</leafValues></_>
    <_><internalNodes>0 -1 1 0.018047903</internalNodes><leafValues>0.6787189 0.47863278</leafValues></_>
    <_><internalNodes>0 -1 2 -0.0022262412</internalNodes><leafValues>-0.7997292 -0.21944293</leafValues></_>
    <_><internalNodes>0 -1 3 -0.008300393</internalNodes><leafValues>0.5805589 0.5702415</leafValues></_></weakClassifiers></_></stages>
 <features>
  <_><rects><_>1 0 8 12 -1.0</_><_>1 4 8 4 3.0</_></rects><tilted>0</tilted></_>
  <_><rects><_>3 1 8 2 -1.0</_><_>7 1 4 2 2.0</_></rects><tilted>0</tilted></_>
  <_><rects><_>0 3 3 9 -1.0</_><_>0 6 3 3 3.0</_></rects><tilted>0</tilted></_>
  <_><rects><_>8 3 3 9 -1.0</_><_>8 6 3 3 3.0</_></rects><tilted>0</tilted></_></features></cascade>
</opencv_storage>
