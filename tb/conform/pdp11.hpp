#pragma once

// Release 0.1 had this header here.
#include "callsim/boards/pdp11/conform.hpp"
