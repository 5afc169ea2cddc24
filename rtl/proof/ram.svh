// Included in regstack_ram: a window on the word that pipelined.svh follows.

(* keep *) logic [PlaceBits-1:0] f_place;
(* keep *) logic [Width-1:0] f_word;
assign f_place = $anyconst;
assign f_word  = words_q[f_place];
