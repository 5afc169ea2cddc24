#include "command.hpp"

#include <regex>

namespace callsim::testing {
namespace {

/// Each frame's name and its slots' roles and names, without addresses and values.
std::string frames_of(const std::string& program, Words options) {
    options.insert(options.begin(), {"run", example(program)});
    const std::string text = run_callsim(options).err;
    static const std::regex row{
        R"(  #\d+ ([^,]+),.*|    .*?(?:register|[0-9A-F]{5,}) +[0-9A-F]{4,}  (.*))"};
    std::string shape;
    for (std::sregex_iterator match{text.begin(), text.end(), row}, end; match != end; ++match) {
        shape += (*match)[1].matched ? "#" + match->str(1) + ":" : " " + match->str(2) + ",";
    }
    return std::regex_replace(shape, std::regex{" +"}, " ");
}

TEST_CASE("the stack view names each slot of hand-written frames") {
    const auto [program, machine, moment, shape] =
        GENERATE(table<std::string, std::string, std::string, std::string>({
            {"pdp11/mark-jmp.mac", "pdp11", "SUM",
             "#SUM: return address r5, MARK word MARK 3, argument, argument, argument, saved "
             "register r5,#START:"},
            {"pascal/fib.pas", "pdp11", "fib", "#fib: return address, argument n,#fibonacci:"},
            {"i8086/far-call.asm", "i8086", "90",
             "#subtract: saved register bp, return address, return address cs, argument, "
             "argument,#start:"},
            {"x86-32/enter.asm", "x86-32", "inner",
             "#inner: return address, argument,#middle: local, display, display, saved register "
             "ebp, return address,#outer:"},
            {"x86-64/eight-arguments.asm", "x86-64", "digits",
             "#digits: return address, argument, argument,#_start:"},
            {"s360/display.bal", "s360", "CHECKBP:5",
             "return address, link the caller's frame, display level 2, display level 1, display "
             "level 0,#OUTER:"},
            {"s360/recursion.bal", "s360", "FACT:3",
             "#FACT: return address given in r14,#FACT: saved register r12, saved register r11,"},
            {"samson/abc.sam", "samson", "C", "spilled z"},
        }));
    CHECK_THAT(frames_of(program, {"--machine", machine, "--stack-at", moment}),
               Catch::Contains(shape));
}

TEST_CASE("the 8086's stack is shown in SS, wherever DS is") {
    const auto view_of = [](const std::string& program, const std::string& moment) {
        return run_callsim({"run", program, "--machine", "i8086", "--stack-at", moment}).err;
    };
    CHECK_THAT(view_of(example("i8086/own-stack.asm"), "add_to"),
               Catch::Contains("ss:7FFE = 27FFE  0015  argument") &&
                   Catch::Contains("ss = 2000, ds = 1000: an offset"));
    CHECK_THAT(view_of(example("i8086/frame.asm"), "square"),
               Catch::Contains("ss = 1000, ds = 1000: the stack and the data share"));

    // Neither a new SS under the old SP, nor an SP of 0, may stretch the outermost frame.
    const ScratchFolder folder;
    const auto [load, slot] = GENERATE(table<std::string, std::string>(
        {{"nop", "ss:FFFC = 3FFFC  3000"}, {"mov sp, 0", "ss:FFFE = 3FFFE  3000"}}));
    const std::string source =
        "org 100h\nmov ax, 3000h\nmov ss, ax\n" + load + "\npush ax\ncall leaf\nleaf: cli\nhlt\n";
    CHECK_THAT(view_of(folder.write("a.asm", source), "leaf"),
               Catch::Contains(slot) && !Catch::Contains("more words"));
}

TEST_CASE("after a fault the frames of compiled code show their variables, on every machine") {
    const ScratchFolder folder;
    const auto program =
        folder.write("a.pas", "procedure outer(width: integer); var cell: integer;\n"
                              "procedure inner; begin cell := width div cell end;\n"
                              "begin cell := 0; inner end; begin outer(4660) end.");
    const std::string machine = GENERATE("pdp11", "samson", "s360", "i8086", "x86-32", "x86-64");
    const Outcome outcome = run_callsim({"run", program, "--machine", machine});
    CHECK(outcome.status == 1);
    CHECK_THAT(
        outcome.err,
        Catch::Matches(R"([^]*#2 inner[^]*#1 outer[^]*(1234|011064) +argument +width\n[^]*)") &&
            Catch::Matches(R"([^]*#1 outer[^]* 0+ +local +cell\n[^]*)"));
}

TEST_CASE("a moment that names nothing is refused, and one that never comes is reported") {
    check_refused({"run", example("pdp11/jsr.mac"), "--stack-at", "SUMM"}, "did you mean \"SUM\"");
    CHECK_THAT(
        run_callsim({"run", example("pdp11/jsr.mac"), "--stack-at", "SUM:9", "--stack-at", "99999"})
            .err,
        Catch::Contains("its entries were 1") && Catch::Contains("no stack at cycle 99999"));
}

} // namespace
} // namespace callsim::testing
