#pragma once
#include "io/input_guard.h"
