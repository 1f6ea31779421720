// Starts the annotator. The views draw in this order, so each comes after those whose work it shows.
import { setUpKeys } from "./keys.js";
import { setUpLabels } from "./labels.js";
import { setUpModel } from "./model.js";
import { setUpNavigation } from "./navigation.js";
import { setUpOverlay } from "./overlay.js";
import { setUpPhotoList } from "./photo-list.js";
import { setUpPhotoPanel } from "./photo-panel.js";
import { setUpPicture } from "./picture.js";
import { setUpPointer } from "./pointer.js";
import { setUpStatus } from "./status.js";
import { keepInSync } from "./sync.js";

setUpNavigation();
setUpStatus();
setUpLabels();
setUpModel();
setUpPicture();
setUpOverlay();
setUpPhotoList();
setUpPhotoPanel();
setUpKeys();
setUpPointer();
keepInSync();
