// The register stack as a Wishbone B4 master. Each word is one classic single read or write cycle.
module regstack_wishbone #(
    parameter bit Pipelined = 1'b1,
    parameter int Depth = 16,
    parameter int Width = 32,
    parameter int IndexBits = 32,
    parameter int AddressBits = 32,
    parameter bit HasBlock = 1'b1,
    parameter bit HasBackground = 1'b1,
    parameter bit HasSkip = 1'b1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [          1:0] policy_i,
    input logic [          8:0] block_i,
    input logic [          8:0] low_i,
    input logic [          8:0] high_i,
    input logic                 skip_i,
    input logic [IndexBits-1:0] capacity_i,

    input  logic             read_a_i,
    input  logic [      8:0] number_a_i,
    output logic [Width-1:0] data_a_o,
    input  logic             read_b_i,
    input  logic [      8:0] number_b_i,
    output logic [Width-1:0] data_b_o,

    input  logic [          3:0] op_i,
    input  logic [          8:0] pops_i,
    input  logic [          8:0] number_i,
    input  logic [    Width-1:0] data_i,
    input  logic [          8:0] live_i,
    input  logic [          8:0] need_i,
    input  logic [IndexBits-1:0] amount_i,
    output logic                 ready_o,
    output logic [          2:0] refusal_o,

    input  logic                 bus_idle_i,
    output logic [          1:0] moving_o,
    output logic [          8:0] live_o,
    output logic [          8:0] resident_o,
    output logic [IndexBits-1:0] stored_o,

    input  logic [AddressBits-1:0] base_i,
    output logic                   bus_error_o,
    input  logic                   retry_i,

    output logic                   wb_cyc_o,
    output logic                   wb_stb_o,
    output logic                   wb_we_o,
    output logic [AddressBits-1:0] wb_adr_o,  // of a byte
    output logic [    Width/8-1:0] wb_sel_o,
    output logic [      Width-1:0] wb_dat_o,
    input  logic [      Width-1:0] wb_dat_i,
    input  logic                   wb_ack_i,
    input  logic                   wb_err_i
);

  assign wb_stb_o = wb_cyc_o;
  assign wb_sel_o = '1;

  logic unused_read, unused_write;

  regstack_master #(
      .Pipelined(Pipelined),
      .Depth(Depth),
      .Width(Width),
      .IndexBits(IndexBits),
      .AddressBits(AddressBits),
      .HasBlock(HasBlock),
      .HasBackground(HasBackground),
      .HasSkip(HasSkip)
  ) master (
      .starts_read_o(unused_read),
      .starts_write_o(unused_write),
      .busy_o(wb_cyc_o),
      .write_o(wb_we_o),
      .address_o(wb_adr_o),
      .wdata_o(wb_dat_o),
      .done_i(wb_ack_i || wb_err_i),
      .failed_i(wb_err_i),
      .mem_rdata_i(wb_dat_i),
      .*
  );

`ifdef PROVE_BUS
  `include "proof/wishbone.svh"
`endif

endmodule
