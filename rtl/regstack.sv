// A circular register stack that spills its oldest words to memory and fills them back.
//
// The processor names registers from the top, and declares a window on each call and return. The
// unit lowers ready_o until that window is resident and has room to grow. Words move one at a time
// over a ready/valid port. docs/regstack-ports.md is the contract.
module regstack #(
    parameter int Depth = 16,
    parameter int Width = 32,
    parameter int IndexBits = 32,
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
    output logic                 mem_valid_o,
    output logic                 mem_write_o,
    output logic [IndexBits-1:0] mem_index_o,
    output logic [    Width-1:0] mem_wdata_o,
    input  logic                 mem_ready_i,
    input  logic [    Width-1:0] mem_rdata_i,

    output logic [          8:0] live_o,
    output logic [          8:0] resident_o,
    output logic [IndexBits-1:0] stored_o
);

  // regstack_check guards the other parameters.
  if (Width < 1) begin : g_bad_width
    regstack_Width_must_be_at_least_1 stop ();
  end

  localparam int PlaceBits = $clog2(Depth);
  localparam int CountBits = $clog2(Depth + 1);

  logic [Width-1:0] file_q[Depth];
  logic [Depth-1:0] unchanged_q;  // memory holds the same word
  logic [PlaceBits-1:0] top_q;  // the newest word's register, or the one before bottom_q
  logic [PlaceBits-1:0] bottom_q;  // the oldest resident word's register
  logic [CountBits-1:0] resident_q, live_q, need_q;
  logic [IndexBits-1:0] stored_q;
  logic flushed_q;

  function automatic logic [PlaceBits-1:0] ahead(input logic [PlaceBits-1:0] place);
    ahead = place == PlaceBits'(Depth - 1) ? '0 : place + 1'b1;
  endfunction

  function automatic logic [PlaceBits-1:0] back(input logic [PlaceBits-1:0] place,
                                                input logic [CountBits-1:0] steps);
    back = place - PlaceBits'(steps) + (steps > CountBits'(place) ? PlaceBits'(Depth) : '0);
  endfunction

  assign live_o = 9'(live_q);
  assign resident_o = 9'(resident_q);
  assign stored_o = stored_q;
  assign data_a_o = file_q[back(top_q, CountBits'(number_a_i))];
  assign data_b_o = file_q[back(top_q, CountBits'(number_b_i))];

  // The command.

  logic [2:0] refusal;
  logic operation_fits, window_fits;
  logic [IndexBits-1:0] words, headroom;
  assign words = stored_q + IndexBits'(resident_q);
  assign headroom = capacity_i + IndexBits'(Depth) - words;
  assign refusal_o = ready_o ? refusal : regstack_pkg::Accepted;

  regstack_check #(
      .Depth(Depth),
      .IndexBits(IndexBits)
  ) check (
      .read_a_i,
      .number_a_i,
      .read_b_i,
      .number_b_i,
      .op_i,
      .pops_i,
      .number_i,
      .live_i,
      .need_i,
      .amount_i,
      .capacity_i,
      .old_live_i(live_o),
      .old_need_i(9'(need_q)),
      .resident_i(resident_o),
      .stored_i(stored_q),
      .engine_busy_i(moving_o != regstack_pkg::Idle),
      .headroom_i(headroom >> (CountBits + 1) != '0 ? '1 : (CountBits + 1)'(headroom)),
      .refusal_o(refusal),
      .operation_fits_o(operation_fits),
      .window_fits_o(window_fits)
  );

  logic operates, pushes, writes, sets_window, flushes, unwinds, empties;
  assign operates = ready_o && operation_fits;
  assign pushes = operates && op_i == regstack_pkg::OpPush;
  assign writes = operates && op_i == regstack_pkg::OpWrite;
  assign sets_window = ready_o && window_fits;
  assign flushes = sets_window && op_i == regstack_pkg::OpFlush;
  assign unwinds = sets_window && op_i == regstack_pkg::OpUnwind;
  assign empties = (sets_window && op_i == regstack_pkg::OpAdopt) ||
                   (unwinds && amount_i > IndexBits'(resident_q));

  logic [CountBits-1:0] dropped;
  always_comb begin
    if (operates) dropped = CountBits'(pops_i);
    else if (empties) dropped = resident_q;
    else if (unwinds) dropped = CountBits'(amount_i);
    else dropped = '0;
  end

  // The engine.

  // The engine must not see an adopted area before the edge that adopts it.
  logic [IndexBits-1:0] capacity_q;
  always_ff @(posedge clk_i) capacity_q <= capacity_i;

  logic skips, spilled, filled;
  assign mem_write_o = moving_o == regstack_pkg::Spill;
  assign skips = HasSkip && skip_i && mem_write_o && unchanged_q[bottom_q];
  assign mem_valid_o = moving_o != regstack_pkg::Idle && !skips;
  assign mem_index_o = mem_write_o ? stored_q : stored_q - 1'b1;
  assign mem_wdata_o = file_q[bottom_q];
  assign spilled = mem_write_o && (mem_ready_i || skips);
  assign filled = moving_o == regstack_pkg::Fill && mem_ready_i;

  logic [CountBits:0] below, room;
  assign below = {1'b0, resident_q} - {1'b0, live_q};
  assign room  = {1'b0, flushed_q ? CountBits'(0) : CountBits'(Depth) - need_q} - below;

  regstack_engine #(
      .Depth(Depth),
      .HasBlock(HasBlock),
      .HasBackground(HasBackground)
  ) engine (
      .clk_i,
      .rst_ni,
      .policy_i,
      .block_i,
      .low_i,
      .high_i,
      .below_i(below),
      .room_i(room),
      .area_empty_i(stored_q == '0),
      .area_full_i(stored_q == capacity_q),
      .window_set_i(sets_window),
      .bus_idle_i,
      .moved_i(spilled || filled),
      .moving_o,
      .ready_o
  );

  // The state.

  logic [PlaceBits-1:0] top_d, written, under_bottom;
  assign top_d = pushes ? ahead(back(top_q, dropped)) : back(top_q, dropped);
  assign written = pushes ? top_d : back(top_q, CountBits'(number_i));
  assign under_bottom = back(bottom_q, CountBits'(1));

  always_ff @(posedge clk_i) begin
    if (pushes || writes) begin
      file_q[written] <= data_i;
      unchanged_q[written] <= 1'b0;
    end
    if (filled) begin
      file_q[under_bottom] <= mem_rdata_i;
      unchanged_q[under_bottom] <= 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      top_q      <= PlaceBits'(Depth - 1);
      bottom_q   <= '0;
      resident_q <= '0;
      stored_q   <= '0;
    end else begin
      top_q <= top_d;
      resident_q <= resident_q - dropped + CountBits'(pushes) + CountBits'(filled) -
          CountBits'(spilled);
      if (spilled) begin
        bottom_q <= ahead(bottom_q);
        stored_q <= stored_q + 1'b1;
      end else if (filled) begin
        bottom_q <= under_bottom;
        stored_q <= mem_index_o;
      end else if (empties) begin
        stored_q <= op_i == regstack_pkg::OpAdopt ? amount_i : words - amount_i;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni || flushes) begin
      live_q    <= '0;
      need_q    <= '0;
      flushed_q <= rst_ni;
    end else if (sets_window) begin
      live_q    <= CountBits'(live_i);
      need_q    <= CountBits'(need_i);
      flushed_q <= 1'b0;
    end else begin
      live_q <= live_q - dropped + CountBits'(pushes);
    end
  end

`ifdef PROVE_UNIT
  `include "proof/plain.svh"
`endif

endmodule
