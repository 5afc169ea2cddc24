{ Dynamic arrays, open arrays, and bytes. A stride is the bytes from one element to the next.

  Nothing counts the owners of a dynamic array. One that has ever had two is never changed in size or
  released again; `setlength` makes a copy of it, as it must. }

type
  dynamic = ^header;
  header = record count, words, spare: integer; isshared: boolean end;   { the elements follow }

const
  headerwords = 4;

var
  areallshared: boolean;   { since something was copied that holds dynamic arrays }

procedure fillbytes(var destination: characters; count: integer; c: char);
var i: integer;
begin
  for i := 0 to count - 1 do destination[i] := c
end;

procedure movebytes(const source: characters; var destination: characters; count: integer);
var i: integer;
begin
  if addressof(source) - addressof(destination) > 0 then
    for i := 0 to count - 1 do destination[i] := source[i]
  else
    for i := count - 1 downto 0 do destination[i] := source[i]
end;

function checkposition(index, count: integer): integer;
begin
  if (index < 0) or (index >= count) then fail(badindex);
  checkposition := index
end;

function duplicate(const source: characters; bytes: integer): address;
var copied: ^characters;
begin
  copied := allocate(bytes div wordbytes + 1);
  movebytes(source, copied^, bytes);
  duplicate := copied
end;

procedure discard(copied: address; bytes: integer);
begin
  release(copied, bytes div wordbytes + 1)
end;

function dynamiclength(a: dynamic): integer;
begin
  if a = nil then dynamiclength := 0 else dynamiclength := a^.count
end;

function dynamicelements(a: dynamic): address;
begin
  dynamicelements := pointerto(addressof(a) + headerwords * wordbytes)
end;

function dynamicelement(a: dynamic; index, stride: integer): address;
begin
  if (a = nil) or (index < 0) or (index >= a^.count) then fail(badindex);
  dynamicelement := pointerto(addressof(a) + headerwords * wordbytes + index * stride)
end;

function share(a: dynamic): dynamic;
begin
  if a <> nil then a^.isshared := true;
  share := a
end;

function shareall(holder: address): address;
begin
  areallshared := true;
  shareall := holder
end;

function bytesat(a: dynamic; offset: integer): address;
begin
  bytesat := pointerto(addressof(dynamicelements(a)) + offset)
end;

{ With room for so many bytes, which are zero. }
function newdynamic(bytes: integer): dynamic;
var contents: ^words; size: integer;
begin
  size := headerwords + (bytes + wordbytes - 1) div wordbytes;
  contents := allocate(size);
  clearwords(contents^, size);
  result := address(contents);
  result^.words := size
end;

function copydynamic(a: dynamic; first, count, stride: integer; holdsarrays: boolean): dynamic;
var source, destination: ^characters;
begin
  if first < 0 then begin count := count + first; first := 0 end;
  if count > dynamiclength(a) - first then count := dynamiclength(a) - first;
  if count <= 0 then exit(nil);
  result := newdynamic(count * stride);
  result^.count := count;
  source := bytesat(a, first * stride);
  destination := bytesat(result, 0);
  movebytes(source^, destination^, count * stride);
  areallshared := areallshared or holdsarrays
end;

{ An array that grows gets room to grow by half again. What lies past its elements is zero. }
procedure resize(var a: dynamic; count, stride: integer; holdsarrays: boolean);
var old: dynamic; kept: integer; isown: boolean; source, destination: ^characters;
begin
  if count < 0 then fail(outofrange);
  if count > maxint div 2 div stride then fail(heapfull);
  old := a;
  kept := dynamiclength(old);
  isown := (old <> nil) and not old^.isshared and not areallshared;
  if isown and (count > 0) and (count * stride <= (old^.words - headerwords) * wordbytes) then begin
    destination := bytesat(old, count * stride);
    fillbytes(destination^, (kept - count) * stride, #0);
    old^.count := count;
    exit
  end;
  a := nil;
  if count > 0 then begin
    if kept >= count then kept := count;
    a := newdynamic((count + kept div 2 * ord(kept < count)) * stride);
    a^.count := count;
    source := bytesat(old, 0);
    destination := bytesat(a, 0);
    movebytes(source^, destination^, kept * stride);
    areallshared := areallshared or (holdsarrays and (kept > 0) and not isown)
  end;
  if isown then release(address(old), old^.words)
end;
