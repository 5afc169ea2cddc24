program arithmetic(output);
const lowest = -32767; greeting = 'hello'; letter = 'q';
type colour = (red, green, blue); digit = 0..9;
var a, b, i, j: integer; c: colour; d: digit; ch: char; t: boolean;

function twice(n: integer): integer;
begin twice := n + n end;

function noisy(b: boolean): boolean;
begin write('!'); noisy := b end;

begin
  for i := -2 to 2 do
    for j := -2 to 2 do begin
      a := i * 89 + j; b := j * 7 + 3;
      write(a * b:7, a div b:5, a mod abs(b):4, a mod 8:2, a div 4:5, -a:5, sqr(b):4, a * 10:6);
      writeln(odd(a):6, a < b, a <= b:6, a = b, a <> b:6, a >= b, a > b:6)
    end;
  a := 32767; b := lowest;
  writeln(a, b, a + b, a div b, b div 10, b mod 10, a mod 32767, b * 1, b div (-1), 181 * 181);
  a := 3; b := 5;
  writeln(a - (b - (a - (b - (a - (b - (a - (b - (a * (b + 1))))))))));
  writeln((a + b) * ((a - b) * ((a + 1) * ((b - 1) - (a * (b - (a + 2) * (b - 3)))))));
  writeln(twice(a) - twice(b), a - twice(b), twice(twice(a) - b) * twice(1), 100 div twice(b));
  writeln(twice(a) < twice(b), a > twice(1), 17 mod twice(a), twice(-9) mod (b + 2));
  t := (a < b) and not (b < 4) or (a = 0);
  writeln(t, ord(t) + ord(a > b), t = (a < b), false < t);
  for c := blue downto red do write(ord(c):2);
  c := succ(red); writeln(ord(pred(c)):2, ord(succ(c)):2);
  for ch := 'a' to 'e' do write(ch, succ(ch):2);
  writeln(chr(ord(letter) - 32), ord(chr(200)));
  for d := b to a do write('never');
  for d := a to b do write(d:2);
  for i := 32765 to 32767 do write(i:6);
  for i := a to a + 2 do a := a + i;
  writeln(a);
  writeln(greeting, greeting:8, greeting:2, '|', 'it''s', true:2, false:7, 12345:2, 0:1, -1:3);
  i := 0;
  repeat
    case i of
      0, 2, 4: write('e');
      1: write('one');
      3, 5: begin write('o'); write('dd') end;
      6: ;
      7: write(7:1); 8: write(8:1); 9, 1000, -5: write('9');
    end;
    i := i + 1
  until i > 9;
  while noisy(i > 8) do i := i - 1;
  writeln
end.
