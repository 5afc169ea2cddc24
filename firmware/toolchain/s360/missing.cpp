#include "callsim/toolchain/s360/context.hpp"
#include "callsim/toolchain/support/text.hpp"

namespace callsim::s360::bal {
namespace {

struct Family {
    std::string_view operations; ///< each between blanks
    std::string_view what;
};

constexpr std::array missing_families{
    Family{
        " LE LER LD LDR STE STD AE AER AD ADR AU AUR AW AWR SE SER SD SDR SU SUR SW SWR ME MER MD "
        "MDR DE DER DD DDR CE CER CD CDR HER HDR LTER LTDR LCER LCDR LPER LPDR LNER LNDR ",
        "a floating-point instruction, and floating point is not modelled"},
    Family{
        " ICM STCM CLM MVCL CLCL BAS BASR SRP CS CDS STCK MC MVCIN IPM BSM BASSM BAKR PR MS MSR "
        "LHI AHI CHI MHI BRAS BRC BRCT LARL J JE JNE JH JL JNH JNL JZ JNZ LG LGR STG AMODE RMODE ",
        "from System/370 or later; this machine is a System/360"},
    Family{
        " IF ELSE ELSEIF ENDIF DO ENDDO DOEXIT SELECT WHEN OTHRWISE ENDSEL CASE CASENTRY ENDCASE ",
        "one of IBM's structured programming macros, which are not built in"},
    Family{" OPEN CLOSE GET PUT READ WRITE CHECK DCB DCBD DTFPR DTFCD CCW ",
           "for data sets and channels, which are not modelled; use XREAD, XPRNT or WTO"},
    Family{" STORAGE STIMER TIME WTOR LINK LOAD ATTACH WAIT POST SPIE SNAP EOJ ",
           "an operating system's macro that is not built in"},
};

} // namespace

std::string explain_unknown(const std::string& operation) {
    for (const Family& family : missing_families) {
        if (family.operations.find(" " + operation + " ") != std::string_view::npos) {
            return quote(operation) + " is " + std::string{family.what};
        }
    }
    return quote(operation) + " is not an instruction, a directive or a defined macro";
}

} // namespace callsim::s360::bal
