{ Arrays, strings, sets and coroutines. The library is compiled without checks, so its arrays have no
  real bounds. It may use Turbo's features, but its integer is always the machine's word. }

const
  lastsetword = 32 div wordbytes - 1;

type
  words = array [0..0] of integer;
  { Member n of a set is bit n mod 8 of byte n div 8. }
  setbytes = packed array [0..31] of 0..255;
  characters = packed array [0..0] of char;

var
  running: address;
  maincontext: array [1..8] of integer;

procedure copywords(var source, destination: words; count: integer);
var i: integer;
begin
  for i := 0 to count - 1 do destination[i] := source[i]
end;

procedure clearwords(var destination: words; count: integer);
var i: integer;
begin
  for i := 0 to count - 1 do destination[i] := 0
end;

function comparestrings(var a, b: characters; count: integer): integer;
var i: integer;
begin
  i := 0;
  while (i < count - 1) and (a[i] = b[i]) do i := i + 1;
  comparestrings := ord(a[i]) - ord(b[i])
end;

function checkindex(index, count: integer): integer;
begin
  if (index < 1) or (index > count) then fail(badindex);
  checkindex := index
end;

function maskof(member: integer): integer;
var mask: integer;
begin
  if odd(member) then mask := 2 else mask := 1;
  if bitand(member, 2) <> 0 then mask := mask * 4;
  if bitand(member, 4) <> 0 then mask := mask * 16;
  maskof := mask
end;

function sethas(member: integer; var s: setbytes): boolean;
begin
  sethas := (member in [0..255]) and (bitand(s[shiftright(member, 3)], maskof(member)) <> 0)
end;

{ A function that makes a set gives its address, so that calls can nest as the operators do. }
function setadd(var s: setbytes; member: integer): address;
begin
  if not (member in [0..255]) then fail(outofrange);
  s[shiftright(member, 3)] := bitor(s[shiftright(member, 3)], maskof(member));
  setadd := pointerto(addressof(s))
end;

procedure setremove(var s: setbytes; member: integer);
begin
  s[shiftright(member, 3)] := bitand(s[shiftright(member, 3)], 255 - maskof(member))
end;

function setaddrange(var s: setbytes; first, last: integer): address;
var member: integer;
begin
  setaddrange := pointerto(addressof(s));
  for member := first to last do setaddrange := setadd(s, member)
end;

function setcheck(var s: setbytes; low, high: integer): address;
var i, member: integer;
begin
  for i := 0 to 31 do
    if s[i] <> 0 then
      for member := i * 8 to i * 8 + 7 do
        if ((member < low) or (member > high)) and sethas(member, s) then fail(outofrange);
  setcheck := pointerto(addressof(s))
end;

function setunion(var a, b, c: words): address;
var i: integer;
begin
  for i := 0 to lastsetword do c[i] := bitor(a[i], b[i]);
  setunion := pointerto(addressof(c))
end;

function setcommon(var a, b, c: words): address;
var i: integer;
begin
  for i := 0 to lastsetword do c[i] := bitand(a[i], b[i]);
  setcommon := pointerto(addressof(c))
end;

function setwithout(var a, b, c: words): address;
var i: integer;
begin
  for i := 0 to lastsetword do c[i] := bitxor(a[i], bitand(a[i], b[i]));
  setwithout := pointerto(addressof(c))
end;

function setwithin(var a, b: words): boolean;
var i: integer;
begin
  setwithin := true;
  for i := 0 to lastsetword do
    if bitand(a[i], b[i]) <> a[i] then setwithin := false
end;

function setequal(var a, b: words): boolean;
begin
  setequal := setwithin(a, b) and setwithin(b, a)
end;

function currentcoroutine: address;
begin
  if running = nil then running := pointerto(addressof(maincontext));
  currentcoroutine := running
end;

procedure transferto(other: address);
var from: address;
begin
  from := currentcoroutine;
  running := other;
  switchcontext(from, other)
end;
