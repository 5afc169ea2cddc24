// The register stack with its file in block RAM. It has the ports and the commands of regstack.
//
// A register is named in one cycle and read in the next, when the command that uses it is given. A
// word that is written in between comes through a bypass, so every cycle can take a command that
// depends on the one before. docs/regstack-pipelined.md is the contract.
module regstack_pipelined #(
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

  // Word i of the stack lies at place i modulo the RAM's size, so the counts serve as pointers.
  localparam int PlaceBits = $clog2(Depth);
  localparam int CountBits = $clog2(Depth + 1);
  localparam int SumBits = CountBits + 1;

  logic [IndexBits-1:0] stored_q;
  logic [CountBits-1:0] resident_q, live_q, need_q;

  // These follow from the counts, and are kept so that ready_o and the check start from registers.
  logic [SumBits-1:0] below_q, room_q;  // see regstack_engine
  logic [SumBits-1:0] headroom_n_q;  // see regstack_check; inverted, as the check subtracts it

  logic [8:0] number_a_q, number_b_q;
  logic refused_q;  // the last cycle looked ahead past a command that was refused
  logic fill_waits_q;  // a filled word waits for the write port

  assign live_o = 9'(live_q);
  assign resident_o = 9'(resident_q);
  assign stored_o = stored_q;

  // The check.

  logic [2:0] refusal;
  logic operation_fits, window_fits, operates, sets_window;
  assign refusal_o = ready_o ? refusal : regstack_pkg::Accepted;
  assign operates = ready_o && operation_fits;
  assign sets_window = ready_o && window_fits;

  regstack_check #(
      .Depth(Depth),
      .IndexBits(IndexBits)
  ) check (
      .read_a_i,
      .number_a_i(number_a_q),
      .read_b_i,
      .number_b_i(number_b_q),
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
      .engine_busy_i(HasBackground && moving_o != regstack_pkg::Idle),
      .headroom_i(~headroom_n_q),
      .refusal_o(refusal),
      .operation_fits_o(operation_fits),
      .window_fits_o(window_fits)
  );

  // The engine.

  // The engine must not see an adopted area before the edge that adopts it.
  logic [IndexBits-1:0] capacity_q;
  always_ff @(posedge clk_i) capacity_q <= capacity_i;

  logic holds_window, is_unchanged, fills, skips, filled, moved;
  logic [IndexBits-1:0] stored_moved;
  assign ready_o = holds_window && !refused_q;
  assign fills = moving_o == regstack_pkg::Fill;
  assign skips = HasSkip && skip_i && mem_write_o && is_unchanged;
  assign filled = fills && mem_ready_i;
  assign moved = filled || (mem_write_o && (mem_ready_i || skips));
  assign stored_moved = stored_q + (fills ? '1 : IndexBits'(1));
  assign mem_valid_o = moving_o != regstack_pkg::Idle && !skips;
  assign mem_write_o = moving_o == regstack_pkg::Spill;
  assign mem_index_o = fills ? stored_moved : stored_q;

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
      .below_i(below_q),
      .room_i(room_q),
      .area_empty_i(stored_q == '0),
      .area_full_i(stored_q == capacity_q),
      .window_set_i(sets_window),
      .bus_idle_i(bus_idle_i && !fill_waits_q),
      .moved_i(moved),
      .moving_o,
      .ready_o(holds_window)
  );

  // The command's effect, worked out beside the check as if it were accepted.

  logic is_push, is_write, is_unwind, is_flush, is_adopt, is_operation;
  assign is_push = op_i == regstack_pkg::OpPush;
  assign is_write = op_i == regstack_pkg::OpWrite;
  assign is_unwind = op_i == regstack_pkg::OpUnwind;
  assign is_flush = op_i == regstack_pkg::OpFlush;
  assign is_adopt = op_i == regstack_pkg::OpAdopt;
  assign is_operation = op_i == regstack_pkg::OpPop || is_push || is_write;

  logic [IndexBits-1:0] words, left;  // before and after an unwind or an adopt
  logic [SumBits-1:0] growth, unwound;
  logic empties;
  assign words = stored_q + IndexBits'(resident_q);
  assign left = is_adopt ? amount_i : ~(~words + amount_i);
  assign growth = SumBits'(is_push) - SumBits'(pops_i);
  assign unwound = SumBits'(resident_q) - {1'b0, CountBits'(amount_i)};
  assign empties = is_adopt || (is_unwind && (amount_i >> CountBits != '0 || unwound[CountBits]));

  // Only in the background can a move end in the cycle of a command.
  logic [SumBits-1:0] arriving, resident_moved, resident, kept, new_live, may_stay;
  assign arriving = fills ? SumBits'(1) : '1;
  assign resident_moved = SumBits'(resident_q) + arriving;
  assign resident = HasBackground && moved ? resident_moved : SumBits'(resident_q);
  assign kept = empties ? '0 : is_unwind ? unwound : resident;
  assign new_live = is_flush ? '0 : SumBits'(live_i);
  assign may_stay = is_flush ? '0 : SumBits'(Depth) - SumBits'(need_i) + SumBits'(live_i);

  // The counts. The check, which ends late, only enables them.

  logic by_command, by_window;
  assign by_command = HasBackground ? operates || sets_window : ready_o;
  assign by_window  = HasBackground ? sets_window : ready_o;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      stored_q   <= '0;
      resident_q <= '0;
      live_q     <= '0;
      need_q     <= '0;
      below_q    <= '0;
      room_q     <= SumBits'(Depth);
    end else begin
      if (moved || (sets_window && empties)) stored_q <= moved ? stored_moved : left;
      if (moved || operates || sets_window) begin
        resident_q <=
            CountBits'(!by_command ? resident_moved : is_operation ? resident + growth : kept);
      end
      if (operates || sets_window) begin
        live_q <= CountBits'(is_operation ? SumBits'(live_q) + growth : new_live);
      end
      if (sets_window) need_q <= is_flush ? '0 : CountBits'(need_i);
      if (moved || sets_window) begin
        below_q <= by_window ? kept - new_live : below_q + arriving;
        room_q  <= by_window ? may_stay - kept : room_q - arriving;
      end
    end
  end

  // The look ahead, which does not wait for the check: after a refusal it is made again.

  logic [SumBits-1:0] top, limit_n;  // the low bits of the next cycle's words, and of their limit
  logic area_is_tight;
  assign top = !ready_o ? SumBits'(words) : is_operation ? SumBits'(words) + growth :
      is_unwind || is_adopt ? SumBits'(left) : SumBits'(words);
  assign limit_n = ~(SumBits'(capacity_i)) - SumBits'(Depth);
  assign area_is_tight = IndexBits'(~(stored_q + ~capacity_i)) >> CountBits == '0;

  always_ff @(posedge clk_i) begin
    headroom_n_q <= rst_ni && area_is_tight && !(ready_o && empties) ? top + limit_n : '0;
    number_a_q <= number_a_i;
    number_b_q <= number_b_i;
    refused_q <= rst_ni && refusal_o != regstack_pkg::Accepted;
  end

  // The write port. The processor's word goes first, and a filled word waits for a free cycle.

  logic puts, writes, takes_put;
  logic [PlaceBits-1:0] put_place, write_place;
  logic [Width-1:0] fill_q, word, written_q;
  assign puts = operates && (is_push || is_write);
  assign writes = puts || filled || fill_waits_q;
  assign takes_put = HasBackground ? puts : !fills;
  assign put_place = PlaceBits'(words) + ~(PlaceBits'(is_push ? pops_i : number_i)) +
      PlaceBits'(is_push);
  assign write_place = takes_put ? put_place : PlaceBits'(fill_waits_q ? stored_q : stored_moved);
  assign word = takes_put ? data_i : fill_waits_q ? fill_q : mem_rdata_i;

  always_ff @(posedge clk_i) begin
    fill_waits_q <= HasBackground && rst_ni && puts && (filled || fill_waits_q);
    if (filled) fill_q <= mem_rdata_i;
    written_q <= word;
  end

  // The read ports, each with a copy of the file, and their bypasses.

  logic [PlaceBits-1:0] place_a, place_b;
  logic [Width-1:0] word_a, word_b, oldest;
  logic collided_a, collided_b, collided_oldest, was_filled;
  assign place_a = PlaceBits'(top) + ~(PlaceBits'(number_a_i));
  assign place_b = PlaceBits'(top) + ~(PlaceBits'(number_b_i));
  assign data_a_o = collided_a ? written_q : word_a;
  assign data_b_o = collided_b ? written_q : word_b;

  // Only a word that was filled in the background can be spilled in the cycle after its write.
  assign mem_wdata_o = HasBackground && collided_oldest ? written_q : oldest;
  assign is_unchanged = (HasBackground && collided_oldest) || was_filled;

  regstack_ram #(
      .PlaceBits(PlaceBits),
      .Width(Width)
  ) file_a (
      .clk_i,
      .write_i(writes),
      .write_place_i(write_place),
      .word_i(word),
      .read_place_i(place_a),
      .word_o(word_a),
      .collided_o(collided_a)
  );

  regstack_ram #(
      .PlaceBits(PlaceBits),
      .Width(Width)
  ) file_b (
      .clk_i,
      .write_i(writes),
      .write_place_i(write_place),
      .word_i(word),
      .read_place_i(place_b),
      .word_o(word_b),
      .collided_o(collided_b)
  );

  regstack_ram #(
      .PlaceBits(PlaceBits),
      .Width(Width + 1)
  ) file_oldest (
      .clk_i,
      .write_i(writes),
      .write_place_i(write_place),
      .word_i({!takes_put, word}),
      .read_place_i(PlaceBits'(moved ? stored_moved : stored_q)),
      .word_o({was_filled, oldest}),
      .collided_o(collided_oldest)
  );

`ifdef PROVE_UNIT
  `include "proof/pipelined.svh"
`endif

endmodule
