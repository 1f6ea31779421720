#include "haarrier/train.h"
