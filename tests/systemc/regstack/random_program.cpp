#include "callsim/stack_bench/random_program.hpp"

#include "callsim/sim/hierarchy.hpp"

#include <random>

namespace callsim::testing {
namespace {

using namespace regstack;

class RandomProgram {
public:
    RandomProgram(StackBench& bench, const Plan& plan, unsigned seed)
        : bench_{bench}, stacks_{bench.stacks}, plan_{plan}, random_{seed},
          running_(stacks_.size()), waiting_(stacks_.size()) {
        for (std::size_t index = 0; index < stacks_.size(); ++index) {
            running_[index].area = StackBench::area(index);
            waiting_[index].area = StackBench::area(index + stacks_.size());
        }
    }

    void step() {
        const unsigned choice = up_to(99);
        const bool can_return = running_[0].frames.size() > 1;
        if (choice < 12) {
            call();
        } else if (choice < 22 && can_return) {
            ret();
        } else if (choice == 22 && can_return) {
            unwind();
        } else if (choice == 23) {
            switch_context();
        } else if (choice < 34) {
            use_bus();
        } else {
            compute();
        }
    }

private:
    struct Frame {
        std::size_t start = 0;
        unsigned need = 0;
        unsigned saved = 0;
    };
    struct PlainStack {
        Area area;
        std::vector<Word> words;
        std::vector<Frame> frames{{}};

        [[nodiscard]] Window window() const {
            return {static_cast<unsigned>(words.size() - frames.back().start), frames.back().need};
        }
    };

    unsigned up_to(std::size_t most) { return static_cast<unsigned>(random_() % (most + 1)); }

    template <typename Action>
    void on_each(const Action& action) {
        for (std::size_t index = 0; index < stacks_.size(); ++index) {
            action(stacks_[index], running_[index]);
        }
    }

    void compute() {
        const unsigned index = up_to(stacks_.size() - 1);
        RegisterStack& stack = stacks_[index];
        std::vector<Word>& words = running_[index].words;
        const auto [live, need] = running_[index].window();
        const unsigned number = live > 0 ? up_to(live - 1) : 0;
        if (live > 0 && stack.read(number) != words.rbegin()[number]) {
            throw std::logic_error{"a register differs from the plain stack"};
        }
        const Word word = random_();
        const Word kept = word & (~Word{0} >> (64 - plan_.stacks[index].width));
        if (live < need) {
            stack.push(word);
            words.push_back(kept);
        } else if (live > 0) {
            const unsigned pops = up_to(1);
            stack.write(number, word, pops);
            words.rbegin()[number] = kept;
            words.resize(words.size() - pops);
        }
        bench_.tick(1 + up_to(2));
    }

    void call() {
        on_each([&](RegisterStack& stack, PlainStack& plain) {
            const unsigned arguments = up_to(plain.window().live / 2);
            const unsigned need = arguments + up_to(stack.registers() - arguments) * 2 / 3;
            plain.frames.push_back({plain.words.size() - arguments, need});
            stack.call(plain.window());
        });
        bench_.tick();
        on_each([](RegisterStack& stack, PlainStack& plain) {
            plain.frames.back().saved = stack.saved();
        });
    }

    void ret() {
        on_each([](RegisterStack& stack, PlainStack& plain) {
            stack.pop(plain.window().live);
            plain.words.resize(plain.frames.back().start);
        });
        bench_.tick();
        on_each([](RegisterStack& stack, PlainStack& plain) {
            const unsigned saved = plain.frames.back().saved;
            plain.frames.pop_back();
            stack.ret(plain.window(), saved);
        });
        bench_.tick();
    }

    void unwind() {
        const std::size_t kept = 1 + up_to(running_[0].frames.size() - 2);
        std::vector<StackSet::Unwinding> unwindings;
        on_each([&](RegisterStack& /*stack*/, PlainStack& plain) {
            const auto drop = static_cast<WordCount>(plain.words.size() - plain.frames[kept].start);
            plain.words.resize(plain.frames[kept].start);
            plain.frames.resize(kept);
            unwindings.push_back({drop, plain.window()});
        });
        stacks_.unwind(unwindings, Cause::work);
    }

    void switch_context() {
        stacks_.flush(Cause::work);
        bench_.tick(up_to(3));
        std::swap(running_, waiting_);
        std::vector<StackSet::Context> contexts;
        on_each([&](RegisterStack& /*stack*/, PlainStack& plain) {
            contexts.push_back(
                {plain.area, static_cast<WordCount>(plain.words.size()), plain.window()});
        });
        stacks_.adopt(contexts, Cause::work);
    }

    /// The processor does not always wait for its transfer, as with a prefetch.
    void use_bus() {
        stacks_.wait_for_bus();
        bench_.transfers.push_back(
            {bench_.timeline.now(), 4, "cpu", Transfer::Kind::read, 0, 4, 0});
        stacks_.occupy_bus(4);
        bench_.tick(1 + up_to(3));
    }

    StackBench& bench_;
    StackSet& stacks_;
    const Plan& plan_;
    std::mt19937_64 random_;
    std::vector<PlainStack> running_;
    std::vector<PlainStack> waiting_;
};

} // namespace

Record run_random_program(const Plan& plan, const Conditions& conditions) {
    StackBench bench{plan, conditions.wait_states, conditions.run_ahead};
    const auto log = conditions.probes ? std::make_unique<ProbeLog>(bench.stacks) : nullptr;
    RandomProgram program{bench, plan, conditions.seed};
    bench.run(
        [&] {
            while (true) {
                program.step();
            }
        },
        conditions.limit);

    Record record{bench.timeline.account_at(conditions.limit), {}, {}};
    Cycles bus_free_at = 0;
    for (const Transfer& done : bench.transfers) {
        if (done.start < bus_free_at) {
            throw std::logic_error{"two transfers overlap"};
        }
        bus_free_at = done.start + done.length;
        record.transfers.emplace_back(done.start, done.length, done.initiator, done.kind,
                                      done.address, done.data);
    }
    for (const Counter* counter : find_all<Counter>(bench.stacks)) {
        record.counters[name_below(bench.stacks, *counter)] = counter->value();
    }
    return record;
}

} // namespace callsim::testing
