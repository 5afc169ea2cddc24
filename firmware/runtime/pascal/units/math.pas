{ The common part of Free Pascal's unit. }

type
  float = extended;

function min(a, b: integer): integer; begin if a < b then min := a else min := b end;
function max(a, b: integer): integer; begin if a > b then max := a else max := b end;
function min(const a, b: int64): int64; begin if a < b then min := a else min := b end;
function max(const a, b: int64): int64; begin if a > b then max := a else max := b end;
function min(const a, b: real): real; begin if a < b then min := a else min := b end;
function max(const a, b: real): real; begin if a > b then max := a else max := b end;

procedure divmod(a, b: longint; var quotient, rest: longint); begin quotient := a div b; rest := a - quotient * b end;
procedure divmod(a, b: cardinal; var quotient, rest: cardinal); begin quotient := a div b; rest := a - quotient * b end;
procedure divmod(a: longint; b: word; var quotient, rest: word); begin quotient := a div b; rest := a - a div b * b end;

function sign(const x: real): integer; begin sign := ord(x > 0) - ord(x < 0) end;
function floor(const x: real): longint; begin floor := realtowide(x) - ord(frac(x) < 0) end;
function ceil(const x: real): longint; begin ceil := realtowide(x) + ord(frac(x) > 0) end;

function intpower(const base: real; exponent: integer): float;
begin
  if exponent < 0 then intpower := 1 / raised(base, -exponent) else intpower := raised(base, exponent)
end;

function power(const base, exponent: real): float;
begin
  if (abs(exponent) < 32767) and (frac(exponent) = 0) then power := intpower(base, trunc(exponent))
  else if (base = 0) and (exponent > 0) then power := 0
  else power := exp(exponent * ln(base))
end;

{ For the operator **. }
function wholepower(base, exponent: int64): int64;
begin
  result := ord(exponent >= 0);
  while exponent > 0 do begin
    if odd(exponent) then result := result * base;
    base := base * base;
    exponent := exponent div 2
  end
end;

function logn(const base, x: real): float; begin logn := ln(x) / ln(base) end;

{ A whole power of the base gets its exact logarithm. }
function exactlog(base: integer; const x: real): float;
begin
  result := logn(base, x);
  if intpower(base, round(result)) = x then result := round(result)
end;

function log2(const x: real): float; begin log2 := exactlog(2, x) end;
function log10(const x: real): float; begin log10 := exactlog(10, x) end;
function hypot(const x, y: real): float; begin hypot := sqrt(x * x + y * y) end;
function degtorad(const x: real): float; begin degtorad := x * (pi / 180) end;
function radtodeg(const x: real): float; begin radtodeg := x * (180 / pi) end;
function tan(const x: real): float; begin tan := sin(x) / cos(x) end;
function sinh(const x: real): float; begin sinh := (exp(x) - exp(-x)) / 2 end;
function cosh(const x: real): float; begin cosh := (exp(x) + exp(-x)) / 2 end;
function tanh(const x: real): float; begin tanh := sinh(x) / cosh(x) end;

function arctan2(const y, x: real): float;
begin
  if x = 0 then exit(sign(y) * (pi / 2));
  result := arctan(y / x);
  if x < 0 then if y < 0 then result := result - pi else result := result + pi
end;

function arcsin(const x: real): float; begin arcsin := arctan2(x, sqrt((1 - x) * (1 + x))) end;
function arccos(const x: real): float; begin arccos := arctan2(sqrt((1 - x) * (1 + x)), x) end;

function sum(const values: array of real): float;
var x: real;
begin
  result := 0;
  for x in values do result := result + x
end;

function mean(const values: array of real): float; begin mean := sum(values) / length(values) end;
