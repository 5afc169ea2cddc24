{ A variable number of arguments, as in printf. Not standard Pascal. }
program formatter(output);
const width = 24;
type pattern = packed array [1..width] of char;
var i, total: integer;

{ Prints up to the "$", with a value for each %d (in decimal) and each %c (as a character). }
procedure print(form: pattern; values: integer...);
var position, used: integer;
begin
  position := 1;
  used := 0;
  while form[position] <> '$' do begin
    if form[position] = '%' then begin
      position := position + 1;
      used := used + 1;
      if used > length(values) then write('?')
      else if form[position] = 'c' then write(chr(values[used]))
      else write(values[used]:1)
    end
    else write(form[position]);
    position := position + 1
  end;
  writeln
end;

function sum(terms: integer...): integer;
var i, total: integer;
begin
  total := 0;
  for i := 1 to length(terms) do total := total + terms[i];
  sum := total
end;

begin
  total := 0;
  for i := 1 to 200 do
    total := (total + sum + sum(i) + sum(i, 1, 2) + sum(1, 2, 3, 4, 5, 6, 7, i)) mod 4096;
  print('no values$              ');
  print('%d + %d = %d$           ', 19, 23, sum(19, 23));
  print('%c%c, total %d, then %d$', ord('o'), ord('k'), total)
end.
