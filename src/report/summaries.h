#pragma once
#include "haarrier/report.h"
