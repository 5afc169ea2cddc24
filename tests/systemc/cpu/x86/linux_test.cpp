#include "../../../tb/cli/command.hpp"
#include "programs.hpp"

#include <sys/stat.h>

namespace callsim::x86 {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using testing::Outcome;
using testing::run_callsim;
using testing::Words;

std::string c_program(const std::string& body) {
    std::string text = "#define _GNU_SOURCE\n";
    for (const char* header :
         {"dirent", "errno", "fcntl", "pthread", "signal", "stdio", "stdlib", "string", "time",
          "unistd", "sys/mman", "sys/random", "sys/socket", "sys/stat", "sys/utsname"}) {
        text += std::string{"#include <"} + header + ".h>\n";
    }
    return text + "int main(int argc, char** argv) {" + body + "}\n";
}

Outcome run_c(Mode mode, const std::string& body, const Words& options = {}) {
    const ScratchFolder folder;
    Words words = {"run", folder.write("guest.c", c_program(body)), "--machine", machine_for(mode)};
    words.insert(words.end(), options.begin(), options.end());
    return run_callsim(words);
}

std::string numbered_lines(unsigned count) {
    std::string text;
    for (unsigned line = 1; line <= count; ++line) {
        text += std::to_string(line * 7919 % 1009) + " word" + std::to_string(line % 13) + "\n";
    }
    return text;
}

void check_as_on_host(const fs::path& program, const Words& arguments, const std::string& input) {
    Words host = {program};
    Words ours = {"run", program, "--stderr", "/dev/null", "--"};
    host.insert(host.end(), arguments.begin(), arguments.end());
    ours.insert(ours.end(), arguments.begin(), arguments.end());
    const Outcome expected = testing::run_program(host, input);
    const Outcome outcome = run_callsim(ours, input);
    CAPTURE(arguments, outcome.err);
    CHECK(outcome.out == expected.out);
    CHECK(!expected.out.empty());
    CHECK_THAT(outcome.err, Contains("exited with " + std::to_string(expected.status) + "\n") &&
                                !Contains("warning"));
}

} // namespace

TEST_CASE("Debian's static busybox prints and ends as on the host") {
    const fs::path busybox = testing::oracle("busybox", "busybox-static");
    const std::string lines = numbered_lines(500);
    check_as_on_host(
        busybox,
        {"awk",
         "{ s[$2] += $1 / 7 } END { printf \"%.5f %s\\n\", s[\"word3\"], 1e-7 / 3; exit 3 }"},
        lines);
    check_as_on_host(busybox, {"sort", "-k2,2", "-k1,1nr"}, lines);
    check_as_on_host(busybox, {"sed", "-E", "s/([0-9]+) (w[a-z]*)/\\2:\\1/; /7$/d"}, lines);
    check_as_on_host(busybox, {"gzip", "-9"}, lines);
    check_as_on_host(busybox, {"gzip", "-d"}, testing::run_program({busybox, "gzip"}, lines).out);
    check_as_on_host(busybox, {"bc", "-l"}, "scale = 40; 4 * a(1); 2 ^ 200\n");
    check_as_on_host(busybox, {"sha256sum"}, lines);
    check_as_on_host(busybox,
                     {"sh", "-c",
                      "f() { [ $1 -lt 9 ] && f $(($1 + 1)); printf '%s ' $1; }; f 0\n"
                      "read a b; echo \"$b$a\" >&1 2>/dev/null; echo no >/dev/null\n"
                      "read c <<END\nhere\nEND\necho $c '' \"$0\"; exit 7",
                      "-name"},
                     lines);
}

TEST_CASE("Lua, linked from Debian's static library, prints and ends as on the host") {
    const ScratchFolder folder;
    if (!fs::exists("/usr/include/lua5.4")) {
        testing::skip("liblua5.4-dev is not installed");
    }
    const fs::path studies = testing::source_file("firmware/studies/software");
    REQUIRE(run_callsim({"build", studies / "lua.c", "--machine", "x86-64", "--set",
                         "gcc.flags=-O2 -llua5.4", "-o", folder / "lua"})
                .status == 0);
    fs::permissions(folder / "lua", fs::perms::owner_exec, fs::perm_options::add);
    check_as_on_host(folder / "lua", {}, read_file(studies / "work.lua"));
    check_as_on_host(folder / "lua", {}, "print(pcall(error, math.pi), 2^0.5 // 0.1) os.exit(5)");
}

TEST_CASE("programs that are linked with musl, or to lie anywhere, run too") {
    const ScratchFolder folder;
    const auto source =
        folder.write("a.c", c_program(R"(static __thread int n = 2; char* text = malloc(1 << 20);
        sprintf(text, "%s %g %d", argv[1], strtod(argv[2], 0) / 3, ++n); puts(text); return 4;)"));
    for (Words command : {Words{testing::oracle("musl-gcc", "musl-tools"), "-static"},
                          {"gcc", "-static-pie"},
                          {"gcc", "-static-pie", "-m32"},
                          {"gcc", "-static", "-m32", "-s"}}) {
        command.insert(command.end(), {source, "-o", folder / "a"});
        REQUIRE(testing::run_program(command).status == 0);
        check_as_on_host(folder / "a", {"two words", "1e3"}, "");
    }
}

TEST_CASE("a program gets its arguments, and its errors can be kept apart") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    const ScratchFolder folder;
    const std::string body =
        R"(while (*argv) printf("<%s>", *argv++); fflush(stdout); fputs("oh", stderr);)";
    CHECK(run_c(mode, body, {"--", "", "--stats", "--", "a b"}).out ==
          "<guest><><--stats><--><a b>oh");
    CHECK(run_c(mode, body, {"--stderr", folder / "errors"}).out == "<guest>");
    CHECK(read_file(folder / "errors") == "oh");
    testing::check_refused({"run", testing::example("pdp11/mark-jmp.mac"), "--", "x"},
                           "neither arguments nor files");
}

TEST_CASE("time and randomness come from the simulation") {
    const std::string body =
        R"(unsigned r; struct timespec t; struct utsname u; getrandom(&r, 4, 0); uname(&u);
        sleep(3); clock_gettime(CLOCK_REALTIME, &t);
        printf("%ld %s %d\n%ld %x %p", (long)t.tv_sec, u.nodename, clock() < 9000, t.tv_nsec, r, malloc(1));)";
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    const std::string first = run_c(mode, body).out;
    CHECK_THAT(first, Catch::StartsWith("946684803 callsim 1\n"));
    CHECK(run_c(mode, body).out == first);
    CHECK(run_c(mode, body, {"--set", "clock.frequency=20000000"}).out != first);
}

TEST_CASE("a program works on the files of its folder, or on a copy of them") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    const ScratchFolder folder;
    folder.write("root/old", "12345");
    const std::string body = R"(char line[9] = ""; struct stat s; int early = open("old", O_RDONLY);
        mkdir("sub", 0777); chdir("sub"); FILE* f = fopen("../old", "a"); fputs("678", f); fclose(f);
        rename("/old", "new"); symlink("new", "link"); pread(early, line, 4, 4); stat("link", &s);
        printf("%s %s %d %c", getcwd(0, 0), line, (int)s.st_size, *(char*)mmap(0, 8, PROT_READ, MAP_PRIVATE, early, 0));
        DIR* d = opendir("."); for (struct dirent* e; (e = readdir(d));) printf(" %s", e->d_name);)";
    const std::string expected = "/sub 5678 8 1 . .. link new";
    CHECK(run_c(mode, body, {"--root", folder / "root", "--discard-changes"}).out == expected);
    CHECK_THAT(run_c(mode, body, {"--root", folder / "root", "--report", folder / "r.html"}).err,
               Contains("add --discard-changes"));
    CHECK(read_file(folder / "root/old") == "12345");
    CHECK(run_c(mode, body, {"--root", folder / "root"}).out == expected);
    CHECK(read_file(folder / "root/sub/new") == "12345678");
    CHECK_THAT(run_c(mode, R"(fopen("sub/new", "r");)",
                     {"--root", folder / "root", "--stats", folder / "root/sub/new"})
                   .err,
               Contains("also an input"));
    CHECK(read_file(folder / "root/sub/new") == "12345678");
}

TEST_CASE("a program reaches no file outside its folder") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    const ScratchFolder folder;
    const fs::path secret = folder.write("secret", "kept");
    folder.write("root/sub/own", "own");
    fs::create_symlink(secret, folder / "root/absolute");
    fs::create_symlink("../../secret", folder / "root/sub/relative");
    fs::create_symlink("..", folder / "root/up");
    REQUIRE(mkfifo((folder / "root/pipe").c_str(), 0600) == 0);
    const std::string body =
        R"(struct stat s; symlink("../secret", "made"); chdir(".."); chdir("up");
        while (*++argv) {
            printf("%d", (open(*argv, O_RDONLY) >= 0) + (openat(open("/sub", O_RDONLY), *argv, O_RDONLY) >= 0));
            chmod(*argv, 0); link(*argv, "hard"); printf("%d ", open("hard", O_RDONLY) >= 0); unlink("hard");
            write(open(*argv, O_WRONLY | O_CREAT | O_TRUNC, 0600), "lost", 4); unlink("secret");
            rename(*argv, "moved"); unlink("moved");
        })";
    const Outcome outcome =
        run_c(mode, body,
              {"--root", folder / "root", "--", secret, "../secret", "/../../secret", "absolute",
               "sub/relative", "up/secret", "made", "pipe"});
    CHECK(outcome.out == "00 00 00 00 00 00 00 00 ");
    CHECK(read_file(secret) == "kept");
    CHECK(fs::status(secret).permissions() != fs::perms::none);
    CHECK(std::distance(fs::directory_iterator{folder.path()}, {}) == 2);

    const std::string reading = R"(while (*++argv) printf("%d", fopen(*argv, "r") != 0);)";
    CHECK(
        run_c(mode, reading, {"--root", folder / "root", "--", "/../sub/own", "up/sub/own"}).out ==
        "11");
    const Outcome rootless = run_c(mode, reading, {"--", secret, ".", "/dev/null"});
    CHECK(rootless.out == "001");
    CHECK_THAT(rootless.err, Contains("unless --root names a folder"));
}

TEST_CASE("a program that maps or writes without end stops at a stated limit") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    const ScratchFolder folder;
    const Words limited = {"--root", folder.path(), "--set", "linux.write_limit=100000"};
    CHECK_THAT(run_c(mode, "for (;;) mmap(0, 1 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);").err,
               Contains("the limit of memory.size") && Contains("refused memory 1000 times"));
    CHECK(run_c(mode, R"(int n = 0; while (malloc(1 << 20)) ++n; printf("%d", n / 10);)").out ==
          "24");
    for (const char* body :
         {"for (;;) puts(argv[0]);", R"(for (int f = creat("f", 0600);;) write(f, main, 999);)",
          R"(pwrite(creat("g", 0600), "x", 1, 1 << 30);)",
          R"(ftruncate(creat("h", 0600), 1 << 30);)",
          R"(for (;;) mkdir("d", 0700), chdir("d");)"}) {
        const Outcome outcome = run_c(mode, body, limited);
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err, Contains("limit of 100000 bytes; raise linux.write_limit"));
    }
    CHECK(fs::file_size(folder / "f") + fs::file_size(folder / "g") + fs::file_size(folder / "h") <=
          100000);
}

TEST_CASE("memory that is given back is used again, and reads as zero") {
    CHECK(run_c(GENERATE(Mode::x32, Mode::x64), R"(int sum = 0;
        for (int round = 0; round < 20; ++round) {
            char* p = mmap(0, 40 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            sum += p[5] + p[9 << 20]; p[5] = p[9 << 20] = 1;
            p = mremap(p, 40 << 20, 90 << 20, MREMAP_MAYMOVE); sum += 100 * p[9 << 20];
            munmap(p + 4096, 4096); munmap(p, 90 << 20);
        }
        printf("%d", sum);)")
              .out == "2000");
}

TEST_CASE("what one process cannot have gets a clear message") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    for (const auto& [body, message] :
         {std::pair{"fork();", "calls fork"},
          {R"(execl("/bin/sh", "sh", (char*)0);)", "calls execve"},
          {"pthread_t t; pthread_create(&t, 0, (void* (*)(void*))main, 0);", "starts a thread"},
          {"socket(AF_INET, SOCK_STREAM, 0);", "no network"},
          {"abort();", "called abort()"},
          {"signal(SIGUSR1, exit); raise(SIGUSR1);", "handlers of signals are not run"},
          {"int p[2]; pipe(p); read(p[0], p, 1);", "waits at a pipe"}}) {
        const Outcome outcome = run_c(mode, body);
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err, Contains(message));
    }
    const Outcome unknown = run_c(
        mode, R"(syscall(999); printf("%ld", syscall(999)); printf(" %d", errno == ENOSYS);)");
    CHECK(unknown.out == "-1 1");
    CHECK_THAT(unknown.err,
               Catch::StartsWith(
                   "callsim: warning: system call 999 is not served, so it returns ENOSYS\n\nx86"));
}

TEST_CASE("manifests and studies give a program arguments and a folder, which they never change") {
    const ScratchFolder folder;
    folder.write("files/in", "one");
    folder.write(
        "cat.c",
        c_program(
            R"(char t[9] = ""; read(open(argv[1], 0), t, 8); unlink(argv[1]); printf("%s%s", t, argv[2]);)"));
    const std::string common = "machines = 'x86-64'\nprograms = 'cat.c'\nroot = 'files'\n";
    const auto manifest = folder.write(
        "m.toml", "[[test]]\n" + common + "arguments = ['in', 'x y']\noutput = 'onex z'\n");
    CHECK_THAT(run_callsim({"regress", manifest}).out,
               Contains("onex y") && Contains("-- in 'x y'"));
    const auto study = folder.write(
        "s.toml",
        common + "[[case]]\narguments = ['in', 'a']\n[[case]]\narguments = ['in', 'bb']\n");
    const auto hashes = [&] {
        REQUIRE(run_callsim({"sweep", study, "-o", folder / "out"}).status == 0);
        const auto points = testing::json_in(folder / "out/results.json")["points"];
        CHECK(points[1]["arguments"] == "in bb");
        return std::pair{points[0]["output_hash"], points[1]["output_hash"]};
    };
    const auto before = hashes();
    CHECK(before.first != before.second);
    CHECK(read_file(folder / "files/in") == "one");
    folder.write("files/in", "two");
    CHECK(hashes() != before);
}

} // namespace callsim::x86
