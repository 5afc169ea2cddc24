# GTKWave's FST reader and writer, which Verilator installs as source, built as callsim::fst.

find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})
set(fst_folder ${VERILATOR_ROOT}/include/gtkwave)

add_library(callsim_fst STATIC ${fst_folder}/fstapi.c ${fst_folder}/fastlz.c ${fst_folder}/lz4.c)
add_library(callsim::fst ALIAS callsim_fst)
target_compile_definitions(callsim_fst PRIVATE "FST_CONFIG_INCLUDE=\"fst_config.h\"")
target_compile_options(callsim_fst PRIVATE -w)
target_include_directories(callsim_fst SYSTEM PUBLIC ${VERILATOR_ROOT}/include)
target_link_libraries(callsim_fst PUBLIC ZLIB::ZLIB Threads::Threads)
