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
    input logic [IndexBits-1:0] words_i,
    input logic                 engine_busy_i,

    output logic [2:0] refusal_o
);

  // Wide enough that no sum of three ports wraps.
  localparam int SumBits = (IndexBits > 9 ? IndexBits : 9) + 2;

  logic is_pop, is_push, is_write, is_call, is_ret, is_unwind, is_flush, is_adopt;
  assign is_pop = op_i == regstack_pkg::OpPop;
  assign is_push = op_i == regstack_pkg::OpPush;
  assign is_write = op_i == regstack_pkg::OpWrite;
  assign is_call = op_i == regstack_pkg::OpCall;
  assign is_ret = op_i == regstack_pkg::OpRet;
  assign is_unwind = op_i == regstack_pkg::OpUnwind;
  assign is_flush = op_i == regstack_pkg::OpFlush;
  assign is_adopt = op_i == regstack_pkg::OpAdopt;

  logic has_window;
  assign has_window = is_call || is_ret || is_unwind || is_adopt;

  // The words that the new stack is cut from, and those that are dropped or in its window.
  logic [SumBits-1:0] available, taken;
  assign available = is_adopt ? SumBits'(amount_i) : SumBits'(words_i);
  assign taken = SumBits'(live_i) + (is_unwind ? SumBits'(amount_i) : '0);

  logic bad_register, underflow, overflow, exhausted;
  assign bad_register = (read_a_i && number_a_i >= old_live_i) ||
                        (read_b_i && number_b_i >= old_live_i) ||
                        (is_write && number_i >= old_live_i);
  assign underflow = ((is_pop || is_push || is_write) && pops_i > old_live_i) ||
                     (is_call && live_i > old_live_i) || (has_window && taken > available);
  assign overflow = (is_push && pops_i == '0 && old_live_i == old_need_i) ||
                    (has_window && live_i > need_i);
  assign exhausted = is_flush || is_adopt ? available > SumBits'(capacity_i) :
      has_window && available + SumBits'(need_i) > SumBits'(capacity_i) + SumBits'(Depth) + taken;

  always_comb begin
    if (bad_register) refusal_o = regstack_pkg::BadRegister;
    else if (engine_busy_i && (is_unwind || is_adopt)) refusal_o = regstack_pkg::EngineBusy;
    else if (underflow) refusal_o = regstack_pkg::Underflow;
    else if (overflow) refusal_o = regstack_pkg::Overflow;
    else if (has_window && need_i > 9'(Depth)) refusal_o = regstack_pkg::NeedTooLarge;
    else if (exhausted) refusal_o = regstack_pkg::AreaExhausted;
    else refusal_o = regstack_pkg::Accepted;
  end

endmodule
