// Included in regstack: the proof that it behaves as a stack without bounds.
//
// The solver picks any one place on the stack. A reference, which sees only the ports, follows the
// word at that place, and a one-word memory follows its cell in the spill area. Since the place is
// arbitrary, a word that is lost, duplicated or out of order anywhere breaks an assertion.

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

logic [29:0] f_setup, f_setup_q;
assign f_setup = {policy_i, block_i, low_i, high_i, skip_i};
always_ff @(posedge clk_i) f_setup_q <= f_setup;

always_comb begin
  assume (f_started_q || !rst_ni);
  assume (op_i <= regstack_pkg::OpAdopt);
  assume (32'(capacity_i) + Depth < 2 ** IndexBits);
  if (rst_ni) assume (f_setup == f_setup_q);
  if (rst_ni && !f_adopts) assume (capacity_i == capacity_q);
  if (mem_valid_o && !mem_write_o && mem_index_o == f_place) assume (mem_rdata_i == f_cell_q);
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

logic [PlaceBits-1:0] f_register;
assign f_register = back(top_q, CountBits'(f_words_q - f_place - 1'b1));

always_comb begin
  if (f_started_q) begin
    // The pointers and counts agree with each other, and with the reference.
    assert (32'(top_q) < Depth && 32'(bottom_q) < Depth && 32'(resident_q) <= Depth);
    assert (ahead(back(top_q, resident_q)) == bottom_q);
    assert (32'(stored_q) + 32'(resident_q) == 32'(f_words_q));
    assert (live_q <= need_q && 32'(need_q) <= Depth && IndexBits'(live_q) <= f_words_q);

    // The word is in its cell or in its register; an unchanged word is in both.
    if (f_place < stored_q) assert (f_cell_q == f_word_q);
    else if (f_place < f_words_q) begin
      assert (file_q[f_register] == f_word_q);
      if (unchanged_q[f_register]) assert (f_cell_q == f_word_q);
    end

    // A ready unit holds the window, and reads the word.
    if (ready_o) assert (live_q <= resident_q && 32'(resident_q - live_q) + 32'(need_q) <= Depth);
    if (f_taken && read_a_i && f_names_place(number_a_i)) assert (data_a_o == f_word_q);
    if (f_taken && read_b_i && f_names_place(number_b_i)) assert (data_b_o == f_word_q);

    // The stack stays within its area.
    assert (32'(capacity_q) + Depth < 2 ** IndexBits && stored_q <= capacity_q);
    assert (32'(f_words_q) + 32'(need_q) <= 32'(capacity_q) + 32'(live_q) + Depth);
    if (flushed_q) assert (f_words_q <= capacity_q && need_q == '0);
  end

  if (f_started_q && rst_ni) begin
    // A stalled unit is moving a word, and only one that there is, to where there is room.
    if (!ready_o) assert (moving_o != regstack_pkg::Idle);
    if (moving_o == regstack_pkg::Spill) assert (resident_q != '0 && stored_q < capacity_i);
    if (moving_o == regstack_pkg::Fill) assert (32'(resident_q) < Depth && stored_q != '0);

    // A request holds steady until it is served.
    if (f_waiting_q) begin
      assert (mem_valid_o && mem_write_o == f_write_q && mem_index_o == f_index_q);
      if (mem_write_o) assert (mem_wdata_o == f_wdata_q);
    end
  end
end
