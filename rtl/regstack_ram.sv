// One read port of the pipelined unit's file: a block RAM that all writes go to. The word at
// read_place_i comes out in the next cycle, and is undefined if the same edge wrote it.
module regstack_ram #(
    parameter int PlaceBits = 4,
    parameter int Width = 32
) (
    input logic clk_i,

    input logic                 write_i,
    input logic [PlaceBits-1:0] write_place_i,
    input logic [    Width-1:0] word_i,

    input  logic [PlaceBits-1:0] read_place_i,
    output logic [    Width-1:0] word_o,
    output logic                 collided_o
);

  (* ram_style = "block", no_rw_check *)
  logic [Width-1:0] words_q[2**PlaceBits];
  logic [Width-1:0] word_q;

  always_ff @(posedge clk_i) begin
    if (write_i) words_q[write_place_i] <= word_i;
    word_q <= words_q[read_place_i];
`ifdef PROVE_UNIT
    if (write_i && write_place_i == read_place_i) word_q <= $anyseq;
`endif
  end

  always_ff @(posedge clk_i) collided_o <= write_i && write_place_i == read_place_i;

  assign word_o = word_q;

`ifdef PROVE_UNIT
  `include "proof/ram.svh"
`endif

endmodule
