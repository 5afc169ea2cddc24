program structures(output);
type
  name = packed array [1..5] of char;
  link = ^node;
  node = record key: integer; left, right: link end;
  shape = (circle, box);
  figure = record
    title: name;
    case kind: shape of
      circle: (radius: integer);
      box: (sides: array [1..2] of integer; case boolean of true: (tag: char); false: ())
  end;
  grid = array [-1..1, 'a'..'c'] of integer;
  small = set of 0..70;
var
  root, p: link; f, g: figure; all: array [1..3] of figure; m, n: grid;
  i, k: integer; c: char; s, t: small; letters: set of char; w: name;
  loose: array [1..9] of char; bytes: packed array [1000..1003] of 0..255;

procedure insert(var tree: link; value: integer);
begin
  if tree = nil then begin
    new(tree);
    with tree^ do begin key := value; left := nil; right := nil end
  end
  else if value < tree^.key then insert(tree^.left, value)
  else insert(tree^.right, value)
end;

procedure drain(tree: link);
begin
  if tree <> nil then begin
    drain(tree^.left); write(tree^.key:3); drain(tree^.right); dispose(tree)
  end
end;

function least(tree: link): link;
begin if tree^.left = nil then least := tree else least := least(tree^.left) end;

procedure spoil(copy: grid; var original: grid; title: name);
begin
  copy[0, 'b'] := 99; original[1]['c'] := copy[0, 'b'] + copy[-1, 'a'];
  title[1] := '*'; write(title)
end;

procedure show(s: small);
var i: integer;
begin
  for i := 0 to 70 do if i in s then write(i:3);
  writeln(' .')
end;

begin
  for k := 1 to 3 do begin
    root := nil;
    for i := 1 to 12 do insert(root, (i * 7 + k) mod 13);
    p := least(root); write(p^.key:1, ':', p = root, p <> nil);
    drain(root); writeln
  end;
  f.title := 'first'; f.kind := box; f.sides[1] := 3; f.sides[2] := 4; f.tag := 'x';
  g := f; f.sides[2] := 0; i := 2; all[i] := g;
  with all[i], f do begin i := 3; writeln(title, sides[2], all[2].sides[2], all[2].tag) end;
  with all[i] do begin i := 1; kind := circle; radius := 8 end;
  writeln(all[3].radius);
  for i := -1 to 1 do for c := 'a' to 'c' do m[i, c] := i * 10 + ord(c);
  n := m; n[0] := n[1]; w := 'words'; spoil(m, n, w); spoil(n, m, 'again');
  writeln(w, m[0, 'b'], n[0, 'b'], m[1, 'c'], n[1, 'c']);
  writeln(w < 'worst', w = 'words', w > 'wordr', w <> f.title, w <= 'Words', w >= w);
  i := 5; k := 9;
  s := [1, 3, i..k, 64]; t := [15..17, 64, 70] + [succ(i)];
  show(s + t); show(s * t); show(s - t); show([]); show([k..i]); show((s + [0]) - (t * [6, 7]));
  writeln(s = t, s <> t, s * t <= s, s >= [1, 3], s <= t, [] = s - s);
  letters := ['a'..'f', 'z'];
  for c := 'a' to 'z' do if (c in letters) or (c in ['m', 'x'..'y']) then write(c);
  writeln(i + 1 in [k, 6], i in []);
  for i := 1 to 9 do loose[i] := chr(64 + i);
  pack(loose, 3, w); unpack(f.title, loose, 5); write(w);
  for i := 1 to 9 do write(loose[i]);
  for i := 1000 to 1003 do bytes[i] := (i - 1000) * 85;
  writeln(bytes[1001], bytes[1003] + bytes[1002])
end.
