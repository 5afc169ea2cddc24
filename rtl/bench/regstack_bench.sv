// A bench that needs only a SystemVerilog simulator. Each unit runs a random program behind each bus
// wrapper, against a memory that is slow and sometimes fails. It ends with PASS or with $fatal.
module regstack_bench #(
    parameter int Depth  = 16,
    parameter int Policy = 0,     // as policy_i
    parameter int Cycles = 50000
);

  logic clk = 1'b0;
  int cycle = 0;

  initial forever #5 clk = !clk;

  for (genvar i = 0; i < 4; i++) begin : g_system
    regstack_bench_system #(
        .Pipelined(i % 2 == 1),
        .OnAxi(i >= 2),
        .Depth(Depth),
        .Policy(Policy)
    ) system (
        .clk_i (clk),
        .rst_ni(cycle >= 2),
        .ends_i(cycle == Cycles)
    );
  end

  always @(posedge clk) begin
    cycle <= cycle + 1;
    if (cycle > Cycles) begin
      $display("PASS");
      $finish;
    end
  end

endmodule
