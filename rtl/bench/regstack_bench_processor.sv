// Gives a unit a random legal command in every cycle that takes one, and checks each word that it
// reads against a plain array.
module regstack_bench_processor #(
    parameter bit Pipelined = 1'b1,
    parameter int Depth = 16,
    parameter int Frames = 12
) (
    input logic clk_i,
    input logic rst_ni,

    output logic        read_o,
    output logic [ 8:0] number_a_o,
    output logic [ 8:0] number_b_o,
    input  logic [31:0] data_a_i,
    input  logic [31:0] data_b_i,

    output logic [ 3:0] op_o,
    output logic [ 8:0] pops_o,
    output logic [ 8:0] number_o,
    output logic [31:0] data_o,
    output logic [ 8:0] live_o,
    output logic [ 8:0] need_o,
    output logic [31:0] amount_o,
    input  logic        ready_i,
    input  logic [ 2:0] refusal_i
);

  // The registers that this command reads, and those that the next will. The pipelined unit wants
  // the numbers a cycle early: the next command's, unless a stall keeps this one for another cycle.
  logic [8:0] a_q, b_q, next_a_q, next_b_q;
  assign number_a_o = Pipelined && ready_i ? next_a_q : a_q;
  assign number_b_o = Pipelined && ready_i ? next_b_q : b_q;

  // The stack as it will be after the command that is on offer.
  logic [31:0] words[(Frames + 1) * Depth];
  int count, live, need, frames;
  int kept[Frames], caller_need[Frames];
  bit descends;
  logic [31:0] expected_a_q, expected_b_q;

  function automatic int up_to(input int most);
    up_to = most > 0 ? int'($urandom % (most + 1)) : 0;
  endfunction

  task automatic operate;
    int pops, number;
    logic [31:0] word;
    pops = up_to(3) == 0 ? up_to(live) : 0;
    number = up_to(live - 1);
    word = $urandom;
    pops_o <= 9'(pops);
    number_o <= 9'(number);
    data_o <= word;
    if (live - pops < need && up_to(2) != 0) begin
      op_o <= regstack_pkg::OpPush;
      words[count-pops] = word;
      pops--;
    end else if (live > 0 && up_to(1) == 0) begin
      op_o <= regstack_pkg::OpWrite;
      words[count-1-number] = word;
    end else begin
      op_o <= regstack_pkg::OpPop;
    end
    count -= pops;
    live -= pops;
  endtask

  task automatic call;
    op_o <= regstack_pkg::OpCall;
    kept[frames] = live - up_to(live / 2);
    caller_need[frames] = need;
    live -= kept[frames];
    need = live + up_to(Depth - live);
    frames++;
  endtask

  // The words that a procedure leaves are its results, so the caller must have room for them.
  task automatic leave;
    if (kept[frames-1] + live > caller_need[frames-1]) begin
      op_o   <= regstack_pkg::OpPop;
      pops_o <= 9'(live);
      count -= live;
      live = 0;
    end else begin
      op_o <= regstack_pkg::OpRet;
      frames--;
      live += kept[frames];
      need = caller_need[frames];
    end
  endtask

  task automatic choose_command;
    if (frames == 0 || frames == Frames) descends = frames == 0;
    if (op_o == regstack_pkg::OpFlush) op_o <= regstack_pkg::OpAdopt;
    else if (up_to(200) == 0) op_o <= regstack_pkg::OpFlush;
    else if (up_to(5) != 0) operate();
    else if (frames == 0 || (frames < Frames && descends == (up_to(3) != 0))) call();
    else leave();
    live_o   <= 9'(live);
    need_o   <= 9'(need);
    amount_o <= count;
  endtask

  always @(posedge clk_i) begin
    if (!rst_ni) begin
      {count, live, need, frames} = '0;
      {read_o, op_o, pops_o, number_o, live_o, need_o, amount_o} <= '0;
      {a_q, b_q, next_a_q, next_b_q} <= '0;
    end else if (ready_i) begin
      if (refusal_i != regstack_pkg::Accepted) $fatal(1, "refusal %0d of %0d", refusal_i, op_o);
      if (read_o && {data_a_i, data_b_i} !== {expected_a_q, expected_b_q}) begin
        $fatal(1, "read %h and %h for %h and %h", data_a_i, data_b_i, expected_a_q, expected_b_q);
      end
      read_o <= live > 0 && op_o != regstack_pkg::OpFlush;
      {a_q, b_q} <= {next_a_q, next_b_q};
      if (live > 0) begin
        expected_a_q <= words[count-1-int'(next_a_q)];
        expected_b_q <= words[count-1-int'(next_b_q)];
      end
      choose_command();
      next_a_q <= 9'(up_to(live - 1));
      next_b_q <= 9'(up_to(live - 1));
    end
  end

endmodule
