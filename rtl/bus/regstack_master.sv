// What the bus wrappers share: either unit, the address of each transfer, and the bus error.
//
// A transfer that fails is not answered to the unit, so no word is lost. The processor is held up
// until it asks for the transfer to be tried again. docs/regstack-integration.md is the guide.
module regstack_master #(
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

    // A transfer starts at an edge, is busy from there on, and ends at the edge that is done_i.
    output logic                   starts_read_o,
    output logic                   starts_write_o,
    output logic                   busy_o,
    output logic                   write_o,
    output logic [AddressBits-1:0] address_o,
    output logic [      Width-1:0] wdata_o,
    input  logic                   done_i,
    input  logic                   failed_i,
    input  logic [      Width-1:0] mem_rdata_i
);

  localparam int ByteBits = $clog2(Width / 8);

  if (Width != 8 << ByteBits || Width > 64) begin : g_bad_width
    regstack_Width_on_a_bus_must_be_8_16_32_or_64 stop ();
  end
  if (AddressBits <= ByteBits) begin : g_bad_address
    regstack_AddressBits_must_reach_more_than_one_word stop ();
  end

  logic ready, mem_valid_o, mem_write_o, mem_ready_i;
  logic [IndexBits-1:0] mem_index_o;
  logic [Width-1:0] mem_wdata_o;
  assign ready_o = ready && !bus_error_o;
  assign mem_ready_i = busy_o && done_i && !failed_i;

  if (Pipelined) begin : g_pipelined
    regstack_pipelined #(
        .Depth(Depth),
        .Width(Width),
        .IndexBits(IndexBits),
        .HasBlock(HasBlock),
        .HasBackground(HasBackground),
        .HasSkip(HasSkip)
    ) unit (
        .read_a_i(read_a_i && !bus_error_o),
        .read_b_i(read_b_i && !bus_error_o),
        .op_i(bus_error_o ? 4'd0 : op_i),
        .ready_o(ready),
        .*
    );
  end else begin : g_plain
    regstack #(
        .Depth(Depth),
        .Width(Width),
        .IndexBits(IndexBits),
        .HasBlock(HasBlock),
        .HasBackground(HasBackground),
        .HasSkip(HasSkip)
    ) unit (
        .read_a_i(read_a_i && !bus_error_o),
        .read_b_i(read_b_i && !bus_error_o),
        .op_i(bus_error_o ? 4'd0 : op_i),
        .ready_o(ready),
        .*
    );
  end

  logic starts;
  assign starts = mem_valid_o && !busy_o && !bus_error_o;
  assign starts_read_o = starts && !mem_write_o;
  assign starts_write_o = starts && mem_write_o;

  always_ff @(posedge clk_i) begin
    busy_o <= rst_ni && (busy_o ? !done_i : starts);
    bus_error_o <= rst_ni && (bus_error_o ? !retry_i : busy_o && done_i && failed_i);
    if (starts) begin
      write_o   <= mem_write_o;
      address_o <= base_i + (AddressBits'(mem_index_o) << ByteBits);
      wdata_o   <= mem_wdata_o;
    end
  end

endmodule
