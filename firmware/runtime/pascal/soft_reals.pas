{ Reals for a machine that has none. Each result is rounded to 53 bits, to the nearest and then to the
  even, as in IEEE 754. Anything smaller than 2.2e-308 becomes zero. }

const
  digitsize = 16384;     { 14 bits, so that a sum of two fits any word }
  bias = 1024;

type
  { The digits make a number from 2^55 up to 2^56, whose three lowest bits serve for rounding. It is
    multiplied by 2^(power - 55). The head is the power plus the bias, with the real's sign; it is 0
    for zero. The compiler writes constants in this form. }
  soft = record head, d3, d2, d1, d0: integer end;

procedure clear(var a: soft);
begin
  a.head := 0; a.d3 := 0; a.d2 := 0; a.d1 := 0; a.d0 := 0
end;

function iszero(const a: soft): boolean;
begin
  iszero := bitor(bitor(a.d3, a.d2), bitor(a.d1, a.d0)) = 0
end;

{ These routines work on the digits alone. }

function isless(const a, b: soft): boolean;
begin
  if a.d3 <> b.d3 then isless := a.d3 < b.d3
  else if a.d2 <> b.d2 then isless := a.d2 < b.d2
  else if a.d1 <> b.d1 then isless := a.d1 < b.d1
  else isless := a.d0 < b.d0
end;

procedure increase(var a: soft; const b: soft);
var sum: integer;
begin
  sum := a.d0 + b.d0;
  if sum >= digitsize then begin a.d0 := sum - digitsize; sum := 1 end else begin a.d0 := sum; sum := 0 end;
  sum := sum + a.d1 + b.d1;
  if sum >= digitsize then begin a.d1 := sum - digitsize; sum := 1 end else begin a.d1 := sum; sum := 0 end;
  sum := sum + a.d2 + b.d2;
  if sum >= digitsize then begin a.d2 := sum - digitsize; sum := 1 end else begin a.d2 := sum; sum := 0 end;
  a.d3 := sum + a.d3 + b.d3
end;

procedure decrease(var a: soft; const b: soft);
begin
  a.d0 := a.d0 - b.d0;
  a.d1 := a.d1 - b.d1;
  a.d2 := a.d2 - b.d2;
  a.d3 := a.d3 - b.d3;
  if a.d0 < 0 then begin a.d0 := a.d0 + digitsize; a.d1 := a.d1 - 1 end;
  if a.d1 < 0 then begin a.d1 := a.d1 + digitsize; a.d2 := a.d2 - 1 end;
  if a.d2 < 0 then begin a.d2 := a.d2 + digitsize; a.d3 := a.d3 - 1 end
end;

{ The lowest bit stays set if anything is lost, which is all that rounding needs to know. }
procedure halve(var a: soft);
begin
  a.d0 := bitor(shiftright(a.d0, 1), bitand(a.d0, 1));
  if odd(a.d1) then a.d0 := a.d0 + digitsize div 2;
  a.d1 := shiftright(a.d1, 1);
  if odd(a.d2) then a.d1 := a.d1 + digitsize div 2;
  a.d2 := shiftright(a.d2, 1);
  if odd(a.d3) then a.d2 := a.d2 + digitsize div 2;
  a.d3 := shiftright(a.d3, 1)
end;

{ Brings any digits into their range, rounds them, and sets the head. }
procedure finish(var a: soft; isnegative: boolean; power: integer);
var step: soft; rest: integer;
begin
  if iszero(a) then begin a.head := 0; exit end;
  while a.d3 = 0 do begin
    a.d3 := a.d2; a.d2 := a.d1; a.d1 := a.d0; a.d0 := 0;
    power := power - 14
  end;
  while a.d3 < digitsize div 2 do begin increase(a, a); power := power - 1 end;
  if a.d3 >= digitsize then begin halve(a); power := power + 1 end;
  rest := bitand(a.d0, 7);
  a.d0 := a.d0 - rest;
  if (rest > 4) or ((rest = 4) and (bitand(a.d0, 8) <> 0)) then begin
    clear(step);
    step.d0 := 8;
    increase(a, step);
    if a.d3 >= digitsize then begin halve(a); power := power + 1 end
  end;
  if power > 1023 then fail(realoverflow);
  if power < -1022 then clear(a)
  else if isnegative then a.head := -(power + bias)
  else a.head := power + bias
end;

function softcompare(const a, b: soft): integer;
begin
  if a.head <> b.head then if a.head < b.head then exit(-1) else exit(1);
  result := ord(isless(b, a)) - ord(isless(a, b));
  if a.head < 0 then result := -result
end;

function softadd(const a, b: soft): soft;
var other: soft; i, distance: integer;
begin
  if (abs(a.head) < abs(b.head)) or ((abs(a.head) = abs(b.head)) and isless(a, b)) then begin
    result := b;
    other := a
  end
  else begin
    result := a;
    other := b
  end;
  distance := abs(result.head) - abs(other.head);
  if (other.head = 0) or (distance > 56) then exit;
  for i := 1 to distance do halve(other);
  if bitxor(result.head, other.head) < 0 then decrease(result, other) else increase(result, other);
  finish(result, result.head < 0, abs(result.head) - bias)
end;

function softsubtract(const a: soft; b: soft): soft;
begin
  b.head := -b.head;
  result := softadd(a, b)
end;

function softmultiply(const a, b: soft): soft;

  procedure adddigit(digit: integer);
  var i: integer;
  begin
    if (digit <> 0) or not iszero(result) then
      for i := 1 to 14 do begin
        if odd(digit) then increase(result, a);
        halve(result);
        digit := shiftright(digit, 1)
      end
  end;

begin
  clear(result);
  adddigit(b.d0);
  adddigit(b.d1);
  adddigit(b.d2);
  adddigit(b.d3);
  finish(result, bitxor(a.head, b.head) < 0, abs(a.head) + abs(b.head) - 2 * bias + 1)
end;

function softdivide(rest: soft; const b: soft): soft;
var i: integer;
begin
  if b.head = 0 then fail(zerodivisor);
  clear(result);
  for i := 1 to 57 do begin
    increase(result, result);
    if not isless(rest, b) then begin decrease(rest, b); result.d0 := result.d0 + 1 end;
    increase(rest, rest)
  end;
  if not iszero(rest) then result.d0 := bitor(result.d0, 1);
  finish(result, bitxor(rest.head, b.head) < 0, abs(rest.head) - abs(b.head) - 1)
end;

{ A bit at a time. The result holds twice the root so far. }
function softroot(rest: soft): soft;
var bit, trial: soft; i, power: integer;
begin
  if rest.head < 0 then fail(undefined);
  clear(result);
  if rest.head = 0 then exit;
  power := rest.head - bias;
  halve(rest);
  if odd(power) then power := power - 1 else halve(rest);
  clear(bit);
  bit.d3 := digitsize div 8;
  for i := 1 to 54 do begin
    trial := result;
    increase(trial, bit);
    if not isless(rest, trial) then begin
      decrease(rest, trial);
      increase(trial, bit);
      result := trial
    end;
    increase(rest, rest);
    halve(bit)
  end;
  increase(result, result);
  if not iszero(rest) then result.d0 := bitor(result.d0, 1);
  finish(result, false, power div 2)
end;

{ The complement of a negative number is one less than its size, and is never too large. }
function softfrominteger(n: integer): soft;
var size: integer;
begin
  clear(result);
  if n < 0 then size := bitxor(n, -1) else size := n;
  result.d0 := bitand(size, digitsize - 1) + ord(n < 0);
  size := shiftright(size, 14) + shiftright(result.d0, 14);
  result.d0 := bitand(result.d0, digitsize - 1);
  result.d1 := bitand(size, digitsize - 1);
  result.d2 := shiftright(size, 14);
  finish(result, n < 0, 55)
end;

{ Working below zero lets the least integer through. }
function softtruncate(a: soft): integer;
var i: integer;
begin
  result := 0;
  for i := bias to abs(a.head) do begin
    if result < (-maxint - 1) div 2 then fail(overflow);
    result := 2 * result - ord(a.d3 >= digitsize div 2);
    a.d3 := bitand(a.d3, digitsize div 2 - 1);
    increase(a, a);
    if result > 0 then fail(overflow)
  end;
  if a.head > 0 then begin
    if result < -maxint then fail(overflow);
    result := -result
  end
end;
