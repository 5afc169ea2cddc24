{ Arrays, strings, sets, the heap and coroutines. }

const
  lastsetword = 32 div wordbytes - 1;

type
  words = array [0..0] of integer;
  { Member n of a set is bit n mod 8 of byte n div 8. }
  setbytes = packed array [0..31] of 0..255;
  block = ^freeblock;
  freeblock = record next: block; size: integer end;

var
  heapnext, heapleft: integer;
  released: block;
  running: address;
  maincontext: array [1..8] of integer;

procedure copywords(var source, destination: words; count: integer);
var i: integer;
begin
  for i := 0 to count - 1 do destination[i] := source[i]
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
        if not (member in [low..high]) and sethas(member, s) then fail(outofrange);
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

{ The words that a block takes: an even number, so it holds a freeblock and keeps reals aligned. }
function blocksize(size: integer): integer;
begin
  blocksize := size + bitand(size, 1)
end;

{ The first released block that is large enough, or else a new one. Blocks are never joined. }
function allocate(size: integer): address;
var
  previous, b: block;
begin
  size := blocksize(size);
  previous := nil;
  b := released;
  while (b <> nil) and (b^.size < size) do begin
    previous := b;
    b := b^.next
  end;
  if b <> nil then begin
    b^.size := b^.size - size;
    if b^.size = 0 then
      if previous = nil then released := b^.next else previous^.next := b^.next;
    allocate := pointerto(addressof(b) + b^.size * wordbytes)
  end
  else begin
    if heapnext = 0 then begin
      heapnext := addressof(heapstart);
      heapleft := (addressof(heapend) - heapnext) div wordbytes
    end;
    if size > heapleft then fail(heapfull);
    allocate := pointerto(heapnext);
    heapnext := heapnext + size * wordbytes;
    heapleft := heapleft - size
  end
end;

procedure release(b: block; size: integer);
begin
  if b = nil then fail(disposednil);
  b^.size := blocksize(size);
  b^.next := released;
  released := b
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
