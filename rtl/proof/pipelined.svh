// Included in regstack_pipelined: where its RAMs and its pipeline keep the word that the proof
// follows.

`include "proof/properties.svh"

logic [8:0] f_named_a_q, f_named_b_q;
logic f_refused_q, f_flushed_q;
always_ff @(posedge clk_i) begin
  f_named_a_q <= number_a_i;
  f_named_b_q <= number_b_i;
  f_refused_q <= rst_ni && refusal_o != regstack_pkg::Accepted;
  if (!rst_ni || (f_taken && op_i >= regstack_pkg::OpCall)) begin
    f_flushed_q <= rst_ni && op_i == regstack_pkg::OpFlush;
  end
end

assign f_number_a = f_named_a_q;
assign f_number_b = f_named_b_q;
assign f_pauses = f_refused_q;
assign f_flushed = f_flushed_q;

(* hierconn *) wire [PlaceBits-1:0] \file_a.f_place , \file_b.f_place , \file_oldest.f_place ;
(* hierconn *) wire [Width-1:0] \file_a.f_word , \file_b.f_word ;
(* hierconn *) wire [Width:0] \file_oldest.f_word ;

logic [IndexBits-1:0] f_headroom;
logic [SumBits-1:0] f_known_headroom;
assign f_headroom = capacity_q + IndexBits'(Depth) - f_words_q;
assign f_known_headroom = ~headroom_n_q;

always_comb begin
  assume (\file_a.f_place == PlaceBits'(f_place) && \file_b.f_place == PlaceBits'(f_place));
  assume (\file_oldest.f_place == PlaceBits'(f_place));

  if (f_started_q) begin
    // The kept sums are right.
    assert (below_q == SumBits'(resident_q) - SumBits'(live_q));
    assert (room_q == SumBits'(Depth - f_claimed));
    if (!refused_q) begin
      if (f_headroom < IndexBits'(Depth)) assert (f_known_headroom == SumBits'(f_headroom));
      else assert (32'(f_known_headroom) >= Depth);
    end

    // Only a refusal makes the unit pause, and only for a cycle.
    assert (refused_q == f_refused_q && (holds_window || !refused_q));

    // The word is in every copy of the file, or waits for the write port.
    if (fill_waits_q) begin
      assert (HasBackground && moving_o == regstack_pkg::Idle && resident_q > live_q);
    end
    if (fill_waits_q && f_place == stored_q) assert (fill_q == f_word_q && f_cell_q == f_word_q);
    else if (f_is_resident) begin
      assert (\file_a.f_word == f_word_q && \file_b.f_word == f_word_q);
      assert (\file_oldest.f_word [Width-1:0] == f_word_q);
      if (\file_oldest.f_word [Width]) assert (f_cell_q == f_word_q);
    end

    if (f_spills && f_place == stored_q) begin
      assert (mem_wdata_o == f_word_q && is_unchanged == \file_oldest.f_word [Width]);
    end
  end

  if (f_runs) begin
    cover (f_taken && read_a_i && f_names_place(f_number_a) && collided_a);
    cover (f_taken && read_b_i && f_names_place(f_number_b) && collided_b);
    cover (f_refused_q && f_steps_q == '0 && live_q != '0);
  end
end

if (HasBackground) begin : g_write_port_covers
  always_comb begin
    cover (f_runs && fill_waits_q && puts && f_place == stored_q);
    cover (f_runs && f_spills && collided_oldest);
  end
end
