// A map for yosys: a cover becomes the assertion that it is never reached, for ABC to refute.
module \$cover (
    input A,
    input EN
);
  \$assert _TECHMAP_REPLACE_ (
      .A (!A),
      .EN(EN)
  );
endmodule
