// Included in regstack: where its file keeps the word that the proof follows.

`include "proof/properties.svh"

assign f_number_a = number_a_i;
assign f_number_b = number_b_i;
assign f_pauses = 1'b0;
assign f_flushed = flushed_q;

logic [PlaceBits-1:0] f_register;
assign f_register = back(top_q, CountBits'(f_words_q - f_place - 1'b1));

always_comb begin
  if (f_started_q) begin
    assert (32'(top_q) < Depth && 32'(bottom_q) < Depth);
    assert (ahead(back(top_q, resident_q)) == bottom_q);

    // An unchanged word is in its cell too.
    if (f_is_resident) begin
      assert (file_q[f_register] == f_word_q);
      if (unchanged_q[f_register]) assert (f_cell_q == f_word_q);
    end
  end
end
