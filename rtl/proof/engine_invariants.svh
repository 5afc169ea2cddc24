// Included in regstack_engine: what induction must know of its state.

logic f_started_q = 1'b0;
always_ff @(posedge clk_i) f_started_q <= 1'b1;

always_comb begin
  if (f_started_q) begin
    assert (background_q != 2'd3);
    if (background_q != regstack_pkg::Idle) assert (policy_i == regstack_pkg::Background || !rst_ni);
    if (in_block_q != '0) assert (policy_i == regstack_pkg::Block || !rst_ni);
    if (flushed_i) assert (in_block_q == '0 || block_spills_q);

    // A flush is over only when no word is left, or on its way back.
    if (flushed_i && ready_o) assert (resident_i == '0 && moving_o == regstack_pkg::Idle);
  end
end
