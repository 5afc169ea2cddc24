#include "random_cases.hpp"

namespace callsim::s360 {
namespace {

bool is_among(std::string_view name, std::string_view names) {
    return names.find(" " + std::string{name} + " ") != std::string_view::npos;
}

constexpr std::string_view branches = " BALR BCTR BCR BAL BCT BC BXH BXLE ";
constexpr std::string_view decimal_arithmetic = " ZAP CP AP SP MP DP ";

} // namespace

std::vector<Encoding> RandomCases::instructions() {
    std::vector<Encoding> all{encodings.begin(), encodings.end()};
    std::erase_if(all, [](const Encoding& encoding) {
        return is_among(encoding.mnemonic, " XDECO XDECI XHEXI XHEXO SIO TIO HIO TCH ");
    });
    return all;
}

Word RandomCases::value() {
    const Word any = static_cast<Word>(random_());
    const std::array<Word, 8> choices{0,
                                      below(70),
                                      0 - below(5),
                                      0x7FFF'FFFF + below(3),
                                      any >> below(32),
                                      0 - (any >> below(32)),
                                      any,
                                      any};
    return choices[below(choices.size())];
}

Storage RandomCases::make(const Encoding& encoding) {
    storage_ = Storage{layout::end};
    for (Word address = layout::data; address < layout::end; address += 4) {
        storage_.put(address, value());
    }
    for (unsigned number = 0; number < 16; ++number) {
        set(number, value());
    }
    const Word start = layout::code + 2 * below(2);
    const Word problem_state = one_in(4) ? 0x1'0000 : 0;
    const Word foreign_key = one_in(30) ? 0x30'0000 : 0;
    storage_.put(layout::psw, problem_state | foreign_key);
    storage_.put(layout::psw + 4, below(64) << 24 | start);
    storage_.put_hex(layout::target, "0A02 0A03");
    storage_.put_hex(write_instruction(start, encoding), "0A01");
    return storage_;
}

/// The base and displacement of an address; the registers are set to suit.
Half RandomCases::base_for(Word address, unsigned index, unsigned taken) {
    const unsigned base = below(16);
    const Word displacement = below(base_reach);
    if (base != 0 && base != index && base != taken) {
        const Word rest = address - displacement - (index != 0 ? get(index) : 0);
        set(base, (get(base) & ~address_mask) | (rest & address_mask));
        return static_cast<Half>(base << 12 | displacement);
    }
    if (index != 0 || address >= base_reach) {
        return base_for(address, index, taken);
    }
    return static_cast<Half>(address);
}

Word RandomCases::first_address(const Encoding& encoding) {
    const std::string_view name = encoding.mnemonic;
    if (is_among(name, branches)) {
        return layout::target + 2 * below(2);
    }
    if (name == "LA" || encoding.format == Format::shift) {
        return value() & address_mask;
    }
    if (name == "EX") {
        constexpr std::array subjects = {"AR",  "LCR", "CLI", "XI", "MVC",
                                         "CLC", "TRT", "SVC", "EX"};
        const Encoding& subject = *find_encoding(subjects[below(subjects.size())]);
        const Word address = layout::subject + 2 * below(2);
        if (subject.mnemonic == "EX") {
            storage_.put_hex(address, "44000000");
        } else {
            write_instruction(address, subject);
        }
        return address;
    }
    if (one_in(50)) {
        return 0xC0'0000; // beyond storage
    }
    const Word boundary = is_among(name, " CVB CVD LPSW ")                             ? 8
                          : is_among(name, " LH STH AH SH CH MH ")                     ? 2
                          : encoding.opcode >> 4 == 5 || encoding.format == Format::rs ? 4
                                                                                       : 1;
    const Word address = layout::data + below(0x100) / boundary * boundary;
    if (name == "CVB") {
        pack(address, 8, 1 + below(11));
    } else if (name == "LPSW") {
        storage_.put(address, below(2) << 16);
        storage_.put(address + 4, below(256) << 24 | (layout::target + 2 * below(2)));
    } else if (name == "SSM") {
        storage_.bytes[address] &= 0xFE; // the timer must not interrupt
    }
    return address;
}

void RandomCases::prepare_registers(std::string_view name, unsigned r1, unsigned r2) {
    if (is_among(name, " D DR ") && r1 % 2 == 0 && !one_in(3)) {
        set(r1, get(r1 + 1) >> 31 != 0 ? ~Word{0} : 0);
    } else if (is_among(name, " BALR BCTR BCR ")) {
        set(r2, below(256) << 24 | (layout::target + 2 * below(2)));
    } else if (is_among(name, " SSK ISK ")) {
        set(r1, get(r1) & ~Word{15}); // the Model 50 has no fetch protection
        set(r2, 0x1000 + 16 * below(0x100) + (one_in(8) ? 4 : 0));
    }
}

void RandomCases::pack(Word address, unsigned length, unsigned digits) {
    for (unsigned place = 0; place < 2 * length; ++place) {
        const Word digit = place == 0       ? 10 + below(6)
                           : place > digits ? 0
                           : one_in(3)      ? 9
                                            : below(10);
        Byte& byte = storage_.bytes[address + length - 1 - place / 2];
        const Word nibble = one_in(400) ? below(16) : digit;
        byte = static_cast<Byte>(place % 2 == 0 ? nibble : byte | nibble << 4);
    }
}

/// Chooses the second field, fills both, and returns the length byte.
Byte RandomCases::prepare_fields(const Encoding& encoding, Word first, Word& second) {
    const std::string_view name = encoding.mnemonic;
    const Word length = one_in(4) ? below(256) : below(20);
    second = one_in(3) ? std::max(layout::data, std::min(first, layout::data + 0xF8) + below(9) - 4)
                       : layout::data + below(0x100);
    if (first >= layout::end) {
        return static_cast<Byte>(length);
    }
    if (is_among(name, decimal_arithmetic)) {
        const Word l1 = 1 + below(16);
        const bool is_shorter = is_among(name, " MP DP ") && l1 > 1 && !one_in(10);
        const Word l2 = 1 + below(is_shorter ? std::min<Word>(l1 - 1, 8) : 16);
        second = first + 0x20 + below(8);
        pack(first, l1, below(2 * (is_shorter && !one_in(5) ? l1 - l2 : l1)));
        pack(second, l2, one_in(2) ? 2 * l2 : below(2 * l2));
        return static_cast<Byte>((l1 - 1) << 4 | (l2 - 1));
    }
    if (is_among(name, " ED EDMK ")) {
        constexpr std::array<Byte, 10> pattern{0x20, 0x20, 0x20, 0x20, 0x21,
                                               0x22, 0x40, 0x4B, 0x5C, 0xC3};
        second = first + 0x40;
        for (Word offset = 0; offset < 0x20; ++offset) {
            storage_.put(first + offset, pattern[below(pattern.size())], 1);
        }
        for (Word offset = 0; offset < 0x20; offset += 4) {
            pack(second + offset, 4, below(8));
        }
        return static_cast<Byte>(length % 0x20);
    }
    if (name == "CLC" && one_in(2)) {
        std::copy_n(storage_.bytes.begin() + first, below(length + 2),
                    storage_.bytes.begin() + second);
    }
    return static_cast<Byte>(encoding.format == Format::ss2 ? below(256) : length);
}

Word RandomCases::write_instruction(Word address, const Encoding& encoding) {
    const std::string_view name = encoding.mnemonic;
    const bool wants_pair = is_among(name, " M MR D DR SRDL SLDL SRDA SLDA ") && !one_in(20);
    const unsigned r1 = below(16) & (wants_pair ? 14 : 15);
    const unsigned r2 =
        name == "EX" || (encoding.format == Format::rx && one_in(2)) ? 0 : below(16);
    prepare_registers(name, r1, r2);
    storage_.put(address, encoding.opcode << 8 | r1 << 4 | r2, 2);
    const unsigned length = length_of(encoding.opcode);
    if (length > 2) {
        const Word first = first_address(encoding);
        const Half operand = name == "EX" ? static_cast<Half>(first)
                                          : base_for(first, encoding.format == Format::rx ? r2 : 0);
        storage_.put(address + 2, operand, 2);
        if (length > 4) {
            Word second = 0;
            storage_.put(address + 1, prepare_fields(encoding, first, second), 1);
            storage_.put(address + 4, base_for(second, 0, operand >> 12), 2);
        }
    }
    return address + length;
}

} // namespace callsim::s360
