#include "callsim/boards/x86/linux.hpp"

#include "callsim/boards/x86/linux/process.hpp"

#include <fmt/format.h>

namespace callsim::x86 {
namespace {

const kernel::Service* service_for(const SystemCalls::Request& request) {
    using namespace kernel;
    const auto number = request.numbering == Mode::x64 ? &Service::number_64 : &Service::number_32;
    for (const auto services : {file_services(), memory_services(), process_services(),
                                path_services(), time_services()}) {
        if (const auto found = std::ranges::find(services, request.number, number);
            found != services.end()) {
            return &*found;
        }
    }
    return nullptr;
}

} // namespace

Linux::Linux(Board& board, Terminal& terminal) : process_{new kernel::Process{board, terminal}} {}

Linux::~Linux() = default;

void Linux::place_heap(Range heap) {
    process_->heap = {heap.start, 0};
    process_->free.add_arena(heap);
}

SystemCalls::Answer Linux::serve(const Request& request) {
    const kernel::Service* service = service_for(request);
    if (service == nullptr) {
        process_->warn(
            fmt::format("system call {} is not served, so it returns ENOSYS", request.number));
        return {Answer::Kind::done, -ENOSYS};
    }
    kernel::Call call{bytes_of(request.numbering), {}};
    std::ranges::copy(request.more_arguments,
                      std::ranges::copy(request.arguments, call.arguments.begin()).out);
    try {
        process_->answer = {Answer::Kind::done};
        process_->answer.value = service->serve(*process_, call);
        return process_->answer;
    } catch (const kernel::Failure& failure) {
        return {Answer::Kind::done, -failure.error};
    } catch (const kernel::NotYet&) {
        return {Answer::Kind::ask_again};
    } catch (const std::system_error& error) {
        throw Fault{
            fmt::format("the host cannot serve system call {}: {}", request.number, error.what())};
    }
}

} // namespace callsim::x86
