#include "callsim/cpu/pdp11/isa/instructions.hpp"
#include "callsim/testing/catch.hpp"

using namespace callsim::pdp11;

TEST_CASE("no instruction's encoding hides another's") {
    for (const Instruction& instruction : instructions()) {
        CHECK(find_instruction(instruction.opcode) == &instruction);
    }
}

TEST_CASE("the VM1 has no extended, memory-management or floating-point instructions") {
    const int word = GENERATE(0000007, 0000020, 0000210, 0000230, 0006500, 0106600, 0007000,
                              0070001, 0073777, 0075000, 0107000, 0170000);
    CHECK(find_instruction(static_cast<Word>(word)) == nullptr);
}
