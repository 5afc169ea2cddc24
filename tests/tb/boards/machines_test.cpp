#include "callsim/cli/commands.hpp"
#include "callsim/conform/cases.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/image/elf_machines.hpp"

namespace callsim::testing {
namespace {

/// A PDP-11 under another name, which runs only images.
Machine twin() {
    Machine machine = find_machine("pdp11");
    machine.name = "twin";
    machine.source_extensions = {};
    machine.elf_number = 0x7717;
    return machine;
}

/// The bytes from 01000 on, after a letter.
constexpr OwnImageFormat lettered{
    ".let",
    [](const std::filesystem::path& path) {
        const std::string text = read_file(path);
        Image image;
        image.segments = {{01000, {text.begin() + 1, text.end()}}};
        return image;
    },
    [](const Image& image, const std::filesystem::path&) {
        return "L" + std::string{image.segments[0].bytes.begin(), image.segments[0].bytes.end()};
    }};

TEST_CASE("a registered machine's images are written and loaded, in ELF and in its own format") {
    const Machine* first = &machines().front();
    Machine machine = twin();
    machine.image_formats = {lettered};
    register_machine(machine);
    CHECK(&machines().front() == first);

    const ScratchFolder folder;
    cli::build({{folder.write("a.let", "Xabcd")}, folder / "a.elf", {}});
    CHECK(prepare_program({folder / "a.elf"}).machine->name == "twin");
    cli::build({{folder / "a.elf"}, folder / "b.LET", {}});
    CHECK(read_file(folder / "b.LET") == "Labcd");
    CHECK_THROWS_WITH(prepare_program({folder / "a.let", "pdp11"}),
                      Catch::Contains("a program for twin, not pdp11"));
    CHECK_THROWS_WITH(prepare_program({.path = folder / "a.let", .load_at = 0}),
                      Catch::Contains("--load-at is for a raw"));
}

TEST_CASE("conform takes a registered machine's own check") {
    Machine machine = twin();
    machine.name = "checked";
    machine.elf_number = 0;
    machine.conform = [](const std::filesystem::path& path) {
        return Conformance{1, 0, std::vector<std::string>(path == "bad" ? 1 : 0), ""};
    };
    register_machine(machine);
    CHECK(cli::conform("checked", "good") == 0);
    CHECK(cli::conform("checked", "bad") == 1);
    CHECK_THROWS_WITH(cli::conform("samson", "good"), Catch::Contains("has no reference traces"));
}

TEST_CASE("a machine that is incomplete, or takes what is another's, is refused") {
    using Damage = void (*)(Machine&);
    const auto [damage, message] = GENERATE(table<Damage, std::string>({
        {+[](Machine& it) { it.name = "samson"; }, "its name is taken"},
        {+[](Machine& it) { it.make_board = nullptr; }, "needs a name, settings and make_board"},
        {+[](Machine& it) { it.word.bytes = 0; }, "from 1 to 8 bytes"},
        {+[](Machine& it) { it.microcode_names = nullptr; }, "or neither"},
        {+[](Machine& it) { it.elf_number = EM_386; }, "clashes with that of \"x86-32\""},
        {+[](Machine& it) {
             it.image_formats = {{".hex", lettered.load, lettered.encode}};
         },
         "the extension .hex is taken"},
        {+[](Machine& it) {
             it.source_extensions = {".x"};
             it.translate = nullptr;
         },
         "needs translate"},
    }));
    Machine machine = twin();
    machine.name = "flawed";
    damage(machine);
    const std::size_t count = machines().size();
    CHECK_THROWS_WITH(register_machine(machine), Catch::Contains(message));
    CHECK(machines().size() == count);
}

} // namespace
} // namespace callsim::testing
