// The spill engine's control: which way a word moves in this cycle, and whether the processor must
// wait. It plans nothing ahead. A demanded move follows from the counts, which stand still while
// the processor waits; only a background move has to be remembered.
module regstack_engine #(
    parameter int Depth = 16
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [1:0] policy_i,
    input logic [8:0] block_i,
    input logic [8:0] low_i,
    input logic [8:0] high_i,

    input logic [8:0] resident_i,
    input logic [8:0] live_i,
    input logic [8:0] need_i,
    input logic       flushed_i,     // the window was set by a flush
    input logic       area_empty_i,
    input logic       area_full_i,

    input logic window_set_i,  // by a command that is carried out in this cycle
    input logic bus_idle_i,
    input logic moved_i,       // this is the last cycle of a move

    output logic [1:0] moving_o,
    output logic       ready_o
);

  logic [1:0] background_q;
  logic [8:0] in_block_q;  // the words moved of a block that has been begun
  logic       block_spills_q;

  logic [9:0] claimed;
  logic can_spill, can_fill, owes_spill, owes_fill, background_in_way;
  assign claimed = 10'(resident_i) + 10'(need_i) - 10'(live_i);
  assign can_spill = resident_i > live_i && !area_full_i;
  assign can_fill = claimed < 10'(Depth) && !area_empty_i;

  assign owes_spill = claimed > 10'(Depth) || (flushed_i && resident_i != '0) ||
                      (in_block_q != '0 && block_spills_q && can_spill);
  assign owes_fill = resident_i < live_i || (in_block_q != '0 && !block_spills_q && can_fill);

  // The window is held now, but would not be once the word in flight arrives.
  assign background_in_way =
      (background_q == regstack_pkg::Spill && resident_i == live_i) ||
      (background_q == regstack_pkg::Fill && (claimed == 10'(Depth) || flushed_i));

  assign ready_o = !owes_spill && !owes_fill && !background_in_way;

  always_comb begin
    if (background_q != regstack_pkg::Idle) moving_o = background_q;
    else if (owes_spill) moving_o = regstack_pkg::Spill;
    else if (owes_fill) moving_o = regstack_pkg::Fill;
    else moving_o = regstack_pkg::Idle;
  end

  logic may_start;
  assign may_start = policy_i == regstack_pkg::Background && moving_o == regstack_pkg::Idle &&
                     bus_idle_i && !window_set_i && !flushed_i;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || moved_i) background_q <= regstack_pkg::Idle;
    else if (may_start && claimed > 10'(high_i) && can_spill) background_q <= regstack_pkg::Spill;
    else if (may_start && claimed < 10'(low_i) && can_fill) background_q <= regstack_pkg::Fill;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni || window_set_i) begin
      in_block_q     <= '0;
      block_spills_q <= 1'b0;
    end else if (moved_i && policy_i == regstack_pkg::Block) begin
      in_block_q     <= in_block_q + 9'd1 == block_i ? '0 : in_block_q + 9'd1;
      block_spills_q <= moving_o == regstack_pkg::Spill;
    end
  end

`ifdef FORMAL
  `include "proof/engine_invariants.svh"
`endif

endmodule
