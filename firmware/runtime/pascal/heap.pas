{ The heap. Sizes are in words. }

type
  block = ^freeblock;
  freeblock = record next: block; size: integer end;

var
  heapnext, heapleft: integer;
  released: block;

{ The words that a block takes: an even number, so it holds a freeblock and keeps reals aligned. }
function blocksize(size: integer): integer;
begin
  blocksize := size + bitand(size, 1)
end;

{ Takes so many blocks off the released ones, and gives them in the order of their addresses. }
function takesorted(count: integer): block;
var a, b, last: block; head: freeblock;
begin
  if count = 1 then begin
    result := released;
    released := released^.next;
    result^.next := nil
  end
  else begin
    a := takesorted(shiftright(count, 1));
    b := takesorted(count - shiftright(count, 1));
    last := @head;
    while (a <> nil) and (b <> nil) do begin
      { The difference has the right sign even where an address is more than maxint. }
      if addressof(a) - addressof(b) < 0 then begin last^.next := a; a := a^.next end
      else begin last^.next := b; b := b^.next end;
      last := last^.next
    end;
    if a <> nil then last^.next := a else last^.next := b;
    result := head.next
  end
end;

{ Joins released neighbours, and the unused end of the heap too. }
procedure joinblocks;
var b: block; count: integer;
begin
  if heapleft >= 2 then begin
    b := pointerto(heapnext);
    b^.size := heapleft - bitand(heapleft, 1);
    b^.next := released;
    released := b;
    heapleft := 0
  end;
  count := 0;
  b := released;
  while b <> nil do begin count := count + 1; b := b^.next end;
  if count > 0 then released := takesorted(count);
  b := released;
  while b <> nil do
    if addressof(b^.next) = addressof(b) + b^.size * wordbytes then begin
      b^.size := b^.size + b^.next^.size;
      b^.next := b^.next^.next
    end
    else b := b^.next
end;

{ The first released block that is large enough, or else a new one. Blocks are joined only when
  neither can be had, so that releasing one takes a constant time. }
function allocate(size: integer): address;
var
  previous, b: block;
  arejoined: boolean;
begin
  size := blocksize(size);
  if heapnext = 0 then begin
    heapnext := addressof(heapstart);
    heapleft := (addressof(heapend) - heapnext) div wordbytes
  end;
  for arejoined := false to true do begin
    if arejoined then joinblocks;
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
      exit(pointerto(addressof(b) + b^.size * wordbytes))
    end;
    if size <= heapleft then begin
      heapnext := heapnext + size * wordbytes;
      heapleft := heapleft - size;
      exit(pointerto(heapnext - size * wordbytes))
    end
  end;
  fail(heapfull)
end;

procedure release(b: block; size: integer);
begin
  if b = nil then fail(disposednil);
  b^.size := blocksize(size);
  b^.next := released;
  released := b
end;
