#include "callsim/toolchain/support/products.hpp"

#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim {

std::string read_product(const std::filesystem::path& product,
                         const std::filesystem::path& source) {
    const std::uintmax_t size = exists(product) ? file_size(product) : 0;
    if (size > max_product_bytes) {
        throw InputError{
            fmt::format("{}: error: the {} made from it is larger than the limit of {} MiB",
                        source.string(), product.filename().string(), max_product_bytes >> 20)};
    }
    return first_bytes(product, size);
}

} // namespace callsim
