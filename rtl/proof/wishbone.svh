// Included in regstack_wishbone: the rules of Wishbone B4 for a classic cycle. The slave may answer
// at any time, even when it is not asked.

`include "proof/master.svh"

assign f_busy = wb_cyc_o && wb_stb_o;
assign f_write = wb_we_o;
assign f_address = wb_adr_o;
assign f_wdata = wb_dat_o;
assign f_rdata = wb_dat_i;
assign f_succeeds = f_busy && wb_ack_i && !wb_err_i;
assign f_fails = f_busy && wb_err_i;

always_comb begin
  if (f_started_q) begin
    assert (wb_cyc_o == wb_stb_o);
    if (f_busy) assert (&wb_sel_o);
  end
end
