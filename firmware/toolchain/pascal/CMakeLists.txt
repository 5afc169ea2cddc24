include(Embed)
callsim_embed(callsim_pascal_runtime ${PROJECT_SOURCE_DIR}/firmware/runtime/pascal *)

callsim_library(toolchain/pascal
                SOURCES allocation.cpp analysis.cpp assembly.cpp builder.cpp compiler.cpp flow.cpp
                        layout.cpp lowering.cpp register_generator.cpp register_trees.cpp
                        register_use.cpp webs.cpp
                        front/calls.cpp front/checker.cpp front/declarations.cpp front/dialects.cpp
                        front/expressions.cpp front/extensions.cpp front/files.cpp
                        front/initial_values.cpp front/integers.cpp front/jumps.cpp front/lexer.cpp
                        front/loops.cpp front/operators.cpp front/reals.cpp front/routines.cpp
                        front/scopes.cpp front/standard.cpp front/statements.cpp front/strings.cpp
                        front/text_io.cpp front/turbo_data.cpp front/turbo_routines.cpp
                        front/type_syntax.cpp front/types.cpp
                USES callsim::toolchain_image callsim::toolchain_support
                PRIVATE_USES callsim_pascal_runtime fmt::fmt)

callsim_add_machine_folders(NAME)
