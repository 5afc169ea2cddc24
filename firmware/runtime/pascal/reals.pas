{ Reals: the standard functions, and decimal input and output in Free Pascal's forms. }

const
  significant = 17;
  { Each constant is split, so that a small multiple of its first part is exact. }
  halfpihigh = 1.57079632673412561417;
  halfpilow = 6.07710050650619224932e-11;
  lntwohigh = 0.69314718036912381649;
  lntwolow = 1.90821492927058770002e-10;
  { A group of decimal digits, times so many twos or fives, fits the word. }
  isnarrow = ord(wordbytes = 2);
  groupdigits = 4 - 2 * isnarrow;
  groupsize = 10000 - 9900 * isnarrow;
  twos = 13 - 5 * isnarrow;
  twosfactor = 8192 - 7936 * isnarrow;
  fives = 5 - 2 * isnarrow;
  fivesfactor = 3125 - 3000 * isnarrow;

type
  { 0.d1 d2 d3 ... times ten to the power of point }
  decimal = record digits: packed array [1..significant] of 0..9; count, point: integer end;

function realabs(const x: real): real;
begin
  if x < 0 then realabs := -x else realabs := x
end;

{ The nearest whole number; a half goes to the even one. A sum as large as this has no fraction. }
function nearesteven(const x: real): real;
const large = 4503599627370496.0;
begin
  if abs(x) >= large then nearesteven := x
  else if x < 0 then nearesteven := x - large + large
  else nearesteven := x + large - large
end;

{ The same, but a half goes away from zero. }
function nearest(const x: real): real;
begin
  result := nearesteven(x);
  if x > 0 then begin if x - result = 0.5 then result := result + 1 end
  else if result - x = 0.5 then result := result - 1
end;

{ The base to a power that is not negative. }
function raised(base: real; power: integer): real;
var product: real;
begin
  product := 1;
  while power > 0 do begin
    if odd(power) then product := product * base;
    power := shiftright(power, 1);
    if power > 0 then base := base * base
  end;
  raised := product
end;

{ Brings a positive x into [1, 2), and gives the power of two that was taken out. }
function normalise(var x: real): integer;
var power: integer;
begin
  power := 0;
  while x >= 65536 do begin x := x / 65536; power := power + 16 end;
  while x < 1 do begin x := x * 65536; power := power - 16 end;
  while x >= 2 do begin x := x * 0.5; power := power + 1 end;
  normalise := power
end;

{ The sine of x plus so many right angles. }
function turnedsine(x: real; quarters: integer): real;
var turns, k: integer; square, sum: real;
begin
  if abs(x) > 1e9 then fail(undefined);
  turns := round(x / (halfpihigh + halfpilow));
  x := x - turns * halfpihigh - turns * halfpilow;
  quarters := quarters + turns;
  square := x * x;
  sum := 1;
  k := 19 - ord(odd(quarters));
  while k > 1 do begin
    sum := 1 - sum * square / (k * (k - 1));
    k := k - 2
  end;
  if not odd(quarters) then sum := sum * x;
  if bitand(quarters, 2) = 0 then turnedsine := sum else turnedsine := -sum
end;

function realsin(x: real): real;
begin
  realsin := turnedsine(x, 0)
end;

function realcos(x: real): real;
begin
  realcos := turnedsine(x, 1)
end;

function realexp(x: real): real;
var power, k: integer; sum: real;
begin
  if x > 710 then fail(undefined);
  if x < -746 then x := -746;
  power := round(x / (lntwohigh + lntwolow));
  x := x - power * lntwohigh - power * lntwolow;
  sum := 1;
  for k := 14 downto 1 do sum := 1 + sum * x / k;
  if power > 0 then realexp := sum * 2 * raised(2, power - 1)
  else realexp := sum * raised(0.5, -power)
end;

{ x + x * s / 3 + x * s * s / 5 and so on, for a small s. }
function oddseries(x, s: real): real;
var k: integer; sum: real;
begin
  sum := 0;
  for k := 22 downto 1 do sum := (sum + 1 / (2 * k + 1)) * s;
  oddseries := x + x * sum
end;

function realln(x: real): real;
var power: integer;
begin
  if x <= 0 then fail(undefined);
  power := normalise(x);
  if x > 1.4142 then begin x := x * 0.5; power := power + 1 end;
  x := (x - 1) / (x + 1);
  realln := power * lntwohigh + (power * lntwolow + 2 * oddseries(x, x * x))
end;

function realarctan(x: real): real;
var rest, eighths, angle: real;
begin
  rest := abs(x);
  eighths := 0;
  if rest > 2.4142 then begin eighths := 1; rest := -1 / rest end
  else if rest > 0.4142 then begin eighths := 0.5; rest := (rest - 1) / (rest + 1) end;
  angle := eighths * halfpihigh + (eighths * halfpilow + oddseries(rest, -rest * rest));
  if x < 0 then realarctan := -angle else realarctan := angle
end;

{ Keeps so many digits, and adds one to the last if asked. Zeros at the end are dropped. }
procedure cut(var d: decimal; count: integer; roundsup: boolean);
begin
  while (count > 0) and (d.digits[count] = 9 * ord(roundsup)) do count := count - 1;
  if roundsup then
    if count > 0 then d.digits[count] := d.digits[count] + 1
    else begin count := 1; d.digits[1] := 1; d.point := d.point + 1 end;
  d.count := count
end;

{ Exactly, in groups of digits: halving is multiplying by five and moving the point. }
procedure todecimal(x: real; var d: decimal);
var
  groups: array [0..800 div groupdigits] of integer;
  top, power, i, digit, scale: integer;
  roundsup: boolean;

  procedure multiplyadd(factor, carry: integer);
  var i: integer;
  begin
    for i := 0 to top do begin
      carry := groups[i] * factor + carry;
      groups[i] := carry mod groupsize;
      carry := carry div groupsize
    end;
    while carry <> 0 do begin
      top := top + 1;
      groups[top] := carry mod groupsize;
      carry := carry div groupsize
    end
  end;

begin
  d.count := 0;
  d.point := 1;
  if x <> 0 then begin
    x := abs(x);
    power := normalise(x);
    top := 0;
    groups[0] := 1;
    x := x - 1;
    while x <> 0 do begin
      x := x * twosfactor;
      multiplyadd(twosfactor, trunc(x));
      x := x - trunc(x);
      power := power - twos
    end;
    d.point := 0;
    while power > 0 do
      if power >= twos then begin multiplyadd(twosfactor, 0); power := power - twos end
      else begin multiplyadd(2, 0); power := power - 1 end;
    while power < 0 do begin
      if power <= -fives then begin multiplyadd(fivesfactor, 0); i := fives end
      else begin multiplyadd(5, 0); i := 1 end;
      power := power + i;
      d.point := d.point - i
    end;
    d.point := d.point + groupdigits * (top + 1);
    roundsup := false;
    i := top;
    while (i >= 0) and (d.count <= significant) do begin
      scale := groupsize div 10;
      repeat
        digit := groups[i] div scale mod 10;
        if (digit = 0) and (d.count = 0) then d.point := d.point - 1
        else begin
          d.count := d.count + 1;
          if d.count <= significant then d.digits[d.count] := digit
          else if d.count = significant + 1 then roundsup := digit >= 5
        end;
        scale := scale div 10
      until scale = 0;
      i := i - 1
    end;
    if d.count > significant then cut(d, significant, roundsup) else cut(d, d.count, false)
  end
end;

{ Halves go up, and so does 4999...98, which is what binary makes of a half such as 2.675's. }
procedure rounddigits(var d: decimal; count: integer);
var i: integer; roundsup: boolean;
begin
  if count < 0 then d.count := 0
  else if count < d.count then begin
    roundsup := d.digits[count + 1] >= 5;
    if (d.digits[count + 1] = 4) and (count < d.count - 3) then begin
      roundsup := d.digits[d.count - 1] >= 8;
      for i := count + 2 to d.count - 2 do roundsup := roundsup and (d.digits[i] = 9)
    end;
    cut(d, count, roundsup)
  end
end;

procedure putdigits(var d: decimal; first, last: integer);
var i: integer;
begin
  for i := first to last do
    if (i >= 1) and (i <= d.count) then putcharacter(chr(ord('0') + d.digits[i]))
    else putcharacter('0')
end;

procedure writefloating(x: real; width: integer);
var d: decimal; count, exponent: integer;
begin
  count := width - 7;
  if count < 2 then count := 2 else if count > significant then count := significant;
  todecimal(x, d);
  rounddigits(d, count);
  pad(width - count - 7);
  if x < 0 then putcharacter('-') else putcharacter(' ');
  putdigits(d, 1, 1);
  putcharacter('.');
  putdigits(d, 2, count);
  putcharacter({$ifdef turbo} 'E' {$else} 'e' {$endif});
  exponent := abs(d.point - 1);
  if d.point < 1 then putcharacter('-') else putcharacter('+');
  if exponent < 100 then putcharacter('0');
  if exponent < 10 then putcharacter('0');
  writeinteger(exponent, 1)
end;

procedure writefixed(x: real; width, places: integer);
var d: decimal; whole: integer;
begin
  if places < 0 then writefloating(x, width)
  else begin
    todecimal(x, d);
    rounddigits(d, d.point + places);
    if d.point > 1 then whole := d.point else whole := 1;
    pad(width - whole - places - ord(places > 0) - ord(x < 0));
    if x < 0 then putcharacter('-');
    putdigits(d, d.point - whole + 1, d.point);
    if places > 0 then putcharacter('.');
    putdigits(d, d.point + 1, d.point + places)
  end
end;

function readreal: real;
var isnegative: boolean; x: real; power: integer;

  procedure readdigits(step: integer);
  begin
    if not isdigitahead then fail(badnumber);
    repeat
      if x < 1e18 then begin x := x * 10 + (ord(ahead) - ord('0')); power := power - step end
      else power := power + 1 - step;
      fileget
    until not isdigitahead
  end;

begin
  isnegative := readsign;
  x := 0;
  power := 0;
  readdigits(0);
  if ahead = '.' then begin fileget; readdigits(1) end;
  if ahead in ['e', 'E'] then begin fileget; power := power + readinteger end;
  if power > 308 then fail(badnumber);
  if power < -600 then power := -600;
  if power < -300 then begin x := x / 1e300; power := power + 300 end;
  if power < 0 then x := x / raised(10, -power) else x := x * raised(10, power);
  if isnegative then readreal := -x else readreal := x
end;
