// A processor, a wrapped unit and a memory. The memory waits at random and fails one transfer in 16.
module regstack_bench_system #(
    parameter bit Pipelined = 1'b1,
    parameter bit OnAxi = 1'b0,
    parameter int Depth = 16,
    parameter int Policy = 0
) (
    input logic clk_i,
    input logic rst_ni,
    input logic ends_i
);

  localparam int Frames = 12;
  localparam int Capacity = (Frames + 1) * Depth;
  localparam int Patience = 100 * (Depth + 1);
  localparam logic [31:0] Base = 32'h8000_0ff0;

  // These have the names of the wrappers' ports.
  wire [1:0] policy_i = 2'(Policy);
  wire [8:0] block_i = 9'd4, low_i = 9'(Depth / 2), high_i = 9'(3 * Depth / 4);
  wire skip_i = 1'b0, bus_idle_i = 1'b1;
  wire [31:0] capacity_i = Capacity, base_i = Base;
  logic read_a_i, read_b_i, ready_o, bus_error_o, retry_i;
  logic [1:0] moving_o;
  logic [2:0] refusal_o;
  logic [3:0] op_i;
  logic [8:0] number_a_i, number_b_i, pops_i, number_i, live_i, need_i, live_o, resident_o;
  logic [31:0] data_a_o, data_b_o, data_i, amount_i, stored_o;

  assign read_b_i = read_a_i;

  regstack_bench_processor #(
      .Pipelined(Pipelined),
      .Depth(Depth),
      .Frames(Frames)
  ) processor (
      .clk_i,
      .rst_ni,
      .read_o(read_a_i),
      .number_a_o(number_a_i),
      .number_b_o(number_b_i),
      .data_a_i(data_a_o),
      .data_b_i(data_b_o),
      .op_o(op_i),
      .pops_o(pops_i),
      .number_o(number_i),
      .data_o(data_i),
      .live_o(live_i),
      .need_o(need_i),
      .amount_o(amount_i),
      .ready_i(ready_o),
      .refusal_i(refusal_o)
  );

  // The memory. It answers in the cycle after it serves a request.

  logic [31:0] cells[Capacity];
  logic [31:0] dice_q, address, wdata, rdata_q;
  logic serves, writes, answers_q, fails_q;
  int spills = 0, fills = 0, errors = 0, retries = 0, stalled = 0;

  assign retry_i = dice_q[7:6] == '0;

  always @(posedge clk_i) begin
    dice_q <= $urandom;
    answers_q <= rst_ni && serves;
    fails_q <= dice_q[11:8] == '0;
    rdata_q <= $urandom;
    if (rst_ni && serves) begin
      if (address - Base >= 4 * Capacity || address[1:0] != '0) $fatal(1, "address %h", address);
      if (dice_q[11:8] == '0) errors <= errors + 1;
      else if (writes) begin
        cells[(address-Base)/4] <= wdata;
        spills <= spills + 1;
      end else begin
        rdata_q <= cells[(address-Base)/4];
        fills   <= fills + 1;
      end
    end
  end

  always @(posedge clk_i) begin
    stalled <= !rst_ni || ready_o ? 0 : stalled + 1;
    if (stalled > Patience) $fatal(1, "the stall does not end");
    if (rst_ni && bus_error_o && retry_i) retries <= retries + 1;
    if (rst_ni && bus_error_o && (ready_o || serves)) $fatal(1, "work goes on after a bus error");
    if (errors - retries > 1 || retries > errors) $fatal(1, "a bus error is lost or made up");
    if (ends_i) begin
      $display("%m: %0d spills, %0d fills, %0d bus errors", spills, fills, errors);
      if (spills == 0 || fills == 0 || retries == 0) $fatal(1, "too little has happened");
    end
  end

  if (OnAxi) begin : g_axi_lite
    logic axi_awvalid_o, axi_wvalid_o, axi_arvalid_o, axi_bready_o, axi_rready_o;
    logic [2:0] axi_awprot_o, axi_arprot_o;
    logic [3:0] axi_wstrb_o;
    logic [31:0] axi_awaddr_o, axi_araddr_o, axi_wdata_o;

    regstack_axi_lite #(
        .Pipelined(Pipelined),
        .Depth(Depth),
        .HasBlock(Policy == 1),
        .HasBackground(Policy == 2),
        .HasSkip(1'b0)
    ) stack (
        .axi_awready_i(dice_q[0]),
        .axi_wready_i(dice_q[1]),
        .axi_arready_i(dice_q[2]),
        .axi_bvalid_i(answers_q && writes),
        .axi_bresp_i({fails_q, fails_q && dice_q[4]}),
        .axi_rvalid_i(answers_q && !writes),
        .axi_rresp_i({fails_q, fails_q && dice_q[4]}),
        .axi_rdata_i(rdata_q),
        .*
    );

    logic has_address_q, has_data_q;
    assign serves = has_address_q && (has_data_q || !writes) && dice_q[3];

    always @(posedge clk_i) begin
      if (!rst_ni || serves) {has_address_q, has_data_q} <= '0;
      if (rst_ni && ((axi_awvalid_o && dice_q[0]) || (axi_arvalid_o && dice_q[2]))) begin
        if (has_address_q) $fatal(1, "an address is given twice");
        has_address_q <= 1'b1;
        writes <= axi_awvalid_o;
        address <= axi_awvalid_o ? axi_awaddr_o : axi_araddr_o;
      end
      if (rst_ni && axi_wvalid_o && dice_q[1]) begin
        if (has_data_q || axi_wstrb_o != '1) $fatal(1, "a word is given twice, or in part");
        has_data_q <= 1'b1;
        wdata <= axi_wdata_o;
      end
      // This memory offers an answer for one cycle only, since the wrapper is always ready for it.
      if (rst_ni && answers_q && !(writes ? axi_bready_o : axi_rready_o)) $fatal(1, "not ready");
    end
  end else begin : g_wishbone
    logic wb_cyc_o, wb_stb_o;
    logic [3:0] wb_sel_o;

    regstack_wishbone #(
        .Pipelined(Pipelined),
        .Depth(Depth),
        .HasBlock(Policy == 1),
        .HasBackground(Policy == 2),
        .HasSkip(1'b0)
    ) stack (
        .wb_we_o (writes),
        .wb_adr_o(address),
        .wb_dat_o(wdata),
        .wb_dat_i(rdata_q),
        .wb_ack_i(answers_q && !fails_q),
        .wb_err_i(answers_q && fails_q),
        .*
    );

    assign serves = wb_cyc_o && wb_stb_o && wb_sel_o == '1 && !answers_q && dice_q[3];
  end

endmodule
