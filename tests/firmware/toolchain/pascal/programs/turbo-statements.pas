var total: integer;
type
  colour = (red, green, blue);
  point = record x, y: integer end;
const
  primes: array [1..4] of integer = (2, 3, 5, 7);
  origin: point = (x: 1; y: -1);
  names: array [colour] of string[5] = ('red', 'green', 'blue');
  vowels = ['a', 'e', 'i', 'o', 'u'];

function next: integer;
const counter: integer = 10;
begin
  inc(counter);
  next := counter
end;

var i: integer; c: colour;

procedure classify(c: char);
begin
  if c in vowels then begin write('v'); exit end;
  case c of
    'a'..'z', '_': write('l');
    '0'..'9': write('d')
  else
    write('?');
    write('!')
  end
end;

begin
  total := 0;
  for i := 1 to 100 do begin
    if odd(i) then continue;
    if i > 10 then break;
    inc(total, i)
  end;
  repeat dec(total); if total mod 7 = 0 then break until false;
  writeln(total, primes[4], origin.y, next, next);
  for c := low(colour) to high(colour) do write(names[c]:6);
  classify('e'); classify('x'); classify('5'); classify('#');
  case total of 1: write('one') end;
  writeln
end.
