<?xml version="1.0"?>
<opencv_storage>
<cascade type_id="opencv-cascade-classifier">
 <stageType>BOOST</stageType>
 <featureType>LBP</featureType>
 <height>12</height>
 <width>12</width>
 <stageParams>
  <maxWeakCount>2</maxWeakCount></stageParams>
 <featureParams>
  <maxCatCount>256</maxCatCount>
  <featSize>1</featSize></featureParams>
 <stageNum>2</stageNum>
 <stages>
  <_>
   <maxWeakCount>2</maxWeakCount>
   <stageThreshold>-1.0</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>0 -1 0 -968448403 -1908724621 -1327197506 -84921716 -1212160572 1611742217 -579054157 -357997082</internalNodes><leafValues>-0.65523636 -0.4901214</leafValues></_>
    <_><internalNodes>0 -1 1 947299813 -1656384570 1589127436 -1205437064 -1089440536 1499551432 -1729299826 -1045476193</internalNodes><leafValues>-0.16670844 -0.059882816</leafValues></_></weakClassifiers></_>
  <_>
   <maxWeakCount>2</maxWeakCount>
   <stageThreshold>-1.0</stageThreshold>
   <weakClassifiers>
    <_><internalNodes>0 -1 2 1705103185 -605719587 1779827509 -568497574 1776871207 -1211429523 -85202213 -1010945194</internalNodes><leafValues>-0.8896097 -0.2228243</leafValues></_>
    <_><internalNodes>0 -1 3 401087728 1025479820 -1522542838 1401190495 -1801922388 1576563745 -170297973 -629607468</internalNodes><leafValues>0.16232762 0.31638306</leafValues></_></weakClassifiers></_></stages>
 <features>
  <_><rect>1 0 2 3</rect></_>
  <_><rect>0 2 4 2</rect></_>
  <_><rect>7 0 1 4</rect></_>
  <_><rect>2 2 2 2</rect></_></features></cascade>
</opencv_storage>
