program reading(input, output);
var a, b: integer; c: char;
begin
  read(a, b); writeln(a + b, eoln);
  readln(input, a); writeln(output, a, input^);
  get(input);
  while not eof do begin
    while not eoln(input) do begin read(c); write(c, '.') end;
    readln; writeln('|')
  end
end.
