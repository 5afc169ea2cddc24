// What commands do to the user's files, and with their names.

#include "command.hpp"

using namespace callsim;
using namespace callsim::testing;
using Catch::Contains;

TEST_CASE("no output replaces a file that the command reads, however it comes to read it") {
    const std::string with_c = "run main.c --machine x86-64 ";
    const auto [input, command] = GENERATE_COPY(table<std::string, std::string>({
        {"n.mac", "sweep sub/s.toml -o out --report n.mac"},
        {"n.mac", "regress sub/m.toml --name good --junit n.mac"},
        {"n.mac", "regress sub/m.toml --name broken --results n.mac"},
        {"in.txt", "regress sub/m.toml --name good --junit in.txt"},
        {"sub/m.toml", "regress sub/m.toml --junit sub/../sub/m.toml"},
        {"in.txt", "run p.mac --stats in.txt <in.txt"},
        {"other.c", with_c + "--set gcc.flags=other.c --trace other.c"},
        {"other.h", with_c + "--set gcc.flags=other.c --trace other.h"},
        {"other.h", with_c + "--set gcc.flags=@flags --trace other.h"},
        {"flags", with_c + "--set gcc.flags=@flags --trace flags"},
        {"other.h", with_c + "--set 'gcc.flags=-isystem . system.c' --trace other.h"},
        {"specs", with_c + "--set gcc.flags=-specs=./specs --trace specs"},
        {"libnone.a", with_c + "--set 'gcc.flags=-L. -lnone' --trace libnone.a"},
    }));
    const ScratchFolder folder;
    folder.write("n.mac", "HALT\n");
    folder.write("p.mac", ".INCLUDE \"n.mac\"\n");
    folder.write("broken.mac", ".INCLUDE \"n.mac\"\nMOV (-SP)\n");
    folder.write("in.txt", "text");
    folder.write("sub/s.toml", "programs = ['../p.mac']\n");
    folder.write("sub/m.toml", "[[test]]\nname = 'good'\nprogram = '../p.mac'\n"
                               "output.file = '../in.txt'\n"
                               "[[test]]\nname = 'broken'\nprogram = '../broken.mac'\n");
    folder.write("main.c", "int main(void) { return 0; }\n");
    folder.write("other.c", "#include \"other.h\"\n");
    folder.write("system.c", "#include <other.h>\n");
    folder.write("specs", "*unused:\n-O1\n\n");
    folder.write("other.h", "int other;\n");
    folder.write("flags", "other.c\n");
    folder.write("libnone.a", "!<arch>\n");

    const std::string before = read_file(folder / input);
    const Outcome outcome = run_script(folder, "\"$0\" " + command);
    INFO(command);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains("this output is also an input"));
    CHECK(read_file(folder / input) == before);
}

TEST_CASE("an output that replaces an earlier one keeps its mode") {
    const ScratchFolder folder;
    folder.write("p.mac", "HALT\n");
    CHECK(run_script(folder, R"(: >s.json; chmod 640 s.json
                                "$0" run p.mac --stats s.json && stat -c %a s.json)")
              .out == "640\n");
}

// Drafts have names only where the file system has no nameless files, so the test makes its own.
TEST_CASE("a killed command's draft is removed by the next, and one that may be in use is not") {
    const ScratchFolder folder;
    folder.write("p.mac", "HALT\n");
    const Outcome outcome = run_script(folder, R"(here=.callsim-$(uname -n)
        touch -d yesterday "$here"-{dead,locked}.part .callsim-elsewhere-far.part
        touch "$here-new.part"
        flock "$here-locked.part" "$0" run p.mac --stats s.json
        ls -A | sed -n 's/.*-\(.*\)\.part/\1/p' | sort)");
    CHECK(outcome.out == "far\nlocked\nnew\n");
}

TEST_CASE("control characters in a source's name change nothing") {
    const auto [name, machine] = GENERATE(table<std::string, std::string>({
        {"pascal/formatter.pas", "pdp11"},
        {"pascal/formatter.pas", "samson"},
        {"pascal/formatter.pas", "s360"},
        {"pascal/formatter.pas", "i8086"},
        {"pascal/formatter.pas", "x86-32"},
        {"pascal/formatter.pas", "x86-64"},
        {"i8086/hello.asm", "i8086"},
        {"x86/variadic.c", "x86-32"},
    }));
    const ScratchFolder folder;
    const std::string odd =
        folder.write("a\x01\t\n\r\x1b\x7f`\\" + extension_of(name), read_file(example(name)));
    const Outcome plain = run_callsim({"run", example(name), "--machine", machine});
    const Outcome outcome = run_callsim({"run", odd, "--machine", machine});
    CHECK(outcome.status == 0);
    CHECK(outcome.out == plain.out);
    // The C library's start-up reads the program's name, so its cycles depend on that.
    CHECK((outcome.err == plain.err || name.ends_with(".c")));
}
