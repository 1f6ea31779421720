<?xml version="1.0"?>
<opencv_storage>
<cascade type_id="opencv-haar-classifier">
 <size>12 12</size>
 <stages>
  <_>
   <trees>
    <_><_><feature><rects><_>5 3 6 2 -1.0</_><_>8 3 3 2 2.0</_></rects><tilted>0</tilted></feature><threshold>-0.004987609</threshold><left_val>-0.117065534</left_val><right_val>0.45208415</right_val></_></_>
    <_><_><feature><rects><_>3 0 8 8 1.0</_><_>7 4 4 4 -2.0</_><_>3 0 4 4 -2.0</_></rects><tilted>0</tilted></feature><threshold>-0.0018589067</threshold><left_val>-0.3721875</left_val><right_val>-0.5257622</right_val></_></_></trees>
   <stage_threshold>-1.0</stage_threshold>
   <parent>-1</parent>
   <next>1</next></_>
  <_>
   <trees>
    <_><_><feature><rects><_>7 0 3 11 -1.0</_><_>8 0 1 11 3.0</_></rects><tilted>0</tilted></feature><threshold>0.015520133</threshold><left_val>0.70165</left_val><right_val>-0.41568938</right_val></_></_>
    <_><_><feature><rects><_>3 10 9 2 -1.0</_><_>6 10 3 2 3.0</_></rects><tilted>0</tilted></feature><threshold>0.00028228396</threshold><left_val>0.45480576</left_val><right_val>0.07928314</right_val></_></_></trees>
   <stage_threshold>-1.0</stage_threshold>
   <parent>-1</parent>
   <next>2</next></_>
  <_>
   <trees>
    <_><_><feature><rects><_>0 3 3 9 -1.0</_><_>0 6 3 3 3.0</_></rects><tilted>0</tilted></feature><threshold>0.0024474757</threshold><left_val>-0.89309806</left_val><right_val>0.06816289</right_val></_></_>
    <_><_><feature><rects><_>9 0 2 2 -1.0</_><_>9 1 2 1 2.0</_></rects><tilted>0</tilted></feature><threshold>-0.00026283233</threshold><left_val>-0.09926644</left_val><right_val>0.34076688</right_val></_></_></trees>
   <stage_threshold>-1.0</stage_threshold>
   <parent>-1</parent>
   <next>-1</next></_>
  <_>
   <trees>
    <_><_><feature><rects><_>3 0 2 2 -1.0</_><_>4 0 1 2 2.0</_></rects><tilted>0</tilted></feature><threshold>0.0</threshold><left_val>0.94371593</left_val><right_val>0.032354783</right_val></_></_>
    <_><_><feature><rects><_>8 3 2 9 -1.0</_><_>8 6 2 3 3.0</_></rects><tilted>0</tilted></feature><threshold>-0.009443339</threshold><left_val>0.7874077</left_val><right_val>-0.35422185</right_val></_></_></trees>
   <stage_threshold>-1.0</stage_threshold>
   <parent>1</parent>
   <next>-1</next></_></stages></cascade>
</opencv_storage>
