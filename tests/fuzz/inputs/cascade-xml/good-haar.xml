<?xml version="1.0"?>
<opencv_storage>
<cascade type_id="opencv-cascade-classifier">
 <stageType>BOOST</stageType>
 <featureType>HAAR</featureType>
 <height>12</height>
 <width>12</width>
 <stageParams>
  <maxWeakCount>2</maxWeakCount></stageParams>
 <featureParams>
  <maxCatCount>0</maxCatCount>
  <featSize>1</featSize></featureParams>
 <stageNum>2</stageNum>
 <stages>
  <_>
   <maxWeakCount>2</maxWeakCount>
   <stageThreshold>-1.0</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>0 -1 0 0.029403904</internalNodes><leafValues>0.90935755 0.8779504</leafValues></_>
    <_><internalNodes>0 -1 1 0.014845524</internalNodes><leafValues>-0.08287286 0.6885306</leafValues></_></weakClassifiers></_>
  <_>
   <maxWeakCount>2</maxWeakCount>
   <stageThreshold>-1.0</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>1 -1 2 1.7420441 0 -2 3 0.017207226</internalNodes><leafValues>-0.15622792 -0.19557843 0.36128744</leafValues></_>
    <_><internalNodes>0 1 4 0.0019411677 -1 -2 5 -0.007290303</internalNodes><leafValues>-0.9171184 0.86734307 -0.77397203</leafValues></_></weakClassifiers></_></stages>
 <features>
  <_><rects><_>8 0 4 8 -1.0</_><_>10 2 2 8 2.0</_></rects><tilted>1</tilted></_>
  <_><rects><_>6 2 6 1 1.0</_><_>8 2 2 1 -3.0</_></rects><tilted>0</tilted></_>
  <_><rects><_>8 0 4 8 -1.0</_><_>6 6 2 4 2.0</_><_>8 0 2 4 2.0</_></rects><tilted>1</tilted></_>
  <_><rects><_>4 4 3 3 -1.0</_><_>4 5 3 1 3.0</_></rects><tilted>0</tilted></_>
  <_><rects><_>0 5 4 6 -1.0</_><_>0 8 4 3 2.0</_></rects><tilted>0</tilted></_>
  <_><rects><_>2 6 2 2 -1.0</_><_>3 6 1 2 2.0</_></rects><tilted>0</tilted></_></features></cascade>
</opencv_storage>
