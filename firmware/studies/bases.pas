{ A loop of eight assignments. bases.toml says how many levels of nesting its variables
  come from, and how long the arrays between them are. }
program bases;
type frame = record first: integer; gap: array [1..${frame_words}] of integer; last: integer end;

procedure one;
var a: frame;
  procedure two;
  var b: frame;
    procedure three;
    var c: frame;
      procedure four;
      var d: frame; i: integer;
      begin
        for i := 1 to 1000 do begin
          d.first := i; d.last := i;
          if ${levels} >= 2 then begin c.first := i; c.last := i end else begin d.first := i; d.last := i end;
          if ${levels} >= 3 then begin b.first := i; b.last := i end else begin d.first := i; d.last := i end;
          if ${levels} >= 4 then begin a.first := i; a.last := i end else begin d.first := i; d.last := i end
        end
      end;
    begin four end;
  begin three end;
begin two end;

begin one end.
