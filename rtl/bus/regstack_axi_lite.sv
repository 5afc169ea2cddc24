// The register stack as an AXI4-Lite master, with one transaction under way at a time.
module regstack_axi_lite #(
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

    output logic                   axi_awvalid_o,
    input  logic                   axi_awready_i,
    output logic [AddressBits-1:0] axi_awaddr_o,
    output logic [            2:0] axi_awprot_o,
    output logic                   axi_wvalid_o,
    input  logic                   axi_wready_i,
    output logic [      Width-1:0] axi_wdata_o,
    output logic [    Width/8-1:0] axi_wstrb_o,
    input  logic                   axi_bvalid_i,
    output logic                   axi_bready_o,
    input  logic [            1:0] axi_bresp_i,

    output logic                   axi_arvalid_o,
    input  logic                   axi_arready_i,
    output logic [AddressBits-1:0] axi_araddr_o,
    output logic [            2:0] axi_arprot_o,
    input  logic                   axi_rvalid_i,
    output logic                   axi_rready_o,
    input  logic [      Width-1:0] axi_rdata_i,
    input  logic [            1:0] axi_rresp_i
);

  localparam logic [1:0] Okay = 2'b00;
  localparam logic [2:0] UnprivilegedData = 3'b000;

  if (Width != 32 && Width != 64) begin : g_bad_width
    regstack_Width_on_AXI4_Lite_must_be_32_or_64 stop ();
  end

  logic starts_read, starts_write, busy, writes;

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
      .starts_read_o(starts_read),
      .starts_write_o(starts_write),
      .busy_o(busy),
      .write_o(writes),
      .address_o(axi_awaddr_o),
      .wdata_o(axi_wdata_o),
      .done_i(writes ? axi_bvalid_i : axi_rvalid_i),
      .failed_i((writes ? axi_bresp_i : axi_rresp_i) != Okay),
      .mem_rdata_i(axi_rdata_i),
      .*
  );

  assign axi_araddr_o = axi_awaddr_o;
  assign axi_awprot_o = UnprivilegedData;
  assign axi_arprot_o = UnprivilegedData;
  assign axi_wstrb_o  = '1;
  assign axi_bready_o = busy && writes;
  assign axi_rready_o = busy && !writes;

  always_ff @(posedge clk_i) begin
    axi_awvalid_o <= rst_ni && (starts_write || (axi_awvalid_o && !axi_awready_i));
    axi_wvalid_o  <= rst_ni && (starts_write || (axi_wvalid_o && !axi_wready_i));
    axi_arvalid_o <= rst_ni && (starts_read || (axi_arvalid_o && !axi_arready_i));
  end

`ifdef PROVE_BUS
  `include "proof/axi_lite.svh"
`endif

endmodule
