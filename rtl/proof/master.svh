// Included in both wrappers, through wishbone.svh and axi_lite.svh: each request of the unit is one
// transfer on the bus, only its success answers the unit, and its failure reaches the processor.

// The bus's own file drives these, from the wrapper's ports alone.
logic f_busy, f_write, f_succeeds, f_fails;
logic [AddressBits-1:0] f_address;
logic [Width-1:0] f_wdata, f_rdata;

// The flattened master drives these. They are the unit's ports.
(* hierconn *) wire \master.ready , \master.mem_valid_o , \master.mem_write_o ;
(* hierconn *) wire \master.mem_ready_i ;
(* hierconn *) wire [IndexBits-1:0] \master.mem_index_o ;
(* hierconn *) wire [Width-1:0] \master.mem_wdata_o , \master.mem_rdata_i ;

logic f_started_q = 1'b0;
logic f_runs, f_was_reset_q, f_is_due_q, f_error_q, f_write_q, f_retried_q;
logic [AddressBits-1:0] f_address_q;
logic [Width-1:0] f_wdata_q;
logic [8:0] f_live_q;
logic f_held_q;
assign f_runs = f_started_q && rst_ni;

always_ff @(posedge clk_i) begin
  f_started_q <= 1'b1;
  f_was_reset_q <= !rst_ni;
  f_is_due_q <= rst_ni && (f_busy ? !f_succeeds && !f_fails : \master.mem_valid_o && !f_error_q);
  f_error_q <= rst_ni && (f_fails || (f_error_q && !retry_i));
  f_retried_q <= rst_ni && (f_retried_q || (f_error_q && retry_i));
  f_held_q <= rst_ni && f_error_q;
  f_live_q <= live_o;
  if (!f_busy) begin
    f_write_q   <= \master.mem_write_o ;
    f_address_q <= base_i + AddressBits'(\master.mem_index_o ) * AddressBits'(Width / 8);
    f_wdata_q   <= \master.mem_wdata_o ;
  end
end

always_comb begin
  assume (f_started_q || !rst_ni);

  if (f_started_q) begin
    // A transfer starts in the cycle after its request, and holds steady until its answer.
    assert (f_busy == f_is_due_q);
    if (f_busy) assert (f_write == f_write_q && f_address == f_address_q);
    if (f_busy && f_write) assert (f_wdata == f_wdata_q);
    if (f_was_reset_q) assert (!f_busy);

    assert (\master.mem_ready_i == f_succeeds);
    if (f_succeeds && !f_write) assert (\master.mem_rdata_i == f_rdata);

    // After an error the bus is left alone, and the processor is held up, until it asks to retry.
    assert (bus_error_o == f_error_q && ready_o == (\master.ready && !f_error_q));
    if (f_error_q) assert (!f_busy && refusal_o == regstack_pkg::Accepted);
    if (f_held_q) assert (live_o == f_live_q);
  end

  if (f_runs) begin
    cover (f_succeeds && f_write && f_address != base_i);
    cover (f_succeeds && !f_write);
    cover (f_fails && f_write);
    cover (f_fails && !f_write);
    cover (f_retried_q && f_succeeds);
  end
end
