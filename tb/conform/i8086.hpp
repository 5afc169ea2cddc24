#pragma once

// Release 0.1 had this header here.
#include "callsim/boards/i8086/conform.hpp"
