{ Integers of 64 bits in text, and as reals. }

const
  piece = 16384;

function widetoreal(const n: int64): real;
var upper: int64; lower: integer;
begin
  if (n >= -maxint) and (n <= maxint) then begin lower := n; exit(lower) end;
  upper := n div piece;
  lower := n - upper * piece;
  widetoreal := widetoreal(upper) * piece + lower
end;

function realtowide(const x: real): int64;
begin
  if abs(x) < maxint then exit(trunc(x));
  if abs(x) >= 9223372036854775808.0 then fail(overflow);
  result := realtowide(x / piece) * piece;
  result := result + trunc(x - result)
end;

procedure writelong(const n: int64; width: integer);
var upper: int64; lower: integer;
begin
  if (n >= -maxint) and (n <= maxint) then begin lower := n; writeinteger(lower, width); exit end;
  upper := n div 100;
  lower := abs(n - upper * 100);
  writelong(upper, width - 2);
  putcharacter(chr(ord('0') + lower div 10));
  putcharacter(chr(ord('0') + lower mod 10))
end;

function readlong: int64;
var isnegative: boolean; digit: integer;
begin
  isnegative := readsign;
  result := 0;
  repeat
    digit := ord(readchar) - ord('0');
    if (result < -922337203685477580) or
       ((result = -922337203685477580) and (digit > 7 + ord(isnegative))) then fail(badnumber);
    result := result * 10 - digit
  until not isdigitahead;
  if not isnegative then result := -result
end;

{$ifndef wides}
function shiftedleft(n, bits: integer): integer;
begin
  while bits >= 8 do begin n := n * 256; bits := bits - 8 end;
  while bits > 0 do begin n := n + n; bits := bits - 1 end;
  shiftedleft := n
end;

{ Zeros come in at the top. }
function shiftedright(n, bits: integer): integer;
begin
  if bits > 0 then n := bitand(shiftright(n, 1), maxint);
  while bits > 8 do begin n := shiftright(n, 8); bits := bits - 8 end;
  while bits > 1 do begin n := shiftright(n, 1); bits := bits - 1 end;
  shiftedright := n
end;
{$endif}
