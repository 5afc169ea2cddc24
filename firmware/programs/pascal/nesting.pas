{ Five levels of procedures, three with frames over 4,096 bytes on every machine. The innermost
  uses variables of every level, near and far. }
program nesting(output);
const size = 2100;
type row = array [1..size] of integer;
var total: integer;

procedure first(a: integer);
var near1: integer; big1: row; far1: integer;

  procedure second(b: integer);
  var big2: row; far2: integer;

    procedure third(c: integer);
    var near3, i: integer;

      procedure fourth(d: integer);
      var big4: row; j: integer;

        procedure fifth(e: integer);
        begin
          big1[e] := a + b + c + d;
          big2[size + 1 - e] := big1[e] + near1;
          big4[e] := big2[size + 1 - e] - far2;
          far1 := (far1 + big4[e] + near3) mod 1024;
          total := (total + far1) mod 8192
        end;

      begin
        for j := 1 to 20 do fifth(j * 100 + d);
        big4[size] := big4[2000 + d];
        near3 := near3 + big4[size] mod 8
      end;

    begin
      near3 := c;
      for i := 1 to 10 do fourth(i)
    end;

  begin
    far2 := b * 2;
    third(1);
    third(2)
  end;

begin
  near1 := a + 1;
  far1 := 0;
  second(3);
  second(4);
  writeln('far1 = ', far1:1)
end;

begin
  total := 0;
  first(5);
  first(6);
  writeln('total = ', total:1)
end.
