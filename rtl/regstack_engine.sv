// The spill engine's control: which way a word moves in this cycle, and whether the processor must
// wait. It plans nothing ahead. A demanded move follows from the counts, which stand still while
// the processor waits; only a background move has to be remembered.
module regstack_engine #(
    parameter int Depth = 16,
    parameter bit HasBlock = 1'b1,
    parameter bit HasBackground = 1'b1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [1:0] policy_i,
    input logic [8:0] block_i,
    input logic [8:0] low_i,
    input logic [8:0] high_i,

    // In two's complement: the resident words under the window, and the registers that are not
    // claimed. After a flush every register counts as needed.
    input logic [$clog2(Depth + 1):0] below_i,
    input logic [$clog2(Depth + 1):0] room_i,
    input logic                       area_empty_i,
    input logic                       area_full_i,

    input logic window_set_i,  // by a command that is carried out in this cycle
    input logic bus_idle_i,
    input logic moved_i,       // this is the last cycle of a move

    output logic [1:0] moving_o,
    output logic       ready_o
);

  localparam int Sign = $clog2(Depth + 1);

  logic [1:0] background_q, background;
  logic [8:0] in_block_q;  // the words moved of a block that has been begun
  logic block_spills_q, in_block;
  assign background = HasBackground ? background_q : regstack_pkg::Idle;
  assign in_block   = HasBlock && in_block_q != '0;

  logic can_spill, can_fill, owes_spill, owes_fill, background_in_way;
  assign can_spill = !below_i[Sign] && below_i != '0 && !area_full_i;
  assign can_fill = !room_i[Sign] && room_i != '0 && !area_empty_i;

  assign owes_spill = room_i[Sign] || (in_block && block_spills_q && can_spill);
  assign owes_fill = below_i[Sign] || (in_block && !block_spills_q && can_fill);

  // The window is held now, but would not be once the word in flight arrives.
  assign background_in_way = (background == regstack_pkg::Spill && below_i == '0) ||
                             (background == regstack_pkg::Fill && room_i == '0);

  assign ready_o = !owes_spill && !owes_fill && !background_in_way;

  always_comb begin
    if (background != regstack_pkg::Idle) moving_o = background;
    else if (owes_spill) moving_o = regstack_pkg::Spill;
    else if (owes_fill) moving_o = regstack_pkg::Fill;
    else moving_o = regstack_pkg::Idle;
  end

  logic may_start;
  logic [8:0] claimed;  // while the window is held
  assign may_start = policy_i == regstack_pkg::Background && moving_o == regstack_pkg::Idle &&
                     bus_idle_i && !window_set_i;
  assign claimed = 9'(Depth) - 9'(room_i);

  always_ff @(posedge clk_i) begin
    if (!rst_ni || moved_i) background_q <= regstack_pkg::Idle;
    else if (may_start && claimed > high_i && can_spill) background_q <= regstack_pkg::Spill;
    else if (may_start && claimed < low_i && can_fill) background_q <= regstack_pkg::Fill;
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

endmodule
