callsim_tests(samson
              SOURCES call_tree_test.cpp faults_test.cpp firmware_test.cpp instructions_test.cpp
                      mechanisms_test.cpp microcode_test.cpp real_work_test.cpp
              USES callsim::cosim callsim::cpu_samson callsim::testing_runs)
