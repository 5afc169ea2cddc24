{ Matsumoto and Nishimura's Mersenne Twister, which Free Pascal uses too. }

var
  twister: array [0..623] of cardinal;
  twisterat: integer;
  isseeded: boolean;
  seenseed: cardinal;

{ It starts again whenever the program has changed the seed. }
function nextrandom(var seed: cardinal): cardinal;
var i: integer; y: cardinal;
begin
  if not isseeded or (seed <> seenseed) then begin
    twister[0] := seed;
    for i := 1 to 623 do twister[i] := 1812433253 * (twister[i - 1] xor twister[i - 1] shr 30) + i;
    seed := not seed;
    seenseed := seed;
    isseeded := true;
    twisterat := 0
  end;
  i := twisterat;
  twisterat := (i + 1) mod 624;
  y := twister[i] and $80000000 or twister[twisterat] and $7FFFFFFF;
  twister[i] := twister[(i + 397) mod 624] xor y shr 1;
  if odd(y) then twister[i] := twister[i] xor $9908B0DF;
  y := twister[i];
  y := y xor y shr 11;
  y := y xor y shl 7 and $9D2C5680;
  y := y xor y shl 15 and $EFC60000;
  nextrandom := y xor y shr 18
end;
