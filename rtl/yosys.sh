# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts use unit_files
# Sourced by the scripts that run yosys, with rtl/ as the current folder.

unit_files=(regstack_pkg.sv regstack_check.sv regstack_engine.sv regstack_ram.sv regstack.sv
    regstack_pipelined.sv)

# read_design ARGUMENTS TOP [NAME=VALUE]...
# Prints the commands that run read_verilog with ARGUMENTS, and give TOP the configuration's
# parameters, or these.
read_design() {
    local setting
    echo "read_verilog -sv -I. $1"
    printf 'chparam'
    while read -r setting; do
        printf ' -set %s %s' "${setting%%=*}" "${setting#*=}"
    done < <(printf '%s\n' "${@:3}" | cat configuration - | grep '^[^#]')
    printf ' %s\nhierarchy -top %s\nrename -top %s\n' "$2" "$2" "$2"
}
