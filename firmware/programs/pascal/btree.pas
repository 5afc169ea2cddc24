{ A B-tree on the heap, as a database keeps an index: it inserts, finds, scans and deletes, and
  checks its own invariants after each stage. Pages that empty are kept for reuse. }
program btree(output);
const
  degree = 3;   { a page other than the root has at least degree - 1 entries }
  most = 5;     { and at most 2 * degree - 1 }
  keyspace = 1000;
type
  link = ^page;
  entry = record key, value: integer end;
  page = record
    count: 0..most;
    isleaf: boolean;
    entries: array [1..most] of entry;
    children: array [0..most] of link  { child i holds the keys between entries i and i + 1 }
  end;
  caption = packed array [1..8] of char;
var
  root, spare: link;
  seed, size, splits, merges, rotations: integer;

function random(limit: integer): integer;
begin
  seed := (seed * 13 + 7) mod 2477;
  random := seed mod limit
end;

function newpage(isleaf: boolean): link;
var p: link;
begin
  if spare = nil then new(p)
  else begin
    p := spare;
    spare := p^.children[0]
  end;
  p^.count := 0;
  p^.isleaf := isleaf;
  newpage := p
end;

procedure release(p: link);
begin
  p^.children[0] := spare;
  spare := p
end;

{ The first entry whose key is not less than the given one, or count + 1. }
function place(p: link; key: integer): integer;
var low, high, middle: integer;
begin
  low := 1;
  high := p^.count + 1;
  while low < high do begin
    middle := (low + high) div 2;
    if p^.entries[middle].key < key then low := middle + 1 else high := middle
  end;
  place := low
end;

function holds(p: link; at, key: integer): boolean;
begin
  if at > p^.count then holds := false else holds := p^.entries[at].key = key
end;

{ Puts an entry into a page that has room, with the child to its right. }
procedure putentry(p: link; at: integer; item: entry; right: link);
var i: integer;
begin
  with p^ do begin
    for i := count downto at do begin
      entries[i + 1] := entries[i];
      children[i + 1] := children[i]
    end;
    entries[at] := item;
    children[at] := right;
    count := count + 1
  end
end;

{ Takes an entry out of a page, with the child to its right. }
procedure dropentry(p: link; at: integer);
var i: integer;
begin
  with p^ do begin
    for i := at to count - 1 do begin
      entries[i] := entries[i + 1];
      children[i] := children[i + 1]
    end;
    count := count - 1
  end
end;

function find(p: link; key: integer; var value: integer): boolean;
var at: integer;
begin
  at := place(p, key);
  if holds(p, at, key) then begin
    value := p^.entries[at].value;
    find := true
  end
  else if p^.isleaf then find := false
  else find := find(p^.children[at - 1], key, value)
end;

{ Halves a full child; its middle entry moves up. }
procedure split(parent: link; child: integer);
var left, right: link; i: integer;
begin
  splits := splits + 1;
  left := parent^.children[child];
  right := newpage(left^.isleaf);
  right^.children[0] := left^.children[degree];
  for i := 1 to degree - 1 do
    putentry(right, i, left^.entries[degree + i], left^.children[degree + i]);
  left^.count := degree - 1;
  putentry(parent, child + 1, left^.entries[degree], right)
end;

{ Full pages are split on the way down, so that there is always room for what moves up. }
procedure insert(key, value: integer);
var item: entry; old: link;

  procedure descend(p: link);
  var at: integer;
  begin
    at := place(p, key);
    if holds(p, at, key) then p^.entries[at] := item
    else if p^.isleaf then begin
      putentry(p, at, item, nil);
      size := size + 1
    end
    else if p^.children[at - 1]^.count < most then descend(p^.children[at - 1])
    else begin
      split(p, at - 1);
      descend(p)
    end
  end;

begin
  item.key := key;
  item.value := value;
  if root^.count = most then begin
    old := root;
    root := newpage(false);
    root^.children[0] := old;
    split(root, 0)
  end;
  descend(root)
end;

{ Joins the two children beside an entry, which moves down between them. }
procedure merge(parent: link; at: integer);
var left, right: link; i: integer;
begin
  merges := merges + 1;
  left := parent^.children[at - 1];
  right := parent^.children[at];
  putentry(left, left^.count + 1, parent^.entries[at], right^.children[0]);
  for i := 1 to right^.count do
    putentry(left, left^.count + 1, right^.entries[i], right^.children[i]);
  dropentry(parent, at);
  release(right)
end;

{ Passes one entry through the parent, from one child beside it to the other. }
procedure rotate(parent: link; at: integer; toright: boolean);
var left, right: link;
begin
  rotations := rotations + 1;
  left := parent^.children[at - 1];
  right := parent^.children[at];
  if toright then begin
    putentry(right, 1, parent^.entries[at], right^.children[0]);
    right^.children[0] := left^.children[left^.count];
    parent^.entries[at] := left^.entries[left^.count];
    dropentry(left, left^.count)
  end
  else begin
    putentry(left, left^.count + 1, parent^.entries[at], right^.children[0]);
    parent^.entries[at] := right^.entries[1];
    right^.children[0] := right^.children[1];
    dropentry(right, 1)
  end
end;

{ Gives a child that is too small an entry from a neighbour, or joins the two. }
procedure refill(parent: link; child: integer);
begin
  if parent^.children[child]^.count < degree - 1 then
    if child > 0 then
      if parent^.children[child - 1]^.count >= degree then rotate(parent, child, true)
      else merge(parent, child)
    else if parent^.children[1]^.count >= degree then rotate(parent, 1, false)
    else merge(parent, 1)
end;

procedure delete(key: integer);
var old: link;

  procedure takelast(p: link; var item: entry);
  begin
    if p^.isleaf then begin
      item := p^.entries[p^.count];
      dropentry(p, p^.count)
    end
    else begin
      takelast(p^.children[p^.count], item);
      refill(p, p^.count)
    end
  end;

  procedure descend(p: link);
  var at: integer; isthere: boolean;
  begin
    at := place(p, key);
    isthere := holds(p, at, key);
    if isthere then size := size - 1;
    if not p^.isleaf then begin
      if isthere then takelast(p^.children[at - 1], p^.entries[at])
      else descend(p^.children[at - 1]);
      refill(p, at - 1)
    end
    else if isthere then dropentry(p, at)
  end;

begin
  descend(root);
  if (root^.count = 0) and not root^.isleaf then begin
    old := root;
    root := old^.children[0];
    release(old)
  end
end;

{ Visits the entries with keys from low to high, in order. }
procedure scan(p: link; low, high: integer; procedure visit(item: entry));
var at: integer; goeson: boolean;
begin
  at := place(p, low);
  repeat
    if not p^.isleaf then scan(p^.children[at - 1], low, high, visit);
    goeson := at <= p^.count;
    if goeson then goeson := p^.entries[at].key <= high;
    if goeson then visit(p^.entries[at]);
    at := at + 1
  until not goeson
end;

procedure report(stage: caption);
var seen, last, checksum, pages, levels: integer; issound: boolean;

  procedure tally(item: entry);
  begin
    if item.key <= last then issound := false;
    last := item.key;
    seen := seen + 1;
    checksum := (checksum * 3 + item.key + item.value) mod 4093
  end;

  function height(p: link): integer;
  var below, i: integer;
  begin
    pages := pages + 1;
    if (p <> root) and (p^.count < degree - 1) then issound := false;
    below := 0;
    if not p^.isleaf then begin
      below := height(p^.children[0]);
      for i := 1 to p^.count do
        if height(p^.children[i]) <> below then issound := false
    end;
    height := below + 1
  end;

begin
  seen := 0;
  last := -1;
  checksum := 0;
  pages := 0;
  issound := true;
  scan(root, 0, keyspace, tally);
  levels := height(root);
  write(stage, seen:4, ' keys,', pages:3, ' pages,', levels:2, ' levels, checksum ', checksum:1);
  if issound and (seen = size) then writeln else writeln(' BROKEN')
end;

procedure writekey(item: entry);
begin
  write(' ', item.key:1)
end;

procedure workload;
var i, key, value, hits: integer;
begin
  for i := 1 to 160 do insert(random(keyspace), i);
  report('loaded  ');

  hits := 0;
  for i := 1 to 120 do begin
    key := random(keyspace);
    if find(root, key, value) then begin
      hits := hits + 1;
      delete(key)
    end
    else if odd(i) then insert(key, i)
  end;
  report('updated ');

  write('keys from 400 to 450:');
  scan(root, 400, 450, writekey);
  writeln;

  seed := 1;  { the keys that were loaded come again }
  for i := 1 to 140 do delete(random(keyspace));
  report('purged  ');
  writeln(hits:1, ' hits, ', splits:1, ' splits, ', merges:1, ' merges, ', rotations:1, ' rotations')
end;

begin
  seed := 1;
  size := 0;
  splits := 0;
  merges := 0;
  rotations := 0;
  spare := nil;
  root := newpage(true);
  workload
end.
