# Makes Verilator's executable a library that shares no symbol with the program that loads it.

# One set of run-time objects then serves the models that count lines and those that do not.
override VM_COVERAGE = 1
# Little of a run is spent in the run-time library, and most of a first build is.
override OPT_GLOBAL = -O0
override OPT_FAST = -O1
override CFG_CXXFLAGS_STD = -std=gnu++20

include Vunit.mk

CPPFLAGS += -fPIC -fvisibility=hidden -DVL_TIME_CONTEXT
# Verilator may use a newer compiler than the C++ library that callsim has loaded.
LDFLAGS += -shared -s -static-libstdc++ -static-libgcc -Wl,-z,defs,-Bsymbolic,--exclude-libs,ALL
$(VK_GLOBAL_OBJS): CPPFLAGS += -include stop_hooks.hpp

.PHONY: runtime describe-runtime
runtime: $(VK_GLOBAL_OBJS)
describe-runtime:
	$(info $(CXXFLAGS) $(CPPFLAGS))
	@$(CXX) --version
