type name = string[5];
var s, t: string; n: name; i, code: integer; l: longint; r: real;

function reversed(s: string): string;
begin
  if s = '' then reversed := '' else reversed := reversed(copy(s, 2, 255)) + s[1]
end;

begin
  readln(s);
  readln(l, r);
  writeln(reversed(s), '|', length(s), '|', l, '|', r:0:2);
  n := s;
  writeln(n, n:8, n:2, ord(n[0]));
  insert('very ', s, 3);
  delete(s, 1, 2);
  writeln(s, pos('line', s), pos('z', s), pos('', s));
  for i := 1 to length(s) do s[i] := upcase(s[i]);
  writeln(concat(s, #33, 'it''s'#$21));
  writeln('ab' < 'abc', 'b' > 'abc', s = s + '', n <> 'a who');
  str(-42:6, t);
  val(t, i, code);
  writeln(t, i, code:2);
  val('12x', i, code);
  writeln(code);
  val('-1.5e2', r, code);
  str(r:0:1, t);
  writeln(t, code:2);
  t := '';
  for i := 1 to 300 do t := t + 'x';
  writeln(length(t), copy(t, 254, 9), copy(t, 300, 1), '.')
end.
