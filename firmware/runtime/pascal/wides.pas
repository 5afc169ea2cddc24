{ Integers of 64 bits on a machine with a shorter word. They wrap, as Free Pascal's do. }

{$define wides}

const
  lastlimb = 8 div wordbytes - 1;
  lasthalf = 2 * lastlimb + 1;
  halfbits = 4 * wordbytes;
  halfsize = 256 * (1 + 255 * (wordbytes div 4));

type
  limbs = array [0..lastlimb] of integer;    { the lowest first }
  halves = array [0..lasthalf] of integer;

function widen(n: integer): limbs;
var i: integer;
begin
  result[0] := n;
  for i := 1 to lastlimb do result[i] := -ord(n < 0)
end;

function issmall(const a: limbs): boolean;
var i, fill: integer;
begin
  if a[0] < 0 then fill := -1 else fill := 0;
  for i := 1 to lastlimb do if a[i] <> fill then exit(false);
  issmall := true
end;

function narrow(const a: limbs): integer;
begin
  if not issmall(a) then fail(outofrange);
  narrow := a[0]
end;

function clamp(const a: limbs): integer;
begin
  if issmall(a) then clamp := a[0] else clamp := -maxint - 1
end;

function lowword(const a: limbs): integer;
begin
  lowword := a[0]
end;

{ The bits are those of whole limbs. }
function lowbits(const a: limbs; bits: integer; issigned: boolean): limbs;
var i: integer;
begin
  for i := 0 to lastlimb do
    if i * 8 * wordbytes < bits then result[i] := a[i]
    else result[i] := -ord(issigned and (result[i - 1] < 0))
end;

{ The sign of a less b. Adding the least integer makes a signed comparison an unsigned one. }
function widecompare(const a, b: limbs): integer;
var i, shift: integer;
begin
  shift := 0;
  for i := lastlimb downto 0 do begin
    if a[i] <> b[i] then
      if a[i] + shift < b[i] + shift then exit(-1) else exit(1);
    shift := -maxint - 1
  end;
  widecompare := 0
end;

function checkwide(const a, least, most: limbs): address;
begin
  if (widecompare(a, least) < 0) or (widecompare(a, most) > 0) then fail(outofrange);
  checkwide := pointerto(addressof(a))
end;

{ With a flip of -1 it subtracts, by adding the complement and one. The sum may be an operand. }
procedure addlimbs(const a, b: limbs; var sum: limbs; flip: integer);
var i, x, y, carry: integer;
begin
  carry := -flip;
  for i := 0 to lastlimb do begin
    x := a[i];
    y := bitxor(b[i], flip);
    sum[i] := x + y + carry;
    if bitor(bitand(x, y), bitand(bitor(x, y), bitxor(sum[i], -1))) < 0 then carry := 1 else carry := 0
  end
end;

function wideadd(const a, b: limbs): limbs;
begin
  addlimbs(a, b, result, 0)
end;

function widesubtract(const a, b: limbs): limbs;
begin
  addlimbs(a, b, result, -1)
end;

procedure negatelimbs(var a: limbs);
begin
  addlimbs(widen(0), a, a, -1)
end;

function wideabs(const a: limbs): limbs;
begin
  result := a;
  if a[lastlimb] < 0 then negatelimbs(result)
end;

function wideand(const a, b: limbs): limbs;
var i: integer;
begin
  for i := 0 to lastlimb do result[i] := bitand(a[i], b[i])
end;

function wideor(const a, b: limbs): limbs;
var i: integer;
begin
  for i := 0 to lastlimb do result[i] := bitor(a[i], b[i])
end;

function widexor(const a, b: limbs): limbs;
var i: integer;
begin
  for i := 0 to lastlimb do result[i] := bitxor(a[i], b[i])
end;

function upperhalf(n: integer): integer;
begin
  upperhalf := bitand(shiftright(n, halfbits), halfsize - 1)
end;

procedure split(const a: limbs; var parts: halves);
var i: integer;
begin
  for i := 0 to lastlimb do begin
    parts[2 * i] := bitand(a[i], halfsize - 1);
    parts[2 * i + 1] := upperhalf(a[i])
  end
end;

procedure unite(const parts: halves; var a: limbs);
var i: integer;
begin
  for i := 0 to lastlimb do a[i] := parts[2 * i + 1] * halfsize + parts[2 * i]
end;

function widemultiply(const a, b: limbs): limbs;
var x, y, product: halves; i, j, sum: integer;
begin
  split(a, x);
  split(b, y);
  for i := 0 to lasthalf do product[i] := 0;
  for i := 0 to lasthalf do
    if y[i] <> 0 then begin
      sum := 0;
      for j := 0 to lasthalf - i do begin
        sum := upperhalf(sum) + product[i + j];
        if x[j] <> 0 then sum := sum + x[j] * y[i];
        product[i + j] := bitand(sum, halfsize - 1)
      end
    end;
  unite(product, result)
end;

{ Of numbers without a sign. The dividend becomes the quotient. }
procedure dividelimbs(var a: limbs; const b: limbs; var rest: limbs);
var parts: halves; i, small: integer; trial: limbs;
begin
  if issmall(b) and (b[0] > 0) and (b[0] < halfsize div 2) then begin
    split(a, parts);
    small := 0;
    for i := lasthalf downto 0 do begin
      small := small * halfsize + parts[i];
      if small = 0 then continue;
      parts[i] := small div b[0];
      small := small - parts[i] * b[0]
    end;
    unite(parts, a);
    rest := widen(small);
    exit
  end;
  rest := widen(0);
  for i := 1 to 64 do begin
    small := ord(a[lastlimb] < 0);
    addlimbs(a, a, a, 0);
    if (small = 0) and (rest[0] = 0) and issmall(rest) then continue;
    addlimbs(rest, rest, rest, 0);
    rest[0] := rest[0] + small;
    addlimbs(rest, b, trial, -1);
    if trial[lastlimb] >= 0 then begin rest := trial; a[0] := a[0] + 1 end
  end
end;

{ Towards zero, so the rest has the dividend's sign. }
procedure dividesigned(const a, b: limbs; var quotient, rest: limbs);
begin
  if issmall(b) then begin
    if b[0] = 0 then fail(zerodivisor);
    if issmall(a) and (a[0] >= -maxint) then begin
      quotient := widen(a[0] div b[0]);
      rest := widen(a[0] - quotient[0] * b[0]);
      exit
    end
  end;
  quotient := wideabs(a);
  dividelimbs(quotient, wideabs(b), rest);
  if a[lastlimb] < 0 then negatelimbs(rest);
  if bitxor(a[lastlimb], b[lastlimb]) < 0 then negatelimbs(quotient)
end;

function widedivide(const a, b: limbs): limbs;
var rest: limbs;
begin
  dividesigned(a, b, result, rest)
end;

function wideremainder(const a, b: limbs): limbs;
var quotient: limbs;
begin
  dividesigned(a, b, quotient, result)
end;

function widemodulo(const a, b: limbs): limbs;
begin
  if b[lastlimb] < 0 then fail(badmodulus);
  result := wideremainder(a, b);
  if result[lastlimb] < 0 then addlimbs(result, b, result, 0)
end;

function shiftedleft(const a: limbs; bits: integer): limbs;
var i: integer;
begin
  result := a;
  for i := 1 to bits do addlimbs(result, result, result, 0)
end;

{ Zeros come in at the top. }
function shiftedright(const a: limbs; bits: integer): limbs;
var i, j: integer;
begin
  result := a;
  for i := 1 to bits do
    for j := 0 to lastlimb do begin
      result[j] := bitand(shiftright(result[j], 1), maxint);
      if (j < lastlimb) and odd(result[j + 1]) then result[j] := result[j] - maxint - 1
    end
end;
