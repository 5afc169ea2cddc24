// The need check: finds the first reason, if there is one, to refuse a cycle's reads and command.
module regstack_check #(
    parameter int Depth = 16,
    parameter int IndexBits = 32
) (
    input logic                 read_a_i,
    input logic [          8:0] number_a_i,
    input logic                 read_b_i,
    input logic [          8:0] number_b_i,
    input logic [          3:0] op_i,
    input logic [          8:0] pops_i,
    input logic [          8:0] number_i,
    input logic [          8:0] live_i,
    input logic [          8:0] need_i,
    input logic [IndexBits-1:0] amount_i,
    input logic [IndexBits-1:0] capacity_i,

    input logic [          8:0] old_live_i,
    input logic [          8:0] old_need_i,
    input logic [          8:0] resident_i,
    input logic [IndexBits-1:0] stored_i,
    input logic                 engine_busy_i,

    // The words that the registers and the area can still take. It need be exact only below Depth.
    input logic [$clog2(Depth + 1):0] headroom_i,

    // The two kinds of command are passed apart, since only one waits for the wide sums.
    output logic [2:0] refusal_o,
    output logic       operation_fits_o,  // a pop, push or write that is not refused
    output logic       window_fits_o      // likewise, a command that sets the window
);

  // A bad parameter stops elaboration by naming a module that does not exist, since some tools
  // cannot read $error here and others only warn of it.
  if (Depth < 2 || Depth > 256) begin : g_bad_depth
    regstack_Depth_must_be_2_to_256 stop ();
  end
  if (IndexBits < $clog2(Depth + 1)) begin : g_bad_index
    regstack_IndexBits_must_be_enough_to_count_Depth stop ();
  end

  logic is_pop, is_push, is_write, is_call, is_ret, is_unwind, is_flush, is_adopt;
  assign is_pop = op_i == regstack_pkg::OpPop;
  assign is_push = op_i == regstack_pkg::OpPush;
  assign is_write = op_i == regstack_pkg::OpWrite;
  assign is_call = op_i == regstack_pkg::OpCall;
  assign is_ret = op_i == regstack_pkg::OpRet;
  assign is_unwind = op_i == regstack_pkg::OpUnwind;
  assign is_flush = op_i == regstack_pkg::OpFlush;
  assign is_adopt = op_i == regstack_pkg::OpAdopt;

  logic is_operation, has_window;
  assign is_operation = is_pop || is_push || is_write;
  assign has_window = is_call || is_ret || is_unwind || is_adopt;

  localparam int SumBits = (IndexBits > 9 ? IndexBits : 9) + 1;

  // a > b and a >= b as bare carry chains. yosys makes slower logic of the operators.
  function automatic logic above(input logic [8:0] a, input logic [8:0] b);
    above = 1'(({1'b0, a} + {1'b0, ~b}) >> 9);
  endfunction

  function automatic logic reaches(input logic [8:0] a, input logic [8:0] b);
    reaches = 1'(({1'b0, a, 1'b1} + {1'b0, ~b, 1'b1}) >> 10);
  endfunction

  function automatic logic wide_above(input logic [SumBits-1:0] a, input logic [SumBits-1:0] b);
    wide_above = 1'(({1'b0, a} + {1'b0, ~b}) >> SumBits);
  endfunction

  logic bad_read, bad_write, pops_too_many, pushes_too_many;
  assign bad_read = (read_a_i && reaches(number_a_i, old_live_i)) ||
                    (read_b_i && reaches(number_b_i, old_live_i));
  assign bad_write = is_write && reaches(number_i, old_live_i);
  assign pops_too_many = is_operation && above(pops_i, old_live_i);
  assign pushes_too_many = is_push && pops_i == '0 && old_live_i == old_need_i;

  // Only an unwind and an adopt wait for sums as wide as the stack.
  logic [SumBits-1:0] words, reach;
  logic few_words, small_amount;
  assign words = SumBits'(IndexBits'(stored_i + IndexBits'(resident_i)));
  assign reach = SumBits'(amount_i) + SumBits'(live_i);
  assign few_words = stored_i >> 9 == '0 && !words[9];
  assign small_amount = amount_i >> 9 == '0;

  logic is_busy, lacks_words, lacks_need, need_too_large;
  assign is_busy = engine_busy_i && (is_unwind || is_adopt);
  assign lacks_words = (is_call && above(live_i, old_live_i)) ||
                       (is_ret && few_words && !reaches(words[8:0], live_i)) ||
                       (is_unwind && wide_above(reach, words)) ||
                       (is_adopt && small_amount && above(live_i, 9'(amount_i)));
  assign lacks_need = has_window && above(live_i, need_i);
  assign need_too_large = has_window && above(need_i, 9'(Depth));

  // A need beyond the headroom fits only if the words over it are live already, or are dropped.
  logic [10:0] last_over;
  logic is_over, exhausted;
  assign last_over = 11'(need_i) + ~(11'(headroom_i));
  assign is_over = last_over[10:9] == '0;
  assign exhausted = ((is_call || is_ret) && is_over && reaches(last_over[8:0], live_i)) ||
      (is_unwind && is_over && small_amount && !reach[9] && reaches(last_over[8:0], reach[8:0])) ||
      (is_flush && 32'(headroom_i) < Depth) ||
      (is_adopt && wide_above(SumBits'(amount_i), SumBits'(capacity_i)));

  assign operation_fits_o = is_operation &&
      !(bad_read || bad_write || pops_too_many || pushes_too_many);
  assign window_fits_o = (has_window || is_flush) &&
      !(bad_read || is_busy || lacks_words || lacks_need || need_too_large || exhausted);

  always_comb begin
    if (bad_read || bad_write) refusal_o = regstack_pkg::BadRegister;
    else if (is_busy) refusal_o = regstack_pkg::EngineBusy;
    else if (pops_too_many || lacks_words) refusal_o = regstack_pkg::Underflow;
    else if (pushes_too_many || lacks_need) refusal_o = regstack_pkg::Overflow;
    else if (need_too_large) refusal_o = regstack_pkg::NeedTooLarge;
    else if (exhausted) refusal_o = regstack_pkg::AreaExhausted;
    else refusal_o = regstack_pkg::Accepted;
  end

endmodule
