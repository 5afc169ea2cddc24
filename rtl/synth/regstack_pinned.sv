// The unit between two shift registers, so that it fits a package's pins and all its paths, those
// from and to its ports too, are timed.
module regstack_pinned #(
    parameter bit Pipelined = 1'b1,
    parameter int Depth = 16,
    parameter int Width = 32,
    parameter int IndexBits = 32,
    parameter bit HasBlock = 1'b1,
    parameter bit HasBackground = 1'b1,
    parameter bit HasSkip = 1'b1
) (
    input  logic clock_pin_i,
    input  logic serial_i,
    input  logic capture_i,
    output logic serial_o
);

  logic clk_i;
  SB_GB clock_buffer (
      .USER_SIGNAL_TO_GLOBAL_BUFFER(clock_pin_i),
      .GLOBAL_BUFFER_OUTPUT(clk_i)
  );

  logic rst_ni, skip_i, read_a_i, read_b_i, bus_idle_i, mem_ready_i;
  logic ready_o, mem_valid_o, mem_write_o;
  logic [1:0] policy_i, moving_o;
  logic [2:0] refusal_o;
  logic [3:0] op_i;
  logic [8:0] block_i, low_i, high_i, number_a_i, number_b_i, pops_i, number_i, live_i, need_i;
  logic [8:0] live_o, resident_o;
  logic [IndexBits-1:0] capacity_i, amount_i, mem_index_o, stored_o;
  logic [Width-1:0] data_i, mem_rdata_i, data_a_o, data_b_o, mem_wdata_o;

  localparam int InBits = 6 + 2 + 4 + 9 * 9 + 2 * IndexBits + 2 * Width;
  localparam int OutBits = 3 + 2 + 3 + 2 * 9 + 2 * IndexBits + 3 * Width;
  logic [InBits-1:0] inputs_q;
  logic [OutBits-1:0] outputs, outputs_q;

  assign {rst_ni, skip_i, read_a_i, read_b_i, bus_idle_i, mem_ready_i, policy_i, op_i, block_i,
          low_i, high_i, number_a_i, number_b_i, pops_i, number_i, live_i, need_i, capacity_i,
          amount_i, data_i, mem_rdata_i} = inputs_q;
  assign outputs = {ready_o, mem_valid_o, mem_write_o, moving_o, refusal_o, live_o, resident_o,
                    mem_index_o, stored_o, data_a_o, data_b_o, mem_wdata_o};
  assign serial_o = outputs_q[0];

  always_ff @(posedge clk_i) begin
    inputs_q  <= {inputs_q[InBits-2:0], serial_i};
    outputs_q <= capture_i ? outputs : outputs_q >> 1;
  end

  // Kept apart, so that its cells can be counted alone.
  if (Pipelined) begin : g_pipelined
    (* keep_hierarchy *)
    regstack_pipelined #(
        .Depth(Depth),
        .Width(Width),
        .IndexBits(IndexBits),
        .HasBlock(HasBlock),
        .HasBackground(HasBackground),
        .HasSkip(HasSkip)
    ) unit (.*);
  end else begin : g_plain
    (* keep_hierarchy *)
    regstack #(
        .Depth(Depth),
        .Width(Width),
        .IndexBits(IndexBits),
        .HasBlock(HasBlock),
        .HasBackground(HasBackground),
        .HasSkip(HasSkip)
    ) unit (.*);
  end

endmodule
