#include "callsim/testing/catch.hpp"

#include "programs.hpp"

#include <nlohmann/json.hpp>

namespace callsim::x86 {
namespace {

using Charges = std::map<std::string, Cycles>;

/// What the instruction at the label `it` is charged, by cause. EBX, ESI, EDI and EBP point at
/// memory, and the pipeline is running freely.
Charges charges_of(const std::string& statements, Mode mode = Mode::x32) {
    Run run{assemble(mode, "lea ebx, [esp-64] | lea esi, [ebx-64] | lea edi, [esi-256] | mov ebp, "
                           "ebx | sub esp, 1024 |"
                           "mov ecx, 1 | times 4 nop |" +
                               statements + "| next: nop")};
    Processor& cpu = run.simulation().processor();
    Charges charges;
    Charges running;
    cpu.micro_steps.listen([&](const MicroEvent& clock) {
        ++running[std::string{clock.label.substr(0, clock.label.find(' '))}];
    });
    cpu.retired.listen([&](const Retirement& done) {
        charges = done.pc == run.label("it") ? running : charges;
        running.clear();
    });
    REQUIRE(run.until().stop().message.empty());
    REQUIRE(!charges.empty());
    return charges;
}

/// The published counts leave out the clock of a prefix.
Cycles clocks_of(const std::string& statements, Mode mode = Mode::x32) {
    Cycles clocks = 0;
    for (const auto& [cause, cycles] : charges_of(statements, mode)) {
        clocks += cause == "prefix" ? 0 : cycles;
    }
    return clocks;
}

// clang-format off
constexpr std::pair<const char*, Cycles> published_counts[] = {
    {"it: call next", 3}, {"mov eax, next | it: call eax", 5}, {"push next | it: call [esp]", 5},
    {"push next | it: ret", 5}, {"push next | it: ret 8", 5},
    {"it: call 0x23:next", 20}, {"push cs | push next | it: call far [esp]", 20},
    {"push cs | push next | it: retf", 18}, {"push cs | push next | it: retf 4", 17},
    {"it: push eax", 1}, {"it: push 1", 1}, {"it: push dword [ebx]", 4}, {"it: pop eax", 1}, {"it: pop dword [ebx]", 6},
    {"it: enter 8, 0", 14}, {"it: enter 8, 1", 17}, {"it: enter 8, 2", 23}, {"it: enter 8, 9", 44}, {"it: leave", 5},
    {"it: jmp next", 3}, {"mov eax, next | it: jmp eax", 5}, {"it: jnz next", 3}, {"it: jz next", 1},
    {"it: jecxz next", 5}, {"dec ecx | it: jecxz next", 8},
    {"it: mov eax, ebx", 1}, {"it: mov eax, [ebx+4]", 1}, {"it: mov [ebx], eax", 1}, {"it: mov dword [ebx], 1", 1},
    {"it: lea eax, [ebx+4]", 1}, {"it: nop", 1}, {"it: bswap eax", 1},
    {"it: movzx eax, bl", 3}, {"it: movsx eax, word [ebx]", 3}, {"it: cwde", 3}, {"it: cdq", 3},
    {"it: add eax, ebx", 1}, {"it: sbb eax, 9", 1}, {"it: and eax, [ebx]", 2}, {"it: xor [ebx], eax", 3},
    {"it: cmp eax, 1", 1}, {"it: cmp [ebx], eax", 2}, {"it: test [ebx], eax", 2},
    {"it: inc eax", 1}, {"it: neg dword [ebx]", 3}, {"it: xchg edx, ebx", 3}, {"it: xchg eax, [ebx]", 5},
    {"it: shl eax, 2", 2}, {"it: sar eax, 1", 3}, {"it: ror eax, cl", 3}, {"it: shr dword [ebx], 5", 4},
    {"it: shld eax, ebx, 3", 2}, {"it: shld [ebx], eax, 3", 3}, {"it: shrd eax, ebx, cl", 3}, {"it: shrd [ebx], eax, cl", 4},
    {"it: mul ecx", 13}, {"mov ecx, -1 | it: mul cl", 18}, {"mov ecx, -1 | it: mul cx", 26}, {"mov ecx, -1 | it: mul ecx", 42},
    {"it: imul eax, ebx, -2", 15}, {"it: imul eax, [ebx], 1000", 20},
    {"it: div cl", 16}, {"it: div cx", 24}, {"it: div ecx", 40}, {"it: idiv cl", 19}, {"it: idiv ecx", 43},
    {"push 1 | it: idiv dword [esp]", 44}, {"it: setz al", 3}, {"it: setz [ebx]", 4},
    {"it: bt eax, 3", 3}, {"it: bt dword [ebx], 3", 6}, {"it: bt [ebx], eax", 12},
    {"it: bts eax, 3", 6}, {"it: btc dword [ebx], 3", 8}, {"it: btr [ebx], eax", 13},
    {"it: bsf edx, eax", 6}, {"shl ecx, 31 | it: bsf eax, ecx", 42}, {"it: bsr edx, eax", 6}, {"it: bsr eax, ecx", 103},
    {"it: movsd", 7}, {"it: stosb", 5}, {"it: lodsb", 5}, {"it: cmpsb", 8}, {"it: scasb", 6},
    {"dec ecx | it: rep movsb", 5}, {"it: rep movsb", 13}, {"mov ecx, 10 | it: rep movsd", 42}, {"mov ecx, 10 | it: rep stosd", 47},
    {"it: pushfd", 3}, {"it: popfd", 6}, {"it: cld", 2}, {"it: hlt", 4},
    {"it: fld st0", 4}, {"it: fld qword [ebx]", 3}, {"it: fld tword [ebx]", 6}, {"it: fld1", 4}, {"it: fldpi", 8},
    {"it: fst st1", 3}, {"it: fstp dword [ebx]", 7}, {"it: fst qword [ebx]", 8}, {"it: fstp tword [ebx]", 6},
    {"it: fmul st1", 16}, {"it: fmul dword [ebx]", 11}, {"it: fmul qword [ebx]", 14}, {"it: fdivp", 73},
    {"it: faddp", (8 + 20) / 2}, {"it: fsqrt", (83 + 87) / 2}, {"it: fistp dword [ebx]", (28 + 34) / 2},
    {"it: fxch", 4}, {"it: fchs", 6}, {"it: fabs", 3}, {"it: fcom st1", 4}, {"it: fnstsw ax", 3}, {"it: fldcw [ebx]", 4},
};
// clang-format on

} // namespace

TEST_CASE("instructions take the i486's published clocks") {
    for (const auto& [statements, clocks] : published_counts) {
        INFO(statements);
        CHECK(clocks_of(statements) == clocks);
    }
}

TEST_CASE("each of the i486's penalties is a cause of its own") {
    const auto penalty = [](const std::string& statements) {
        Charges charges = charges_of(statements);
        std::erase_if(charges, [](const auto& charge) {
            return charge.first == "execute" || charge.first == "stack";
        });
        return charges;
    };
    CHECK(penalty("add ebx, 4 | it: mov eax, [ebx]") == Charges{{"address_interlock", 1}});
    CHECK(penalty("pop eax | it: lea eax, [eax+1]") == Charges{{"address_interlock", 1}});
    CHECK(penalty("add ebx, 4 | nop | it: mov eax, [ebx]").empty());
    CHECK(penalty("sub esp, 4 | it: push eax") == Charges{{"address_interlock", 1}});
    CHECK(penalty("push eax | it: pop eax").empty());
    CHECK(penalty("push eax | it: mov eax, [esp+4]").empty());
    CHECK(penalty("it: mov eax, [ebx+ecx*4]") == Charges{{"index", 1}});
    CHECK(penalty("it: mov dword [ebp+16], 1") == Charges{{"displacement_immediate", 1}});
    CHECK(penalty("it: mov eax, [ebx+2]") == Charges{{"misaligned", 3}});
    CHECK(penalty("it: mov al, [ebx+3]").empty());
    CHECK(penalty("mov al, 1 | it: add edx, eax") == Charges{{"partial_register", 1}});
    CHECK(penalty("mov al, 1 | it: add dl, al").empty());
    CHECK(penalty("it: jnz near next") == Charges{{"taken_branch", 2}});
    CHECK(penalty("it: mov ax, bx") == Charges{{"prefix", 1}});
    CHECK(penalty("it: movzx ax, bl") == Charges{{"prefix", 2}});
}

TEST_CASE("an instruction pays once for each penalty that it meets") {
    CHECK(
        charges_of("xor eax, eax | nop | mov al, 4 | it: add dword [ebx+eax+4], 1000") ==
        Charges{
            {"address_interlock", 1}, {"index", 1}, {"displacement_immediate", 1}, {"execute", 3}});
    CHECK(charges_of("xor eax, eax | nop | mov al, 4 | it: add eax, [ebx+eax]") ==
          Charges{{"address_interlock", 1}, {"index", 1}, {"partial_register", 1}, {"execute", 2}});
}

TEST_CASE("a prefix hides behind a slow instruction or an interlock") {
    CHECK(charges_of("cdq | it: mov ax, bx") == Charges{{"execute", 1}});
    CHECK(charges_of("add ebx, 4 | mov eax, [ebx] | it: mov dx, cx") == Charges{{"execute", 1}});
}

TEST_CASE("a call takes three clocks wherever its target lies in a line") {
    for (int offset = 0; offset < 16; ++offset) {
        const std::string start = "call it | align 16 | times " + std::to_string(offset) + " nop |";
        CHECK(clocks_of(start + "it: lea eax, [dword ebx+1]") == 1);
    }
}

TEST_CASE("the 64-bit core pays nothing for REX, and more for wider arithmetic") {
    CHECK(charges_of("it: add r8, r9", Mode::x64) == Charges{{"execute", 1}});
    CHECK(charges_of("it: push r12", Mode::x64) == Charges{{"stack", 1}});
    CHECK(charges_of("it: mov eax, [rbx+2]", Mode::x64) == Charges{{"execute", 1}});
    CHECK(charges_of("it: mov rax, [rbx+4]", Mode::x64).at("misaligned") == 3);
    CHECK(clocks_of("it: div rcx", Mode::x64) == 72);
    CHECK(clocks_of("mov rcx, -1 | it: mul rcx", Mode::x64) == 74);
}

TEST_CASE("every transfer's wait states are paid, by the pipeline or the prefetcher") {
    Run run{assemble(Mode::x32, "times 100 push eax", {"memory.wait_states=3"})};
    const auto causes = run.until().results()["causes"];
    CHECK(causes["stack"] == 100);
    CHECK(causes["wait_states"] >= 300);
    CHECK(run.cycles() >= Cycles{4} * (100 + 100 / 16));
}

} // namespace callsim::x86
