"""For each page of docs/studies, a module that makes its figures and checks its prose."""

from answers import (base_tracking, conventions, mark, policies, real_software, registers,
                     slow_memory, switches, x86_conventions)

PAGES = {"conventions": conventions.fill, "x86-conventions": x86_conventions.fill,
         "registers": registers.fill, "policies": policies.fill, "mark": mark.fill,
         "base-tracking": base_tracking.fill, "slow-memory": slow_memory.fill,
         "switches": switches.fill, "real-software": real_software.fill}
