// Included in both units, through plain.svh and pipelined.svh: the proof that a unit behaves as a
// stack without bounds, and that its stalls end.
//
// The solver picks any one place on the stack. A reference, which sees only the ports, follows the
// word at that place, and a one-word memory follows its cell in the spill area. Since the place is
// arbitrary, a word that is lost, duplicated or out of order anywhere breaks an assertion.

// The unit's own file drives these.
logic [8:0] f_number_a, f_number_b;  // of the registers that this cycle reads
logic f_pauses;  // the unit may stall without moving a word
logic f_flushed;  // the window was set by a flush

// The flattened engine drives these.
(* hierconn *) wire [1:0] \engine.background ;
(* hierconn *) wire \engine.in_block ;
(* hierconn *) wire \engine.block_spills_q ;

logic f_started_q = 1'b0;
logic [IndexBits-1:0] f_place;
logic [Width-1:0] f_adopted_word;
assign f_place = $anyconst;
assign f_adopted_word = $anyseq;

// The reference.

logic f_taken, f_adopts;
logic [IndexBits-1:0] f_words_q;
logic [Width-1:0] f_word_q, f_cell_q;
assign f_taken  = ready_o && refusal_o == regstack_pkg::Accepted;
assign f_adopts = f_taken && op_i == regstack_pkg::OpAdopt;

function automatic logic [IndexBits+1:0] f_wide(input logic [IndexBits-1:0] count);
  f_wide = {2'b0, count};
endfunction

function automatic logic f_names_place(input logic [8:0] number);
  f_names_place = f_words_q - IndexBits'(number) - 1'b1 == f_place;
endfunction

always_ff @(posedge clk_i) begin
  f_started_q <= 1'b1;
  if (mem_valid_o && mem_ready_i && mem_write_o && mem_index_o == f_place) f_cell_q <= mem_wdata_o;
  if (!rst_ni) f_words_q <= '0;
  else if (f_taken) begin
    case (op_i)
      regstack_pkg::OpPop: f_words_q <= f_words_q - IndexBits'(pops_i);
      regstack_pkg::OpPush: begin
        f_words_q <= f_words_q - IndexBits'(pops_i) + 1'b1;
        if (f_words_q - IndexBits'(pops_i) == f_place) f_word_q <= data_i;
      end
      regstack_pkg::OpWrite: begin
        f_words_q <= f_words_q - IndexBits'(pops_i);
        if (f_names_place(number_i)) f_word_q <= data_i;
      end
      regstack_pkg::OpUnwind: f_words_q <= f_words_q - amount_i;
      regstack_pkg::OpAdopt: begin
        f_words_q <= amount_i;
        f_word_q  <= f_adopted_word;
        f_cell_q  <= f_adopted_word;
      end
      default: ;
    endcase
  end
end

// What the contract asks of the surroundings.

localparam logic [IndexBits-1:0] FMostCapacity = {IndexBits{1'b1}} - IndexBits'(Depth);

logic [29:0] f_setup, f_setup_q;
logic [1:0] f_policy;
assign f_policy = f_setup_q[29:28];
assign f_setup = {policy_i, block_i, low_i, high_i, skip_i};
always_ff @(posedge clk_i) f_setup_q <= f_setup;

always_comb begin
  assume (f_started_q || !rst_ni);
  assume (op_i <= regstack_pkg::OpAdopt);
  assume (capacity_i <= FMostCapacity);
  if (rst_ni) assume (f_setup == f_setup_q);
  if (rst_ni && !f_adopts) assume (capacity_i == capacity_q);
  if (mem_valid_o && !mem_write_o && mem_index_o == f_place) assume (mem_rdata_i == f_cell_q);
end

// The contract's table of refusals, in sums that cannot wrap.

localparam int FSumBits = IndexBits + 12;
logic f_operates, f_has_window, f_unwinds, f_takes_area;
logic [FSumBits-1:0] f_had, f_gone;
logic [2:0] f_refusal;
assign f_operates = op_i >= regstack_pkg::OpPop && op_i <= regstack_pkg::OpWrite;
assign f_has_window = op_i >= regstack_pkg::OpCall && op_i != regstack_pkg::OpFlush;
assign f_unwinds = op_i == regstack_pkg::OpUnwind;
assign f_takes_area = op_i == regstack_pkg::OpAdopt;
assign f_had = FSumBits'(f_takes_area ? amount_i : f_words_q);
assign f_gone = FSumBits'(live_i) + (f_unwinds ? FSumBits'(amount_i) : '0);

always_comb begin
  if (!ready_o) f_refusal = regstack_pkg::Accepted;
  else if ((read_a_i && f_number_a >= live_o) || (read_b_i && f_number_b >= live_o) ||
           (op_i == regstack_pkg::OpWrite && number_i >= live_o))
    f_refusal = regstack_pkg::BadRegister;
  else if ((f_unwinds || f_takes_area) && moving_o != regstack_pkg::Idle)
    f_refusal = regstack_pkg::EngineBusy;
  else if ((f_operates && pops_i > live_o) || (op_i == regstack_pkg::OpCall && live_i > live_o) ||
           (f_has_window && f_gone > f_had))
    f_refusal = regstack_pkg::Underflow;
  else if ((op_i == regstack_pkg::OpPush && pops_i == '0 && live_q == need_q) ||
           (f_has_window && live_i > need_i))
    f_refusal = regstack_pkg::Overflow;
  else if (f_has_window && 32'(need_i) > Depth) f_refusal = regstack_pkg::NeedTooLarge;
  else if (f_takes_area || op_i == regstack_pkg::OpFlush ? f_had > FSumBits'(capacity_i) :
           f_has_window && f_had + need_i > FSumBits'(capacity_i) + Depth + f_gone)
    f_refusal = regstack_pkg::AreaExhausted;
  else f_refusal = regstack_pkg::Accepted;
end

// What the unit promises.

logic f_waiting_q, f_write_q;
logic [IndexBits-1:0] f_index_q;
logic [Width-1:0] f_wdata_q;
always_ff @(posedge clk_i) begin
  f_waiting_q <= rst_ni && mem_valid_o && !mem_ready_i;
  f_write_q   <= mem_write_o;
  f_index_q   <= mem_index_o;
  f_wdata_q   <= mem_wdata_o;
end

// The cycles of this stall so far, without those in which memory kept the unit waiting.
logic [9:0] f_steps_q;
always_ff @(posedge clk_i) begin
  f_steps_q <= !rst_ni || ready_o ? '0 : f_steps_q + 10'(!mem_valid_o || mem_ready_i);
end

logic f_runs, f_spills, f_fills, f_is_resident;
logic [31:0] f_need, f_claimed;
assign f_runs = f_started_q && rst_ni;
assign f_spills = moving_o == regstack_pkg::Spill;
assign f_fills = moving_o == regstack_pkg::Fill;
assign f_is_resident = f_place >= stored_q && f_place < f_words_q;
assign f_need = f_flushed ? Depth : 32'(need_q);
assign f_claimed = 32'(resident_q) + f_need - 32'(live_q);

always_comb begin
  if (f_started_q) begin
    // The counts agree with each other, and with the reference.
    assert (32'(resident_q) <= Depth && live_q <= need_q && 32'(need_q) <= Depth);
    assert (f_wide(stored_q) + f_wide(IndexBits'(resident_q)) == f_wide(f_words_q));
    assert (IndexBits'(live_q) <= f_words_q);
    if (f_flushed) assert (need_q == '0);

    // A word that is not in its register is in its cell.
    if (f_place < stored_q) assert (f_cell_q == f_word_q);

    // A ready unit holds the window, and reads the word.
    if (ready_o) assert (live_q <= resident_q && f_claimed <= Depth);
    if (f_taken && read_a_i && f_names_place(f_number_a)) assert (data_a_o == f_word_q);
    if (f_taken && read_b_i && f_names_place(f_number_b)) assert (data_b_o == f_word_q);

    // A flush is over only when no word is left, or on its way back.
    if (f_flushed && ready_o) assert (resident_q == '0 && moving_o == regstack_pkg::Idle);

    // The stack stays within its area.
    assert (capacity_q <= FMostCapacity && stored_q <= capacity_q);
    if (f_claimed > Depth) assert (IndexBits'(f_claimed - Depth) <= capacity_q - stored_q);

    // Every stall ends if memory answers: it has at most a step for each register, and one more.
    assert (32'(f_steps_q) <= Depth + 1);
    if (!ready_o && f_steps_q != '0) begin
      assert (\engine.background == regstack_pkg::Idle && !f_pauses);
      assert (32'(f_steps_q) + (f_spills ? 32'(resident_q) : Depth - 32'(resident_q)) <= Depth + 1);
    end

    // What induction must know of the engine.
    assert (\engine.background != 2'd3);
    assert (\engine.background == regstack_pkg::Idle || f_policy == regstack_pkg::Background);
    if (\engine.in_block ) begin
      assert (f_policy == regstack_pkg::Block);
      assert (\engine.block_spills_q ? live_q <= resident_q : f_claimed <= Depth && !f_flushed);
    end
  end

  if (f_runs) begin
    assert (refusal_o == f_refusal);

    // A stalled unit is moving a word, and only one that there is, to where there is room.
    if (!ready_o && !f_pauses) assert (moving_o != regstack_pkg::Idle);
    if (f_spills) assert (resident_q != '0 && stored_q < capacity_i);
    if (f_fills) assert (32'(resident_q) < Depth && stored_q != '0);

    // A request holds steady until it is served.
    if (f_waiting_q && f_index_q == f_place) begin
      assert (mem_valid_o && mem_write_o == f_write_q && mem_index_o == f_index_q);
      if (mem_write_o) assert (mem_wdata_o == f_wdata_q);
    end
  end
end

// What the assumptions leave reachable.

logic f_went_q, f_came_back_q;  // the word has been spilled, and then filled
always_ff @(posedge clk_i) begin
  f_went_q <= rst_ni && !f_adopts && (f_went_q || (f_spills && stored_q == f_place));
  f_came_back_q <= rst_ni && f_went_q && (f_came_back_q || (f_fills && mem_index_o == f_place));
end

always_comb begin
  if (f_runs) begin
    cover (f_came_back_q && f_taken && read_a_i && f_names_place(f_number_a));
    cover (f_came_back_q && f_taken && read_b_i && f_names_place(f_number_b));
    cover (32'(resident_q) == Depth);
    cover (f_spills && f_waiting_q && stored_q + 1'b1 == capacity_i);
    cover (f_fills && f_waiting_q);
    cover (32'(f_steps_q) == Depth);
    cover (f_taken && op_i == regstack_pkg::OpUnwind && amount_i > IndexBits'(resident_q));
    cover (f_adopts && resident_q != '0 && capacity_i != capacity_q);
    cover (refusal_o == regstack_pkg::BadRegister);
    cover (refusal_o == regstack_pkg::Underflow);
    cover (refusal_o == regstack_pkg::Overflow);
    cover (refusal_o == regstack_pkg::NeedTooLarge);
    cover (refusal_o == regstack_pkg::AreaExhausted && op_i == regstack_pkg::OpCall);
  end
end

if (HasSkip) begin : g_skip_covers
  always_comb cover (f_runs && f_spills && !mem_valid_o);
end
if (HasBlock) begin : g_block_covers
  always_comb cover (f_runs && !ready_o && \engine.in_block && f_claimed < Depth && f_spills);
end
if (HasBackground) begin : g_background_covers
  always_comb begin
    cover (f_runs && f_spills && f_taken && op_i == regstack_pkg::OpRet && live_i == resident_o);
    cover (f_runs && f_fills && mem_ready_i && f_taken && op_i == regstack_pkg::OpPush);
    cover (f_runs && refusal_o == regstack_pkg::EngineBusy);
  end
end
