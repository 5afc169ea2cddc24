{ Eight queens: a loop around each recursive call. }
program queens(output);
var
  rowfree: array [1..8] of boolean;
  risingfree: array [2..16] of boolean;
  fallingfree: array [-7..7] of boolean;
  rowof: array [1..8] of integer;
  solutions, i: integer;

procedure occupy(row, column: integer; isfree: boolean);
begin
  rowfree[row] := isfree;
  risingfree[row + column] := isfree;
  fallingfree[row - column] := isfree
end;

procedure found;
var column: integer;
begin
  solutions := solutions + 1;
  if solutions = 1 then begin
    for column := 1 to 8 do write(rowof[column]:2);
    writeln
  end
end;

procedure place(column: integer);
var row: integer;
begin
  for row := 1 to 8 do
    if rowfree[row] and risingfree[row + column] and fallingfree[row - column] then begin
      rowof[column] := row;
      occupy(row, column, false);
      if column = 8 then found else place(column + 1);
      occupy(row, column, true)
    end
end;

begin
  for i := 1 to 8 do rowfree[i] := true;
  for i := 2 to 16 do risingfree[i] := true;
  for i := -7 to 7 do fallingfree[i] := true;
  solutions := 0;
  place(1);
  writeln(solutions:1, ' solutions')
end.
