{ The towers of Hanoi: four arguments, all live across the first call. }
program hanoi(output);
const discs = 11;
type peg = (left, middle, right);
var
  height: array [peg] of integer;
  moves: integer;

procedure shift(source, goal: peg);
begin
  height[source] := height[source] - 1;
  height[goal] := height[goal] + 1;
  moves := moves + 1
end;

procedure tower(n: integer; source, spare, goal: peg);
begin
  if n > 0 then begin
    tower(n - 1, source, goal, spare);
    shift(source, goal);
    tower(n - 1, spare, source, goal)
  end
end;

begin
  height[left] := discs;
  height[middle] := 0;
  height[right] := 0;
  moves := 0;
  tower(discs, left, middle, right);
  writeln(moves:1, ' moves leave', height[left]:3, height[middle]:3, height[right]:3)
end.
