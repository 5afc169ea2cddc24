#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace callsim::s360 {

using Byte = std::uint8_t;
using Half = std::uint16_t;
using Word = std::uint32_t;
using Double = std::uint64_t;

inline constexpr Word address_mask = 0xFF'FFFF;
/// How many bytes one base register reaches.
inline constexpr Word base_reach = 4096;

/// How an instruction's operands are written.
enum class Format : std::uint8_t {
    r,     ///< R1
    i,     ///< I
    rr,    ///< R1,R2
    rx,    ///< R1,D2(X2,B2)
    rs,    ///< R1,R3,D2(B2)
    shift, ///< R1,D2(B2)
    s,     ///< D1(B1)
    si,    ///< D1(B1),I2
    ss,    ///< D1(L,B1),D2(B2)
    ss2,   ///< D1(L1,B1),D2(L2,B2)
};

struct Encoding {
    std::string_view mnemonic;
    Byte opcode;
    Format format;
};

inline constexpr auto encodings = std::to_array<Encoding>({
    {"SPM", 0x04, Format::r},      {"BALR", 0x05, Format::rr},    {"BCTR", 0x06, Format::rr},
    {"BCR", 0x07, Format::rr},     {"SSK", 0x08, Format::rr},     {"ISK", 0x09, Format::rr},
    {"SVC", 0x0A, Format::i},      {"LPR", 0x10, Format::rr},     {"LNR", 0x11, Format::rr},
    {"LTR", 0x12, Format::rr},     {"LCR", 0x13, Format::rr},     {"NR", 0x14, Format::rr},
    {"CLR", 0x15, Format::rr},     {"OR", 0x16, Format::rr},      {"XR", 0x17, Format::rr},
    {"LR", 0x18, Format::rr},      {"CR", 0x19, Format::rr},      {"AR", 0x1A, Format::rr},
    {"SR", 0x1B, Format::rr},      {"MR", 0x1C, Format::rr},      {"DR", 0x1D, Format::rr},
    {"ALR", 0x1E, Format::rr},     {"SLR", 0x1F, Format::rr},     {"STH", 0x40, Format::rx},
    {"LA", 0x41, Format::rx},      {"STC", 0x42, Format::rx},     {"IC", 0x43, Format::rx},
    {"EX", 0x44, Format::rx},      {"BAL", 0x45, Format::rx},     {"BCT", 0x46, Format::rx},
    {"BC", 0x47, Format::rx},      {"LH", 0x48, Format::rx},      {"CH", 0x49, Format::rx},
    {"AH", 0x4A, Format::rx},      {"SH", 0x4B, Format::rx},      {"MH", 0x4C, Format::rx},
    {"CVD", 0x4E, Format::rx},     {"CVB", 0x4F, Format::rx},     {"ST", 0x50, Format::rx},
    {"XDECO", 0x52, Format::rx},   {"XDECI", 0x53, Format::rx},   {"N", 0x54, Format::rx},
    {"CL", 0x55, Format::rx},      {"O", 0x56, Format::rx},       {"X", 0x57, Format::rx},
    {"L", 0x58, Format::rx},       {"C", 0x59, Format::rx},       {"A", 0x5A, Format::rx},
    {"S", 0x5B, Format::rx},       {"M", 0x5C, Format::rx},       {"D", 0x5D, Format::rx},
    {"AL", 0x5E, Format::rx},      {"SL", 0x5F, Format::rx},      {"XHEXI", 0x61, Format::rx},
    {"XHEXO", 0x62, Format::rx},   {"SSM", 0x80, Format::s},      {"LPSW", 0x82, Format::s},
    {"BXH", 0x86, Format::rs},     {"BXLE", 0x87, Format::rs},    {"SRL", 0x88, Format::shift},
    {"SLL", 0x89, Format::shift},  {"SRA", 0x8A, Format::shift},  {"SLA", 0x8B, Format::shift},
    {"SRDL", 0x8C, Format::shift}, {"SLDL", 0x8D, Format::shift}, {"SRDA", 0x8E, Format::shift},
    {"SLDA", 0x8F, Format::shift}, {"STM", 0x90, Format::rs},     {"TM", 0x91, Format::si},
    {"MVI", 0x92, Format::si},     {"TS", 0x93, Format::s},       {"NI", 0x94, Format::si},
    {"CLI", 0x95, Format::si},     {"OI", 0x96, Format::si},      {"XI", 0x97, Format::si},
    {"LM", 0x98, Format::rs},      {"SIO", 0x9C, Format::s},      {"TIO", 0x9D, Format::s},
    {"HIO", 0x9E, Format::s},      {"TCH", 0x9F, Format::s},      {"MVN", 0xD1, Format::ss},
    {"MVC", 0xD2, Format::ss},     {"MVZ", 0xD3, Format::ss},     {"NC", 0xD4, Format::ss},
    {"CLC", 0xD5, Format::ss},     {"OC", 0xD6, Format::ss},      {"XC", 0xD7, Format::ss},
    {"TR", 0xDC, Format::ss},      {"TRT", 0xDD, Format::ss},     {"ED", 0xDE, Format::ss},
    {"EDMK", 0xDF, Format::ss},    {"MVO", 0xF1, Format::ss2},    {"PACK", 0xF2, Format::ss2},
    {"UNPK", 0xF3, Format::ss2},   {"ZAP", 0xF8, Format::ss2},    {"CP", 0xF9, Format::ss2},
    {"AP", 0xFA, Format::ss2},     {"SP", 0xFB, Format::ss2},     {"MP", 0xFC, Format::ss2},
    {"DP", 0xFD, Format::ss2},
});

/// The opcode's first two bits give the length, in bytes.
constexpr unsigned length_of(unsigned opcode) {
    return opcode < 0x40 ? 2 : opcode < 0xC0 ? 4 : 6;
}

/// Null for an opcode that is not in the table.
constexpr const Encoding* find_encoding(unsigned opcode) {
    for (const Encoding& encoding : encodings) {
        if (encoding.opcode == opcode) {
            return &encoding;
        }
    }
    return nullptr;
}

/// Null for an unknown mnemonic.
constexpr const Encoding* find_encoding(std::string_view mnemonic) {
    for (const Encoding& encoding : encodings) {
        if (encoding.mnemonic == mnemonic) {
            return &encoding;
        }
    }
    return nullptr;
}

/// BC with a mask; with R added to the mnemonic, BCR. A mask's usual name comes first.
struct ExtendedBranch {
    std::string_view mnemonic;
    Byte mask;
};

inline constexpr auto extended_branches = std::to_array<ExtendedBranch>({
    {"B", 15},
    {"NOP", 0},
    {"BH", 2},
    {"BL", 4},
    {"BE", 8},
    {"BNH", 13},
    {"BNL", 11},
    {"BNE", 7},
    {"BO", 1},
    {"BP", 2},
    {"BM", 4},
    {"BZ", 8},
    {"BNP", 13},
    {"BNM", 11},
    {"BNZ", 7},
    {"BNO", 14},
});

/// The teaching set has ASSIST's opcodes. The record instructions are written D1(X1,B1),length,
/// with their function in the R1 field.
inline constexpr Byte record_opcode = 0xE0;
inline constexpr Byte dump_registers_opcode = 0xE1;

struct RecordFunction {
    std::string_view mnemonic;
    Byte function;
    Half default_length;
};

inline constexpr RecordFunction xread{"XREAD", 0, 80};
inline constexpr RecordFunction xprnt{"XPRNT", 2, 132};
inline constexpr RecordFunction xdump{"XDUMP", 6, 4};
inline constexpr std::array record_functions{xread, xprnt, xdump};

/// The supervisor calls that are served while a program has no handler of its own.
enum class Service : Byte {
    exit = 3,
    main_storage = 10,
    abend = 13,
    write_to_operator = 35,
    put_byte = 250,
    get_byte = 251,
};

} // namespace callsim::s360
