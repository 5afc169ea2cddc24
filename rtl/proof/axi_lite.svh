// Included in regstack_axi_lite: the rules of AXI4-Lite. The slave answers only what it has taken.

`include "proof/master.svh"

// The handshakes that the transaction under way has had.
logic f_has_aw_q, f_has_w_q, f_has_ar_q;
logic f_responds;
logic [1:0] f_response;

assign f_busy = axi_bready_o || axi_rready_o;
assign f_write = axi_bready_o;
assign f_address = f_write ? axi_awaddr_o : axi_araddr_o;
assign f_wdata = axi_wdata_o;
assign f_rdata = axi_rdata_i;
assign f_responds = (axi_bvalid_i && axi_bready_o) || (axi_rvalid_i && axi_rready_o);
assign f_response = f_write ? axi_bresp_i : axi_rresp_i;
assign f_succeeds = f_responds && f_response == 2'b00;
assign f_fails = f_responds && f_response != 2'b00;

always_ff @(posedge clk_i) begin
  f_has_aw_q <= rst_ni && !f_responds && (f_has_aw_q || (axi_awvalid_o && axi_awready_i));
  f_has_w_q  <= rst_ni && !f_responds && (f_has_w_q || (axi_wvalid_o && axi_wready_i));
  f_has_ar_q <= rst_ni && !f_responds && (f_has_ar_q || (axi_arvalid_o && axi_arready_i));
end

always_comb begin
  if (axi_bvalid_i) assume (f_has_aw_q && f_has_w_q);
  if (axi_rvalid_i) assume (f_has_ar_q);

  if (f_started_q) begin
    // Each channel is valid from the transaction's first cycle, without waiting for a ready, until
    // its one handshake. So it is low after a reset, and its payload holds steady.
    assert (axi_awvalid_o == (axi_bready_o && !f_has_aw_q));
    assert (axi_wvalid_o == (axi_bready_o && !f_has_w_q));
    assert (axi_arvalid_o == (axi_rready_o && !f_has_ar_q));
    assert (!(axi_bready_o && axi_rready_o));
    if (f_has_aw_q || f_has_w_q) assert (axi_bready_o);
    if (f_has_ar_q) assert (axi_rready_o);
    assert (&axi_wstrb_o && axi_awprot_o == '0 && axi_arprot_o == '0);
  end

  if (f_runs) begin
    cover (f_has_aw_q && !f_has_w_q);
    cover (f_has_w_q && !f_has_aw_q);
  end
end
